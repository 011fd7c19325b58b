import re

import pytest

from adapters.web.access import COOKIE, MAX_GUESSES
from adapters.web.guard import PUBLIC
from tests.support.dashboard import API, TOKEN

PAGES = ["/", "/relationships", "/relationships/1/luna", "/personas", "/personas/luna", "/playground"]
HTML = {"Accept": "text/html"}


async def sign_in(client, token=TOKEN, **form):
    return await client.post("/sign-in", data={"token": token, **form})


async def csrf_header(client):
    return {"X-CSRF-Token": re.search(r'csrf-token" content="(.+?)"', (await client.get("/")).text)[1]}


async def test_every_route_but_health_and_sign_in_needs_the_token(admin, stranger):
    described = (await admin.get("/openapi.json")).json()["paths"]
    routes = [(method, path) for path in described for method in described[path] if path not in PUBLIC]
    assert all(described[path][method]["security"] for method, path in routes)
    others = [*PAGES, "/openapi.json", "/static/common.js", "/fonts/western.otf", "/docs", "/session"]
    for method, path in [*routes, *(("get", path) for path in others), ("post", "/sign-out")]:
        response = await stranger.request(method, re.sub(r"{\w+}", "1", path))
        assert response.status_code == 401, path
    for path in PUBLIC:
        assert (await stranger.get(path)).status_code in (200, 405)


async def test_a_browser_is_sent_to_sign_in_and_back(stranger):
    response = await stranger.get("/relationships?mood=angry", headers=HTML)
    assert response.headers["location"] == "/sign-in?then=%2Frelationships%3Fmood%3Dangry"
    response = await sign_in(stranger, then="/relationships?mood=angry")
    assert response.headers["location"] == "/relationships?mood=angry"
    cookie = response.headers["set-cookie"].lower()
    assert "httponly" in cookie
    assert "samesite=strict" in cookie
    assert TOKEN not in cookie
    assert (await stranger.get("/relationships")).status_code == 200


@pytest.mark.parametrize("then", ["https://elsewhere.test", "//elsewhere.test", "/\\elsewhere.test"])
async def test_signing_in_leads_only_to_our_own_pages(stranger, then):
    assert (await sign_in(stranger, then=then)).headers["location"] == "/"


async def test_a_cookie_changes_nothing_without_the_csrf_token(stranger, sam):
    await sam.says("hello")
    await sign_in(stranger)
    address = f"{API}/emotions/1/luna?score=-50"
    assert (await stranger.put(address)).status_code == 403
    assert (await stranger.put(address, headers={"X-CSRF-Token": "stale"})).status_code == 403
    assert await sam.score() == 30
    assert (await stranger.put(address, headers=await csrf_header(stranger))).status_code == 200
    assert await sam.score() == -50


async def test_another_site_cannot_sign_in(stranger):
    response = await stranger.post(
        "/sign-in", data={"token": TOKEN}, headers={"Sec-Fetch-Site": "cross-site"}
    )
    assert response.status_code == 403
    assert not stranger.cookies


async def test_a_session_ends_on_signing_out(stranger):
    await sign_in(stranger)
    copied = {"Cookie": f"{COOKIE}={stranger.cookies[COOKIE]}"}
    await stranger.post("/sign-out", headers=await csrf_header(stranger))
    assert (await stranger.get("/", headers=copied)).status_code == 401


async def test_a_session_ends_with_time(stranger, world):
    await sign_in(stranger)
    world.clock.advance(hours=12)
    assert (await stranger.get("/")).status_code == 401


async def test_guesses_are_throttled_on_the_form_and_the_api_together(stranger, world):
    for _ in range(MAX_GUESSES // 2):
        assert (await sign_in(stranger, "wröng")).status_code == 401
        assert (await stranger.get("/metrics", headers={"Authorization": b"Bearer \xff"})).status_code == 401
    right = {"Authorization": f"Bearer {TOKEN}"}
    for response in (await sign_in(stranger), await stranger.get("/metrics", headers=right)):
        assert (response.status_code, response.headers["retry-after"]) == (429, "60")
    world.clock.advance(60)
    assert (await stranger.get("/metrics", headers=right)).status_code == 200


async def test_guessing_does_not_lock_out_a_signed_in_browser(stranger):
    await sign_in(stranger)
    for _ in range(MAX_GUESSES + 1):
        await sign_in(stranger, "wrong")
    assert (await stranger.get("/")).status_code == 200


async def test_a_large_body_is_refused(stranger, admin):
    assert (await sign_in(stranger, "x" * 10_000)).status_code == 413
    assert (await admin.post(f"{API}/playground", json={"text": "x" * 5 * 2**20})).status_code == 413


async def test_pages_load_nothing_from_elsewhere(admin, sam):
    await sam.says("hello")
    for path in [*PAGES, "/sign-in"]:
        response = await admin.get(path)
        assert response.status_code == 200
        assert response.headers["content-security-policy"].startswith("default-src 'none'")
        assert response.headers["cache-control"] == "no-store"
        assert not re.search(r'(src|href)="(https?:)?//', response.text)


async def test_an_open_page_signs_in_again_under_the_same_limit(stranger):
    for _ in range(MAX_GUESSES - 1):
        assert (await stranger.post("/sign-in/again", json={"token": "wrong"})).status_code == 401
    assert (await stranger.post("/sign-in/again", json={"token": TOKEN})).status_code == 204
    csrf_token = (await stranger.get("/session")).json()["csrf_token"]
    assert await csrf_header(stranger) == {"X-CSRF-Token": csrf_token}
    await sign_in(stranger, "wrong")
    assert (await stranger.post("/sign-in/again", json={"token": TOKEN})).status_code == 429
