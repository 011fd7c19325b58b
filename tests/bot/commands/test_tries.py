"""`/retry` in a story, and the buttons under its latest reply."""

import json
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.app.jobs import prune
from bot.core.messages import UndeliverableError
from bot.models.base import ModelError
from bot.state.records import MAX_TRIES
from storage.tables import people, turns
from tests.support.fakes import appraisal
from tests.support.stories import in_story, labels, on_screen, played, plays, token, with_buttons
from tests.support.world import CHANNEL

PLAIN = ["🔄 Retry", "⏩ Continue", "✏️ Edit", "↩️ Undo"]


@pytest.fixture
async def player(sam):
    return await in_story(sam)


@pytest.fixture
async def reply(player):
    return await plays(player, "I open the door", "It creaks.")


@pytest.mark.parametrize("edits_in_place", [True, False])
async def test_back_and_forth_among_the_tries(world, player, reply, edits_in_place):
    player.outlet.edits_in_place = edits_in_place
    assert labels(reply) == PLAIN
    await plays(player, "/retry", "It sticks.")
    third = await plays(player, "/retry", "It falls off.")
    assert (on_screen(player), labels(third)) == (["It falls off."], [*PLAIN, "◀ 3/3"])
    calls = len(world.model.requests)

    second = await player.presses(third, "◀")
    assert (on_screen(player), labels(second)) == (["It sticks."], [*PLAIN, "◀ 2/3", "▶"])
    assert labels(await player.says("/retry 1"))[-1] == "1/3 ▶"
    assert "This is 1 of 3" in (await player.says("/retry back")).text
    assert (await player.says("/retry NEXT")).text == "It sticks."
    assert len(world.model.requests) == calls

    await player.says("I push")
    assert [word in world.model.prompts()[-1] for word in ("creaks", "sticks", "falls")] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("typed", "answer"), [("0", "no such try"), ("7", "no such try"), ("²", "Use `/retry`")]
)
async def test_a_mistake_changes_nothing(player, reply, typed, answer):
    assert answer in (await player.says(f"/retry {typed}")).text
    assert on_screen(player) == ["It creaks."]


async def test_past_the_limit_the_oldest_try_goes(player, reply):
    second = await player.says("/retry")
    for _ in range(MAX_TRIES - 1):
        last = await player.says("/retry")

    assert labels(last)[-1] == "◀ 20/20"
    assert (await player.says("/retry 1")).text == second.text


async def test_a_failed_retry_keeps_the_good_reply(world, player, reply):
    world.model.error = ModelError("The server is down.")
    assert "nothing has changed" in (await player.presses(reply, "Retry")).text
    world.model.error = None
    player.outlet.faults.append(UndeliverableError("No."))
    await player.presses(reply, "Retry")

    assert on_screen(player) == ["It creaks."]
    assert await played(world) == ["I open the door", "It creaks."]
    assert labels(await player.presses(reply, "Retry"))[-1] == "◀ 2/2"


async def test_a_stock_line_is_replaced_and_is_no_try(world, player, reply):
    stock = await plays(player, "I push", ModelError("The server is down."))
    assert labels(stock) == ["🔄 Retry", "↩️ Undo"]
    world.model.replies.append("It gives.")

    assert labels(await player.presses(stock, "Retry")) == PLAIN

    assert on_screen(player) == ["It creaks.", "It gives."]
    await player.says("/undo")
    assert on_screen(player) == with_buttons(player) == ["It creaks."]


async def test_what_was_continued_has_tries_of_its_own(world, player, reply):
    world.model.replies.extend(["Then it falls.", "Then it burns."])
    more = await player.presses(reply, "Continue")

    again = await player.presses(more, "Retry")

    assert on_screen(player) == ["It creaks.", "Then it burns."]
    await player.presses(again, "Undo")
    assert await played(world) == ["I open the door", "It creaks."]


async def test_helplines_are_never_replaced(player):
    first = await player.says("I want to kill myself", appraisal("sad", crisis=True))

    second = await player.says("/retry")

    assert second.report["route"] == "crisis"
    assert on_screen(player) == [first.text, second.text]
    assert with_buttons(player) == []


async def test_a_story_teaches_nothing_and_scores_nothing_again(world, player, reply):
    score = await player.score()
    for _ in range(3):
        again = await player.says("/retry")
    await player.says("", reaction="👎", reply_to=reply.key)

    assert again.report["strategy"] == reply.report["strategy"]
    assert await player.score() == score
    assert await world.rows(select(people.c.preferences)) == [{"preferences": {}}]


async def test_outside_a_story_a_retry_is_a_new_message(sam):
    first, second = await sam.says("hello"), await sam.says("/retry")

    assert on_screen(sam) == [first.text, second.text]
    assert with_buttons(sam) == []
    assert (await sam.says("/retry back")).text == "Earlier tries are kept only in a story."


async def test_tries_are_exported_and_go_with_their_line(player, reply):
    async def exported():
        return json.dumps(json.loads((await player.says("/export")).upload.content))

    await plays(player, "/retry", "It sticks.")
    assert "It creaks." in await exported()

    await player.says("/undo")
    assert "It creaks." not in await exported()


async def test_only_the_latest_reply_has_buttons_and_a_press_says_nothing(player, reply):
    second = await plays(player, "I push", "It gives.")
    assert with_buttons(player) == ["It gives."]
    assert await player.presses(reply, "Undo") is None

    restored = await player.presses(second, "Undo")

    assert [each.text for each in player.outlet.chat.values()] == with_buttons(player) == ["It creaks."]
    assert await player.presses(restored, "Undo") is None
    assert player.outlet.chat == {}


async def test_buttons_work_days_later_on_their_own_scene(world, player, reply):
    await player.says("/story off")
    await player.says("/persona sage")
    await plays(player, "hello", "Good day.")
    world.clock.advance(days=30)
    await prune(world.services)
    world.model.replies.append("It sticks.")

    again = await player.presses(reply, "Retry")

    assert again.speaker.id == "luna"
    assert await played(world) == ["I open the door", "It sticks.", "hello", "Good day."]


@pytest.mark.parametrize("label", ["Undo", "Retry", "Continue"])
async def test_a_doubled_or_redelivered_press_acts_once(world, player, reply, label):
    second = await plays(player, "I push", "It gives.")
    press, sent = player.inbound(button=token(second, label)), len(player.outlet.sent)

    for each in (press, press, replace(press, message_id="double")):
        await world.harness.accept(each)
    await world.harness.idle()

    assert len(player.outlet.sent) == sent + 1
    assert (await played(world))[:2] == ["I open the door", "It creaks."]


async def test_after_a_reset_the_buttons_do_nothing(world, player, reply):
    await player.presses(await player.says("/reset"), "")

    assert await player.presses(reply, "Retry") is None
    assert await world.rows(select(turns).where(turns.c.offer.is_not(None))) == []


async def test_the_echo_of_a_replaced_message_leaves_the_history_alone(world, player, reply, monkeypatch):
    player.outlet.edits_in_place, send = False, player.outlet.send

    async def with_early_echo(message, skip=0):
        await world.harness.delete(player.address, message.replaces)
        async for part in send(message, skip):
            yield part

    monkeypatch.setattr(player.outlet, "send", with_early_echo)
    again = await plays(player, "/retry", "It sticks.")
    await world.harness.delete(player.address, [reply.key])

    assert await played(world) == ["I open the door", "It sticks."]
    assert labels(again)[-1] == "◀ 2/2"
    await world.harness.delete(player.address, [again.key])
    assert await played(world) == ["I open the door"]


@pytest.fixture
async def table(world):
    sam = await in_story(world.member("Sam", CHANNEL, is_moderator=True))
    return sam, world.member("Ana", CHANNEL)


async def test_in_a_channel_nobody_changes_anothers_exchange_or_one_that_is_built_on(world, table):
    sam, ana = table
    first = await plays(sam, "I open the door", "It creaks.")
    assert await ana.presses(first, "Undo") is None
    second = await plays(ana, "I follow", "Mind the step.")

    for command in ("/undo", "/retry", "/retry 1", "/edit No.", "/continue"):
        assert "Someone else has played on" in (await sam.says(command)).text
    assert on_screen(sam) == ["It creaks.", "Mind the step."]

    await ana.presses(second, "Undo")
    assert with_buttons(sam) == ["It creaks."]
    assert await ana.presses(first, "Undo") is None
    await sam.presses(first, "Undo")
    assert await played(world) == []


async def test_a_retry_is_dropped_if_someone_plays_on_while_it_is_written(world, table):
    sam, ana = table
    await plays(sam, "I open the door", "It creaks.")
    complete = world.model.complete

    async def slowly(request):
        world.model.complete = complete
        await world.harness.accept(ana.inbound("I follow"))
        while "I follow" not in await played(world):
            pass
        return await complete(request)

    world.model.complete = slowly
    await sam.says("/retry")

    assert on_screen(sam)[0] == "It creaks."
    assert (await played(world))[:3] == ["I open the door", "It creaks.", "I follow"]


async def test_a_reply_to_a_replaced_message_finds_its_persona(table):
    sam, ana = table
    sam.outlet.edits_in_place = False
    await sam.says("/persona sage")
    await plays(sam, "I open the door", "It creaks.")
    edited = await sam.says("/edit It groans.")

    assert (await ana.says("I follow", reply_to=edited.key)).speaker.id == "sage"
