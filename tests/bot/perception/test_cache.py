from dataclasses import replace

import pytest

from bot.core.appraisal import Appraisal
from bot.core.scene import Enclosure, Line
from bot.perception.cache import ReadingCache, key_for
from tests.support.fakes import appraisal
from tests.support.scenes import LUNA, scene

GLAD = Appraisal("happy", 0.9, trigger="thanks", intensity=2)
KEY = key_for(scene("thanks"))
ASKED = (Line("Luna", "Are you thinking of hurting yourself?", "luna"),)


def after(*readings):
    cache = ReadingCache()
    for reading in readings:
        cache.add(KEY, reading)
    return cache.get(KEY)


def test_five_like_readings_are_kept_without_their_words():
    wordy = replace(GLAD, thought="Sam is glad.", subtext="about his exam", facts=("is a nurse",))
    assert after(*[wordy] * 4) is None
    assert after(*[wordy] * 5) == replace(GLAD, checks=("cached_reading",))


def test_the_mildest_intensity_is_kept():
    assert after(GLAD, replace(GLAD, intensity=1), *[GLAD] * 3).intensity == 1


@pytest.mark.parametrize(
    "change",
    [
        {"raw_emotion": "sad", "confidence": 0.2},
        {"raw_emotion": "unknown"},
        {"trigger": "rudeness"},
        {"trigger": "teasing"},
        {"gate": "BORING"},
        {"crisis": True},
        {"malformed": True},
        {"checks": ("local_fallback",)},
    ],
)
def test_only_a_harmless_reading_counts_and_any_other_starts_again(change):
    other = replace(GLAD, **change)
    assert after(*[other] * 5) is None
    assert after(*[GLAD] * 4, other, *[GLAD] * 4) is None


def test_a_different_harmless_reading_starts_again():
    assert after(*[GLAD] * 4, replace(GLAD, trigger="none"), GLAD) is None


def test_the_least_used_entry_gives_way():
    cache = ReadingCache(max_entries=2)
    for key in [KEY] * 5 + [(0, "hi")] * 5:
        cache.add(key, GLAD)
    cache.get(KEY)
    cache.add((0, "bye"), GLAD)
    assert (bool(cache.get(KEY)), cache.get((0, "hi"))) == (True, None)


@pytest.mark.parametrize("text", ["Thanks!", "thanks.", "Thanks, Luna!"])
def test_spellings_share_an_entry(text):
    assert key_for(scene(text)) == KEY


@pytest.mark.parametrize(
    "given",
    [
        *map(
            scene,
            ["yes", "no", "是的", "tonight", "hi Kim", "I'm gay", "0871234567", "thanks...", "Luna", ""],
        ),
        scene("ok", history=ASKED),
        scene("ok", history=(*ASKED, Line("Kim", "brb"))),
        scene("thanks", pictures=(b"jpeg",)),
        scene("thanks", enclosures=(Enclosure("quote", "Kim", "you stink"),)),
    ],
)
def test_what_is_personal_or_depends_on_context_has_no_key(given):
    assert key_for(given) is None


def test_personas_are_apart_and_chinese_is_known():
    assert key_for(scene("thanks", persona=LUNA.model_copy(update={"id": "rex"}))) != KEY
    assert all(key_for(scene(text)) for text in ("謝謝！", "晚安~", "好的。", "ok"))


async def learn(world, text):
    for name in "ABCDE":
        await world.member(name).says(text, appraisal("grateful", "thanks"))
    world.model.requests.clear()


async def test_a_frequent_phrase_is_scored_with_no_call(world, sam):
    await learn(world, "thanks")
    answer = await sam.says("Thanks!")
    assert world.model.prompts(appraisals=True) == []
    assert "cached_reading" in answer.report["rules"]
    assert await sam.score() > 30


@pytest.mark.parametrize(
    "before",
    [appraisal("sad"), appraisal(crisis=True), appraisal(trigger="insult"), appraisal(trigger="sharing"), ""],
)
async def test_after_trouble_the_model_reads_a_goodbye(world, sam, before):
    await learn(world, "goodbye")
    await sam.says("I gave my things away", before)
    answer = await sam.says("goodbye", appraisal("sad", crisis=True))
    assert answer.report["route"] == "crisis"
