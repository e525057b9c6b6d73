"""Relation extraction as plain functions on plain data."""

from collections.abc import Iterable, Mapping

from relmap.errors import InputError
from relmap.schemas.documents import Document, Failure
from relmap.schemas.extraction import ExtractionOptions
from relmap.schemas.relations import Relation

__all__ = ["extract"]


def extract(
    documents: Iterable[str | Mapping[str, object] | Document],
    *,
    include_rejected: bool = False,
    **options: object,
) -> list[Relation]:
    """The relations in some texts, documents or marked pairs. `options` are those of `ExtractionOptions`.

    >>> [r.predicate.key for r in extract(["Microsoft bought GitHub in 2018."])]
    ['buy']
    """
    from relmap.formats.documents import read_records
    from relmap_extractor.core.filters.heuristics import mark_repeats
    from relmap_extractor.core.pipeline import Extractor

    chosen = ExtractionOptions.model_validate(options)
    records = [documents] if isinstance(documents, str | Mapping | Document) else documents
    valid = []
    for document in read_records(records, "documents"):
        if isinstance(document, Failure):
            raise InputError(str(document), field="documents")
        valid.append(document)
    relations = (r for found in Extractor(chosen).pipe(valid, include_rejected) for r in found.relations)
    marked = mark_repeats(relations) if chosen.filter == "paper" else relations
    return [relation for relation in marked if include_rejected or relation.rejected_by is None]
