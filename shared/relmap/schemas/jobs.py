"""Long work, as a caller polls it."""

import datetime
from typing import Literal

from relmap.schemas.base import Schema
from relmap.schemas.documents import Failure

Status = Literal["queued", "running", "succeeded", "failed", "canceled"]


class JobProgress(Schema):
    """How far a job has come within its present stage."""

    stage: str
    done: int
    total: int | None


class DocumentCounts(Schema):
    """What became of an ingestion's documents. After a cancel or a failure: what was kept."""

    added: int = 0
    unchanged: int = 0
    replaced: int = 0
    failed: int = 0
    skipped_sentences: int = 0


class Job(Schema):
    """A piece of long work."""

    id: str
    kind: str
    status: Status
    progress: JobProgress
    result_url: str | None = None
    error: str | None = None
    created_at: datetime.datetime
    finished_at: datetime.datetime | None = None
    documents: DocumentCounts | None = None
    """Set when an ingestion ends."""
    failures: list[Failure] = []
    """The first thousand files or records that an ingestion could not use."""
    skipped: list[Failure] = []
    """The first thousand sentences that an ingestion passed over, by their document's id."""

    @property
    def finished(self) -> bool:
        return self.status not in ("queued", "running")

    @property
    def result_id(self) -> str:
        """The id of what the job made."""
        return (self.result_url or "").rpartition("/")[2]
