import pytest

from tests.support.browser import assert_fits_a_phone

pytestmark = pytest.mark.browser


async def test_every_page_fits_a_phone(page, world):
    persona = world.services.personas.create("W" * 80)
    member = world.member("龍W" * 40)
    await member.says("x" * 500)
    await member.starts_at(-100, persona.id)
    people = ["/relationships", "/relationships/1/luna", f"/relationships/1/{persona.id}"]
    for path in ("/", *people, "/personas", f"/personas/{persona.id}", "/rules", "/playground"):
        await page.goto(path)
        await assert_fits_a_phone(page)
