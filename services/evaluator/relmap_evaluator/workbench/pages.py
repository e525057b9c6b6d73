"""What every page's route is written with."""

import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl, urlsplit

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, RedirectResponse
from fastapi.routing import APIRoute
from pydantic import TypeAdapter, ValidationError
from starlette.datastructures import FormData, UploadFile

from relmap.errors import InputError, NotFoundError, RelmapError, UnavailableError
from relmap.schemas.base import Name
from relmap.schemas.documents import MAX_CHARACTERS
from relmap.service.problems import explain
from relmap_evaluator.workbench.templating import templates, url
from relmap_evaluator.workbench.view import NoMapError, View

Answer = TypeVar("Answer")

_NAME = TypeAdapter[str](Name)
POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
PAGE = 20
MAX_FILES = 20_000
PASSING = ("done", "undone")
"""Query parameters that announce what just happened, and that no link carries on."""

log = logging.getLogger(__name__)


def render(request: Request, template: str, status: int = 200, /, **values: Any) -> Response:
    def here(**changes: object) -> str:
        return _amend(request.scope["raw_path"].decode(), request.url.query, {"cursor": None} | changes)

    usual = {"request": request, "here": here, "view": None, "faults": []}
    page = templates.get_template(template).render(usual | values)
    return HTMLResponse(page, status, {"Content-Security-Policy": POLICY, "Cache-Control": "no-cache"})


class Faults(list[RelmapError]):
    """Peers that did not answer. The page names them, and shows what it can without them."""

    def spare(self, ask: Callable[[], Answer]) -> Answer | None:
        """The answer, or None if the peer is down or no longer has the thing."""
        try:
            return ask()
        except UnavailableError as fault:
            self.append(fault)
        except NotFoundError:
            pass
        return None


def see(location: str) -> Response:
    return RedirectResponse(location, 303)


def back(request: Request, fallback: str, /, **changes: object) -> Response:
    """Return to the page that held the form."""
    origin = urlsplit(request.headers.get("referer", fallback))
    return see(_amend(local(origin.path), origin.query, changes))


def local(location: str) -> str:
    """The location if it is a path on this site, or else the first page."""
    is_path = location.startswith("/") and not location.startswith(("//", "/\\")) and location.isprintable()
    return location if is_path else "/"


def _amend(path: str, query: str, changes: dict[str, object]) -> str:
    kept = {name: value for name, value in parse_qsl(query, keep_blank_values=True) if name not in PASSING}
    return path + url("", **kept | changes)


async def _form(request: Request) -> AsyncIterator[FormData]:
    async with request.form(max_files=MAX_FILES, max_part_size=4 * MAX_CHARACTERS) as form:
        yield form


Form = Annotated[FormData, Depends(_form)]


def filled(form: FormData) -> dict[str, Any]:
    """The text fields that are not blank."""
    return {name: value.strip() for name, value in form.items() if isinstance(value, str) and value.strip()}


def valid_name(name: str) -> str:
    """A name for a corpus or a reference."""
    try:
        return _NAME.validate_python(name)
    except ValidationError:
        remedy = "Start with a letter or a digit, and use up to 100 of those, spaces and . + @ ( ) - _"
        raise InputError(f"“{name[:100]}” will not do as a name.", remedy) from None


def uploads(form: FormData) -> list[UploadFile]:
    return [file for file in form.getlist("files") if isinstance(file, UploadFile) and file.filename]


class _PageRoute(APIRoute):
    """A route whose failures are pages."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()

        async def handle(request: Request) -> Response:
            try:
                return await handler(request)
            except (ValidationError, RequestValidationError) as invalid:
                fault = invalid.errors()[0]
                field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "input")
                error: RelmapError = InputError(f"The {field} is not valid. {fault['msg']}.")
            except Exception as failure:
                error = explain(failure)
                if error.status == 500:
                    log.exception("page failed")
            corpus = request.path_params.get("corpus")
            template = "no-map.html" if isinstance(error, NoMapError) else "error.html"
            return render(request, template, error.status, error=error, view=corpus and View(corpus))

        return handle


def make_pages(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, route_class=_PageRoute, include_in_schema=False)
