"""The extractor's routes."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

from pydantic_core import to_jsonable_python

from relmap.client.peer import NDJSON, TOTAL_HEADER, Peer, route
from relmap.schemas.base import Page
from relmap.schemas.corpora import (
    Corpus,
    DocumentSummary,
    EntityPair,
    Expression,
    ExtractionRequest,
    PairQuery,
    RelationQuery,
    Relations,
    StoredDocument,
)
from relmap.schemas.documents import Document
from relmap.schemas.extraction import ExtractionOptions
from relmap.schemas.jobs import Job
from relmap.schemas.relations import Relation

Record = str | dict[str, Any] | Document

REVISION_HEADER = "X-Corpus-Revision"
UID_HEADER = "X-Corpus-UID"


@dataclass
class Export:
    """The relations of one revision of a corpus, as they arrive."""

    uid: str
    revision: int
    total: int
    relations: Iterator[Relation]


class ExtractorClient(Peer):
    """Documents in, relations out."""

    name = "extractor"

    def extract(
        self,
        documents: Iterable[Record],
        options: ExtractionOptions | None = None,
        include_rejected: bool = False,
    ) -> list[Relation]:
        """Extract at once, storing nothing."""
        body = ExtractionRequest(
            documents=list(_plain(documents)), options=options, include_rejected=include_rejected
        )
        return self.call(Relations, "POST", "/v1/extract", body).relations

    def add_documents(
        self,
        corpus: str,
        documents: Iterable[Record],
        options: ExtractionOptions | None = None,
        idempotency_key: str | None = None,
    ) -> Job:
        """Stream documents into a corpus, which is made if it is new."""
        if options is not None:
            self.create_corpus(corpus, options)
        lines = (
            json.dumps(document, default=to_jsonable_python).encode() + b"\n"
            for document in _plain(documents)
        )
        path = route("/v1/corpora/{}/documents", corpus)
        return self.submit(path, None, idempotency_key, content=lines, headers={"Content-Type": NDJSON})

    def upload(
        self, corpus: str, files: Iterable[tuple[str, BinaryIO | bytes]], idempotency_key: str | None = None
    ) -> Job:
        """Add files, each a name and its content, to a corpus."""
        path = route("/v1/corpora/{}/documents", corpus)
        return self.submit(path, None, idempotency_key, files=[("files", file) for file in files])

    def create_corpus(self, corpus: str, options: ExtractionOptions | None = None) -> Corpus:
        """Make an empty corpus. If it exists with the same options, nothing changes."""
        return self.call(Corpus, "PUT", route("/v1/corpora/{}", corpus), options or ExtractionOptions())

    def reprocess(self, corpus: str, options: ExtractionOptions, idempotency_key: str | None = None) -> Job:
        """Extract from every document again, under new options."""
        return self.submit(route("/v1/corpora/{}/reprocess", corpus), options, idempotency_key)

    def corpora(self) -> Iterator[Corpus]:
        return self.paged(Corpus, "/v1/corpora")

    def corpus(self, corpus: str) -> Corpus:
        return self.call(Corpus, "GET", route("/v1/corpora/{}", corpus))

    def delete_corpus(self, corpus: str) -> None:
        self.request("DELETE", route("/v1/corpora/{}", corpus))

    def documents(self, corpus: str) -> Iterator[DocumentSummary]:
        return self.paged(DocumentSummary, route("/v1/corpora/{}/documents", corpus))

    def document_page(self, corpus: str, limit: int = 50, cursor: str | None = None) -> Page[DocumentSummary]:
        path = route("/v1/corpora/{}/documents", corpus)
        return self.page(DocumentSummary, path, limit=limit, cursor=cursor)

    def document(self, corpus: str, document_id: str) -> StoredDocument:
        return self.call(StoredDocument, "GET", route("/v1/corpora/{}/documents/{}", corpus, document_id))

    def delete_document(self, corpus: str, document_id: str) -> None:
        self.request("DELETE", route("/v1/corpora/{}/documents/{}", corpus, document_id))

    def relations(self, corpus: str, query: RelationQuery | None = None) -> Iterator[Relation]:
        """Every relation that matches."""
        return self.paged(Relation, route("/v1/corpora/{}/relations", corpus), **_params(query))

    def search(
        self, corpus: str, query: RelationQuery | None = None, limit: int = 50, cursor: str | None = None
    ) -> Page[Relation]:
        """One page of the relations that match."""
        path = route("/v1/corpora/{}/relations", corpus)
        return self.page(Relation, path, limit=limit, cursor=cursor, **_params(query))

    def expressions(
        self, corpus: str, query: RelationQuery | None = None, limit: int = 50, cursor: str | None = None
    ) -> Page[Expression]:
        """The matches grouped by wording, most frequent first."""
        path = route("/v1/corpora/{}/expressions", corpus)
        return self.page(Expression, path, limit=limit, cursor=cursor, **_params(query))

    def pairs(
        self, corpus: str, query: RelationQuery | None = None, limit: int = 50, cursor: str | None = None
    ) -> Page[EntityPair]:
        """The matches grouped by their two names, most frequent first."""
        path = route("/v1/corpora/{}/pairs", corpus)
        return self.page(EntityPair, path, limit=limit, cursor=cursor, **_params(query))

    def relations_between(self, corpus: str, query: PairQuery) -> list[Relation]:
        """The relations of known pairs of names."""
        return self.call(
            Relations, "POST", route("/v1/corpora/{}/relations/between", corpus), query
        ).relations

    def relations_by_id(self, corpus: str, ids: Iterable[str]) -> list[Relation]:
        """Those of the ids that the corpus holds, rejected candidates included."""
        return self._look_up(route("/v1/corpora/{}/relations/lookup", corpus), ids)

    @contextmanager
    def export(self, corpus: str, query: RelationQuery | None = None) -> Iterator[Export]:
        """Stream every relation that matches, all from one revision."""
        path = route("/v1/corpora/{}/relations", corpus)
        with self.open("GET", path, params=_params(query), headers={"Accept": NDJSON}) as response:
            revision, total = int(response.headers[REVISION_HEADER]), int(response.headers[TOTAL_HEADER])
            yield Export(response.headers[UID_HEADER], revision, total, self.records(Relation, response))


def _plain(records: Iterable[Record]) -> Iterator[str | dict[str, Any]]:
    """A lone record is one document, not its letters or its keys."""
    for each in [records] if isinstance(records, str | dict | Document) else records:
        yield each.model_dump(mode="json", exclude_defaults=True) if isinstance(each, Document) else each


def _params(query: RelationQuery | None) -> dict[str, Any]:
    return query.model_dump(exclude_defaults=True) if query else {}
