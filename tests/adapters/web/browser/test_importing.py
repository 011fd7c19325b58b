import pytest
from playwright.async_api import expect

from tests.support.browser import press
from tests.support.cards import archive, card_json, picture

pytestmark = pytest.mark.browser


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
    await expect(page.get_by_role("status")).to_have_text("Baseline: Use 100 or less.")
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
