from dataclasses import replace

import pytest
from sqlalchemy import select

from bot.core.messages import Address
from storage.tables import people, turns
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL, GROUP


@pytest.fixture
def sam(world):
    return world.member("Sam", CHANNEL)


@pytest.fixture
def mod(world):
    return world.member("Mod", CHANNEL, is_moderator=True)


async def test_talk_that_is_not_for_the_bot_is_neither_answered_nor_stored(world, sam):
    assert await sam.says("add some sage to the lunar soup", mentioned=False) is None
    assert await world.rows(select(turns)) == await world.rows(select(people)) == []


@pytest.mark.parametrize(
    ("text", "mentioned", "persona"),
    [
        ("hello", True, "luna"),
        ("Thorn, hello", True, "thorn"),
        ("what do you make of Thorn?", True, "luna"),
        ("hey ziggy tell us a joke", False, "ziggy"),
        ("what do you think sage", False, "sage"),
        ("are you there luna?", False, "luna"),
        ("Thorn你好", False, "thorn"),
    ],
)
async def test_who_answers(sam, text, mentioned, persona):
    assert (await sam.says(text, mentioned=mentioned)).speaker.id == persona


async def test_a_reply_reaches_the_persona_that_wrote_even_without_a_mention(world, sam):
    answer = await sam.says("Thorn, hello")
    ann = world.member("Ann", CHANNEL)
    assert (await ann.says("Luna, he is rude", reply_to=answer.key, mentioned=False)).speaker.id == "thorn"
    assert (await ann.says("/gift coffee", reply_to=answer.key)).speaker.id == "thorn"


async def test_a_persons_choice_beats_the_channels_default_which_beats_the_servers(sam, mod):
    async def answered_by():
        return (await sam.says("hello")).speaker.id

    await mod.says("/server persona sage")
    assert await answered_by() == "sage"
    await mod.says("/channel persona ZIGGY")
    assert await answered_by() == "ziggy"
    await sam.says("/persona thorn")
    assert await answered_by() == "thorn"
    await mod.says("/server personas luna, sage")
    assert await answered_by() == "sage"
    assert "Nearest: Luna, Sage" in (await sam.says("/persona thorn")).text


async def test_an_open_channel_and_its_threads_hear_everything_until_closed(sam, mod):
    await mod.says("/channel open")
    assert await sam.at(replace(CHANNEL, thread="7")).says("hello", mentioned=False)
    assert await sam.at(replace(CHANNEL, chat="101")).says("hello", mentioned=False) is None
    await mod.says("/channel close")
    assert await sam.says("hello", mentioned=False) is None


async def test_allowed_channels_shut_out_the_rest_and_survive_a_restart(make_world):
    await (await make_world()).member("Mod", CHANNEL, is_moderator=True).says("/channel allow")
    world = await make_world()
    elsewhere = world.member("Sam", replace(CHANNEL, chat="101"))
    assert await elsewhere.says("hello") is None
    assert (await elsewhere.says("/mood")).is_private
    assert (await elsewhere.at(CHANNEL).says("hello")).speaker


async def test_an_ignored_member_gets_nothing_there(world, sam, mod):
    await mod.says("/server ignore", target=sam.member)
    assert (await sam.says("hello"), await sam.says("/gift coffee")) == (None, None)
    assert await world.member("Sam").says("hello")
    await mod.says("/server unignore sam")
    assert await sam.says("hello")


async def test_only_moderators_and_the_moderator_role_change_settings(world, sam, mod):
    helper = world.member("Helper", CHANNEL, roles=("55",))
    assert "Only a moderator" in (await helper.says("/channel open")).text
    await mod.says("/server role <@&55>")
    assert "is open" in (await helper.says("/channel open")).text
    assert "not enough" in (await helper.says("/server role 66")).text
    assert "Only a moderator" in (await sam.says("/usage")).text


async def test_each_person_has_their_own_mood_and_name_in_a_shared_history(world, sam):
    twin = world.member("Sam", CHANNEL, member_id="another")
    await sam.insults()
    await twin.says("I like trains")
    await world.member("Samuel", CHANNEL, member_id="sam").says("me again")
    assert (await sam.score(), await twin.score()) == (12, 30)
    assert "Sam 2" in world.model.prompts()[1]
    assert "Samuel: you are useless" in world.model.prompts()[2]
    assert "Sam: I like trains" in world.model.prompts()[2]


async def test_a_fragment_without_the_mention_joins_its_message(world, sam):
    world.model.gate.clear()
    await world.harness.accept(sam.inbound("Thorn, listen"))
    await world.harness.accept(sam.inbound("this matters", mentioned=False))
    await world.harness.accept(world.member("Ann", CHANNEL).inbound("unrelated", mentioned=False))
    world.model.gate.set()
    await world.harness.idle()
    (prompt,) = world.model.prompts()
    assert ("this matters" in prompt, "unrelated" in prompt) == (True, False)


async def test_two_topics_have_separate_histories(world):
    first, second = (world.member("Sam", replace(GROUP, thread=topic)) for topic in "12")
    await first.says("the otters are back")
    answer = await second.says("hello")
    assert answer.address.thread == "2"
    assert "otters" not in world.model.prompts()[-1]


async def test_a_group_that_becomes_a_supergroup_keeps_everything(world):
    mod, moved = world.member("Mod", GROUP, is_moderator=True), Address("telegram", "-100", server="-100")
    await mod.says("/channel open")
    await mod.says("/server persona sage")
    await mod.says("we met in Lisbon", appraisal("happy", "sharing"))
    await world.harness.move(GROUP, moved)
    assert (await mod.at(moved).says("hello", mentioned=False)).speaker.id == "sage"
    assert "we met in Lisbon" in world.model.prompts()[-1]


async def test_the_allow_list(make_world):
    world = await make_world(allowed_servers={"10"}, allowed_users={"7"})
    assert await world.member("Sam").says("hello") is None
    assert await world.member("Sam", GROUP).says("hello") is None
    assert await world.member("Ann", member_id="7").says("hello")
    assert await world.member("Sam", CHANNEL).says("hello")
    assert await world.member("Sam").says("hello")


async def test_a_reply_to_another_member_is_no_fragment(world, sam):
    world.model.gate.clear()
    await world.harness.accept(sam.inbound("Thorn, listen"))
    assert not await world.harness.accept(sam.inbound("not you, Ann", mentioned=False, reply_to="7"))
    world.model.gate.set()
    await world.harness.idle()
    assert "not you, Ann" not in world.model.prompts()[0]


async def test_in_a_dm_fragments_and_retries_follow_the_persona_who_was_called(world):
    sam = world.member()
    world.model.gate.clear()
    await world.harness.accept(sam.inbound("Thorn, listen"))
    await world.harness.accept(sam.inbound("I got the job"))
    world.model.gate.set()
    await world.harness.idle()
    await sam.says("/retry")
    assert [each.speaker.id for each in sam.outlet.sent if each.speaker] == ["thorn", "thorn"]


async def test_a_moderator_can_reset_someone_who_only_added_a_memory(world, sam):
    await sam.says("/memory add I keep bees")
    moderator = world.member("Mod", CHANNEL, is_moderator=True)
    assert (await moderator.says("/reset", target=sam.member)).buttons
