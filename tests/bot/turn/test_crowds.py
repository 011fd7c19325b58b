import asyncio

import pytest
from sqlalchemy import select

from adapters.telegram.outlet import DM_LIMIT, GROUP_LIMIT, TelegramOutlet
from bot.app.harness import Harness
from bot.core.messages import UndeliverableError
from bot.turn import crowds, flood_gate
from storage.tables import turns
from tests.support.fakes import FakeOutlet, appraisal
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

    async def writes(self, member, text):
        await self.world.harness.accept(member.inbound(text))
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
    assert "about bees" in crowd.world.model.requests[-1].messages[-1].text
    await crowd.waits(30)
    assert len(crowd.replies()) == 12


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


async def test_pacing_can_be_turned_off(make_world):
    world = await make_world(connected=False, pace_sends=False)
    crowd = Crowd(world, [])
    await crowd.arrives(GROUP_LIMIT.messages + 1)
    assert len(crowd.replies()) == GROUP_LIMIT.messages + 1


async def test_a_crowd_is_read_a_few_at_a_time_under_one_typing_indicator(crowd, monkeypatch):
    monkeypatch.setattr(crowds, "MAX_READINGS", 2)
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
    assert "AI" in (await world.member("Kim", CHANNEL).says("hello")).notice
