"""Signing in with the admin token, and signing out."""

import re
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, Form, HTTPException, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from adapters.web.access import COOKIE, SESSION_SECONDS, Access
from adapters.web.rendering import render

router = APIRouter()

_OWN_PAGE = re.compile(r"/(relationships|personas|rules|playground)([/?][^\\\s]*)?")


@router.get("/sign-in")
async def form(request: Request, then: str = "/") -> Response:
    return render(request, "sign_in.html", then=then, problem="")


@router.get("/sign-in/style.css")
async def style() -> Response:
    return FileResponse(Path(__file__).with_name("static") / "base.css")


@router.post("/sign-in")
async def sign_in(
    request: Request, token: Annotated[str, Form()] = "", then: Annotated[str, Form()] = "/"
) -> Response:
    response = RedirectResponse(then if _OWN_PAGE.fullmatch(then) else "/", 303)
    try:
        _start_session(request, response, token)
    except HTTPException as refusal:
        status, headers = refusal.status_code, refusal.headers
        return render(
            request, "sign_in.html", status=status, headers=headers, then=then, problem=refusal.detail
        )
    return response


@router.post("/sign-in/again", status_code=204)
async def sign_in_again(
    request: Request, response: Response, token: Annotated[str, Body(embed=True)]
) -> None:
    """For a page that is open already, and would lose its text by leaving."""
    _start_session(request, response, token)


@router.get("/session")
async def session(request: Request) -> dict[str, str]:
    return {"csrf_token": getattr(request.state, "csrf_token", "")}


@router.post("/sign-out", status_code=204)
async def sign_out(request: Request, response: Response) -> None:
    request.app.state.access.sign_out(request)
    response.delete_cookie(COOKIE)


def _start_session(request: Request, response: Response, token: str) -> None:
    access: Access = request.app.state.access
    # Otherwise any site that the operator visits could use up their guesses.
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise HTTPException(403, "That came from another site. Sign in from this page.")
    access.try_token(request, token.strip().encode(errors="replace"))
    is_secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(
        COOKIE, access.sign_in().id, SESSION_SECONDS, httponly=True, samesite="strict", secure=is_secure
    )
