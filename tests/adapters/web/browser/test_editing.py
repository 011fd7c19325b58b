import json
import re
from dataclasses import replace
from typing import get_args

import pytest
from playwright.async_api import expect

from personas.schema import Entry, Lorebook, Occasion, Persona
from tests.support.browser import assert_fits_a_phone, press, sign_in
from tests.support.cards import picture
from tests.support.dashboard import MARKUP, TOKEN, free_port, running_dashboard

pytestmark = pytest.mark.browser

VOICE = "Who they are, and how they talk"


async def open_tab(page, name):
    await page.get_by_role("tab", name=name).click()


async def save(page, told="Saved"):
    await page.get_by_role("button", name="Save", exact=True).click()
    await expect(page.get_by_role("status")).to_contain_text(told)


async def test_a_large_card_is_edited_and_all_that_is_untouched_stays(page, world):
    library = world.services.personas
    entries = [
        Entry(keys=(f"key{n}",), content=f"\n{n}\r\n", card_data={"id": 2**60 + n}) for n in range(500)
    ]
    voice, book = f"\n\nOne.\r\n{MARKUP}", Lorebook(entries=tuple(entries))
    mira = Persona(id="mira", name="Mira", voice=voice, scenario="a\r\nb", greetings=(" x\r",), lorebook=book)
    library.save(mira)
    await page.goto("/personas/mira")
    await expect(page.get_by_label(VOICE)).to_have_value(voice.replace("\r", ""))
    await save(page)
    assert library.get("mira") == mira

    await page.get_by_label("Scenario").fill("a\nc")
    await open_tab(page, "Lore")
    await page.get_by_label("Find an entry").fill("key499")
    await page.locator("summary", has_text="key499").click()
    await page.locator("[name$='499.keys']").fill("tower")
    await page.get_by_label("A line that someone might say").fill("two towers")
    await expect(page.locator(".outcomes")).to_contain_text("The line has “tower”")
    await page.get_by_text("Chance, groups and timers").click()
    await page.locator("[name$='499.probability']").fill("101")
    await page.get_by_label("Find an entry").fill("nothing")
    await open_tab(page, "Moods")
    await save(page, "Lore entry 500, chance: Use 100 or less.")
    await expect(page.locator("[name$='499.probability']")).to_be_focused()
    await page.keyboard.press("ArrowDown")
    await assert_fits_a_phone(page)

    names = set(await page.locator("#editor [name]").evaluate_all("all => all.map(({ name }) => name)"))
    assert {f"lorebook.entries.499.{name}" for name in Entry.model_fields if name != "card_data"} <= names
    assert {f"lines.en.{occasion}" for occasion in get_args(Occasion)} <= names
    await press(page, "Move lore entry 500 up")
    await save(page)
    entries[498:] = [entries[499].model_copy(update={"keys": ("tower",)}), entries[498]]
    changes = {"scenario": "a\r\nc", "lorebook": Lorebook(entries=tuple(entries))}
    assert library.get("mira") == mira.model_copy(update=changes)


async def test_text_outlives_a_reload_and_a_conflict(page, world):
    library, asked = world.services.personas, []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept())[1])
    await page.goto("/personas/luna")
    await page.get_by_label(VOICE).click()
    await page.get_by_label(VOICE).fill("word " * 2000)
    await expect(page.locator("#cut")).to_contain_text("% of the description")
    await page.get_by_label(VOICE).fill("Mine.")
    await page.reload()
    await expect(page.get_by_role("status")).to_contain_text("unsaved changes from earlier")
    await page.get_by_role("link", name="Try in the Playground").click()
    await expect(page).to_have_url(re.compile("unsaved=1"))
    assert asked == ["beforeunload"]

    library.save(library.get("luna").model_copy(update={"voice": "Theirs.", "scenario": "A roof."}))
    await page.goto("/personas/luna")
    await expect(page.get_by_label(VOICE)).to_have_value("Mine.")
    await page.get_by_role("button", name="Save", exact=True).click()
    await expect(page.get_by_role("dialog")).to_contain_text("Theirs.")
    await press(page, "Keep mine")
    await expect(page.get_by_role("status")).to_contain_text("Saved")
    assert (library.get("luna").voice, library.get("luna").scenario) == ("Mine.", "A roof.")

    await page.get_by_label(VOICE).fill("Mine again.")
    library.save(library.get("luna").model_copy(update={"voice": "Theirs again."}))
    await page.get_by_role("button", name="Save", exact=True).click()
    await press(page, "Take theirs")
    await expect(page.get_by_label(VOICE)).to_have_value("Theirs again.")
    await open_tab(page, "History")
    await page.get_by_text("because of a conflict").first.click()
    await press(page, "Restore this version")
    await expect(page.get_by_role("status")).to_contain_text("Restored")
    assert library.get("luna").voice == "Mine again."


async def test_a_restart_while_editing_ends_in_a_save(page, world):
    services = replace(
        world.services, settings=world.services.settings.model_copy(update={"admin_port": free_port()})
    )
    async with running_dashboard(services) as address:
        await page.goto(f"{address}/personas/luna")
        await sign_in(page, TOKEN)
        await page.get_by_label(VOICE).fill("Typed before the restart.")
    await save(page, "does not answer")
    async with running_dashboard(services):
        await page.get_by_role("button", name="Save", exact=True).click()
        await sign_in(page, TOKEN)
        await expect(page.get_by_role("status")).to_contain_text("Saved")
    assert services.personas.get("luna").voice == "Typed before the restart."


async def test_only_the_lore_of_a_card_is_added(page, world):
    book = {"entries": [{"keys": ["tower"], "content": "It leans.", "enabled": True}]}
    data = {"name": "Mira", "description": "A keeper.", "character_book": book}
    card = json.dumps({"spec": "chara_card_v2", "data": data}).encode()
    await page.goto("/personas/thorn")
    await page.get_by_label("Scenario").fill("A desert.")
    await open_tab(page, "Lore")
    async with page.expect_file_chooser() as chooser:
        await press(page, "Add from a card or lorebook")
    await (await chooser.value).set_files({"name": "a.json", "mimeType": "application/json", "buffer": card})
    await press(page, "Save and continue")
    await expect(page.get_by_role("status")).to_contain_text("Added from a.json")
    await page.get_by_label("A line that someone might say").fill("the tower")
    await expect(page.locator(".outcomes")).to_contain_text("fires")
    thorn = world.services.personas.get("thorn")
    assert (thorn.scenario, thorn.lorebook.entries[-1].content) == ("A desert.", "It leans.")
    assert world.services.personas.get("mira") is None


async def test_pictures_and_the_more_menu(page, world):
    async def choose(action, confirmation=""):
        await page.get_by_text("More", exact=True).click()
        await page.locator("#more").get_by_role("button", name=action).click()
        if confirmation:
            await page.get_by_role("dialog").get_by_role("button", name=confirmation).click()

    library = world.services.personas
    await page.goto("/personas/thorn#pictures")
    for content, told in ((b"?", "cannot be read"), (picture((9, 9)), "Saved the happy portrait")):
        async with page.expect_file_chooser() as chooser:
            await press(page, "Replace the happy portrait")
        await (await chooser.value).set_files({"name": "a.png", "mimeType": "image/png", "buffer": content})
        await expect(page.get_by_role("status")).to_contain_text(told)
    assert library.portrait("thorn", "happy") == picture((9, 9))
    await choose("Back to the original", "Go back")
    await expect(page.get_by_role("status")).to_contain_text("the original again")
    assert not library.has_own_files("thorn")

    await choose("Duplicate", "Duplicate")
    await page.wait_for_url("/personas/thorn-copy")
    await page.get_by_label("Scenario").fill("A desert.")
    await choose("Rename", "Save and continue")
    await page.get_by_label("New name").fill("Briar")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("heading", level=1)).to_contain_text("Briar")
    assert library.get("thorn-copy").scenario == "A desert."
    async with page.expect_download() as download:
        await choose("Export")
    assert (await download.value).suggested_filename == "thorn-copy.png"
    await choose("Remove", "Remove")
    await page.wait_for_url(re.compile(r"/personas(\?removed=thorn-copy)?$"))
    assert library.get("thorn-copy") is None
