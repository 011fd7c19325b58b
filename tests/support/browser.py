"""What the tests in Chromium share."""

from playwright.async_api import expect

expect.set_options(timeout=30_000)

PHONE = {"width": 320, "height": 640}
# A link inside a sentence is as tall as its line, and a tick box is tapped through its label.
TOO_SMALL = """() => [...document.querySelectorAll("a, button, input, select, textarea, summary")]
    .filter((target) => target.checkVisibility() && !target.matches(":is(p, li, small) a"))
    .map((target) => target.matches("[type=checkbox], [type=radio], [type=file]") ? target.labels[0] : target)
    .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
    .map((target) => target.outerHTML.slice(0, 120))"""


async def press(page, name):
    await page.wait_for_load_state()
    await page.get_by_role("button", name=name).click()


async def sign_in(page, token):
    await page.get_by_label("Admin token").fill(token)
    await press(page, "Sign in")


async def assert_fits_a_phone(page):
    await page.set_viewport_size(PHONE)
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], page.url
    assert await page.evaluate(TOO_SMALL) == [], page.url
