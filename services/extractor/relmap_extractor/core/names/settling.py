"""From what a recogniser found to a document's names. Works on characters, so it serves every analyzer."""

from collections.abc import Iterable

from relmap.errors import InputError
from relmap.formats.spans import entity_type
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap_extractor.core.headlines import sentence_case
from relmap_extractor.core.layout import DATELINE, plain
from relmap_extractor.core.names.aliases import resolve
from relmap_extractor.core.names.mending import complete
from relmap_extractor.core.names.trimming import trim
from relmap_extractor.core.names.watch_list import WatchList
from relmap_extractor.core.sentences import NAMED, Name

__all__ = ["Name", "check_types", "settle"]


def settle(document: Document, found: Iterable[Name], options: ExtractionOptions) -> list[Name]:
    """The document's names in text order: those that it gives, or else those found, put right."""
    text = plain(document.text)
    watch_list = WatchList.of(options)
    given = document.pair or document.entities
    if given is not None:
        names = sorted((Name(span.start, span.end, entity_type(span.type)) for span in given), key=_place)
        watch_list.rename(text, names)
        resolve(text, names, retype=False)
        return names
    wanted = set(map(entity_type, options.entity_types))
    typed = (Name(name.start, name.end, entity_type(name.type)) for name in found)
    trimmed = [
        part for name in typed if name.type in wanted or name.type in NAMED for part in trim(text, name)
    ]
    names = list(complete(sentence_case(text), sorted(_apart(trimmed), key=_place)))
    names = sorted(watch_list.impose(text, names), key=_place)
    watched = {name.full for name in names}
    resolve(text, names, retype=True)
    unwanted = {at for dateline in DATELINE.finditer(text) for at in range(*dateline.span())}
    return [n for n in names if (n.type in wanted or n.full in watched) and n.start not in unwanted]


def check_types(options: ExtractionOptions, labels: Iterable[str]) -> None:
    """Refuse an entity type that neither the recogniser nor the watch list can give."""
    known = {entity_type(label) for label in [*labels, *NAMED, *(entry.type for entry in options.watch_list)]}
    for label in options.entity_types:
        if entity_type(label) not in known:
            raise InputError(
                f"The model finds no entities of type {label!r}.",
                f"Choose from {', '.join(sorted(known))}, or put names of that type on a watch list.",
                field="entity_types",
            )


def _apart(names: list[Name]) -> list[Name]:
    """Where names overlap, a type that was asked for specially wins."""
    special = [name for name in names if name.type not in NAMED]
    taken = {at for name in special for at in range(name.start, name.end)}
    return special + [n for n in names if n.type in NAMED and taken.isdisjoint(range(n.start, n.end))]


def _place(name: Name) -> tuple[int, int]:
    return name.start, name.end
