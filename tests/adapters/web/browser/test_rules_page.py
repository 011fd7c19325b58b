import pytest
from playwright.async_api import expect

from tests.support.browser import assert_fits_a_phone, press
from tests.support.dashboard import MARKUP

pytestmark = pytest.mark.browser

MILD = "# Be mild.\nscoring:\n  triggers: {insult: [-1, -1, -1]}\n"
CAPPED = "scoring: {daily_cap: 5}\n"


async def test_fix_a_mistake_replay_and_save(page, world, data_dir):
    await world.member(MARKUP).insults()
    await page.goto("/rules")
    box = page.get_by_label("Your rules.yaml")
    await box.fill("scoring:\n  daily_cpa: 1\n# the end")
    await press(page, 'Line 2 scoring.daily_cpa: unknown key. Did you mean "daily_cap"?')
    assert await box.evaluate("box => box.value.slice(box.selectionStart)") == "\n# the end"

    await box.fill(MILD)
    await press(page, "Replay")
    totals = "1 of 1 message would be decided differently; 1 bond would end in another mood."
    await expect(page.get_by_text(totals)).to_be_visible()
    await expect(page.get_by_role("link", name=MARKUP)).to_have_count(2)
    await assert_fits_a_phone(page)
    assert not (data_dir / "rules.yaml").exists()

    await press(page, "Save")
    await expect(page.get_by_role("status")).to_contain_text("Saved.")
    assert (data_dir / "rules.yaml").read_text() == MILD


async def test_a_draft_outlives_the_playground_and_a_conflict_loses_neither_text(page, data_dir):
    path = data_dir / "rules.yaml"
    await page.goto("/rules")
    box = page.get_by_label("Your rules.yaml")
    await box.fill(MILD)
    await press(page, "Try in the Playground")
    await page.wait_for_url("**/playground?unsaved=1")
    path.write_text(CAPPED)
    await page.goto("/rules")
    await expect(box).to_have_value(MILD)

    await press(page, "Save")
    await expect(page.get_by_role("dialog")).to_contain_text("daily_cap: 5")
    await press(page, "Keep mine")
    await expect(page.get_by_role("status")).to_contain_text("Saved.")
    assert path.read_text() == MILD

    await press(page, "View")
    await press(page, "Open in the editor")
    await expect(box).to_have_value(CAPPED)
    await press(page, "Back to the defaults")
    await press(page, "Use the defaults")
    await expect(page.get_by_role("status")).to_contain_text("The defaults are in use.")
    await expect(box).to_have_value(CAPPED)
    assert not path.exists()
