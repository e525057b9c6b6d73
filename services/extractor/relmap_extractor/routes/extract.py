"""Extraction at once, storing nothing."""

import anyio
from fastapi import Response

from relmap.errors import InputError, TooLargeError
from relmap.formats.documents import read_records
from relmap.schemas.corpora import ExtractionRequest, Relations
from relmap.schemas.documents import MAX_CHARACTERS, Failure
from relmap.service.bodies import SmallRoute
from relmap.service.routing import Ctx, make_router
from relmap.settings import Settings
from relmap_extractor.core.filters.heuristics import mark_repeats
from relmap_extractor.core.pipeline import Extractor

MAX_DOCUMENTS = 10_000

router = make_router(SmallRoute, tags=["extraction"])
_few_at_once = anyio.CapacityLimiter(2)  # more would only fight the probes for the interpreter


@router.post("/v1/extract", response_model=Relations)
async def extract(context: Ctx, body: ExtractionRequest) -> Response:
    """The relations in a few documents or marked pairs."""
    answer = await anyio.to_thread.run_sync(_extract, body, context.settings, limiter=_few_at_once)
    return Response(answer, media_type="application/json")


def _extract(body: ExtractionRequest, settings: Settings) -> str:
    too_large = TooLargeError(
        f"One call takes {MAX_DOCUMENTS:,} documents and {MAX_CHARACTERS:,} characters at most.",
        "Post them to /v1/corpora/{name}/documents.",
        "documents",
    )
    if len(body.documents) > MAX_DOCUMENTS:
        raise too_large
    documents = []
    for item in read_records(body.documents, "documents"):
        if isinstance(item, Failure):
            field = f"documents.{(item.line or 1) - 1}"
            raise InputError(f"{field}: {item.reason}", field=field)
        documents.append(item)
    if sum(len(document.text) for document in documents) > MAX_CHARACTERS:
        raise too_large
    extractor = Extractor(body.options, settings)
    extractions = list(extractor.pipe(documents, body.include_rejected))
    relations = [relation for extraction in extractions for relation in extraction.relations]
    if extractor.options.filter == "paper":
        relations = [r for r in mark_repeats(relations) if body.include_rejected or r.rejected_by is None]
    skipped = [Failure(source=e.document.id, reason=reason) for e in extractions for reason in e.skipped]
    return Relations(relations=relations, skipped=skipped).model_dump_json()
