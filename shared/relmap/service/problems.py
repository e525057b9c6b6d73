"""Every failure as RFC 9457 problem details."""

import errno
import logging
from http import HTTPStatus

import sqlalchemy as sa
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from relmap import tracing
from relmap.errors import InputError, RelmapError, UnavailableError
from relmap.schemas.problems import Problem

MEDIA_TYPE = "application/problem+json"

log = logging.getLogger(__name__)


def problem_response(error: RelmapError) -> Response:
    title = HTTPStatus(error.status).phrase
    detail = str(error).encode(errors="replace").decode()
    body = Problem(title=title, status=error.status, detail=detail, field=error.field, remedy=error.remedy)
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "30"}}.get(error.status)
    return Response(body.model_dump_json(), error.status, headers, MEDIA_TYPE)


def explain(error: Exception) -> RelmapError:
    """What to tell the caller about an exception."""
    match error:
        case RelmapError():
            return error
        case HTTPException(__cause__=RelmapError() as cause):  # FastAPI wraps what reading a body raises
            return cause
        case HTTPException():
            explained = RelmapError(f"{error.detail.rstrip('.')}.", "See /docs.")
            explained.status = InputError.status if error.status_code == 400 else error.status_code
            return explained
        case RequestValidationError():
            return _invalid(error)
        case ClientDisconnect():
            return InputError("The request was cut short.", "Send it again.")
        case sa.exc.OperationalError() | sa.exc.TimeoutError():
            log.error("database error", exc_info=error)
            return UnavailableError("The database is unreachable, busy or full.", "See the service's log.")
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return UnavailableError("The service's disk is full.", "Free some space and try again.")
    return RelmapError("An unexpected error occurred.", "The service's log has it under this request's id.")


def _invalid(error: RequestValidationError) -> RelmapError:
    if isinstance(error.body, bytes):
        return InputError("The body was not sent as JSON.", "Set Content-Type: application/json.", "body")
    faults = [
        (".".join(map(str, fault["loc"][1:] or fault["loc"])), fault["msg"].removeprefix("Value error, "))
        for fault in error.errors()[:5]
    ]
    cause = " ".join(f"{field}: {message.rstrip('.')}." for field, message in faults)
    return InputError(cause, "See /docs for what this route takes.", faults[0][0])


def install(app: FastAPI) -> None:
    async def handle(_: Request, error: Exception) -> Response:
        response = problem_response(explain(error))
        response.headers.update(getattr(error, "headers", None) or {})
        response.headers[tracing.HEADER] = tracing.request_id.get() or ""  # a 500 bypasses the middleware
        return response

    known = (RelmapError, HTTPException, RequestValidationError, ClientDisconnect)
    for kind in (*known, sa.exc.OperationalError, sa.exc.TimeoutError, Exception):
        app.add_exception_handler(kind, handle)
