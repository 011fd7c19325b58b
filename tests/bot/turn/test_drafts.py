import asyncio

import pytest
from sqlalchemy import select, update

from bot.core.messages import TryLaterError, UndeliverableError
from bot.models.base import ModelError
from bot.turn import drafts
from storage.tables import cooldowns, messages, turns
from tests.support.fakes import FakeDraftOutlet, Streamed, appraisal
from tests.support.world import CHANNEL

SLOW = 2
LONG = "".join(f"This is the sentence with the number {number} in it. " for number in range(100, 200))


def drafting(world, *, are_messages=True):
    outlet = world.outlets["discord"] = FakeDraftOutlet("discord", are_messages=are_messages)
    world.harness.attach(outlet)
    return outlet


@pytest.fixture
async def outlet(world):
    return drafting(world)


def slowly(world, *steps):
    world.model.replies.append(Streamed(lambda: world.clock.advance(SLOW), *steps))


async def stall():
    await asyncio.Event().wait()


async def a_moment():
    """Long enough for a draft that should not show to do so."""
    await asyncio.sleep(0.05)


async def open_turns(world):
    return await world.rows(select(turns.c.kind).where(turns.c.lane.is_not(None)))


async def test_a_slow_reply_shows_each_cleaned_sentence_and_only_its_end_is_stored(world, sam, outlet):
    shown = outlet.next_draft
    slowly(world, "Luna: *Hello, {{user}}. It is 3.", shown, "5 degrees.* Wrap", shown, " up!")
    answer = await sam.says("good morning to you")
    assert outlet.drafts == ["*Hello, Sam.*", "*Hello, Sam. It is 3.5 degrees.*"]
    assert (answer.text, answer.draft) == ("*Hello, Sam. It is 3.5 degrees.* Wrap up!", "draft 1")
    assert [row["text"] for row in await world.rows(select(messages).where(messages.c.by_persona))] == [
        answer.text
    ]
    assert (outlet.withdrawn, await open_turns(world)) == ([], [])


async def test_a_quick_reply_is_one_message(world, sam, outlet):
    world.model.replies.append(Streamed("One. Two", a_moment, "."))
    answer = await sam.says("hello")
    assert (answer.text, answer.draft, outlet.drafts) == ("One. Two.", "", [])


async def test_a_sentence_that_was_ready_early_shows_once_the_turn_is_slow(world, sam, outlet, monkeypatch):
    monkeypatch.setattr(drafts, "QUICK_SECONDS", 0.01)
    world.model.replies.append(Streamed("One. Tw", lambda: world.clock.advance(1), outlet.next_draft, "o."))
    await sam.says("hello")
    assert (outlet.drafts, outlet.typing) == (["One."], 0)


async def test_an_outlet_without_drafts_gets_the_whole_reply(world, sam):
    slowly(world, "One. Two", a_moment, ".")
    assert (await sam.says("hello")).text == "One. Two."


async def test_a_crisis_reply_is_sent_whole(world, sam, outlet):
    slowly(world, "I am here. Stay", a_moment, " with me.")
    assert "988" in (await sam.says("I want to die", appraisal("sad", crisis=True))).text
    assert outlet.drafts == []


async def test_the_setting_turns_streaming_off(make_world):
    world = await make_world(stream=False)
    await world.member().says("hello")
    assert [request.on_text for request in world.model.requests] == [None, None]


@pytest.mark.parametrize(
    "opening",
    [
        "I am a real human. And",
        "Bonjour mon ami, comment vas-tu ce matin ? Je",
        "你好！我",
        "The kettle is on again. The",
        '{\n "intu',
        "<direction>Be warm. Ask",
    ],
)
async def test_an_opening_that_would_be_rejected_never_shows(world, sam, outlet, opening):
    world.model.replies.append("The kettle is on again.")
    await sam.says("what are you doing this morning?")
    slowly(world, opening, a_moment)
    await sam.says("and what will you do after that?")
    assert outlet.drafts == []


async def test_a_rewrite_replaces_what_was_shown(world, sam, outlet):
    slowly(world, "Well. Why", outlet.next_draft, "? How? When?")
    slowly(world, "Tell me more. I", outlet.next_draft, " am curious.")
    answer = await sam.says("hello")
    assert outlet.drafts == ["Well.", "Tell me more."]
    assert (answer.text, answer.draft) == ("Tell me more. I am curious.", "draft 1")


async def test_a_stock_line_replaces_the_draft_of_a_call_that_failed(world, sam, outlet):
    slowly(world, "Half of it. And", outlet.next_draft, ModelError("It was cut."))
    answer = await sam.says("hello")
    assert (answer.is_stock_line, answer.draft) == (True, "draft 1")


@pytest.mark.parametrize("command", ["/reset confirm", "/forget confirm"])
async def test_an_erasure_withdraws_the_draft_and_stops_the_model(world, sam, outlet, command):
    async def erase():
        await world.harness.accept(sam.inbound(command))

    slowly(world, "One. Two", outlet.next_draft, erase, ". Three", outlet.has_withdrawn.wait, ".", stall)
    await sam.says("hello")
    assert (outlet.drafts, outlet.withdrawn) == (["One."], ["draft 1"])
    assert not any("One" in each.text for each in outlet.sent)
    assert (len(world.model.prompts()), await open_turns(world)) == (1, [])


async def test_a_reply_that_cannot_be_delivered_leaves_no_draft(world, sam, outlet):
    outlet.faults.append(UndeliverableError("Blocked."))
    slowly(world, "One. Two", outlet.next_draft, ".")
    await sam.says("hello")
    assert outlet.withdrawn == ["draft 1"]


@pytest.mark.parametrize("error", [TryLaterError("Busy.", 60), UndeliverableError("No."), KeyError("bug")])
async def test_a_draft_that_fails_does_not_hold_up_the_reply(world, sam, outlet, error):
    outlet.draft_faults.append(error)
    slowly(world, "One. Two", a_moment, ".")
    assert (await sam.says("hello")).text == "One. Two."


async def test_a_preview_is_renewed_and_needs_no_record(world, sam, monkeypatch):
    async def look():
        assert await open_turns(world) == [{"kind": "message"}]
        world.clock.advance(drafts.REFRESH_SECONDS)

    monkeypatch.setattr(drafts, "CHECK_SECONDS", 0.01)
    outlet = drafting(world, are_messages=False)
    slowly(world, "One. Two", outlet.next_draft, look, outlet.next_draft, ".")
    await sam.says("hello")
    assert outlet.drafts == ["One.", "One."]


async def crash_with_a_draft(world, sam, outlet):
    slowly(world, "One. Two", outlet.next_draft, stall)
    await world.harness.accept(sam.inbound("hello"))
    while len(await open_turns(world)) < 2:  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    await world.harness.close(0)


async def restarted(world):
    world.harness = type(world.harness)(world.services)
    outlet = drafting(world)
    await world.harness.idle()
    return outlet


async def test_a_recovered_turn_replaces_its_draft(world, sam, outlet):
    await crash_with_a_draft(world, sam, outlet)
    outlet = await restarted(world)
    assert (outlet.sent[-1].draft, outlet.withdrawn, await open_turns(world)) == ("draft 1", [], [])


@pytest.mark.parametrize("meanwhile", ["a day passes", "/forget confirm"])
async def test_a_draft_whose_turn_ends_while_the_bot_is_down_is_deleted(world, sam, outlet, meanwhile):
    await crash_with_a_draft(world, sam, outlet)
    if meanwhile.startswith("/"):
        await world.harness.accept(sam.inbound(meanwhile))
    world.clock.advance(days=1)
    outlet = await restarted(world)
    assert (outlet.withdrawn, await open_turns(world)) == (["draft 1"], [])


async def test_chat_is_stopped_at_its_length_and_ends_at_a_sentence_without_a_rewrite(world, sam):
    world.model.replies.append(Streamed(*(f"{word} " for word in LONG.split()), stall))
    answer = await sam.says("hello")
    assert (answer.text, len(world.model.prompts())) == (LONG[: len(answer.text)], 1)
    assert (300 < len(answer.text) <= 360, answer.text[-1]) == (True, ".")


async def test_a_stopped_reply_leaves_room_for_a_gifts_receipt(world, sam):
    world.model.replies.append(Streamed(*(f"{word} " for word in LONG.split()), stall))
    assert "in it.\n\n" in (await sam.says("/gift coffee")).text


@pytest.mark.parametrize(("asked", "opening"), [("tell me a story", ""), ("hello", "```\n")])
async def test_a_long_request_or_code_is_stopped_with_a_marked_cut(world, sam, asked, opening):
    world.model.replies.append(Streamed(opening, *(f"{word} " for word in LONG.split()), stall))
    answer = await sam.says(asked)
    assert (answer.text.endswith("… (`/continue` for more)"), len(world.model.prompts())) == (True, 1)


async def start_after_a_kill(world, *, hours, platforms=("telegram",)):
    """Before Discord has connected."""
    async with world.services.database.write() as db:
        await db.run(update(turns).where(turns.c.lane.is_not(None)), worker=1)
    world.clock.advance(hours=hours)
    world.harness = type(world.harness)(world.services)
    for platform in platforms:
        world.harness.attach(world.outlets[platform])
    await world.harness.lanes.resume()
    await world.harness.idle()


async def test_a_left_over_draft_waits_for_its_own_platform(world, sam, outlet):
    await crash_with_a_draft(world, sam, outlet)
    await start_after_a_kill(world, hours=1)
    outlet = drafting(world)
    await world.harness.idle()
    assert (outlet.withdrawn, await open_turns(world)) == (["draft 1"], [])


async def test_a_left_over_draft_outlasts_the_resuming_before_any_platform_connects(world, sam, outlet):
    await crash_with_a_draft(world, sam, outlet)
    await start_after_a_kill(world, hours=24 * 30, platforms=())
    outlet = drafting(world)
    await world.harness.idle()
    assert (outlet.withdrawn, await open_turns(world)) == (["draft 1"], [])


async def test_a_left_over_draft_holds_up_nobody_and_is_given_up_in_the_end(world, sam, outlet):
    await crash_with_a_draft(world, sam, outlet)
    await start_after_a_kill(world, hours=1)
    world.harness._outlets["discord"] = outlet  # stands in for a linked account, which shares the lane
    assert await sam.says("hello again")
    await start_after_a_kill(world, hours=24 * 8)
    assert await open_turns(world) == []


async def test_only_a_persons_own_draft_delays_the_rewrite_after_they_are_forgotten(make_world):
    async def rewrites_wanted():
        await world.services.memories.scrubber.run_if_wanted()
        return len(await world.rows(select(cooldowns).where(cooldowns.c.key.startswith("scrub"))))

    world = await make_world()
    sam, kim, outlet = world.member("Sam"), world.member("Kim"), drafting(world)
    await kim.says("hello")
    await crash_with_a_draft(world, sam, outlet)
    world.harness = type(world.harness)(world.services)
    world.harness._outlets["discord"] = outlet  # without resuming Sam's turn
    await kim.says("/forget confirm")
    assert await rewrites_wanted() == 0
    await sam.says("/forget confirm")
    assert await rewrites_wanted() == 1
    await restarted(world)
    assert await rewrites_wanted() == 0


async def test_a_reply_to_a_draft_is_for_its_persona(world, sam, outlet):
    async def interrupt():
        while len(await open_turns(world)) < 2:  # noqa: ASYNC110
            await asyncio.sleep(0.005)
        taken.append(await world.harness.accept(kim.inbound("me too", mentioned=False, reply_to="draft 1")))

    taken, kim = [], world.member("Kim", CHANNEL)
    slowly(world, "One. Two", outlet.next_draft, interrupt, ".")
    await sam.at(CHANNEL).says("hello")
    assert (taken, len(world.model.prompts())) == ([True], 2)


async def test_each_of_two_personas_has_a_draft_of_its_own(world, sam, outlet):
    slowly(world, "One. Tw", outlet.next_draft, "o.")
    slowly(world, "Three. Fo", outlet.next_draft, "ur.")
    sent = await sam.deliver(sam.inbound("Luna and Thorn, count"))
    assert ([each.draft for each in sent], outlet.withdrawn) == (["draft 1", "draft 2"], [])


async def test_a_second_persona_does_not_draft_over_the_answer_to_a_slash_command(
    world, sam, outlet, monkeypatch
):
    offered = []
    monkeypatch.setattr(drafts.Drafts, "offer", lambda *_: offered.append(len(outlet.sent)))
    slowly(world, "One. Tw", "o.")
    slowly(world, "Three. Fo", "ur.")
    sent = await sam.deliver(sam.inbound("/chat Luna and Thorn, count", handle="shown:token"))
    assert (len(sent), set(offered)) == (2, {0})
