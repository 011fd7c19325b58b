"""Signing in with the admin token, and signing out."""

import re
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from adapters.web.access import COOKIE, SESSION_SECONDS, Access
from adapters.web.rendering import render

router = APIRouter()

_OWN_PAGE = re.compile(r"/(relationships|personas|playground)([/?][^\\\s]*)?")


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
    access: Access = request.app.state.access
    try:
        # Otherwise any site that the operator visits could use up their guesses.
        if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            raise HTTPException(403, "That came from another site. Sign in from this page.")
        access.try_token(request, token.strip().encode(errors="replace"))
    except HTTPException as refusal:
        status, headers = refusal.status_code, refusal.headers
        return render(
            request, "sign_in.html", status=status, headers=headers, then=then, problem=refusal.detail
        )
    response = RedirectResponse(then if _OWN_PAGE.fullmatch(then) else "/", 303)
    is_secure = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(
        COOKIE, access.sign_in().id, SESSION_SECONDS, httponly=True, samesite="strict", secure=is_secure
    )
    return response


@router.post("/sign-out", status_code=204)
async def sign_out(request: Request, response: Response) -> None:
    request.app.state.access.sign_out(request)
    response.delete_cookie(COOKIE)
