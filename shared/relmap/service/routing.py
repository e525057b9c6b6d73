"""What routes are written with."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Annotated, Any

import anyio
import sqlalchemy as sa
from fastapi import APIRouter, Depends, Header, Request, Response, params
from fastapi.dependencies.utils import get_flat_params
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from relmap.client.peer import NDJSON, TOTAL_HEADER
from relmap.errors import InputError
from relmap.schemas.jobs import Job
from relmap.service.bodies import StrictRoute
from relmap.service.context import Context
from relmap.service.jobs import Submission


def make_router(route_class: type[StrictRoute] = StrictRoute, **options: Any) -> APIRouter:
    return APIRouter(route_class=route_class, dependencies=[Depends(_refuse_unknown_parameters)], **options)


async def _refuse_unknown_parameters(request: Request) -> None:
    """A misspelt filter, if ignored, would give a wrong answer that looks right."""
    fields = get_flat_params(request.scope["route"].dependant)
    elsewhere = params.Path | params.Header | params.Cookie
    known = dict.fromkeys(field.alias for field in fields if not isinstance(field.field_info, elsewhere))
    for name in request.query_params:
        if name not in known:
            remedy = f"This route takes {', '.join(known) or 'none'}."
            raise InputError(f"There is no query parameter {name!r:.80}.", remedy, name[:80])


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Ctx = Annotated[Context, Depends(_context)]


@dataclass
class _Submitter:
    context: Ctx
    response: Response
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None

    def __call__(
        self, submission: Submission, prepare: Callable[[sa.Connection], object] | None = None
    ) -> Job:
        """Store a job and answer with it. If it is new, `prepare` runs first, in the same transaction."""
        with self.context.database.write() as connection:
            job = self.context.jobs.submit(connection, submission, self.idempotency_key, prepare)
        self.context.work_arrived.set()
        self.response.headers["Location"] = f"/v1/jobs/{job.id}"
        return job


Submit = Annotated[_Submitter, Depends()]


def wants_ndjson(request: Request) -> bool:
    return NDJSON in request.headers.get("accept", "")


class NdjsonResponse(StreamingResponse):
    """A record a line. A header gives their number, by which a reader tells a cut stream."""

    def __init__(
        self,
        records: Iterable[bytes],
        total: int,
        headers: dict[str, str] | None = None,
        resources: ExitStack | None = None,
    ) -> None:
        """`resources`, such as the records' transaction, are closed however the stream ends."""
        super().__init__(
            _blocks(records), headers={TOTAL_HEADER: str(total), **(headers or {})}, media_type=NDJSON
        )
        self._resources = resources or ExitStack()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            with anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(self._resources.close)


def _blocks(records: Iterable[bytes]) -> Iterator[bytes]:
    """Many lines at a time, as each block costs a trip to a thread."""
    block = bytearray()
    for record in records:
        block += record + b"\n"
        if len(block) > 2**18:
            yield bytes(block)
            block.clear()
    yield bytes(block)
