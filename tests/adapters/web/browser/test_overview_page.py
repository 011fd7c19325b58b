import pytest
from playwright.async_api import expect

from bot.models.base import ModelError
from tests.support.browser import assert_fits_a_phone

pytestmark = pytest.mark.browser


async def test_the_overview_keeps_itself_current_without_disturbing_its_reader(page, world, sam):
    await page.clock.install()
    await page.reload()
    await expect(page.get_by_role("heading", name="All is well")).to_be_visible()
    await page.get_by_text("As a list").press("Enter")

    world.model.error = ModelError("It is down.", "unreachable")
    await sam.says("hello?")
    await world.services.meter.faults.save()
    await page.clock.run_for(10_000)
    await expect(page.get_by_role("heading", name="People are not getting real replies")).to_be_visible()
    await expect(page.locator(".steps dd").last).to_have_text("1")
    await expect(page.locator(".steps")).to_be_visible()
    await expect(page.get_by_text("As a list")).to_be_focused()
    await assert_fits_a_phone(page)

    await page.context.set_offline(True)
    await page.clock.run_for(10_000)
    await expect(page.get_by_role("alert")).to_contain_text("does not answer")
    await page.context.set_offline(False)
    await page.context.clear_cookies()
    await page.clock.run_for(10_000)
    await expect(page.get_by_role("alert")).to_contain_text("signed out")
