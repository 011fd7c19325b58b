import pytest
from playwright.async_api import expect

from tests.support.browser import press
from tests.support.dashboard import MARKUP
from tests.support.fakes import appraisal

pytestmark = pytest.mark.browser


async def test_the_playground_carries_on_a_conversation_and_keeps_text_as_text(page, world):
    world.model.appraisals.append(appraisal("frustrated", "insult", subtext=MARKUP))
    world.model.replies.append(f"Ouch {MARKUP}")
    await page.goto("/playground")
    await page.get_by_label("Mood").select_option("angry")
    await page.get_by_label("Message").fill(f"first {MARKUP}")
    await press(page, "Send")
    await expect(page.locator(".turn")).to_contain_text("trigger:insult")
    await expect(page.get_by_label("Mood")).to_have_value("furious")
    await page.get_by_label("Message").fill("second")
    await press(page, "Send")
    second = page.locator(".turn").nth(1)
    await second.get_by_text("Reply prompt").click()
    await expect(second.locator("details[open]")).to_contain_text("Ouch")
    await expect(page.locator(".turn img")).to_have_count(0)
    await press(page, "Start over")
    await expect(page.locator(".turn")).to_have_count(0)


async def test_the_playground_shows_a_hand_off(page, world, data_dir):
    (data_dir / "rules.yaml").write_text("overlays: {study: {when: {keywords: exam}, hand_to: sage}}")
    world.services.rulebook.refresh()
    world.model.replies.append("One chapter at a time.")
    await page.goto("/playground")
    await page.get_by_label("Message").fill("my exam is tomorrow")
    await press(page, "Send")
    await expect(page.locator(".talk")).to_contain_text("study handed this to Sage:One chapter at a time.")
