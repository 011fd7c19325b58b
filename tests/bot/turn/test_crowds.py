import asyncio
from contextlib import suppress
from dataclasses import replace

import pytest
from sqlalchemy import select

from adapters.telegram.outlet import DM_LIMIT, GROUP_LIMIT, TelegramOutlet
from bot.app.harness import Harness
from bot.core.messages import Address, Outbound, Quotation, TryLaterError, UndeliverableError
from bot.turn import crowds, flood_gate
from bot.turn.send_queue import SendQueue
from storage.tables import turns
from tests.support.fakes import FakeOutlet, appraisal
from tests.support.health import happening, health_of
from tests.support.processes import eventually
from tests.support.world import CHANNEL, GROUP

BURST = 6


class PacedOutlet(FakeOutlet):
    overall_limit = TelegramOutlet.overall_limit
    chat_limit = TelegramOutlet.chat_limit


class Crowd:
    """A Telegram group with its real limits, where time passes only when the test says so."""

    def __init__(self, world, gates):
        self.world, self._gates = world, gates
        self.outlet = world.outlets["telegram"] = PacedOutlet("telegram", can_whisper=False)
        world.harness.attach(self.outlet)

    def member(self, number):
        return self.world.member(f"P{number}", GROUP)

    async def arrives(self, count):
        for number in range(count):
            await self.writes(self.member(number), f"hello, I am number {number}")

    async def writes(self, member, text, **fields):
        await self.world.harness.accept(member.inbound(text, **fields))
        await self.settled()

    async def settled(self):
        """Until every running lane is waiting for a ticket."""

        async def is_still():
            waiting = sum(not each.granted.is_set() for gate in self._gates for each in gate._waiting)
            return len(self.world.harness.lanes._tasks) == waiting

        await asyncio.sleep(0)
        async with asyncio.timeout(30):
            while not await is_still():  # noqa: ASYNC110
                await asyncio.sleep(0.001)

    async def waits(self, seconds):
        for _ in range(0, seconds, 3):
            self.world.clock.advance(3)
            for gate in self._gates:
                gate.let_through()
            await self.settled()

    def replies(self, member=None):
        sent = self.outlet.sent
        return [each for each in sent if each.speaker and (not member or each.recipient == member.member.id)]


@pytest.fixture
async def crowd(make_world, database_url, monkeypatch):
    world, gates = await make_world(connected=False, database_url=database_url), []

    def recorded(limit):
        gates.append(flood_gate.FloodGate(limit))
        return gates[-1]

    monkeypatch.setattr(flood_gate, "monotonic", world.clock)
    monkeypatch.setattr("bot.turn.send_queue.FloodGate", recorded)
    return Crowd(world, gates)


async def states(world):
    return [row["state"] for row in await world.rows(select(turns.c.state).order_by(turns.c.id))]


async def test_a_crowd_is_told_once_and_no_reply_is_written_in_vain(crowd):
    await crowd.arrives(220)
    assert len(crowd.replies()) == len(crowd.world.model.prompts()) == BURST
    assert ["AI" in each.notice for each in crowd.replies()] == [True] + [False] * (BURST - 1)
    await crowd.waits(620)
    assert sum("answering in turn" in each.text for each in crowd.outlet.sent) == 1
    answered = [each.recipient for each in crowd.replies()]
    assert set(answered) == {f"p{number}" for number in range(len(answered))}
    assert 170 < len(answered) == len(crowd.world.model.prompts()) < 220
    assert set(await states(crowd.world)) == {"sent", "late"}
    assert "crowded" in await happening(crowd.world)
    assert (await health_of(crowd.world)).missed_replies == 220 - len(answered)


async def test_a_few_too_many_just_wait(crowd):
    await crowd.arrives(10)
    await crowd.waits(15)
    assert len(crowd.replies()) == len(crowd.outlet.sent) == 10


@pytest.mark.parametrize("who", [9, 99], ids=["already waiting", "new"])
@pytest.mark.parametrize("text", ["I want to die", "/help I want to die", "the pills are lined up"])
async def test_a_cry_for_help_waits_for_nobody(crowd, who, text):
    await crowd.arrives(12)
    await crowd.writes(crowd.member(50), "/help")
    assert "Just talk to me" in crowd.outlet.sent[-1].text
    if "pills" in text:
        crowd.world.model.appraisals.append(appraisal("sad", crisis=True))
    await crowd.writes(crowd.member(who), text)
    assert "988" in crowd.outlet.sent[-1].text


@pytest.mark.parametrize("before", ["hello", "/continue", "/help", "/gift coffee"])
@pytest.mark.parametrize("then", ["", "/forget confirm"])
async def test_a_cry_for_help_does_not_wait_behind_ones_own_answer(crowd, before, then):
    for number in range(12):
        await crowd.writes(crowd.member(number), "/help")
    await crowd.writes(crowd.member(99), before)
    in_private = crowd.world.member("P99", platform="telegram")
    for text in filter(None, ("I want to die", then)):
        await crowd.world.harness.accept(in_private.inbound(text))
    await crowd.settled()
    assert sum("988" in each.text for each in crowd.outlet.sent) >= 1


async def test_a_reply_that_is_refused_for_now_steps_aside_too(crowd):
    sam, calls, send = crowd.member(1), [], crowd.outlet.send

    def refusing_in_the_group(message, skip=0):
        if message.address == GROUP:
            calls.append(message)
            raise TryLaterError("busy", 600)
        return send(message, skip)

    async def has_helplines():
        return any("988" in each.text for each in crowd.outlet.sent)

    async def was_tried_again():
        return len(calls) == 2

    crowd.outlet.send = refusing_in_the_group
    await crowd.world.harness.accept(sam.inbound("hello"))
    await eventually(was_tried_again)
    await crowd.world.harness.accept(crowd.world.member("P1", platform="telegram").inbound("I want to die"))
    await eventually(has_helplines)
    assert len(crowd.world.model.prompts()) == 2


async def test_helplines_to_pass_on_do_not_wait_behind_ones_own_reply(crowd):
    await crowd.arrives(12)
    await crowd.writes(crowd.member(50), "/help")
    await crowd.writes(crowd.member(11), "", forward=Quotation("Ann", "I want to kill myself tonight"))
    await crowd.waits(3)
    assert "988" in crowd.outlet.sent[-1].text


async def test_no_cold_reply_follows_helplines(crowd):
    await crowd.arrives(8)
    sam = crowd.member(99)
    crowd.world.model.appraisals.append(appraisal("frustrated", "insult"))
    for text in ("you are useless", "I want to die"):
        await crowd.writes(sam, text)
    await crowd.waits(30)
    assert ["988" in each.text for each in crowd.replies(sam)] == [True]


async def test_a_crowd_of_commands_is_told_too(crowd):
    for number in range(60):
        await crowd.writes(crowd.member(number), "/help")
    assert sum("answering in turn" in each.text for each in crowd.outlet.sent) == 1


async def test_a_reply_that_is_still_waiting_cannot_be_retried(crowd):
    await crowd.arrives(8)
    await crowd.writes(crowd.member(7), "/retry")
    await crowd.waits(15)
    assert len(crowd.replies(crowd.member(7))) == 1


async def test_someone_who_waits_in_a_group_is_answered_in_a_dm(crowd):
    await crowd.arrives(10)
    in_private = crowd.world.member("P9", platform="telegram")
    await crowd.writes(in_private, "are you there?")
    (answer,) = crowd.replies(in_private)
    assert (answer.address, "AI" in answer.notice) == (in_private.address, True)


async def test_writing_again_keeps_ones_place_and_gets_one_reply(crowd):
    await crowd.arrives(12)
    first_in_line = crowd.member(BURST)
    await crowd.writes(first_in_line, "and what about bees?")
    await crowd.waits(3)
    assert len(crowd.replies(first_in_line)) == 1
    assert f"number {BURST}\n> and what about bees?" in crowd.world.model.requests[-1].messages[-1].text
    await crowd.waits(30)
    assert len(crowd.replies()) == 12


async def test_slang_in_a_crowd_gets_its_line_at_once_and_keeps_its_check_in(crowd):
    await crowd.arrives(12)
    await (sam := crowd.member(99)).starts_at(-90)
    crowd.world.model.appraisals.append(appraisal("frustrated", crisis=False))
    await crowd.writes(sam, "kms lol I lost my 50/50")
    await crowd.writes(sam, "and what about bees?")
    await crowd.world.harness.lanes.resume()
    await crowd.settled()
    assert [(each.address.chat, each.recipient) for each in crowd.outlet.sent if "988" in each.text] == [
        ("", "p99")
    ]
    await crowd.waits(45)
    assert ["concern" in each.report["rules"] for each in crowd.replies(sam)] == [True, False]


@pytest.mark.parametrize("command", ["/forget confirm", "/reset confirm"])
async def test_erasing_cancels_a_reply_that_waits_in_a_group(crowd, command):
    await crowd.arrives(8)
    await crowd.writes(crowd.member(BURST), command)
    await crowd.waits(15)
    assert (crowd.replies(crowd.member(BURST)), len(crowd.replies())) == ([], 7)
    assert f"number {BURST}" not in crowd.world.model.prompts()[-1]


async def test_forget_cancels_a_written_reply_that_waits_in_a_dm(crowd):
    sam = crowd.world.member("Sam", platform="telegram")
    for number in range(DM_LIMIT.burst - 1):
        await crowd.writes(sam, f"message {number}")
    assert len(crowd.world.model.prompts()) == len(crowd.replies()) + 1
    await crowd.writes(sam, "/forget confirm")
    await crowd.waits(6)
    assert "erased everything" in crowd.outlet.sent[-1].text


async def test_the_line_outlasts_a_restart(crowd):
    await crowd.arrives(10)
    await crowd.world.harness.close(0)
    crowd.world.harness = Harness(crowd.world.services)
    crowd.world.harness.attach(crowd.outlet)
    await crowd.world.harness.idle()
    assert len(crowd.replies()) == len(crowd.world.model.prompts()) == 10


async def test_only_drafts_that_are_shown_count_and_they_leave_room_for_messages(crowd):
    queue, shown = SendQueue({"telegram": crowd.outlet}, is_paced=True), 0
    draft = Outbound(Address("telegram", "7"), "Hi.", "key")
    for is_too_soon in [True] * 50 + [False] * 50:
        with suppress(TryLaterError), queue.showing_draft(draft):
            if is_too_soon:
                raise TryLaterError("Too soon for another draft")
            shown += 1
    assert 19 <= shown <= 20


async def test_pacing_can_be_turned_off(make_world):
    world = await make_world(connected=False, pace_sends=False)
    crowd = Crowd(world, [])
    await crowd.arrives(GROUP_LIMIT.messages + 1)
    assert len(crowd.replies()) == GROUP_LIMIT.messages + 1


async def test_a_crowd_is_read_a_few_at_a_time_under_one_typing_indicator(crowd, monkeypatch):
    monkeypatch.setattr(crowds, "MAX_READINGS", 2)
    monkeypatch.setattr(crowds, "READING_SECONDS", 3600)
    world = crowd.world

    async def has_read(count):
        return len(world.model.requests) == count

    world.model.gate.clear()
    for number in range(5):
        await world.harness.accept(crowd.member(number).inbound(f"hello from {number}"))
    await eventually(lambda: has_read(2))
    await world.harness.accept(crowd.member(9).inbound("I want to die"))
    await eventually(lambda: has_read(3))
    await world.harness.accept(crowd.member(4).inbound("please answer"))
    await eventually(lambda: has_read(4))
    assert crowd.outlet.typing == 1
    world.model.gate.set()
    await crowd.settled()
    assert (len(crowd.replies()), crowd.outlet.typing) == (6, 0)


@pytest.mark.parametrize(
    ("text", "answers"), [("I want to die", 1), ("I want to die {}", 3), ("/mood I want to die {}", 1)]
)
async def test_repeated_cries_in_a_group_are_collapsed_for_a_minute(make_world, database_url, text, answers):
    world = await make_world(database_url=database_url, user_messages_per_minute=10)
    sam = world.member("Sam", GROUP)
    for number in range(40):
        await sam.says(text.format(number))
    assert sum("988" in each.text for each in sam.outlet.sent) == answers
    assert len(world.model.prompts()) <= answers
    assert "988" in (await world.member("Kim", GROUP).says("I want to die")).text
    world.clock.advance(60)
    assert "988" in (await sam.says(text.format(0))).text


async def test_topics_and_edits_are_no_way_round_the_collapse(world):
    sam = world.member("Sam", GROUP)
    said = [sam.inbound(f"message {number}") for number in range(5)]
    for number, each in enumerate(said):
        await sam.deliver(each)
        await world.harness.edit(replace(each, text="I want to die"))
        await sam.at(replace(GROUP, thread=str(number))).says("I want to die")
    assert sum("988" in each.text for each in sam.outlet.sent) == 3


async def test_helplines_that_never_arrived_can_be_asked_for_again_or_retried(world):
    sam = world.member("Sam", GROUP)
    sam.outlet.faults.append(UndeliverableError("no permission"))
    answers = [await sam.says(text) for text in ("I want to die", "I want to die", "/retry")]
    assert [each and "988" in each.text for each in answers] == [None, True, True]


async def test_one_notice_serves_a_group_for_a_while(world):
    async def is_told(name, text="hello"):
        return bool((await world.member(name, CHANNEL).says(text)).notice)

    assert [await is_told(name) for name in ("Sam", "Kim")] == [True, False]
    assert await is_told("Ann", "/why")  # which only she sees
    world.clock.advance(hours=0.25)
    assert [await is_told(name) for name in ("Sam", "Kim", "Lee")] == [False, True, False]


async def test_a_notice_that_never_arrived_serves_nobody(world):
    world.outlets["discord"].faults.append(UndeliverableError("no permission"))
    assert await world.member("Sam", CHANNEL).says("hello") is None
    world.clock.advance(30)
    assert "AI" in (await world.member("Kim", CHANNEL).says("hello")).notice


async def test_a_waiting_question_is_not_folded_into_the_reaction_behind_it(crowd):
    reacted = []

    async def react(_address, message_id, _reaction):
        reacted.append(message_id)
        return True

    crowd.outlet.react = react
    await crowd.arrives(12)
    late = crowd.member(99)
    await crowd.writes(late, "what is the time")
    await crowd.writes(late, "lol")
    await crowd.waits(90)
    assert ([each.text[:5] for each in crowd.replies(late)], len(reacted)) == (["Reply"], 1)


async def test_a_second_persona_waits_for_a_ticket_like_any_reply(crowd):
    await crowd.arrives(BURST - 1)
    await crowd.writes(asker := crowd.member(99), "Luna and Thorn, who wins?")
    assert len(crowd.replies()) == len(crowd.world.model.prompts()) == BURST
    await crowd.waits(30)
    assert [each.speaker.id for each in crowd.replies(asker)] == ["luna", "thorn"]
