"""Request bodies: limited in size, unpacked if gzipped, and strict as JSON."""

import zlib
from collections.abc import Callable, Coroutine
from typing import Any

import pydantic_core
from fastapi import Request, Response
from fastapi.routing import APIRoute
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.types import Message, Receive

from relmap.errors import InputError, TooLargeError

MAX_VALUES = 30_000_000
"""In a JSON body, counted by their commas. A tiny value takes twenty times its text in memory."""
SMALL_BODY_BYTES = 64 * 2**20


def limited(receive: Receive, headers: Headers, limit: int) -> Receive:
    """Receive a body that is at most `limit` bytes long, both as sent and as unpacked."""
    too_large = TooLargeError(f"The body is over the limit of {limit:,} bytes.", "Send it in parts.", "body")
    gzip = zlib.decompressobj(wbits=31) if headers.get("content-encoding", "").lower() == "gzip" else None
    sent, unpacked = 0, 0

    async def receive_within_limit() -> Message:
        nonlocal sent, unpacked
        if int(headers.get("content-length", 0)) > limit:
            raise too_large
        message = await receive()
        if message["type"] != "http.request":
            return message
        body = message.get("body", b"")
        sent += len(body)
        if gzip:
            try:
                body = await run_in_threadpool(gzip.decompress, body, limit - unpacked + 1)
            except zlib.error as error:
                raise InputError(f"The body is not gzip: {error}.", field="body") from error
        unpacked += len(body)
        if max(sent, unpacked) > limit:
            raise too_large
        if gzip and not message.get("more_body") and (not gzip.eof or gzip.unused_data):
            raise InputError("The body is not one whole gzip stream.", "Send it again.", "body")
        return {**message, "body": body}

    return receive_within_limit


def parse_json(content: bytes, cache_strings: bool = True) -> Any:
    """Parse JSON, refusing NaN, lone surrogates and nesting deeper than 200."""
    if content.count(b",") >= MAX_VALUES:
        raise TooLargeError(f"The body holds more than {MAX_VALUES:,} values.", "Send it in parts.", "body")
    try:
        unmarked = content.removeprefix(b"\xef\xbb\xbf")
        return pydantic_core.from_json(unmarked, allow_inf_nan=False, cache_strings=cache_strings)
    except ValueError as error:
        raise InputError(f"The body is not valid JSON: {error}.", field="body") from error


class StrictRoute(APIRoute):
    """A route that reads its JSON with `parse`, off the event loop."""

    parse: "staticmethod[[bytes], Any]" = staticmethod(parse_json)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler, parse = super().get_route_handler(), self.parse

        class StrictRequest(Request):
            async def json(self) -> Any:
                return await run_in_threadpool(parse, await self.body())

        async def handle_strictly(request: Request) -> Response:
            return await handler(StrictRequest(request.scope, self._receive(request)))

        return handle_strictly

    def _receive(self, request: Request) -> Receive:
        return request.receive


class SmallRoute(StrictRoute):
    """A route that takes no bulk data, and so refuses a large body unread."""

    def _receive(self, request: Request) -> Receive:
        length = Headers({"content-length": request.headers.get("content-length", "0")})  # unpacked already
        return limited(request.receive, length, SMALL_BODY_BYTES)
