import pytest

from bot.app.jobs import send_checkins
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL


@pytest.fixture
async def sam(world):
    sam = world.member()
    await sam.says("/style timezone London")
    await sam.says("/checkins on")
    return sam


async def unprompted(sam, hours):
    """The hours from now at which the persona writes first."""
    world, found = sam.world, []
    for hour in range(1, hours + 1):
        world.clock.advance(hours=1)
        before = len(sam.outlet.sent)
        await send_checkins(world.harness)
        await world.harness.idle()
        found += [hour for each in sam.outlet.sent[before:] if each.speaker]
    return found


async def test_they_are_off_by_default_and_need_a_dm_and_a_time_zone(world):
    ann = world.member("Ann")
    assert "time zone" in (await ann.says("/checkins on")).text
    assert "for DMs" in (await ann.at(CHANNEL).says("/checkins on")).text
    await ann.says("awful day", appraisal("sad"))
    assert await unprompted(ann, 30) == []


async def test_a_hard_day_is_followed_up_in_the_morning_and_never_twice_unanswered(world, sam):
    world.clock.advance(hours=6)
    await sam.says("awful day", appraisal("sad"))
    assert await unprompted(sam, 72) == [15]
    assert "ask how they are now" in world.model.prompts()[-1]


async def test_at_most_one_a_day(sam):
    await sam.says("awful day", appraisal("sad"))
    assert await unprompted(sam, 9) == [8]
    await sam.says("still awful", appraisal("sad"))
    assert await unprompted(sam, 30) == [23]


async def test_an_ordinary_day_a_quarrel_or_a_group_brings_none(sam):
    await sam.starts_at(45)
    await sam.says("hello")
    await sam.at(CHANNEL).says("awful day", appraisal("sad"))
    await sam.insults(intensity=2)
    assert await unprompted(sam, 30) == []


async def test_a_band_that_time_has_changed_is_told_once(world, sam):
    await sam.starts_at(-22)
    await sam.says("hello")
    assert await unprompted(sam, 9) == [8]
    await sam.says("good")
    assert await unprompted(sam, 48) == []


async def test_switching_off_stops_them(sam):
    await sam.says("awful day", appraisal("sad"))
    await sam.says("/checkins off")
    assert await unprompted(sam, 30) == []


async def test_talk_in_a_group_is_no_answer_to_a_check_in(sam):
    await sam.starts_at(-30)
    await sam.says("awful day", appraisal("sad"))
    assert await unprompted(sam, 9) == [8]
    await sam.at(CHANNEL).says("hello all")
    assert await unprompted(sam, 96) == []
