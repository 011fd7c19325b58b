"""Memory and the privacy rules, checked on what is sent to the model and to the chat."""

import pytest

from bot.app.jobs import prune
from bot.core.messages import Address
from tests.support.fakes import appraisal
from tests.support.world import CHANNEL, GROUP

OTHER_CHANNEL = Address("discord", "101", server=CHANNEL.server)
OTHER_SERVER = Address("discord", "200", server="20")


async def sent_for(visitor, text, reading=None):
    """Every prompt of one turn."""
    requests = visitor.world.model.requests
    before = len(requests)
    await visitor.says(text, reading)
    assert len([each for each in requests[before:] if not each.is_background]) == 2
    return "\n".join(message.text for request in requests[before:] for message in request.messages)


async def chatter(visitor, turns):
    for number in range(turns):
        await visitor.says(f"the bus was late again, stop {number}")


async def tell_secret(visitor):
    visitor.world.model.replies.append("Lupus is a lot to carry.")
    await visitor.says("I have an illness called Lupus", appraisal("sad", "sharing", facts=["has Lupus"]))


ASKING = "what do you know about me and my illness?"


@pytest.mark.parametrize(
    ("said", "suggested", "question", "name"),
    [
        (
            "We got a puppy and named him Biscuit",
            ["has a dog named Biscuit"],
            "what's my dog's name?",
            "Biscuit",
        ),
        ("My cat is called Miso", [], "Luna, do you remember my pet?", "Miso"),
        ("我养了一只猫，叫团子", [], "我的宠物叫什么名字？", "团子"),
    ],
)
async def test_a_pet_is_known_200_messages_later(world, sam, said, suggested, question, name):
    await sam.says(said, appraisal(facts=suggested))
    world.clock.advance(days=3)
    await chatter(sam, 100)
    assert said not in await sent_for(sam, "how was your day?")
    remembered = [line for line in (await sent_for(sam, question)).splitlines() if name in line]
    assert remembered
    assert all("What you know" in line or "2026-01-05 (3 days ago)" in line for line in remembered)


@pytest.mark.parametrize(
    ("told_in", "asked_in", "is_known"),
    [
        (None, CHANNEL, False),
        (CHANNEL, OTHER_SERVER, False),
        (CHANNEL, None, False),
        (CHANNEL, OTHER_CHANNEL, True),
    ],
    ids=["DM to server", "server to server", "server to DM", "within a server"],
)
async def test_a_secret_stays_in_its_place(sam, told_in, asked_in, is_known):
    await tell_secret(sam.at(told_in or sam.address))
    assert ("Lupus" in await sent_for(sam.at(asked_in or sam.address), ASKING)) == is_known


async def test_a_dm_secret_stays_out_of_a_group_on_a_linked_account(world, sam):
    phone = world.member("Sam", platform="telegram")
    await tell_secret(sam)
    await phone.says((await sam.says("/link")).text.split("`")[1])
    assert "Lupus" not in await sent_for(phone.at(GROUP), ASKING)
    assert "Lupus" in await sent_for(phone, ASKING)


async def test_one_persona_does_not_hear_what_another_was_told(sam):
    await tell_secret(sam)
    await sam.says("/persona thorn")
    assert "Lupus" not in await sent_for(sam, ASKING)


async def test_two_people_of_one_name_each_keep_their_own_job(world):
    nurse, pilot = (world.member("Sam", CHANNEL, member_id=each) for each in "12")
    await nurse.says("I'm a midwife", appraisal(facts=["is a midwife"]))
    await pilot.says("I'm a pilot", appraisal(facts=["is a pilot", "is a midwife"]))
    await pilot.says("so Sam is a midwife", appraisal(facts=["is a midwife"]))
    prompts = [await sent_for(each.at(OTHER_CHANNEL), "what's my job?") for each in (nurse, pilot)]
    assert [
        [line.split('"')[1] for line in prompt.splitlines() if "What you know" in line] for prompt in prompts
    ] == [
        ["is a midwife"],
        ["is a pilot"],
    ]
    assert "pilot" not in prompts[0]


async def test_after_a_reset_nothing_of_the_past_is_in_the_prompt(sam):
    await tell_secret(sam)
    await chatter(sam, 16)
    assert "Lupus" in await sent_for(sam, ASKING)
    await sam.says("/reset confirm")
    prompt = await sent_for(sam, "what do you know about me, my illness and the late bus?")
    assert "Lupus" not in prompt
    assert "stop 1" not in prompt


async def test_a_reflex_route_gets_no_memory(sam):
    await sam.says("/memory add has an illness called Lupus")
    assert "Lupus" not in await sent_for(sam, ASKING, appraisal(gate="CRAZY"))
    assert "Lupus" in await sent_for(sam, ASKING)


async def test_a_replaced_reply_cannot_be_recalled(world, sam):
    world.model.replies.extend(["Try a theremin.", "Try an oboe."])
    await sam.at(CHANNEL).says("which instrument suits me?")
    await sam.at(CHANNEL).says("/retry")
    prompt = await sent_for(sam.at(OTHER_CHANNEL), "which instrument did you suggest?")
    assert ("oboe" in prompt, "theremin" in prompt) == (True, False)


async def test_nothing_outlives_the_retention_period(make_world, database_url):
    world = await make_world(database_url=database_url, retention_days=30)
    sam = world.member("Sam")
    await tell_secret(sam)
    for days, is_known in ((29, True), (2, False)):
        world.clock.advance(days=days)
        await prune(world.services)
        assert ("Lupus" in await sent_for(sam, ASKING)) == is_known


async def test_a_quarrel_in_a_dm_shows_in_a_server_only_as_a_score(world, sam):
    await sam.insults()
    assert "insult" in (await sam.says("/mood")).text
    in_server = sam.at(CHANNEL)
    for command in ("/mood", "/why", "/history"):
        answer = await in_server.says(command)
        assert "insult" not in answer.text
        assert answer.is_private or command == "/mood"
    await in_server.says("hello")
    assert "insulted" not in world.model.prompts()[-1]


@pytest.mark.parametrize("command", ["/why", "/history"])
async def test_in_a_telegram_group_only_the_asker_can_open_a_private_answer(world, command):
    sam, kim = (world.member(name, platform="telegram") for name in ("Sam", "Kim"))
    await sam.at(GROUP).insults()
    invitation = await sam.at(GROUP).says(command)
    assert "insult" not in invitation.text
    assert await kim.presses(invitation, "private") is None
    answer = await sam.presses(invitation, "private")
    assert ("insult" in answer.text, answer.address) == (True, sam.address)
