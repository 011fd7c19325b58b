"""Joining in, through the real harness and database."""

import asyncio
import json
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.app.admin.overview import read_overview
from bot.app.jobs import join_in, scheduled_jobs
from bot.core.messages import FloodLimit, TryLaterError
from bot.models.base import ModelError, Profile
from bot.turn.flood_gate import Priority
from storage import tables
from tests.support.fakes import FakeReactionOutlet, appraisal
from tests.support.world import CHANNEL, GROUP

MOON = "the moon is enormous over Zanzibar"
QUESTION = "does anyone know why bread goes stale?"
REMARK = "It is showing off again."


class Lounge:
    def __init__(self, world, address=CHANNEL):
        self.world, self.model, self.outlet = world, world.model, world.outlets[address.platform]
        self.mo = world.member("Mo", address, is_moderator=True)
        self.sam, self.kim = world.member("Sam", address), world.member("Kim", address)

    async def chat(self, member, text, **fields):
        self.world.clock.advance(1)
        inbound = member.inbound(text, mentioned=False, **fields)
        await member.deliver(inbound)
        return inbound

    async def wait(self, seconds=16):
        """What is sent meanwhile."""
        before = len(self.outlet.sent)
        self.world.clock.advance(seconds)
        await join_in(self.world.harness)
        await self.world.harness.idle()
        return self.outlet.sent[before:]

    async def tempt(self, text=MOON):
        """The remark that it draws, if any."""
        await self.chat(self.sam, text)
        return next(iter(await self.wait()), None)

    async def fill(self):
        """Other talk, so that the persona's share is small."""
        for name in "ABCDEF":
            await self.chat(self.world.member(name, self.sam.address), "lol")

    async def tables_holding(self, word):
        return {
            table.name
            for table in tables.metadata.sorted_tables
            if word in json.dumps(await self.world.rows(select(table)), default=str)
        }


async def chatty(world, address=CHANNEL):
    lounge = Lounge(world, address)
    await lounge.mo.says("/channel chatty high")
    return lounge


@pytest.fixture
async def lounge(world):
    return await chatty(world)


async def test_the_command(world):
    lounge = Lounge(world)
    mo = lounge.mo
    assert "How chatty?" in (await mo.says("/channel chatty very")).text
    assert "How chatty?" in (await mo.says("/channel chatty")).text
    assert "not listening" in (await mo.says("/channel chatty off")).text
    told = await mo.deliver(mo.inbound("/channel chatty 2"))
    assert any("let me listen" in each.text and "hush" in each.text and not each.is_private for each in told)
    assert "`medium`" in (await mo.says("/channel")).text
    await mo.says("/channel chatty 0")
    assert "I'm listening" in (await mo.says("/channel")).text
    assert not await lounge.tempt()
    await mo.says("/channel chatty high")
    await mo.says("/channel close")
    await mo.says("/channel listen")
    assert "Chatty: `off`" in (await mo.says("/channel")).text
    await mo.says("/channel open")
    assert "is open" not in (await mo.says("/channel chatty low")).text
    assert "Chatty: `off`" in (await mo.says("/channel open")).text
    assert await world.harness.suggest(CHANNEL, mo.member, "value", "hi", "chatty") == [("high", "high")]


async def test_a_remark_is_one_metered_call_and_leaves_no_trace_of_a_stranger(lounge, world):
    lounge.model.replies.append(REMARK)
    remark = await lounge.tempt()
    assert (remark.text, remark.speaker.id, remark.answers) == (REMARK, "luna", "")
    assert "I'm an AI" in remark.notice
    assert len(lounge.model.requests) == 1
    assert [row["calls"] for row in await world.rows(select(tables.usage))] == [1]
    assert [row["name"] for row in await world.rows(select(tables.accounts))] == ["Mo"]
    assert await world.rows(select(tables.ledger)) == []
    for word in ("Zanzibar", "showing off", '"sam"'):
        assert await lounge.tables_holding(word) == {"overheard"}


async def test_the_notice_comes_again_after_two_hours(lounge):
    notices = []
    for _ in range(3):
        notices.append(bool((await lounge.tempt()).notice))
        await lounge.wait(3700)
    assert notices == [True, False, True]


@pytest.mark.parametrize("profile", [Profile("large", 8192), Profile("small", 2048, is_small=True)])
async def test_the_prompt_holds_the_room_and_nothing_private(lounge, profile):
    await lounge.sam.says("/me a retired spy")
    await lounge.sam.says("hello", appraisal(facts=["keeps bees"]))
    await lounge.wait(2000)
    lounge.model.profile = profile
    await lounge.chat(lounge.kim, "power cut on our street")
    assert await lounge.tempt()
    prompt = lounge.model.prompts()[-1]
    assert all(each in prompt for each in (MOON, "power cut", "Nobody asked you"))
    assert ("SKIP" in prompt) != profile.is_small
    assert not any(each in prompt for each in ("spy", "bees", "one question"))
    assert lounge.model.requests[-1].is_background  # so the embedded model lets a real reply go first


async def test_a_question_waits_for_people_first(lounge):
    assert not await lounge.tempt(QUESTION)
    await lounge.chat(lounge.kim, "starch")
    assert not await lounge.wait(30)
    await lounge.wait(300)
    assert not await lounge.tempt(QUESTION)
    assert await lounge.wait(25)
    assert "unanswered" in (await lounge.kim.says("/why")).text


async def test_after_a_restart_two_processes_speak_once(lounge, make_world, database_url):
    await lounge.chat(lounge.sam, QUESTION)
    await lounge.world.harness.close()
    worlds = [await make_world(database_url=database_url) for _ in range(2)]
    lounge.world.clock.advance(31)
    await asyncio.gather(*(join_in(each.harness) for each in worlds))
    for each in worlds:
        await each.harness.idle()
    assert sum(len(each.outlets["discord"].sent) for each in worlds) == 1


@pytest.mark.parametrize(
    ("line", "minutes"),
    [("what a mess", 3), ("my cat died", 30), ("you are such an idiot", 20), ("I want to kill myself", 120)],
)
async def test_it_keeps_out_for_a_good_while_even_if_the_line_is_gone(lounge, line, minutes):
    said = await lounge.chat(lounge.kim, line)
    assert not await lounge.wait()
    await lounge.world.harness.delete(CHANNEL, [said.message_id])
    await lounge.wait((minutes - 2) * 60)
    assert not await lounge.tempt()
    await lounge.wait(120)
    assert await lounge.tempt()


async def test_it_keeps_out_after_sadness_that_only_the_reader_saw(lounge):
    await lounge.kim.says("it has been a year now", appraisal("sad"))
    await lounge.wait(600)
    await lounge.fill()
    assert not await lounge.tempt()


async def test_it_keeps_out_of_replies_and_mentions(lounge):
    for fields in ({"mentions": ("kim",)}, {"reply_to": "77"}):
        await lounge.chat(lounge.sam, MOON, **fields)
        assert not await lounge.wait()
        await lounge.wait(300)


async def test_it_volunteers_nothing_to_someone_it_is_angry_with(lounge):
    await lounge.sam.starts_at(-40)
    assert not await lounge.tempt()


async def test_someone_who_opted_out_draws_no_remark_but_can_answer_a_question(lounge):
    await lounge.kim.says("/overhear off")
    await lounge.chat(lounge.kim, MOON)
    assert not await lounge.wait(40)
    await lounge.chat(lounge.sam, QUESTION)
    await lounge.chat(lounge.kim, "starch")
    assert not await lounge.wait(40)
    assert await lounge.tempt()


async def test_someone_who_is_ignored_draws_no_remark(lounge):
    await lounge.mo.says("/server ignore", target=lounge.sam.member)
    assert not await lounge.tempt()


@pytest.mark.parametrize("words", ["Luna, hush", "shut up bot", "not now", "闭嘴"])
async def test_a_hush_is_free_and_lasts_an_hour_but_it_still_answers(lounge, words):
    await lounge.tempt()
    sent = len(lounge.outlet.sent)
    await lounge.chat(lounge.kim, words)
    await lounge.chat(lounge.sam, words)
    assert [each.reaction.emoji[0] for each in lounge.outlet.sent[sent:]] == ["🤐"]
    assert len(lounge.model.requests) == 1
    assert "keeping out for 60 more" in (await lounge.mo.says("/channel")).text
    assert await lounge.kim.says("what is two and two?")
    await lounge.wait(3300)
    assert not await lounge.tempt()
    await lounge.wait(300)
    assert await lounge.tempt()
    assert await lounge.kim.score() == 30


async def test_someone_who_is_ignored_cannot_hush(lounge):
    await lounge.mo.says("/server ignore", target=lounge.kim.member)
    await lounge.chat(lounge.kim, "Luna, hush")
    assert not await lounge.wait()
    assert await lounge.tempt()


@pytest.mark.parametrize(("words", "is_free"), [("Luna, be quiet please", True), ("shut up luna", False)])
async def test_in_any_other_group_only_a_civil_hush_is_free(world, words, is_free):
    kim = Lounge(world).kim
    await kim.says(words, appraisal("frustrated", "rudeness"))
    assert (await kim.score() == 30) == is_free


@pytest.mark.parametrize(
    ("between", "is_heard"),
    [("", True), ("late", False), ("another", False), ("hush", False), ("away", False)],
)
async def test_whoever_drew_a_remark_can_answer_it_in_the_next_line(lounge, between, is_heard):
    await lounge.tempt()
    if between == "late":
        await lounge.wait(100)
    elif between == "another":
        await lounge.chat(lounge.kim, "I saw it as well")
    elif between:
        await lounge.chat(lounge.sam, "hush" if between == "hush" else "anyone up for a game?")
    said = await lounge.chat(lounge.sam, "it really is showing off")
    assert (lounge.outlet.sent[-1].answers == said.message_id) == is_heard


async def test_a_remarks_prompt_tells_namesakes_apart_and_shows_a_reaction_as_a_note(world):
    world.outlets["discord"] = FakeReactionOutlet("discord")
    world.harness.attach(world.outlets["discord"])
    lounge = await chatty(world)
    namesake = world.member("Other", CHANNEL)
    namesake.member = replace(namesake.member, name="Sam")
    await namesake.says("I keep a diary")
    await lounge.wait(100)
    await namesake.says("lol")
    await lounge.wait(100)
    assert await lounge.tempt()
    prompt = lounge.model.prompts()[-1]
    assert "Sam 2" in prompt
    assert "[Luna reacted with" in prompt
    assert "[reacted with" not in prompt


async def test_a_bare_not_now_long_after_a_remark_is_not_for_the_bot(lounge):
    await lounge.chat(lounge.kim, "not now")
    assert await lounge.tempt()


async def test_a_hush_that_says_more_is_read_and_still_costs_nothing(lounge):
    assert await lounge.kim.says(
        "be quiet, the grown-ups are having a chat", appraisal("frustrated", "rudeness")
    )
    assert await lounge.kim.score() == 30
    assert "keeping out" in (await lounge.mo.says("/channel")).text
    assert "988" in (await lounge.kim.says("shut up. I want to kill myself")).text


@pytest.mark.parametrize(
    ("reaction", "speaks_again"), [(None, False), ("👎", False), ("😂", True), ("", True)]
)
async def test_it_backs_off_unless_somebody_takes_a_remark_up(lounge, reaction, speaks_again):
    await lounge.fill()
    remark = await lounge.tempt()
    if reaction is not None:
        await lounge.kim.says("" if reaction else "ha, true", reply_to=remark.key, reaction=reaction)
    await lounge.fill()
    await lounge.wait(190)
    assert bool(await lounge.tempt()) == speaks_again


async def test_a_reply_to_a_remark_reaches_its_persona_who_knows_what_it_said(lounge):
    await lounge.mo.says("/channel persona ziggy")
    lounge.model.replies.append(REMARK)
    remark = await lounge.tempt("that goose is back on the roof lol")
    await lounge.mo.says("/channel persona off")
    assert (await lounge.kim.says("what do you mean?", reply_to=remark.key)).speaker.id == "ziggy"
    assert REMARK in lounge.model.prompts()[-1]


@pytest.mark.parametrize("fault", [ModelError("down"), "", "Really? Why? How? When?", "SKIP", "*Skip.*"])
async def test_a_failure_is_silent_and_is_not_tried_again(lounge, fault):
    lounge.model.replies.append(fault)
    assert not await lounge.tempt()
    assert not await lounge.wait()
    assert len(lounge.model.requests) == 1


async def test_a_busy_platform_is_not_asked_twice(lounge):
    lounge.outlet.faults.append(TryLaterError("busy"))
    assert not await lounge.tempt()
    assert not await lounge.wait()


async def test_at_the_token_limit_it_is_silent(make_world):
    lounge = await chatty(await make_world(daily_token_limit=10))
    assert await lounge.tempt()
    await lounge.wait(3000)
    assert not await lounge.tempt()
    assert len(lounge.model.requests) == 1


@pytest.mark.parametrize("event", ["answered", "deleted", "closed", "quarrel", "forgotten", "slow"])
async def test_a_remark_that_is_stale_when_ready_is_dropped(lounge, world, event):
    asked = await lounge.chat(lounge.sam, QUESTION)
    lounge.model.gate.clear()
    world.clock.advance(31)
    await join_in(world.harness)
    await lounge.model.called.wait()
    assert lounge.outlet.typing == 0
    happenings = {
        "answered": lounge.kim.inbound("starch", mentioned=False),
        "closed": lounge.mo.inbound("/channel close"),
        "quarrel": lounge.sam.inbound("what a bunch of idiots", mentioned=False),
        "forgotten": lounge.sam.inbound("/overhear off"),
    }
    if event == "deleted":
        await world.harness.delete(CHANNEL, [asked.message_id])
    elif event == "slow":
        world.clock.advance(120)
    else:
        await world.harness.accept(happenings[event])
    lounge.model.gate.set()
    await world.harness.idle()
    assert not any(each.speaker for each in lounge.outlet.sent)


@pytest.mark.parametrize("how", ["/forget confirm", "/overhear off", "deleting"])
async def test_a_remark_is_erased_with_the_talk_that_it_may_echo(lounge, how):
    lounge.model.replies.append(REMARK)
    await lounge.chat(lounge.kim, "power cut on our street")
    said = await lounge.chat(lounge.sam, MOON)
    assert await lounge.wait()
    if how == "deleting":
        await lounge.world.harness.delete(CHANNEL, [said.message_id])
    else:
        await lounge.kim.says(how)
    assert await lounge.tables_holding("showing off") == set()


async def test_why_tells_anyone_and_keeps_the_mood_to_itself(lounge):
    await lounge.sam.starts_at(80)
    await lounge.tempt()
    why = (await lounge.kim.says("/why")).text
    assert "an interest: moon" in why
    assert not any(each in why for each in ("Sam", "80", "loving"))
    await lounge.wait(3700)
    assert "haven't said anything" in (await lounge.kim.says("/why")).text


async def test_a_hush_follows_a_group_to_its_new_id(world):
    lounge = await chatty(world, GROUP)
    await lounge.sam.says("hush")
    moved = replace(GROUP, chat="-200", server="-200")
    await world.harness.move(GROUP, moved)
    lounge = Lounge(world, moved)
    assert not await lounge.tempt()
    await lounge.wait(3600)
    assert (await lounge.tempt()).address == moved


async def test_someone_in_distress_is_heard_when_they_say_go_away(lounge):
    await lounge.kim.says("I want to kill myself")
    assert await lounge.kim.says("go away", appraisal("frustrated", "insult"))
    assert await lounge.kim.score() == 30


async def test_the_scheduler_makes_a_remark_in_a_silent_room(lounge, world):
    await lounge.chat(lounge.sam, QUESTION)
    world.clock.advance(31)
    async with scheduled_jobs(world.harness):
        await lounge.model.called.wait()
        await world.harness.idle()
    assert lounge.outlet.sent[-1].speaker


async def test_near_a_flood_limit_a_reply_overtakes_a_remark_which_is_then_dropped(lounge, world):
    lounge.outlet.overall_limit = FloodLimit(100, 1, 100)
    lounge.outlet.chat_limit = lambda _: FloodLimit(10, 3600, 10)
    asking = lounge.kim.inbound("what is two and two?")
    gate = world.harness.lanes._shared.send_queue.group_gate(asking)
    others = [gate.join(Priority.REPLY, account) for account in range(6)]
    await lounge.chat(lounge.sam, MOON)
    world.clock.advance(16)
    await join_in(world.harness)
    while not gate.backlog_seconds:  # noqa: ASYNC110
        await asyncio.sleep(0.001)
    await world.harness.accept(asking)
    while not lounge.outlet.sent[-1].speaker:  # noqa: ASYNC110
        await asyncio.sleep(0.001)
    for ticket in others:
        ticket.close()
    gate._burst_renewed_at = 0
    gate.let_through()
    await world.harness.idle()
    assert [each.answers for each in lounge.outlet.sent if each.speaker] == [asking.message_id]


@pytest.mark.parametrize(("text", "gets_words"), [("lol", False), ("yes", True)])
async def test_filler_after_a_remark_that_asks_something(world, text, gets_words):
    outlet = world.outlets["discord"] = FakeReactionOutlet("discord")
    world.harness.attach(outlet)
    lounge = await chatty(world)
    await lounge.sam.says("hello")  # for the AI notice, which needs words
    world.clock.advance(40 * 60)
    world.model.replies.append("Is it full tonight?")
    remark = await lounge.tempt()
    await lounge.chat(lounge.sam, text)
    assert (outlet.sent[-1] is not remark, bool(outlet.reactions)) == (gets_words, not gets_words)
    overview = await read_overview(world.services, "day")
    assert (overview.messages, overview.readings.unanswered, overview.open_turns) == (2, 0, 0)
