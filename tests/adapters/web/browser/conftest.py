"""Headless Chromium: the one on the PATH, or else Playwright's own."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.browser import sign_in
from tests.support.dashboard import TOKEN, free_port, running_dashboard


@pytest.fixture
async def world(make_world):
    return await make_world(admin_token=TOKEN, admin_port=free_port(), admin_shows_people=True)


@pytest.fixture
async def page(world):
    """Signed in. A script error, or anything that the content policy blocks, fails the test."""
    async with running_dashboard(world.services) as address, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        context, faults = await browser.new_context(base_url=address), []
        context.on("weberror", lambda problem: faults.append(problem.error))
        context.on(
            "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
        )
        page = await context.new_page()
        await page.goto("/")
        await sign_in(page, TOKEN)
        await expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        yield page
        await browser.close()
    assert faults == []
