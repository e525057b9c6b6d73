"""Where a study gets its candidates and its reference: from files, or from the stores."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from relmap.errors import InputError, NotFoundError
from relmap.formats.partitions import read_partition
from relmap.formats.relations import read_relations
from relmap.progress import Progress
from relmap.schemas.corpora import RelationQuery
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.schemas.relations import Relation
from relmap_cli.embedded import connect
from relmap_cli.terminal import note


def read_candidates(source: str, options: ExtractionOptions, progress: Progress) -> list[Relation]:
    """All candidates, rejected ones included. A stored corpus goes before a folder of the same name."""
    path = Path(source)
    progress("reading", 0, None)
    candidates = read_relations(path) if _holds_relations(path) else None
    if not path.is_file() and path.name == source:
        with connect("extractor") as client:
            if source in (corpus.name for corpus in client.extractor.corpora()):
                with client.extractor.export(source, RelationQuery(include_rejected=True)) as export:
                    candidates = list(export.relations)
    if candidates is None and not path.exists():
        raise NotFoundError(f"{source!r} is neither a stored corpus nor a path.", "See `relmap corpora`.")
    if candidates is not None and options.model_fields_set:
        raise InputError(f"{source} is extracted already.", "Give its documents' path to use another filter.")
    return _extract(path, options, progress) if candidates is None else candidates


def read_reference(source: str) -> dict[str, str]:
    """A file's clusters, or else those of the stored reference of that name."""
    path = Path(source)
    if not path.exists() and path.name == source:
        with connect("evaluator") as client:
            if source in (reference.name for reference in client.references.references()):
                return {member.id: member.cluster for member in client.references.members(source)}
    return read_partition(path)


def _holds_relations(path: Path) -> bool:
    with (
        suppress(OSError, EOFError, zlib.error),
        gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file,
    ):
        return b'"mid_lemmas"' in file.read(2**20)
    return False


def _extract(path: Path, options: ExtractionOptions, progress: Progress) -> list[Relation]:
    from relmap.formats.documents import read_paths
    from relmap_extractor.core.filters.heuristics import mark_repeats
    from relmap_extractor.core.pipeline import Extractor

    def documents() -> Iterator[Document]:
        for done, item in enumerate(read_paths([path])):
            progress("documents", done, None)
            if isinstance(item, Document):
                yield item
            else:
                note(item)

    found = (relation for each in Extractor(options).pipe(documents(), True) for relation in each.relations)
    return list(mark_repeats(found) if options.filter == "paper" else found)
