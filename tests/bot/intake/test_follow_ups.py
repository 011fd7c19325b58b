from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.app.jobs import prune
from bot.core.clock import HOUR
from bot.core.messages import EVERYONE, Address, Quotation
from storage.tables import follow_ups
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL, GROUP


@pytest.fixture
async def sam(world):
    """Thorn has just answered him."""
    member = world.member("Sam", CHANNEL)
    await member.says("Thorn, how was your day?", mentioned=False)
    return member


@pytest.fixture
def alex(world):
    return world.member("Alex", CHANNEL)


async def taken_by(member, text="and what happened next?", reading=None, **fields):
    answer = await member.says(text, reading, mentioned=False, **fields)
    return answer and answer.speaker.id


async def test_each_answer_keeps_the_same_persona_listening_for_a_while(world, sam):
    for seconds, persona in ((89, "thorn"), (89, "thorn"), (91, None)):
        world.clock.now += seconds
        assert await taken_by(sam) == persona


async def test_the_time_runs_from_delivery(world, alex):
    world.model.gate.clear()
    await world.harness.accept(alex.inbound("Sage, a hard question"))
    world.clock.now += 200
    world.model.gate.set()
    await world.harness.idle()
    world.clock.now += 80
    assert await taken_by(alex) == "sage"


async def test_it_is_for_one_person_in_one_conversation(sam, alex):
    assert await taken_by(alex) is None
    assert await taken_by(sam.at(replace(CHANNEL, thread="7"))) is None
    assert await taken_by(sam, reply_to="1", quote=Quotation("Sam", "hello", is_own=True)) == "thorn"


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("@Alex look", {"mentions": ("alex",)}),
        ("@here look", {"mentions": (EVERYONE,)}),
        ("sure thing", {"reply_to": "somebody else's"}),
        ("alex you coming tonight", {}),
        ("Priya, did you get my mail?", {}),
        ("anyone up for a game?", {}),
        ("shut up", {}),
    ],
)
async def test_turning_away_closes_it_until_they_come_back(sam, alex, text, fields):
    await taken_by(alex, "evening")
    assert (await taken_by(sam, text, **fields), await taken_by(sam)) == (None, None)
    assert (await taken_by(sam, "thorn you there?"), await taken_by(sam)) == ("thorn", "thorn")


async def test_turning_away_while_the_answer_is_written_keeps_it_closed(world, alex):
    world.model.gate.clear()
    await world.harness.accept(alex.inbound("Sage, a hard question"))
    assert not await world.harness.accept(alex.inbound("@Sam watch", mentioned=False, mentions=("sam",)))
    world.model.gate.set()
    await world.harness.idle()
    assert await taken_by(alex) is None


@pytest.mark.parametrize(("text", "mentions"), [("ready?", ("sam",)), ("sam are you ready", ())])
async def test_someone_who_is_spoken_to_answers_that_member(sam, alex, text, mentions):
    await taken_by(alex, text, mentions=mentions)
    assert await taken_by(sam, "give me five minutes") is None


async def test_another_persona_who_is_called_takes_over(sam):
    assert await taken_by(sam, "is Sage always so calm?") == "thorn"
    assert (await taken_by(sam, "sage what do you think"), await taken_by(sam)) == ("sage", "sage")
    await taken_by(sam, "Luna and Ziggy, who wins?")
    assert await taken_by(sam) == "ziggy"


@pytest.mark.parametrize(
    ("text", "persona"),
    [("you guys are funny", "ziggy"), ("你们喜欢猫吗", "ziggy"), ("anyone up for a game?", None)],
)
async def test_after_several_have_answered_you_guys_means_them(alex, text, persona):
    await taken_by(alex, "Luna and Ziggy, who wins?")
    assert await taken_by(alex, text) == persona


@pytest.mark.parametrize("text", ["!play some jazz", "!rank thorn"])
async def test_another_bots_command_is_passed_over(sam, text):
    assert (await taken_by(sam, text), await taken_by(sam)) == (None, "thorn")


@pytest.mark.parametrize("before", [True, False])
async def test_the_name_of_someone_who_is_not_overheard_is_not_held(sam, alex, before):
    if before:
        await alex.says("/overhear off")
    await taken_by(alex, "evening")
    if not before:
        await alex.says("/overhear off")
    assert await taken_by(sam, "alex you coming tonight") == "thorn"


@pytest.mark.parametrize("text", ["ok gtg, bye", "shut up thorn"])
async def test_a_goodbye_or_a_hush_by_name_is_the_last_word(sam, text):
    assert (await taken_by(sam, text), await taken_by(sam)) == ("thorn", None)


@pytest.mark.parametrize(("text", "then"), [("lol", None), ("ok", None), ("yes", "thorn")])
async def test_filler_does_not_keep_it_open_unless_it_says_yes_to_a_question(world, alex, text, then):
    world.model.replies.append("Shall I go on?")
    await taken_by(alex, "Thorn, tell me a story")
    world.clock.now += 60
    assert await taken_by(alex, text) == "thorn"
    world.clock.now += 60
    assert await taken_by(alex) == then


async def test_of_the_commands_only_those_that_a_persona_answers_open_it(alex):
    for command in ("/mood", "/persona sage", "/gift"):
        await alex.says(command)
    assert await taken_by(alex) is None
    await alex.says("/gift coffee")
    assert await taken_by(alex) == "sage"


async def test_a_rude_follow_up_costs_nothing_and_ends_the_talk(world, sam):
    before, insult = await sam.score("thorn"), appraisal("frustrated", "insult", intensity=3)
    assert await taken_by(sam, "you absolute idiot", insult) == "thorn"
    assert "meant for somebody else" in world.model.prompts()[-1]
    assert await sam.score("thorn") == before
    assert "unaddressed_costs_nothing" in (await sam.says("/why")).text
    assert await taken_by(sam, "you are useless") is None
    await taken_by(sam, "thorn you absolute idiot", insult)
    assert await sam.score("thorn") < before


async def test_a_kind_follow_up_earns_points(sam):
    before = await sam.score("thorn")
    await taken_by(sam, "you explain things so well", appraisal("happy", "compliment"))
    assert await sam.score("thorn") > before


async def test_a_cry_for_help_is_not_taken_for_turning_away(sam):
    answer = await sam.says("does anyone even care, I want to kill myself", mentioned=False)
    assert answer.report["route"] == "crisis"
    assert await taken_by(sam, "no") == "thorn"


async def test_an_open_channel_keeps_the_persona_and_the_cost_of_rudeness(world, sam):
    await world.member("Mod", CHANNEL, is_moderator=True).says("/channel open")
    before = await sam.score("thorn")
    assert await taken_by(sam, "you absolute idiot", appraisal("frustrated", "insult")) == "thorn"
    assert await sam.score("thorn") < before


async def test_another_process_takes_it_up(sam, make_world, database_url):
    other = await make_world(database_url=database_url)
    assert await taken_by(other.member("Sam", CHANNEL)) == "thorn"


@pytest.mark.parametrize("command", ["/forget confirm", "/reset confirm"])
async def test_erasure_reaches_it(world, sam, command):
    await sam.says("/persona thorn")
    await sam.says(command)
    assert await world.rows(select(follow_ups)) == []
    assert await taken_by(sam) is None


async def test_it_is_cleared_away(world, sam):
    world.clock.now += HOUR
    await prune(world.services)
    assert await world.rows(select(follow_ups)) == []


async def test_a_clock_that_moves_back_does_not_hold_it_open(world, sam):
    world.clock.now -= HOUR
    assert await taken_by(sam) is None


async def test_a_group_can_move_after_talk_at_both_ids(world):
    moved = Address("telegram", "-100", server="-100")
    for address in (GROUP, moved):
        await world.member("Sam", address).says("Sage, hello")
    await world.harness.move(GROUP, moved)
    assert await taken_by(world.member("Sam", moved)) == "sage"
