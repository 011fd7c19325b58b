"""Auth middleware: routes are closed by default, and are checked before the body is parsed."""

from fastapi import HTTPException, Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adapters.web.access import Access, same
from adapters.web.problems import answer_problem
from personas.cards.limits import MAX_CARD_BYTES, MIB

PUBLIC = ("/healthz", "/sign-in", "/sign-in/again", "/sign-in/style.css")
MAX_BODY_BYTES_BY_PATH = {"/sign-in": 8192, "/sign-in/again": 8192, "/api/v1/admin/personas": MAX_CARD_BYTES}
MAX_BODY_BYTES = 4 * MIB
MAX_PERSONA_BODY_BYTES = 32 * MIB
"""For a photo, or a whole lorebook."""
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                headers.setdefault("Cache-Control", "private, no-cache" if "etag" in headers else "no-store")
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request = Request(scope)
        try:
            if scope["path"] not in PUBLIC:
                self._admit(request)
        except HTTPException as refusal:
            response = await answer_problem(request, refusal)
            return await response(scope, receive, send_with_headers)
        bounded = _bounded(receive, _body_limit(scope["path"]))
        return await self._app(scope, bounded, send_with_headers)

    def _admit(self, request: Request) -> None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            self._access.try_token(request, token.encode("latin-1").strip())
            return
        if (session := self._access.session_of(request)) is None:
            message = "Sign in, or send the header Authorization: Bearer TOKEN."
            raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
        request.state.csrf_token = session.csrf_token
        given = request.headers.get("x-csrf-token", "").encode("latin-1")
        if request.method not in ("GET", "HEAD") and not same(given, session.csrf_token):
            raise HTTPException(403, "The X-CSRF-Token header is missing or stale.")


def _body_limit(path: str) -> int:
    usual = MAX_PERSONA_BODY_BYTES if path.startswith("/api/v1/admin/personas/") else MAX_BODY_BYTES
    return MAX_BODY_BYTES_BY_PATH.get(path, usual)


def _bounded(receive: Receive, limit: int) -> Receive:
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > limit:
            raise HTTPException(413, f"body: It is over the limit of {limit:,} bytes. Send a smaller one.")
        return message

    return receive_within_limit
