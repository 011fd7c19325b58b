"""Changing what has been sent, in each of the ways that a persona can have spoken."""

import asyncio
from dataclasses import replace

import discord
import pytest

from adapters.discord import presses
from bot.core.messages import Button, Outbound, Speaker
from tests.support.cards import picture
from tests.support.discord_guild import ALLOWED, GENERAL, THREAD, DiscordGuild, buttons_of
from tests.support.discord_sim import NotingHarness, simulated

LUNA = Speaker("luna", "Luna", b"\x89PNG\r\n\x1a\nmoon")
CONTROLS = (Button("Retry", "r", stays=True), Button("Edit", "e", edits="Old.", stays=True))


def paragraphs(*letters):
    """Each fills a message."""
    return "\n\n".join(letter * 1500 for letter in letters)


class Chat:
    """Sam has spoken, and Luna answers."""

    def __init__(self, sim, channel):
        self.sim, self.channel = sim, channel

    async def reply(self, text, **fields):
        key = f"key{len(self.sim.env.http_requests)}"
        return tuple(await self.sim.answer(text, key=key, speaker=LUNA, buttons=CONTROLS, **fields))

    @property
    def ids(self):
        return tuple(str(each.id) for each in self.sim.said(self.channel))

    @property
    def shown(self):
        """Each message's last character, with a + if it has buttons."""
        return [each.content[-1:] + "+" * bool(each.components) for each in self.sim.said(self.channel)]


@pytest.fixture(params=["dm", "channel", "command"])
async def chat(request, unpaced):
    async with simulated(NotingHarness()) as sim:
        if request.param == "dm":
            await sim.sam.send_dm("hi")
        elif request.param == "command":
            await sim.sam.slash(sim.general, "chat", text="hi")
        else:
            await sim.sam.send(sim.general, f"{sim.bot.mention} hi")
        yield Chat(sim, sim.sam.user.dm_channel if request.param == "dm" else sim.general)


async def test_a_reply_is_edited_in_place_as_it_grows_shrinks_and_stays_the_same(chat):
    ids = first = await chat.reply("a")
    await chat.sim.restart()
    for letters in ("b", "cde", "fg", "fg", "h"):
        ids = await chat.reply(paragraphs(*letters), replaces=ids)
        assert (chat.shown, ids, ids[0]) == ([*letters[:-1], letters[-1] + "+"], chat.ids, first[0])


@pytest.mark.parametrize("gone", [0, 1, 2])
async def test_the_parts_stay_in_order_when_one_was_deleted(chat, gone):
    old = await chat.reply(paragraphs(*"abc"))
    chat.sim.env.backend.delete_message(chat.channel.id, int(old[gone]))
    assert await chat.reply(paragraphs(*"xyz"), replaces=old) == chat.ids
    assert chat.shown == ["x", "y", "z+"]


async def test_a_replacement_resumes_after_the_parts_that_arrived(chat):
    old = await chat.reply(paragraphs(*"abc"))
    assert await chat.reply(paragraphs(*"xy"), replaces=old, skip=1) == old[1:2]
    assert chat.shown == ["a", "y+"]


async def test_a_draft_gets_the_buttons_when_it_becomes_the_reply(chat):
    await chat.reply("b", draft=await chat.sim.draft("a", speaker=LUNA))
    assert chat.shown == ["b+"]


async def test_the_draft_of_a_replacement_is_cleared_away(chat):
    old = await chat.reply("a")
    await (
        chat.sim.sam.send(chat.channel, "x")
        if chat.channel is chat.sim.general
        else chat.sim.sam.send_dm("x")
    )
    draft = await chat.sim.draft("b", speaker=LUNA, handle="")
    assert await chat.reply("c", replaces=old, draft=draft, handle="") == old
    assert chat.shown == ["c+"]


async def test_removing_buttons_and_withdrawing_are_safe_to_repeat(chat):
    ids, outlet, address = (
        await chat.reply(paragraphs(*"ab")),
        chat.sim.outlet,
        chat.sim.harness.heard[0].address,
    )
    for _ in range(2):
        await outlet.remove_buttons(address, ids[-1])
        assert chat.shown == ["a", "b"]
    for _ in range(2):
        await outlet.withdraw(address, ids)
    await outlet.remove_buttons(address, ids[-1])
    assert chat.shown == []


@pytest.mark.parametrize("command", ["retry", "memory"], ids=["shown", "hidden"])
async def test_a_command_that_replaces_a_reply_leaves_nothing_thinking(sim, command):
    old = await sim.send("Old.")
    await sim.sam.slash(sim.general, command)
    await sim.answer(paragraphs(*"ab"), replaces=tuple(old), key="other")
    for viewer in (sim.sam, sim.mo):
        assert [each.content[:1] for each in sim.said(viewer=viewer)] == ["a", "b"]


async def test_a_button_that_stays_can_be_pressed_again_and_after_a_restart(sim):
    await sim.send("Old.", buttons=CONTROLS)
    for _ in range(2):
        assert (await sim.sam.click(sim.general.last_message, label="Retry")).acknowledged
        await sim.restart()
    assert [each.button for each in sim.harness.heard] == ["r", "r"]


async def test_a_press_that_is_not_taken_is_explained_to_the_presser_alone(sim):
    await sim.send("Old.", buttons=CONTROLS)
    sim.harness.will_answer, reply = False, sim.general.last_message
    for label in ("Retry", "Edit"):
        await sim.mo.click(reply, label=label)
    assert ["someone else's" in each.content for each in sim.said(viewer=sim.mo)] == [False, True, True]
    assert len(sim.said(viewer=sim.sam)) == 1


async def open_form(sim, text):
    await sim.send("Old.", buttons=CONTROLS)
    sim.harness.editable = text
    return await sim.sam.click(sim.general.last_message, label="Edit")


async def test_the_form_holds_the_text_and_can_be_sent_after_a_restart(sim):
    form = await open_form(sim, "*Old.*" + "x" * 3994)
    assert form.modal["components"][0]["component"]["value"] == sim.harness.editable
    assert sim.harness.heard == []
    await sim.restart()
    assert (await sim.sam.submit_modal(form, {"text": "*New.*\n\nAnd more."})).acknowledged
    assert [(each.button, each.text) for each in sim.harness.heard] == [("e", "*New.*\n\nAnd more.")]
    assert sim.general.last_message.components


async def test_an_edit_that_comes_too_late_is_handed_back(sim):
    form = await open_form(sim, "Old.")
    sim.harness.will_answer = False
    (told,) = (await sim.sam.submit_modal(form, {"text": "My work."})).followups
    assert (told.ephemeral, await told.attachments[0].read()) == (True, b"My work.")


async def test_a_text_that_no_form_holds_is_refused_rather_than_cut(sim):
    result = await open_form(sim, "x" * 4001)
    assert (result.modal, "4,000" in result.response.content) == (None, True)


async def test_a_slow_database_is_reported_within_discords_three_seconds(sim, monkeypatch):
    monkeypatch.setattr(presses, "LOOKUP_SECONDS", 0)
    sim.harness.text_to_edit = lambda _: asyncio.Event().wait()
    assert "try again" in (await open_form(sim, "Old.")).response.content


async def post(guild, outlet, text, **fields):
    message = Outbound(guild.address, text, "key", speaker=LUNA, buttons=CONTROLS, **fields)
    return tuple([each async for each in outlet.send(message)])


def shown(guild):
    return [(each.get("username"), each["content"][-1], len(buttons_of(each))) for each in guild.showing]


@pytest.mark.parametrize("channel", [GENERAL, THREAD])
@pytest.mark.parametrize("reads_history", [True, False])
async def test_a_webhooks_post_carries_buttons_and_is_changed_after_a_restart(channel, reads_history):
    permissions = discord.Permissions(ALLOWED.value)
    permissions.read_message_history = reads_history
    async with DiscordGuild(channel, permissions) as guild:
        async with guild.connected(NotingHarness()) as outlet:
            old = await post(guild, outlet, "a", answers="1", recipient="7")
        async with guild.connected(harness := NotingHarness()) as outlet:
            await guild.slash("retry")
            handle = harness.heard[0].handle
            ids = await post(guild, outlet, paragraphs(*"bc"), replaces=old, recipient="7", handle=handle)
            assert (ids[0], shown(guild)) == (old[0], [("Luna", "b", 0), ("Luna", "c", 2)])
            assert guild.showing[0]["content"].startswith("-# ↪ <@7>\n")
            await outlet.remove_buttons(guild.address, ids[1])
            await outlet.withdraw(guild.address, ids[:1])
            assert shown(guild) == [("Luna", "c", 0)]


async def test_a_post_whose_webhook_is_gone_is_followed_by_a_new_one():
    async with DiscordGuild() as guild, guild.connected(NotingHarness()) as outlet:
        old = await post(guild, outlet, "a")
        guild.webhooks.clear()
        assert await post(guild, outlet, "b", replaces=old) == (guild.showing[-1]["id"],)
        assert shown(guild)[-1] == ("Luna", "b", 2)


async def test_a_webhooks_draft_gets_the_buttons_and_keeps_its_portrait():
    async with DiscordGuild(THREAD) as guild, guild.connected(NotingHarness()) as outlet:
        in_a_mood = replace(LUNA, portrait=picture())
        draft = await outlet.show_draft(Outbound(guild.address, "a", "key", speaker=in_a_mood))
        await post(guild, outlet, "b", draft=draft)
        assert (shown(guild), "/emojis/" in guild.showing[0]["avatar_url"]) == ([("Luna", "b", 2)], True)
