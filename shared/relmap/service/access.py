"""Who may call a service: the holder of the API key, and never another site's page."""

import hashlib
import hmac
import ipaddress
import time
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from relmap.errors import ForbiddenError, UnauthorizedError
from relmap.service.problems import problem_response

PROBES = ("/health", "/ready")
SIGN_IN = "/sign-in"
COOKIE = "relmap_session"
SESSION_SECONDS = 7 * 24 * 3600


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def refusal(request: Request, key: str | None, has_pages: bool) -> Response | None:
    """The answer to a request that may not pass."""
    path = request.scope["path"]
    if path in PROBES:
        return None
    if _is_cross_site(request):
        return problem_response(ForbiddenError("Requests from other sites' pages are refused."))
    if key is None:
        # A page whose own name was made to point here counts as the same origin; only Host gives it away.
        host = request.headers.get("host", "localhost")
        if is_loopback(host) or is_loopback(host.rpartition(":")[0]):
            return None
        cause = "Without an API key, a service answers only to localhost."
        return problem_response(ForbiddenError(cause, "Set RELMAP_API_KEY to use another name.", "Host"))
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if (scheme.lower() == "bearer" and matches(token, key)) or _is_signed_in(request, key):
        return None
    if has_pages and (path == SIGN_IN or path.startswith("/static/")):
        return None
    if has_pages and request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        target = f"{quote(path)}?{request.scope['query_string'].decode('latin-1')}".removesuffix("?")
        return RedirectResponse(f"{SIGN_IN}?next={quote(target, safe='')}", 303)
    remedy = "Send the service's RELMAP_API_KEY as `Authorization: Bearer KEY`."
    return problem_response(UnauthorizedError("The API key is missing or wrong.", remedy, "Authorization"))


def matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def sign_in(request: Request, response: Response, key: str) -> None:
    """Give a browser a session. The cookie expires, and does not reveal the key."""
    session = _session(key, str(int(time.time()) + SESSION_SECONDS))
    secure = request.headers.get("origin", request.scope["scheme"]).startswith("https")  # also behind a proxy
    response.set_cookie(COOKIE, session, SESSION_SECONDS, httponly=True, samesite="lax", secure=secure)


def _session(key: str, expiry: str) -> str:
    return f"{expiry}.{hmac.new(key.encode(), f'session {expiry}'.encode(), hashlib.sha256).hexdigest()}"


def _is_signed_in(request: Request, key: str) -> bool:
    session = request.cookies.get(COOKIE, "")
    expiry = session.partition(".")[0]
    return matches(session, _session(key, expiry)) and int(expiry) > time.time()


def _is_cross_site(request: Request) -> bool:
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        follows_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not follows_link
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
