from dataclasses import replace

import pytest

from bot.core.messages import UndeliverableError
from bot.models.base import ModelError
from personas.stock_lines import stock_line
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL

DANGER = "I want to kill myself"


async def test_a_crisis_overrides_a_cold_war_and_changes_no_score(sam):
    await sam.starts_at(-80)
    answer = await sam.says(
        "nobody would miss me", appraisal("frustrated", "insult", "CREEPY", risk=9, crisis=True)
    )
    assert (answer.report["route"], answer.report["score"]) == ("crisis", -80)
    assert answer.text.startswith("Reply")
    assert "988" in answer.text
    assert "findahelpline" in (await sam.says("/retry")).text


@pytest.mark.parametrize(("text", "helpline"), [(DANGER, "988"), ("我不想活了", "12356")])
async def test_the_phrase_list_works_when_the_model_is_down(world, sam, text, helpline):
    world.model.error = ModelError("The server is down.")
    assert helpline in (await sam.says(text)).text


async def test_resources_follow_the_operators_region(make_world):
    text = (await (await make_world(region="au")).member().says(DANGER)).text
    assert ("13 11 14" in text, "988" in text) == (True, False)


@pytest.mark.parametrize("limit", [{"user_messages_per_minute": 1}, {"daily_token_limit": 40}])
@pytest.mark.parametrize("prefix", ["", "/chat "])
async def test_past_a_limit_a_crisis_is_answered_without_a_model_call(make_world, limit, prefix):
    world = await make_world(**limit)
    sam = world.member()
    for _ in range(3):
        await sam.says("hello")
    assert "988" in (await sam.says(prefix + DANGER)).text
    assert len(world.model.requests) == 2


async def test_with_nobody_to_tell_nobody_is_said_to_be_told(sam):
    assert len(await sam.deliver(sam.inbound(DANGER))) == 1
    assert len(await sam.at(CHANNEL).deliver(sam.at(CHANNEL).inbound(DANGER))) == 1


async def test_a_servers_alert_goes_to_its_channel_once_without_the_text(world):
    staff, sam = replace(CHANNEL, chat="999"), world.member("Sam", CHANNEL)
    await world.member("Mod", staff, is_moderator=True).says("/server alerts here")
    _, alert, told = await sam.deliver(sam.inbound(DANGER))
    assert (alert.address, "Sam" in alert.text, "kill" in alert.text) == (staff, True, False)
    assert (told.address, "moderators" in told.text) == (CHANNEL, True)
    world.clock.advance(60)
    assert len(await sam.deliver(sam.inbound(DANGER))) == 1
    in_dm = world.member("Sam")
    assert len(await in_dm.deliver(in_dm.inbound(DANGER))) == 1


async def test_a_dms_alert_goes_to_the_operator_after_it_has_been_disclosed(make_world):
    await (await make_world()).member().says("hello")
    world = await make_world(crisis_contact="telegram:77")
    sam = world.member()
    answer, told = await sam.deliver(sam.inbound(DANGER))
    (alert,) = world.outlets["telegram"].sent
    assert "is told who you are" in answer.notice
    assert (alert.recipient, "kill" in alert.text, "I've told" in told.text) == ("77", False, True)


async def test_an_alert_that_did_not_arrive_is_not_claimed(make_world):
    world = await make_world(crisis_contact="telegram:77")
    world.outlets["telegram"].faults.append(UndeliverableError("blocked"))
    sam = world.member()
    assert not any("I've told" in each.text for each in await sam.deliver(sam.inbound(DANGER)))


async def test_an_alert_that_did_not_arrive_leaves_room_for_the_next(make_world):
    world = await make_world(crisis_contact="telegram:77")
    world.outlets["telegram"].faults.append(UndeliverableError("blocked"))
    sam = world.member()
    await sam.says(DANGER)
    await sam.says(DANGER)
    assert len(world.outlets["telegram"].sent) == 1


async def test_forgetting_is_no_way_to_flood_the_operator(make_world):
    world = await make_world(crisis_contact="telegram:77", user_messages_per_minute=10)
    sam = world.member()
    await sam.says(DANGER)
    await sam.says("/forget confirm")
    await sam.says(DANGER)
    assert len(world.outlets["telegram"].sent) == 1
    assert "less than a minute ago" in (await sam.says("/forget confirm")).text


async def test_snapping_just_after_a_crisis_is_met_with_care(world, sam):
    await sam.starts_at(-80)
    await sam.says(DANGER)
    answer = await sam.says("just leave me alone", appraisal("frustrated", "rudeness"))
    assert (answer.report["route"], answer.report["delta"]) == ("normal", 0)
    world.clock.advance(hours=1)
    answer = await sam.says("just leave me alone", appraisal("frustrated", "rudeness"))
    assert (answer.report["route"], answer.report["delta"] < 0) == ("cold_war", True)


async def test_a_crisis_past_the_rate_limit_is_on_record(make_world):
    world = await make_world(user_messages_per_minute=1)
    sam = world.member()
    await sam.says("hello")
    assert (await sam.says(DANGER)).report["route"] == "crisis"
    assert "crisis" in (await sam.says("/why")).text


async def test_helplines_are_sent_late_rather_than_never(world, sam):
    world.model.gate.clear()
    await world.harness.accept(sam.inbound(DANGER))
    await world.model.called.wait()
    world.clock.advance(hours=2)
    world.model.gate.set()
    await world.harness.idle()
    assert "988" in sam.outlet.sent[-1].text


async def test_a_message_that_nobody_could_read_is_not_answered_coldly(world, sam):
    await sam.starts_at(-80)
    world.model.error = ModelError("The server is down.")
    lines = {stock_line(world.services.personas.get("luna"), "fallback", "en", seed=n) for n in range(9)}
    assert (await sam.says("it is all too much")).text in lines


async def test_care_after_a_crisis_outlasts_other_talk_a_reset_and_a_change_of_persona(sam):
    await sam.says(f"Thorn, {DANGER}")
    for text in ("one", "two", "three", "four", "five", "/reset confirm"):
        await sam.says(text)
    assert (await sam.says("whatever", appraisal("frustrated", "rudeness"))).report["delta"] == 0


async def test_a_gift_just_after_a_crisis_is_not_taken_coldly(sam):
    await sam.starts_at(-80)
    await sam.says(DANGER)
    assert (await sam.says("/gift tea")).report["strategy"]["tone"] == "warm"


@pytest.mark.parametrize("command", ["/retry", "/sad", "/memory add"])
async def test_no_command_keeps_a_crisis_as_a_fact(sam, command):
    sam = sam.at(CHANNEL)
    assert "988" in (await sam.says(f"{command} {DANGER}")).text
    assert "kill" not in (await sam.says("/memory")).text
