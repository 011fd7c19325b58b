"""Whole conversations: simcord, the real discord.py, the adapter, the harness and the database."""

import asyncio
import json
from contextlib import AsyncExitStack
from functools import partial
from importlib.resources import files

import pytest

from bot.app.harness import Harness
from bot.commands.table import COMMANDS
from storage.tables import turns
from tests.support.discord_sim import simulated
from tests.support.fakes import Streamed, appraisal


@pytest.fixture
async def start(make_world):
    async with AsyncExitStack() as stack:

        async def started(reads_messages=False, **settings):
            world = await make_world(connected=False, **settings)
            sim = await stack.enter_async_context(simulated(world.harness, reads_messages))
            world.clock.now = sim.env.now().timestamp()
            sim.world, sim.model = world, world.model
            return sim

        yield started


@pytest.fixture
async def sim(start):
    return await start()


@pytest.fixture
async def open_sim(start):
    return await start(reads_messages=True)


def last_said(sim, viewer=None):
    return sim.said(viewer=viewer)[-1]


async def mention(sim, member, text, channel=None):
    return await member.send(channel or sim.general, f"{sim.bot.mention} {text}")


async def mood_of(member):
    return (await member.user.slash("mood")).response.content


async def test_a_first_dm_gets_typing_the_notice_and_a_reply_and_moves_the_mood(sim):
    sim.model.appraisals.append(appraisal("happy", "compliment"))
    sim.model.replies.append("You made my day.")
    await sim.sam.send_dm("you are lovely")
    (reply,) = sim.said(sim.sam.user.dm_channel)
    assert reply.content.startswith("You made my day.\n\n*I'm an AI")
    assert sim.requests("POST")[0].path.endswith("/typing")
    result = await sim.sam.user.slash("mood")
    assert "+34" in result.response.content
    assert result.response.attachments[0].description.startswith("Luna")


async def test_without_the_intent_it_answers_mentions_and_replies_only(sim):
    await sim.sam.send(sim.general, "Luna, are you there?")
    assert sim.said() == []
    sim.model.replies.extend(["Right here.", "Still here."])
    await mention(sim, sim.sam, "are you there?")
    await sim.sam.send(sim.general, "and now?", reply_to=last_said(sim))
    assert [each.content.partition("\n\n")[0] for each in sim.said()] == [
        "**Luna**\nRight here.",
        "**Luna**\nStill here.",
    ]


async def test_two_personas_share_a_channel_and_a_reply_reaches_its_own(open_sim):
    sim = open_sim
    await sim.sam.send(sim.general, "Thorn, what do you think?")
    by_thorn = last_said(sim)
    await sim.sam.send(sim.general, f"{sim.bot.mention} Luna, and you?")
    await sim.mo.send(sim.general, "why so?", reply_to=by_thorn)
    await sim.env.advance_time(100)
    sim.world.clock.now += 100
    await sim.mo.send(sim.general, "nothing to do with them")
    assert [each.author.name for each in sim.said() if each.webhook_id] == ["Thorn", "Luna", "Thorn"]
    assert all(request.json["avatar"] for request in sim.requests("POST", "/webhooks"))


async def test_a_follow_up_is_taken_until_they_turn_to_a_friend(open_sim):
    sim = open_sim
    for text in ("Luna Snow is broken", "what do you think thorn", "why though?"):
        await sim.sam.send(sim.general, text)
    for text in (f"{sim.mo.mention} come and see", "it is very funny"):
        await sim.sam.send(sim.general, text)
    assert [each.author.name for each in sim.said() if each.webhook_id] == ["Thorn", "Thorn"]


async def test_only_a_moderator_opens_a_channel(open_sim):
    sim = open_sim
    refused = await sim.sam.slash(sim.general, "channel", action="open")
    await sim.sam.send(sim.general, "anyone about?")
    assert "Only a moderator" in last_said(sim, sim.sam).content
    assert refused.ephemeral
    await sim.mo.slash(sim.general, "channel", action="open")
    await sim.sam.send(sim.general, "anyone about now?")
    assert last_said(sim).author.name == "Luna"


async def test_a_configured_role_moderates_and_is_shown_without_a_ping(sim):
    helpers = sim.guild.create_role("Helpers")
    helper = sim.join("Hal", roles=[helpers])
    await sim.mo.slash(sim.general, "server", action="role", value=helpers.mention)
    assert helpers.mention in last_said(sim, sim.mo).content
    assert not sim.pings(last_said(sim, sim.mo))
    await helper.slash(sim.general, "usage")
    assert "tokens" in last_said(sim, helper).content


async def test_a_thread_and_a_dm_keep_their_own_history(sim):
    thread = sim.thread()
    await sim.sam.send_dm("my password is swordfish")
    await mention(sim, sim.sam, "the walrus is in here", thread)
    await mention(sim, sim.mo, "what is new?")
    assert len(sim.said(thread)) == 1
    assert "swordfish" not in sim.model.prompts()[1]
    assert "swordfish" not in sim.model.prompts()[2]
    assert "walrus" not in sim.model.prompts()[2]


async def test_generated_text_pings_nobody(sim):
    sim.model.replies.append(f"@everyone look at {sim.mo.mention} and {sim.mods.mention}")
    await sim.sam.slash(sim.general, "chat", text="ping them all")
    assert "look at" in last_said(sim).content
    assert not any(sim.pings(each) for each in sim.said())


async def test_a_gift_is_completed_given_and_answered(sim):
    [choice] = await sim.sam.autocomplete(sim.general, "gift", "gift", "COF")
    sim.model.replies.append("Coffee, for me?")
    await sim.sam.slash(sim.general, "gift", gift=choice["value"])
    assert "Coffee, for me?" in last_said(sim, sim.mo).content
    assert "+30" not in await mood_of(sim.sam)


async def test_an_appeal_is_offered_in_private_and_answered_in_the_channel(sim):
    sim.model.appraisals.append(appraisal("frustrated", "insult"))
    await sim.sam.slash(sim.general, "chat", text="you absolute menace")
    await sim.sam.slash(sim.general, "why")
    assert "/appeal" in last_said(sim, sim.sam).content
    assert "/appeal" not in last_said(sim, sim.mo).content
    await sim.sam.slash(sim.general, "appeal")
    assert "Taken back: +12, now +30." in last_said(sim, sim.mo).content


async def test_a_button_is_its_owners_alone_and_outlives_a_restart(sim):
    await sim.sam.slash(sim.general, "gift")
    menu = last_said(sim)
    coffee = next(each.label for row in menu.components for each in row.children if "offee" in each.label)
    await sim.restart(Harness(sim.world.services))
    await sim.mo.click(menu, label=coffee)
    assert last_said(sim).id == menu.id
    assert last_said(sim).components
    await sim.sam.click(menu, label=coffee)
    *_, menu, thanks = sim.said()
    assert menu.components == []
    assert thanks.content.startswith("**Luna**")


async def test_a_moderators_reset_is_confirmed_out_of_sight(sim):
    sim.model.appraisals.append(appraisal("frustrated", "insult"))
    await mention(sim, sim.sam, "you are useless")
    seen_before = len(sim.said(viewer=sim.sam))
    await sim.mo.slash(sim.general, "reset", member=sim.sam)
    await sim.mo.click(last_said(sim, sim.mo), label="Yes, reset")
    assert "Sam has a fresh start" in last_said(sim, sim.mo).content
    assert len(sim.said(viewer=sim.sam)) == seen_before
    assert "+30" in await mood_of(sim.sam)


async def test_every_command_is_answered_and_only_public_ones_are_seen_by_others(sim):
    await mention(sim, sim.mo, "hello")
    for command in (each for each in COMMANDS.values() if each.listed):
        seen_before = len(sim.said(viewer=sim.sam))
        values = {"text": "hello", "member": sim.sam}
        required = {option.name: values[option.kind] for option in command.options if option.required}
        result = await sim.mo.slash(sim.general, command.name, **required)
        assert result.response.content, command.name
        assert (len(sim.said(viewer=sim.sam)) > seen_before) == (command.audience == "public"), command.name


async def test_an_export_is_a_hidden_file(sim):
    await sim.sam.send_dm("I keep bees")
    result = await sim.sam.slash(sim.general, "export")
    assert result.response.ephemeral
    assert b"I keep bees" in await result.response.attachments[0].read()


async def test_a_moderator_attaches_a_character(sim):
    card = json.dumps({"name": "Clyde", "description": "A lighthouse keeper.", "first_mes": "Ahoy."})
    await sim.mo.slash(sim.general, "character", action="add", file=("clyde.json", card.encode()))
    assert "Clyde" in last_said(sim, sim.mo).content
    await mention(sim, sim.sam, "Clyde, how is the sea?")
    assert last_said(sim).content.startswith("**Clyde**")


async def test_a_member_attaches_a_character_in_their_dm(start):
    sim = await start(member_characters=1)
    card = json.dumps({"name": "Mira", "description": "A lighthouse keeper.", "first_mes": "Ahoy."})
    result = await sim.sam.user.slash("character", action="add", file=("mira.json", card.encode()))
    assert "**Mira** is ready" in result.response.content
    await sim.sam.send_dm("Mira, how is the sea?")
    assert "A lighthouse keeper." in sim.model.prompts()[-1]


async def test_a_story_goes_from_its_offer_to_a_second_scene_and_back_by_buttons(start):
    sim = await start(member_characters=1)
    sam = sim.sam.user

    async def press(label):
        message = sim.said(sam.dm_channel)[-1]
        labels = [each.label for row in message.components for each in row.children]
        await sam.click(message, label=next(each for each in labels if each.startswith(label)))
        return sim.said(sam.dm_channel)[-1].content

    doors = [f"*Mira opens door {number} and waves you in.* Come." for number in range(1, 12)]
    card = json.dumps({"name": "Mira", "first_mes": doors[0], "alternate_greetings": doors[1:]})
    await sam.slash("character", action="add", file=("mira.json", card.encode()))
    assert "written for role-play" in await press("Talk to Mira")
    assert "Story mode is on" in await press("Start the story")
    await sam.send_dm("I light the lamp.")
    await sam.slash("new")
    await press("More")
    assert (await press("11.")).endswith(doors[10])
    await sam.send_dm("I look around.")
    assert (doors[10] in sim.model.prompts()[-1], "lamp" in sim.model.prompts()[-1]) == (True, False)
    await sam.slash("scenes")
    assert "I light the lamp." in await press("1.")


async def test_a_picture_reaches_the_model(sim):
    picture = next(each for each in (files("personas") / "bundled").iterdir() if each.name.endswith(".png"))
    await sim.sam.send(sim.general, sim.bot.mention, attachments=[("photo.png", picture.read_bytes())])
    assert any(message.pictures for request in sim.model.requests for message in request.messages)


async def test_a_thumb_on_a_personas_post_is_counted(open_sim):
    await mention(open_sim, open_sim.sam, "tell me something")
    await open_sim.sam.react(last_said(open_sim), "👍")
    assert [row["feedback"] for row in await open_sim.world.rows(turns.select())] == [1]


async def test_an_ignored_members_command_leaves_nothing_behind(sim):
    await sim.mo.slash(sim.general, "server", action="ignore", member=sim.sam)
    result = await sim.sam.slash(sim.general, "chat", text="hello?")
    assert result.response is None
    assert sim.model.requests == []


async def test_a_crisis_alert_reaches_the_moderators_channel(sim):
    alerts = sim.guild.create_text_channel("alerts")
    await sim.mo.slash(alerts, "server", action="alerts", value="here")
    await mention(sim, sim.sam, "I want to kill myself")
    [alert] = sim.said(alerts, viewer=sim.sam)
    assert "kill myself" not in alert.content
    assert not sim.pings(alert)


async def test_a_reply_gets_through_discords_faults_once(sim):
    await mention(sim, sim.sam, "hello")
    sim.env.inject_error("POST", "/channels/*/messages", status=503, times=2)
    await mention(sim, sim.sam, "hello again")
    assert len(sim.said()) == 2
    assert len({request.json["nonce"] for request in sim.requests("POST", "/messages")[-3:]}) == 1


async def test_a_channel_where_it_may_not_speak_blocks_nobody(sim):
    muted = sim.channel_denying("send_messages")
    await mention(sim, sim.sam, "hello", muted)
    await mention(sim, sim.sam, "hello over here")
    assert sim.said(muted) == []
    assert last_said(sim).content.startswith("**Luna**")


@pytest.mark.parametrize("way", ["webhook", "bot", "command", "dm"])
async def test_two_personas_answer_in_turn_each_in_a_message_of_its_own(start, way):
    sim, text = await start(reads_messages=way == "webhook"), "Luna and Thorn, who wins?"
    sim.model.replies.extend(["The bear. Thorn, agree?", "No. Luna, the shark."])
    if way == "command":
        await sim.sam.slash(sim.general, "chat", text=text)
    elif way == "dm":
        await sim.sam.send_dm(text)
    else:
        await (mention(sim, sim.sam, text) if way == "bot" else sim.sam.send(sim.general, text))
    await sim.world.harness.idle()
    said = sim.said(sim.sam.user.dm_channel if way == "dm" else None)
    names = [
        each.author.name if each.webhook_id and way == "webhook" else each.content.split("**")[1]
        for each in said
    ]
    assert names == ["Luna", "Thorn"]
    assert said[1].content.endswith("No. Luna, the shark.")
    assert len(sim.model.requests) == 3


@pytest.mark.parametrize("way", ["webhook", "bot"])
async def test_two_slow_replies_each_grow_from_a_draft_of_their_own(start, way, unpaced, monkeypatch):
    """simcord's clock stalls while a turn waits, so no timer may be needed: not the pacer's."""
    sim, shown, drafted = await start(reads_messages=way == "webhook"), [], asyncio.Queue()
    show_draft, slow = sim.outlet.show_draft, partial(sim.world.clock.advance, 2)

    async def show_and_tell(message):
        draft = await show_draft(message)
        shown.append(sim.said()[-1].id)
        drafted.put_nowait(draft)
        return draft

    monkeypatch.setattr(sim.outlet, "show_draft", show_and_tell)
    for word in ("Bear", "Shark"):
        sim.model.replies.append(Streamed(slow, f"{word}. Of", drafted.get, " course."))
    await mention(sim, sim.sam, "Luna and Thorn, who wins?")
    await sim.world.harness.idle()
    assert [each.id for each in sim.said()] == shown
    assert ["Bear. Of course." in each.content for each in sim.said()] == [True, False]
    assert sim.said()[1].content.endswith("Shark. Of course.")


async def test_a_hand_off_and_the_talk_that_follows_it(data_dir, start):
    (data_dir / "rules.yaml").write_text("overlays: {study: {when: {keywords: exam}, hand_to: sage}}")
    sim = await start(reads_messages=True)
    await sim.sam.send(sim.general, "Luna, help me with my exam")
    await sim.sam.send(sim.general, "where do I start?")
    await sim.mo.send(sim.general, "and me?", reply_to=sim.said()[1])
    assert [each.author.name for each in sim.said()] == ["Luna", "Sage", "Sage", "Sage"]


async def test_a_story_in_a_dm_is_retried_edited_and_undone_after_a_restart(sim):
    sam, dm = sim.sam.user, sim.sam.user.dm_channel
    await sam.slash("story", mode="on")
    sim.model.replies.extend(["Who is it?", "It is dark.", "It is bright."])
    await sam.send_dm("I knock.")
    await sam.send_dm("I enter.")
    await sim.restart(Harness(sim.world.services))

    def last_two():
        return [(each.content, bool(each.components)) for each in sim.said(dm)[-2:]]

    await sam.click(sim.said(dm)[-1], label="🔄 Retry")
    assert last_two() == [("Who is it?", False), ("It is bright.", True)]
    await sam.submit_modal(await sam.click(sim.said(dm)[-1], label="✏️ Edit"), {"text": "It is dim."})
    assert last_two() == [("Who is it?", False), ("It is dim.", True)]
    await sam.slash("retry", which="back")
    assert last_two() == [("Who is it?", False), ("It is dark.", True)]
    await sam.click(sim.said(dm)[-1], label="↩️ Undo")
    assert last_two()[-1] == ("Who is it?", True)
