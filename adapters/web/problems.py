"""Error responses: JSON for a program, a page for a browser."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.exceptions import HTTPException

from adapters.web.plain_words import in_plain_words
from adapters.web.rendering import render
from bot.app.admin.relationships import NoSuchBondError
from personas.errors import ConflictError, NotKeptError, RefusedError, UnknownPersonaError

_STATUSES = {NoSuchBondError: 404, UnknownPersonaError: 404, NotKeptError: 404, RefusedError: 400}


def bad_field(message: str, *location: str) -> RequestValidationError:
    return RequestValidationError([{"loc": location, "msg": message, "type": "value_error"}])


async def answer_problem(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        # What was sent is left out: it may be large, or not valid JSON.
        fields = [
            {"loc": each["loc"], "msg": in_plain_words(each), "type": each["type"]} for each in error.errors()
        ]
        words = " ".join(f"{each['loc'][-1]}: {each['msg'].rstrip('.')}." for each in fields)
        return _answer(request, 422, words, fields)
    if isinstance(error, HTTPException):
        return _answer(request, error.status_code, error.detail, error.detail, error.headers)
    if isinstance(error, ConflictError):
        return JSONResponse({"detail": str(error), "revision": error.revision}, 409)
    status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 503)
    return _answer(request, status, str(error), str(error))


def _answer(
    request: Request, status: int, words: str, detail: Any, headers: Mapping[str, str] | None = None
) -> Response:
    path, query = request.url.path, request.url.query
    if path.startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": detail}, status, headers)
    if status == 401:
        then = urlencode({"then": f"{path}?{query}" if query else path})
        return RedirectResponse("/sign-in" if path == "/" else f"/sign-in?{then}", 303)
    words = words.removeprefix("persona_id: ")  # a page's reader typed no such field
    return render(request, "problem.html", status=status, headers=headers, words=words)
