import pytest
from playwright.async_api import expect

from tests.support.browser import press, sign_in
from tests.support.dashboard import TOKEN

pytestmark = pytest.mark.browser


async def test_signing_out_and_in_again(page):
    await press(page, "Sign out")
    await page.wait_for_url("/sign-in")
    await page.goto("/personas")
    await sign_in(page, "a wrong guess")
    await expect(page.get_by_role("alert")).to_contain_text("not the admin token")
    await sign_in(page, TOKEN)
    await expect(page).to_have_url("/personas")


async def test_an_older_tab_really_signs_out(page):
    newer = await page.context.new_page()
    await newer.goto("/sign-in")
    await sign_in(newer, TOKEN)
    await newer.wait_for_url("/")
    await press(page, "Sign out")
    await page.wait_for_url("/sign-in")
    await newer.reload()
    await expect(newer).to_have_url("/sign-in")


async def test_signing_out_offline_is_an_error(page):
    await page.wait_for_load_state()
    await page.context.set_offline(True)
    await press(page, "Sign out")
    await expect(page.get_by_role("dialog")).to_contain_text("You are still signed in")
    await expect(page).to_have_url("/")


async def test_an_action_is_carried_out_after_signing_in_again(page, world, sam):
    await sam.insults()
    await page.goto("/relationships/1/luna")
    await page.get_by_label("New score").fill("60")
    world.clock.advance(hours=13)
    await press(page, "Set score")
    await sign_in(page, "a wrong guess")
    await expect(page.get_by_role("dialog")).to_contain_text("not the admin token")
    await sign_in(page, TOKEN)
    await expect(page.locator("#score")).to_have_text("+60")
