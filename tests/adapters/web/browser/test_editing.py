import pytest
from playwright.async_api import expect

from tests.support.browser import press

pytestmark = pytest.mark.browser


async def test_saving_an_untouched_form_changes_nothing(page, world):
    await page.goto("/personas/thorn")
    await press(page, "Save")
    await expect(page.get_by_role("status")).to_contain_text("Saved")
    assert not world.services.personas.path("thorn").exists()
