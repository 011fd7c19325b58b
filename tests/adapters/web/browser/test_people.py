import pytest
from playwright.async_api import expect

from tests.support.browser import press

pytestmark = pytest.mark.browser


async def test_finding_a_person_setting_their_score_and_resetting(page, world, sam):
    await sam.insults()
    await world.member("Ada").starts_at(80)
    await page.goto("/relationships")
    await page.get_by_label("Mood").select_option("neutral")
    await press(page, "Find")
    await expect(page.locator("tbody tr")).to_have_count(1)
    await page.get_by_role("link", name="Sam").click()
    await expect(page.locator("circle.quarrel")).to_have_count(1)

    await page.get_by_label("New score").fill("-80")
    await press(page, "Set score")
    await expect(page.locator("#score")).to_have_text("−80")
    await expect(page.locator("#ledger")).to_contain_text("operator")

    await expect(page.locator("#thaw")).to_contain_text("12 Jan 2026, 12:00")
    await page.locator(".chart > svg").first.click(position={"x": 5, "y": 50})
    await page.keyboard.press("ArrowRight")
    await expect(page.locator(".readout").first).to_contain_text("insult")

    await press(page, "Reset")
    await press(page, "Cancel")
    assert await sam.score() == -80
    await press(page, "Reset")
    await press(page, "Erase and start afresh")
    await expect(page.locator("#score")).to_have_text("+30")
    await expect(page.locator("#audit")).to_contain_text("reset luna")
    await page.get_by_role("link", name="Back to the list").click()
    await expect(page.get_by_label("Mood")).to_have_value("neutral")
