"""The main flows in headless Chromium: the one on the PATH, or else Playwright's own."""

import shutil

import pytest
from playwright.async_api import async_playwright, expect

from tests.support.cards import archive, card_json, picture
from tests.support.dashboard import MARKUP, TOKEN, free_port, running_dashboard
from tests.support.fakes import appraisal

pytestmark = pytest.mark.browser

expect.set_options(timeout=30_000)


@pytest.fixture
async def world(make_world):
    return await make_world(admin_token=TOKEN, admin_port=free_port(), admin_shows_people=True)


@pytest.fixture
async def page(world):
    """Signed in. A script error, or anything that the content policy blocks, fails the test."""
    async with running_dashboard(world.services) as address, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, faults = await browser.new_page(base_url=address), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        await page.goto("/")
        await sign_in(page, TOKEN)
        await expect(page.get_by_role("heading", name="Overview")).to_be_visible()
        yield page
        await browser.close()
    assert faults == []


async def sign_in(page, token):
    await page.get_by_label("Admin token").fill(token)
    await press(page, "Sign in")


async def press(page, name):
    await page.wait_for_load_state()
    await page.get_by_role("button", name=name).click()


async def test_signing_out_and_in_again(page):
    await press(page, "Sign out")
    await page.wait_for_url("/sign-in")
    await page.goto("/personas")
    await sign_in(page, "a wrong guess")
    await expect(page.get_by_role("alert")).to_contain_text("not the admin token")
    await sign_in(page, TOKEN)
    await expect(page).to_have_url("/personas")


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

    page.once("dialog", lambda dialog: dialog.dismiss())
    await press(page, "Reset")
    assert await sam.score() == -80
    page.once("dialog", lambda dialog: dialog.accept())
    await press(page, "Reset")
    await expect(page.locator("#score")).to_have_text("+30")
    await expect(page.locator("#audit")).to_contain_text("reset luna")


async def test_dropping_a_card_and_editing_it(page, world):
    await page.goto("/personas")
    await page.locator("[type=file]").set_input_files({"name": "a.txt", "mimeType": "", "buffer": b"hello"})
    await expect(page.get_by_role("status")).to_contain_text("not a character card")
    holding = "text => { const d = new DataTransfer(); d.items.add(new File([text], 'mira.json')); return d }"
    dropped = await page.evaluate_handle(holding, card_json().decode())
    await page.dispatch_event("#import", "drop", {"dataTransfer": dropped})
    await expect(page.get_by_role("status")).to_contain_text("Imported Mira")

    await page.locator("article", has_text="Mira").get_by_role("link", name="Edit").click()
    await page.get_by_label("Who they are").fill("You speak in riddles.")
    await page.get_by_label("coffee").fill("0.5")
    await page.get_by_label("Baseline").fill("500")
    await press(page, "Save")
    await expect(page.get_by_role("status")).to_contain_text("temperament.baseline")
    await expect(page.get_by_label("Baseline")).to_be_focused()
    await page.get_by_label("Baseline").fill("-10")
    await press(page, "Save")
    await expect(page.get_by_role("status")).to_contain_text("Saved")
    mira = world.services.personas.get("mira")
    assert (mira.voice, mira.temperament.baseline, mira.tastes["coffee"]) == (
        "You speak in riddles.",
        -10,
        0.5,
    )


async def test_adding_a_zip_of_sprites(page, world):
    smile = picture((9, 9))
    sprites = {"name": "s.zip", "mimeType": "", "buffer": archive({"joy.png": smile, "anger.png": b"?"})}
    await page.goto("/personas")
    await page.locator("[type=file]").set_input_files(sprites)
    await expect(page.get_by_role("status")).to_contain_text("holds pictures, but no character")
    await page.locator("[name=into]").select_option("luna")
    await page.locator("[type=file]").set_input_files(sprites)
    for told in ("Added the portraits to Luna", "Mood portraits: 1", "expressions that are damaged"):
        await expect(page.get_by_role("status")).to_contain_text(told)
    assert world.services.personas.portrait("luna", "happy") == smile


async def test_saving_an_untouched_form_changes_nothing(page, world):
    await page.goto("/personas/thorn")
    await press(page, "Save")
    await expect(page.get_by_role("status")).to_contain_text("Saved")
    assert not world.services.personas.path("thorn").exists()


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


async def test_no_page_is_wider_than_a_phone(page, world):
    persona = world.services.personas.create("W" * 80)
    member = world.member("龍W" * 40)
    await member.says("x" * 500)
    await member.starts_at(-100, persona.id)
    await page.set_viewport_size({"width": 360, "height": 740})
    people = ["/relationships", "/relationships/1/luna", f"/relationships/1/{persona.id}"]
    for path in ("/", *people, "/personas", f"/personas/{persona.id}", "/playground"):
        await page.goto(path)
        assert await page.evaluate("document.documentElement.scrollWidth") == 360, path
