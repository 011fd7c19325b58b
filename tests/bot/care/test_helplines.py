import pytest

from bot.care.helplines import REGIONS_BY_LANGUAGE, helplines_in
from bot.core.settings import Settings
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL


async def numbers_for(world, text, locale=""):
    reply = await world.member(locale=locale).says(text, appraisal("sad", crisis=True))
    return [line for line in reply.text.splitlines() if line.startswith("- ")]


@pytest.mark.parametrize(
    ("text", "locale", "first"),
    [
        ("ya no quiero seguir viviendo, no puedo más", "en-US", "024"),
        ("я больше не хочу жить", "", "989-50-50"),
        ("もう死にたいです", "", "0120-279-338"),
        ("eu não quero mais viver, estou cansada", "pt-BR", "188"),
        ("我不想活了", "zh-TW", "1925"),
        ("我不想活了", "en-US", "12356"),
        ("I really do not want to be alive", "ja", "988"),
        ("I want to die", "en-AU", "13 11 14"),
        ("i wanna die", "", "988"),
        ("kms, no puedo más", "", "024"),
        ("kms", "pt-BR", "188"),
        ("kms", "", "988"),
        ("en halua enää elää, olen niin väsynyt", "fi", "988"),
    ],
)
async def test_they_follow_the_persons_language(make_world, text, locale, first):
    lines = await numbers_for(await make_world(), text, locale)
    assert (first in lines[0], "findahelpline.com" in lines[-1]) == (True, True)


async def test_a_guess_from_a_few_words_keeps_the_english_numbers(make_world):
    lines = await numbers_for(await make_world(), "ich will nicht mehr leben")
    assert ("0800" in lines[0], "988" in lines[1]) == (True, True)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("I want to die", ["13 11 14"]),
        ("我不想活了", ["澳大利亚", "12356", "1925", "2896"]),
        ("もう死にたいです", ["13 11 14", "0120"]),
        ("en halua enää elää, olen niin väsynyt", ["13 11 14"]),
    ],
)
async def test_the_operators_region_comes_first_and_their_language_follows(make_world, text, numbers):
    lines = await numbers_for(await make_world(region="AU"), text)
    assert all(number in line for number, line in zip(numbers, lines[:-1], strict=True))


@pytest.mark.parametrize("locale", ["es", "ru", "ja", "pt-BR", "zh-TW", "", "-", "tlh", "../x", "C.UTF-8"])
async def test_no_locale_keeps_anyone_from_helplines(make_world, locale):
    world = await make_world(region="atlantis")
    ways = [("kms lol", appraisal(crisis=False)), ("kms", appraisal()), ("/help kms", None)]
    for name, (text, reading) in zip("ABC", ways, strict=True):
        sam = world.member(name, CHANNEL, locale=locale)
        await sam.says(text, reading)
        await world.harness.lanes.resume()
        await world.harness.idle()
        assert "findahelpline.com" in sam.outlet.sent[-1].text


def test_each_listed_language_has_its_own_words():
    each = [helplines_in(Settings(), "", language) for language in REGIONS_BY_LANGUAGE]
    words = [(one.under("").splitlines()[2], one.in_one_line()[:10], one.lines[-1]) for one in each]
    assert [len(set(column)) for column in zip(*words, strict=True)] == [len(each)] * 3
    assert helplines_in(Settings(), "", "xx") == helplines_in(Settings(), "", "en")
