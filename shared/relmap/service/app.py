"""A service as a FastAPI app."""

import logging
import re
import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPMethod

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.security import HTTPBearer
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from relmap import __version__, tracing
from relmap.schemas.problems import Problem
from relmap.service import access, bodies, job_routes, monitoring, problems
from relmap.service.context import Context, Service
from relmap.service.dispatch import dispatching
from relmap.settings import Settings

SAFE_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
}

log = logging.getLogger(__name__)


def make_app(service: Service, settings: Settings, *routers: APIRouter, has_pages: bool = False) -> FastAPI:
    """Migrate the service's store, and add its routes to those that every service has."""
    context = Context(service, settings)
    context.migrate()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with dispatching(context):
            yield
        context.database.engine.dispose()

    app = FastAPI(
        title=f"relmap {service.name}",
        version=__version__,
        lifespan=lifespan,
        redoc_url=None,
        responses={"4XX": {"model": Problem}, "5XX": {"model": Problem}},
        dependencies=[Depends(HTTPBearer(auto_error=False))] if settings.api_key else None,  # for /docs
    )
    app.state.context, app.state.metrics = context, monitoring.Metrics()
    for router in (*routers, job_routes.router, monitoring.router):
        app.include_router(router)
    problems.install(app)
    app.add_middleware(_Gate, settings=settings, has_pages=has_pages)
    return app


class _Gate:
    """Gives each request its id, applies the access rules and the body limit, and records the outcome."""

    def __init__(self, app: ASGIApp, settings: Settings, has_pages: bool) -> None:
        self._app, self._settings, self._has_pages = app, settings, has_pages

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, start, status = Request(scope), time.monotonic(), 500
        given = request.headers.get(tracing.HEADER, "")
        request_id = given if re.fullmatch(r"[\w.:-]{1,100}", given, re.ASCII) else uuid.uuid4().hex[:16]
        tracing.request_id.set(request_id)

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update({**SAFE_HEADERS, tracing.HEADER: request_id})
            await send(message)

        app = access.refusal(request, self._settings.api_key, self._has_pages) or self._app
        try:
            await app(
                scope,
                bodies.limited(receive, request.headers, self._settings.max_body_bytes),
                send_with_headers,
            )
        finally:
            _record(request, status, time.monotonic() - start)


def _record(request: Request, status: int, seconds: float) -> None:
    path, state = request.scope["path"], request.app.state
    method = request.method if request.method in HTTPMethod.__members__ else "other"
    route = getattr(request.scope.get("route"), "path", "other")
    state.metrics.requests.labels(method, route, status).observe(seconds)
    if path not in access.PROBES:
        fields = {"service": state.context.service.name, "method": method, "path": path, "status": status}
        log.info("request", extra=fields | {"ms": round(seconds * 1000, 1)})
