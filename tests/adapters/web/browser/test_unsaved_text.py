"""The ways in which people lose what they typed."""

import pytest
from playwright.async_api import expect

from tests.support.browser import press, sign_in
from tests.support.dashboard import API, TOKEN

pytestmark = pytest.mark.browser


async def save(page):
    await page.get_by_role("button", name="Save", exact=True).click()


@pytest.mark.parametrize(("path", "label"), [("/personas/luna", "Scenario"), ("/rules", "Your rules.yaml")])
async def test_each_tab_keeps_its_own_draft(page, path, label):
    other = await page.context.new_page()
    for tab in (other, page):
        await tab.goto(path, wait_until="networkidle")
    await page.get_by_label(label).fill("# first tab")
    await page.get_by_text("Try in the Playground").click()
    await page.wait_for_url("**/playground?*")
    await other.get_by_label(label).fill("# second tab")
    await page.go_back()
    await expect(page.get_by_label(label)).to_have_value("# first tab")

    await page.get_by_text("Try in the Playground").click()
    await page.wait_for_url("**/playground?*")
    await save(other)
    await expect(other.get_by_role("status")).to_contain_text("Saved")
    await page.go_back()
    await expect(page.get_by_label(label)).to_have_value("# first tab")
    await expect(page.get_by_role("status")).to_contain_text("has changed since")
    await save(page)
    await press(page, "Keep mine")
    await expect(page.get_by_role("status")).to_contain_text("Saved")
    assert await page.evaluate("localStorage.length") == 0


async def test_an_old_draft_leaves_newer_moods_alone_and_outlives_a_removal(page, world):
    library = world.services.personas
    mira = library.create("Mira")
    await page.goto("/personas/mira#moods")
    await page.locator("[name='moods.happy']").fill("mine")
    await page.get_by_text("Try in the Playground").click()
    await page.wait_for_url("**/playground?*")
    library.save(mira.model_copy(update={"moods": {**mira.moods, "angry": "theirs"}}))
    await page.go_back()
    await expect(page.locator("[name='moods.happy']")).to_have_value("mine")
    library.remove("mira")
    await save(page)
    await press(page, "Bring back and save")
    await press(page, "Keep mine")
    await expect(page.get_by_role("status")).to_contain_text("Saved")
    assert library.get("mira").moods == {**mira.moods, "happy": "mine", "angry": "theirs"}


async def test_typing_goes_on_through_a_save(page):
    held = []
    await page.goto("/personas/luna")
    await page.locator("[name=name]").fill(" Luna  Two ")  # which the server tidies
    await page.route(f"**{API}/personas/luna", lambda route: held.append(route))
    await save(page)
    await page.get_by_label("Scenario").fill("A ro")
    await held[0].continue_()
    await expect(page).to_have_title("Luna Two · Moodring")
    await page.keyboard.type("of.")
    await expect(page.get_by_label("Scenario")).to_have_value("A roof.")


async def test_an_ended_session_does_not_interrupt_typing_rules(page, world, data_dir):
    await page.goto("/rules", wait_until="networkidle")
    world.clock.advance(hours=13)
    await page.get_by_label("Your rules.yaml").fill("# half")
    await expect(page.get_by_role("status")).to_contain_text("Save to sign in again")
    await page.keyboard.type(" a line")
    await save(page)
    await sign_in(page, TOKEN)
    await expect(page.get_by_role("status")).to_contain_text("Saved")
    assert (data_dir / "rules.yaml").read_text() == "# half a line"
