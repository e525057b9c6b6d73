"""What calling any of the three services involves: errors, pages, streams and jobs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, ClassVar, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from relmap import errors, tracing
from relmap.progress import Progress, silent
from relmap.schemas.base import Page
from relmap.schemas.corpora import MAX_IDS, Relations
from relmap.schemas.jobs import Job, Status
from relmap.schemas.problems import Problem
from relmap.schemas.relations import Relation

Model = TypeVar("Model", bound=BaseModel)

NDJSON = "application/x-ndjson"
TOTAL_HEADER = "X-Total-Count"

_ERRORS = {kind.status: kind for kind in errors.RelmapError.__subclasses__() if kind.status != 500}
_ERRORS |= dict.fromkeys((502, 503, 504), errors.PeerDownError)


def route(template: str, *segments: object) -> str:
    """Fill a path's `{}` with values that stay one segment each, whatever they hold."""
    return template.format(*(quote(str(segment), safe="").replace(".", "%2E") for segment in segments))


class Peer:
    """One service. Its problem details are raised as the matching `relmap.errors` class."""

    name: ClassVar[str]

    def __init__(self, http: httpx.Client, url: str) -> None:
        self._http, self.url = http, url.rstrip("/")

    def health(self) -> dict[str, str]:
        """The service's `status`, its name as `service`, and its `version`."""
        return dict(self.request("GET", "/health").json())

    def metrics(self) -> str:
        """In Prometheus's text format."""
        return self.request("GET", "/metrics").text

    def ready(self) -> bool:
        """Whether the service answers and reaches its database."""
        try:
            self.request("GET", "/ready", timeout=5)
        except errors.RelmapError:
            return False
        return True

    def jobs(self, status: Status | None = None, uses: str | None = None) -> Iterator[Job]:
        """Jobs, newest first. With `uses`, such as `corpus news`, the unfinished ones that use that."""
        return self.paged(Job, "/v1/jobs", status=status, uses=uses)

    def job(self, job_id: str, wait: float = 0) -> Job:
        """A job's state, after waiting up to `wait` seconds for it to finish."""
        return self.call(Job, "GET", route("/v1/jobs/{}", job_id), wait=wait)

    def cancel(self, job_id: str) -> Job:
        return self.call(Job, "POST", route("/v1/jobs/{}/cancel", job_id))

    def delete_job(self, job_id: str) -> None:
        self.request("DELETE", route("/v1/jobs/{}", job_id))

    def wait(self, job: Job, progress: Progress = silent) -> Job:
        """Wait until a job succeeds, or raise `JobFailedError`."""
        while not job.finished:
            progress(job.progress.stage, job.progress.done, job.progress.total)
            job = self.job(job.id, wait=30 if progress is silent else 0.5)
        if job.status != "succeeded":
            raise errors.JobFailedError(job.error or f"Job {job.id} was canceled.")
        return job

    def call(
        self, model: type[Model], method: str, path: str, body: BaseModel | None = None, /, **params: Any
    ) -> Model:
        """Send a request with query parameters and read the answer as `model`."""
        return model.model_validate_json(self.request(method, path, body, params).content)

    def submit(self, path: str, body: BaseModel | None, idempotency_key: str | None, **options: Any) -> Job:
        """Start a job."""
        headers = options.pop("headers", {}) | {"Idempotency-Key": idempotency_key}
        return Job.model_validate_json(self.request("POST", path, body, headers=headers, **options).content)

    def page(self, model: type[Model], path: str, /, **params: Any) -> Page[Model]:
        """One page of a list. `limit` and `cursor` are among the parameters."""
        return self.call(Page[model], "GET", path, **params)  # type: ignore[valid-type]

    def paged(self, model: type[Model], path: str, /, **params: Any) -> Iterator[Model]:
        """Every item of a list, a page at a time."""
        params = {"limit": 500} | params
        while True:
            page = self.page(model, path, **params)
            yield from page.items
            if page.next_cursor is None:
                return
            params["cursor"] = page.next_cursor

    def records(self, model: type[Model], response: httpx.Response) -> Iterator[Model]:
        """The lines of an NDJSON answer, checked against the count that the service announced."""
        count, rest = 0, b""
        for block in response.iter_bytes():  # `iter_lines` would also cut at U+2028 inside a string
            *lines, rest = (rest + block).split(b"\n")
            count += len(lines)
            yield from map(model.model_validate_json, lines)
        if count != int(response.headers[TOTAL_HEADER]):
            raise errors.PeerDownError(f"The {self.name}'s answer was cut after {count} records.")

    def request(
        self,
        method: str,
        path: str,
        body: BaseModel | None = None,
        params: dict[str, Any] | None = None,
        **options: Any,
    ) -> httpx.Response:
        """Send a request and read the whole answer. `options` go to httpx."""
        with self.open(method, path, body, params, **options) as response:
            response.read()
            return response

    @contextmanager
    def open(
        self,
        method: str,
        path: str,
        body: BaseModel | None = None,
        params: dict[str, Any] | None = None,
        **options: Any,
    ) -> Iterator[httpx.Response]:
        """Send a request and stream the answer. Parameters and headers that are `None` are left out."""
        headers = {tracing.HEADER: tracing.request_id.get()} | options.pop("headers", {})
        if body is not None:
            options["content"], headers["Content-Type"] = body.model_dump_json(), "application/json"
        try:
            with self._http.stream(
                method, self.url + path, params=_given(params or {}), headers=_given(headers), **options
            ) as response:
                if not response.is_success:
                    raise self._error(response)
                yield response
        except httpx.TransportError as error:
            raise errors.PeerDownError(
                f"The {self.name} at {self.url} does not answer ({error}).",
                f"Start it with `relmap serve`, or correct RELMAP_{self.name.upper()}_URL.",
            ) from error

    def _look_up(self, path: str, ids: Iterable[str]) -> list[Relation]:
        rest, found = iter(ids), []
        while batch := list(islice(rest, MAX_IDS)):
            answer = self.request("POST", path, json={"ids": batch})
            found += Relations.model_validate_json(answer.content).relations
        return found

    def _error(self, response: httpx.Response) -> errors.RelmapError:
        kind = _ERRORS.get(response.status_code, errors.RelmapError)
        try:
            problem = Problem.model_validate_json(response.read())
        except ValidationError:
            return kind(f"The {self.name} at {self.url} answered {response.status_code}.")
        return kind(problem.detail.removesuffix(f" {problem.remedy}"), problem.remedy, problem.field)


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
