import json

import pytest
from playwright.async_api import expect

from tests.support.browser import assert_fits_a_phone, press
from tests.support.cards import archive, card_json, picture

pytestmark = pytest.mark.browser

LORE = json.dumps({"entries": [{"key": "tower", "content": "It leans."}]}).encode()


async def choose(page, **files):
    chosen = [{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()]
    await page.locator("[type=file]").set_input_files(chosen)


async def is_told(page, words):
    await expect(page.get_by_role("status")).to_contain_text(words)


async def test_importing_a_card_again_and_updating_it(page, world):
    library = world.services.personas
    await page.goto("/personas")
    holding = "text => { const d = new DataTransfer(); d.items.add(new File([text], 'mira.json')); return d }"
    dropped = await page.evaluate_handle(holding, card_json().decode())
    await page.dispatch_event("#import", "drop", {"dataTransfer": dropped})
    await is_told(page, "Imported Mira")

    await choose(page, junk=b"hello", again=card_json(), newer=card_json(description="A ferry pilot."))
    await expect(page.get_by_role("dialog")).to_contain_text("A ferry pilot.")
    await assert_fits_a_phone(page)
    library.save(library.get("mira").model_copy(update={"scenario": "Mine."}))
    await press(page, "Update")
    for told in ("not a character card", "Already here", "changed after the preview"):
        await is_told(page, told)
    await press(page, "Try again")
    await press(page, "Update")
    await is_told(page, "Updated Mira")
    assert (library.get("mira").voice, library.get("mira").scenario) == ("A ferry pilot.", "Mine.")

    await choose(page, other=card_json(description="A spy."))
    await press(page, "Keep both")
    await expect(page.get_by_role("heading", name="Mira (mira-2)")).to_be_visible()


async def test_lore_and_sprites_ask_for_their_persona_and_a_card_does_not(page, world):
    library, smile = world.services.personas, picture((9, 9))
    await page.goto("/personas")
    await choose(page, empty=b'{"entries": []}', card=card_json())
    await page.get_by_role("button", name="Add", exact=True).click()
    await is_told(page, "holds no lore")
    await is_told(page, "Imported Mira")

    await choose(page, sprites=archive({"joy.png": smile}), lore=LORE)
    for name in ("sprites", "lore"):
        await page.get_by_role("dialog", name=f"Add {name}").get_by_label("Persona").select_option("mira")
        await page.get_by_role("button", name="Add", exact=True).click()
    await is_told(page, "Added the lore to Mira")
    await page.get_by_role("button", name="Undo").last.click()
    await is_told(page, "as before the import")
    assert (library.get("mira").lorebook.entries, library.portrait("mira", "happy")) == ((), smile)


async def test_undoing_a_removal_and_starting_a_character(page, world):
    world.services.personas.remove("sage")
    await page.goto("/personas?removed=sage")
    await assert_fits_a_phone(page)
    await press(page, "Undo")
    await expect(page.get_by_role("heading", name="Sage")).to_be_visible()
    await press(page, "New character")
    await page.get_by_role("textbox", name="Name").fill("Odile")
    await press(page, "Create")
    await page.wait_for_url("**/personas/odile")
