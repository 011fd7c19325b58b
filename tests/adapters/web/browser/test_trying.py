import pytest
from playwright.async_api import expect

from bot.models.base import ModelError
from tests.support.browser import assert_fits_a_phone, press
from tests.support.dashboard import API, MARKUP
from tests.support.fakes import appraisal

pytestmark = pytest.mark.browser

KEEP_DRAFT = "async ([key, value]) => (await import('/static/drafts.js')).keepDraft(key, value)"


async def send(page, text):
    """What the page sent, once the reply is shown."""
    count = await page.locator(".turn").count()
    await page.get_by_label("Message").fill(text)
    async with page.expect_request(f"**{API}/playground") as request:
        await press(page, "Send")
    await expect(page.locator(".turn")).to_have_count(count + 1)
    return (await request.value).post_data_json


async def test_a_conversation_with_a_gift_a_hand_off_and_an_outage(page, world, data_dir):
    (data_dir / "rules.yaml").write_text("overlays: {study: {when: {keywords: exam}, hand_to: sage}}")
    world.services.rulebook.refresh()
    world.model.appraisals.append(appraisal("frustrated", "insult", subtext=MARKUP))
    world.model.replies.append(f"Ouch {MARKUP}")
    await page.goto("/playground")
    await page.get_by_label("Mood").select_option("angry")
    await send(page, f"first {MARKUP}")
    await expect(page.locator(".turn")).to_contain_text("trigger:insult")
    await expect(page.get_by_label("Mood")).to_have_value("furious")

    world.model.gate.clear()
    await press(page, "Gift")
    await page.get_by_role("dialog").get_by_role("combobox").select_option("apology_letter")
    await press(page, "Give")
    await expect(page.get_by_text("Luna is thinking")).to_be_visible()
    world.model.gate.set()
    second = page.locator(".turn").nth(1)
    await second.get_by_text("Why").click()
    await second.get_by_text("Reply prompt").click()
    await expect(second.locator(".workings details[open]")).to_contain_text("Ouch")
    await expect(page.locator(".turn img")).to_have_count(0)

    await page.get_by_label("Mood").select_option("content")
    world.model.replies.append("One chapter at a time.")
    await send(page, "my exam is tomorrow")
    await expect(page.locator("#turns")).to_contain_text("study handed this to Sage:One chapter at a time.")
    world.model.error = ModelError("The server is down.")
    await send(page, "hello?")
    await expect(page.locator(".turn .notice")).to_contain_text("stock line. The model could not write")
    await assert_fits_a_phone(page)
    await press(page, "Start over")
    await expect(page.locator(".turn")).to_have_count(0)


async def test_what_is_shown_is_what_is_sent_after_back_a_reload_and_another_persona(page):
    await page.goto("/playground")
    for move in (page.go_back, page.reload):
        await page.get_by_label("Mood").select_option("furious")
        await page.get_by_label("Time of day").select_option("23")
        await page.get_by_label("Message").fill("half a thought")
        if move == page.go_back:
            await page.get_by_role("link", name="Edit this persona").click()
        await move()
        await expect(page.get_by_label("Message")).to_have_value("half a thought")
        await expect(page.get_by_label("Mood")).to_have_value("furious")
        sent = await send(page, "hello")
        assert (sent["score"], sent["hour"]) == (-62, 23)

    await page.get_by_role("combobox", name="Persona").select_option("thorn")
    await page.reload()
    await expect(page.locator(".turn")).to_have_count(0)
    shown = int(await page.get_by_role("slider").input_value())
    sent = await send(page, "hello")
    assert (sent["persona_id"], sent["score"], sent["state"]) == ("thorn", shown, None)
    await page.goto("/playground?persona_id=luna")
    await expect(page.locator(".turn")).to_have_count(2)


async def test_a_story_with_unsaved_edits_and_a_mistake_in_the_rules(page, world):
    edit = {"voice": "You keep an inn.", "greetings": ["*nods*", "*waves {{user}} in*"]}
    await page.evaluate(KEEP_DRAFT, ["persona:luna", {"edit": edit}])
    await page.evaluate(KEEP_DRAFT, ["rules", {"text": "coins:\n  daily: many"}])
    await page.goto("/playground?persona_id=luna&unsaved=1")
    await page.get_by_label("Message").fill("*I sit down*")
    await press(page, "Send")
    await expect(page.get_by_role("alert")).to_contain_text("rules cannot be used: rules.yaml, line 2")
    await expect(page.get_by_label("Message")).to_have_value("*I sit down*")

    await page.get_by_label("Use unsaved rules").uncheck()
    await page.get_by_label("Story mode").check()
    await page.get_by_label("Greeting").select_option("1")
    await expect(page.locator("#opening .bubble")).to_have_text("*waves Sam in*")
    await send(page, "*I sit down*")
    await expect(page.locator(".unsaved")).to_have_text(["unsaved edits", "unsaved edits"])
    assert "You keep an inn." in world.model.prompts()[-1]
    assert "*waves Sam in*" in world.model.prompts()[-1]
