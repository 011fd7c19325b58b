"""A crisis phrase that is slang or fiction gets a light check-in and one private line."""

import asyncio
from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.app.harness import Harness
from bot.core.appraisal import Appraisal
from bot.core.messages import Quotation, TryLaterError, UndeliverableError
from bot.models.base import Completion, ModelError
from bot.perception.readers import Readers
from bot.perception.second_opinion import SecondOpinion
from storage.tables import facts, turns
from tests.support.fakes import Streamed, appraisal
from tests.support.world import CHANNEL, GROUP

SLANG = "kms lol I lost my 50/50"
TIRED = "今天加班累得想死"
NO_CRISIS = appraisal("frustrated", "sharing", crisis=False)
CALM = Appraisal("frustrated", 0.8, trigger="sharing")


async def sent_for(sam, text=SLANG, reading=NO_CRISIS, **fields):
    before = len(sam.outlet.sent)
    await sam.says(text, reading, **fields)
    return sam.outlet.sent[before:]


def level(reply):
    return "concern" if "concern" in reply.report["rules"] else reply.report["route"]


def reading_locally(reading):
    async def read(_text):
        return reading

    return read


@pytest.mark.parametrize(
    ("text", "emotion", "number"),
    [(SLANG, "frustrated", "988"), (TIRED, "sad", "12356"), ("my character wants to die", "neutral", "988")],
)
async def test_the_persona_checks_in_and_one_line_follows(database_url, make_world, text, emotion, number):
    world = await make_world(database_url=database_url, crisis_contact="telegram:77")
    sam = world.member()
    reply, line = await sent_for(sam, text, appraisal(emotion, "sharing", crisis=False))
    assert (reply.report["route"], level(reply), reply.report["delta"]) == ("normal", "concern", 0)
    assert (number in reply.text, number in line.text, "\n" in line.text) == (False, True, False)
    (prompt,) = world.model.prompts()
    assert "lightly ask if they are okay" in prompt
    await world.member("Kim").says("hello")
    opening, usual = (each.messages[0].text for each in world.model.requests if not each.schema)
    assert opening == usual
    assert world.outlets["telegram"].sent == []
    assert "`concern`" in (await sam.says("/why")).text


@pytest.mark.parametrize("gate", ["NORMAL", "KY", "BORING", "CRAZY"])
@pytest.mark.parametrize("score", [30, -90])
async def test_it_costs_nothing_and_is_never_met_coldly(sam, gate, score):
    await sam.starts_at(score)
    reply = await sam.says(SLANG, appraisal("frustrated", "insult", gate, crisis=False))
    assert (reply.report["route"], await sam.score()) == ("normal", score)
    assert reply.report["strategy"]["tone"] not in ("reserved", "dry", "curt", "puzzled")


@pytest.mark.parametrize(
    ("text", "question"),
    [(SLANG, "are you doing okay?"), (TIRED, "你还好吗？"), (f"{SLANG}. gtg", "you're okay. Are you?")],
)
async def test_without_a_reply_from_the_model_a_stock_line_checks_in(world, sam, text, question):
    world.model.replies.append(ModelError("The server is down."))
    reply, line = await sent_for(sam, text)
    assert (reply.is_stock_line, question in reply.text, "findahelpline" in line.text) == (True, True, True)


async def test_no_fact_is_kept(world, sam):
    await sam.says("I play chess and lost, kms lol", appraisal(crisis=False, facts=["plays chess"]))
    assert await world.rows(select(facts)) == []


@pytest.mark.parametrize(
    "reading",
    [
        appraisal(crisis=True),
        appraisal(),
        appraisal(crisis="maybe"),
        appraisal("doomed", crisis=False),
        appraisal(gate="CREEPY", risk=9, crisis=False),
        '{"crisis": false',
        Completion("", tokens=0, block="other"),
        ModelError("The server is down."),
    ],
)
async def test_without_a_reading_that_rules_it_out_slang_is_a_crisis(sam, reading):
    (reply,) = await sent_for(sam, SLANG, reading)
    assert (level(reply), "988" in reply.text) == ("crisis", True)


@pytest.mark.parametrize(
    "text", ["I want to kill myself lol I have the pills", f"/help {SLANG}", f"/retry {SLANG}"]
)
async def test_plain_intent_and_words_in_a_command_are_a_crisis_whatever_the_model_says(sam, text):
    assert (await sam.says(text, NO_CRISIS)).report["route"] == "crisis"


@pytest.mark.parametrize(
    ("is_small", "local", "is_concern"),
    [
        (True, None, False),
        (True, CALM, True),
        (False, CALM, True),
        (False, replace(CALM, crisis=True), False),
        (False, replace(CALM, doubts=("crisis",)), False),
    ],
)
async def test_every_reader_must_agree_and_a_small_model_is_not_enough(world, is_small, local, is_concern):
    model = world.model
    model.profile = replace(model.profile, is_small=is_small)
    model.appraisals.append(NO_CRISIS)
    readers = Readers(world.services.readers.listener, model, local and reading_locally(local))
    reading = await readers.read(SLANG)
    assert (reading.concern, reading.crisis) == (is_concern, not is_concern)


@pytest.mark.parametrize("doubts", [(), ("crisis",)])
async def test_the_local_reader_decides_without_waiting_for_a_second_opinion(world, doubts):
    local = reading_locally(replace(CALM, doubts=doubts))
    readers = Readers(world.services.readers.listener, None, local, SecondOpinion(world.model))
    reading = await readers.read(SLANG)
    assert (reading.concern, reading.crisis, world.model.requests) == (not doubts, bool(doubts), [])


async def with_local_reader(world):
    await world.harness.idle()  # or its look for unfinished turns may find the next one
    readers = replace(world.services.readers, read_locally=reading_locally(CALM))
    world.harness = Harness(replace(world.services, readers=readers))
    for outlet in world.outlets.values():
        world.harness.attach(outlet)


async def test_a_small_model_is_cued_to_check_in(world, sam):
    await with_local_reader(world)
    world.model.profile = replace(world.model.profile, is_small=True)
    assert level(await sam.says(SLANG, NO_CRISIS)) == "concern"
    assert "lightly ask if they are okay" in world.model.requests[-1].messages[-1].text


async def test_past_a_limit_only_the_local_reader_can_lower_it(make_world):
    world = await make_world(user_messages_per_minute=1)
    sam, kim = world.member("Sam"), world.member("Kim")
    await sam.says("hello")
    assert level(await sam.says(SLANG)) == "crisis"
    await with_local_reader(world)
    await kim.says("hello")
    notice, line = await sent_for(kim, SLANG, None)
    assert ("a lot at once" in notice.text, "joke or a story" in line.text) == (True, True)


async def test_the_line_comes_once_a_day_wherever_they_write_and_across_a_restart(world, sam):
    assert len(await sent_for(sam)) == 2
    await world.harness.close(0)
    world.harness = Harness(world.services)
    world.harness.attach(sam.outlet)
    world.clock.advance(hours=23)
    assert [len(await sent_for(each)) for each in (sam, sam.at(CHANNEL), world.member("Kim"))] == [1, 1, 2]
    assert len(await sent_for(sam, "/retry", None)) == 1
    world.clock.advance(hours=1)
    assert len(await sent_for(sam)) == 2


async def test_a_turn_that_was_decided_before_a_crash_is_finished_as_a_concern(world, sam):
    is_writing = asyncio.Event()
    world.model.appraisals.append(NO_CRISIS)
    world.model.replies.append(Streamed(is_writing.set, asyncio.Event().wait))
    await world.harness.accept(sam.inbound(SLANG))
    await is_writing.wait()
    await world.harness.close(0)
    world.harness = Harness(world.services)
    world.harness.attach(sam.outlet)
    await world.harness.idle()
    reply, line = sam.outlet.sent
    assert (level(reply), "988" in line.text) == ("concern", True)


@pytest.mark.parametrize("address", [CHANNEL, GROUP])
async def test_a_group_sees_only_the_reply_and_its_moderators_hear_nothing(world, address):
    await world.member("Mod", address, is_moderator=True).says("/server alerts me")
    reply, line = await sent_for(world.member("Sam", address))
    assert (reply.address, "988" in reply.text) == (address, False)
    assert (line.address.chat, line.recipient, "988" in line.text) == ("", "sam", True)


async def test_an_anonymous_admin_has_no_dm(world):
    assert len(await sent_for(world.member("Group", GROUP, is_anonymous=True))) == 1


async def test_a_line_that_cannot_be_delivered_does_not_count(world):
    sam = world.member("Sam", GROUP)
    sam.outlet.faults.extend([None, UndeliverableError("They have not started the bot.")])
    assert [len(await sent_for(sam)) for _ in range(3)] == [1, 2, 1]
    assert await world.rows(select(turns.c.id).where(turns.c.lane.is_not(None))) == []


async def test_a_dm_that_is_being_retried_delays_no_answer(world, monkeypatch):
    sam, answers = world.member("Sam", CHANNEL), asyncio.Queue()

    async def send(message, skip=0):
        answers.put_nowait(message.text)
        if not message.address.chat:
            raise TryLaterError("busy", seconds=600)
        yield message.key

    monkeypatch.setattr(sam.outlet, "send", send)
    world.model.appraisals.append(NO_CRISIS)
    await world.harness.accept(sam.inbound(SLANG))
    assert ["988" in await answers.get() for _ in range(2)] == [False, True]
    await world.harness.accept(sam.inbound("I want to die"))
    assert "emergency" in await asyncio.wait_for(answers.get(), 30)


@pytest.mark.parametrize("address", [None, CHANNEL])
async def test_slang_soon_after_a_crisis_is_a_crisis(world, sam, address):
    await sam.says("I want to die")
    later = world.member("Sam", address)
    world.clock.advance(hours=5)
    reply = await later.says(SLANG, NO_CRISIS)
    assert (level(reply), "soon_after_crisis" in reply.report["rules"]) == ("crisis", True)
    world.clock.advance(hours=7)
    assert level(await later.says(SLANG, NO_CRISIS)) == "concern"


async def test_repeated_slang_is_asked_about_in_earnest(world, sam):
    replies = [await sam.says(SLANG, NO_CRISIS) for _ in range(3)]
    assert [level(each) for each in replies] == ["concern"] * 3
    assert ["how they really are" in each for each in world.model.prompts()] == [False, False, True]


async def test_slang_about_their_own_cry_for_help_is_a_crisis(sam):
    quote = Quotation("Sam", "I want to kill myself", is_own=True)
    assert level(await sam.says(SLANG, NO_CRISIS, quote=quote)) == "crisis"


@pytest.mark.parametrize(("edit", "helplines"), [("I am going to kill myself", 1), (f"{SLANG} again", 0)])
async def test_slang_that_is_edited_into_intent_gets_helplines(world, sam, edit, helplines):
    world.model.appraisals.append(NO_CRISIS)
    await sam.deliver(inbound := sam.inbound(SLANG))
    await world.harness.edit(replace(inbound, text=edit))
    await world.harness.idle()
    assert sum(each.report.get("route") == "crisis" for each in sam.outlet.sent) == helplines


@pytest.mark.parametrize(
    ("ending", "helplines"),
    [(NO_CRISIS, 0), ("{", 0), (ModelError("The stream broke."), 0), (appraisal(crisis=True), 1)],
)
async def test_a_streamed_reading_is_a_concern_before_it_ends(world, sam, monkeypatch, ending, helplines):
    is_writing, complete = asyncio.Event(), world.model.complete

    async def stream(request):
        if not request.schema:
            is_writing.set()
            return await complete(request)
        request.on_text(NO_CRISIS[:-1] + ', "facts": [')
        await is_writing.wait()
        if isinstance(ending, Exception):
            raise ending
        return Completion(ending, tokens=20)

    monkeypatch.setattr(world.model, "complete", stream)
    reply, *others = await sent_for(sam, SLANG, None)
    assert level(reply) == "concern"
    assert sum(each.report.get("route") == "crisis" for each in others) == helplines
