import discord
import pytest
from simcord.backend import serializers

from bot.core.messages import EVERYONE, Address, UndeliverableError


async def deliver(sim, channel, **changes):
    """A message from Sam with fields that simcord's members cannot produce."""
    backend = sim.env.backend
    stored = backend.create_message(channel.id, sim.sam.id, "placeholder", broadcast=False)
    backend.emit("MESSAGE_CREATE", {**serializers.message_payload(backend, stored), **changes})
    await sim.env.settle()


async def test_no_privileged_intent_is_asked_for_unless_granted(sim):
    intents = sim.env.bot.intents
    assert [intents.message_content, intents.members, intents.presences] == [False] * 3


async def test_a_dm_arrives_whole(sim):
    sent = await sim.sam.send_dm("hello there")
    [heard] = sim.harness.heard
    assert heard.address == Address("discord", str(sent.channel.id))
    assert (heard.message_id, heard.text) == (str(sent.id), "hello there")
    assert (heard.sender.id, heard.sender.name) == (str(sim.sam.id), "Sam")
    assert heard.sent_at == sent.created_at.timestamp()


async def test_the_username_arrives_beside_the_name(sim):
    author = {
        "id": "4815162342",
        "username": "sam_k",
        "global_name": "Sam",
        "discriminator": "0",
        "avatar": None,
    }
    await deliver(sim, (await sim.sam.send_dm("hello")).channel, author=author)
    assert (sim.harness.heard[-1].sender.name, sim.harness.heard[-1].sender.username) == ("Sam", "sam_k")


async def test_mentions_become_names_and_the_bots_own_is_dropped(sim):
    others = f"{sim.mo.mention} or {sim.mods.mention} in {sim.general.mention}"
    text = f"<@!{sim.bot.id}> ask {others} <a:wave:12>"
    await sim.sam.send(sim.general, text)
    [heard] = sim.harness.heard
    assert heard.text == "ask @Mo or @Mods in #general :wave:"
    assert heard.mentioned
    assert heard.address == sim.address()


async def test_the_others_whom_a_message_is_for_are_listed(open_sim):
    sim, mo = open_sim, str(open_sim.mo.id)
    by_mo = await sim.mo.send(sim.general, "write to me@here.example")
    by_sam = await sim.sam.send(sim.general, f"{sim.bot.mention} {sim.sam.mention} hello")
    await sim.sam.send(sim.general, "and again", reply_to=by_sam)
    await sim.sam.send(sim.general, "sure", reply_to=by_mo)
    await sim.sam.send(sim.general, f"{sim.mo.mention} {sim.mo.mention} {sim.mods.mention}")
    await sim.sam.send(sim.general, "@here look")
    assert [each.mentions for each in sim.harness.heard] == [(), (), (), (mo,), (mo, EVERYONE), (EVERYONE,)]


async def test_a_bare_mention_is_an_empty_message(sim):
    await sim.sam.send(sim.general, sim.bot.mention)
    assert [(each.text, each.mentioned) for each in sim.harness.heard] == [("", True)]


async def test_the_bots_managed_role_counts_as_the_bot(open_sim):
    role = open_sim.guild.me.top_role
    role.tags = discord.RoleTags({"bot_id": open_sim.bot.id})
    await open_sim.sam.send(open_sim.general, f"{role.mention} hello")
    assert [(each.text, each.mentioned) for each in open_sim.harness.heard] == [("hello", True)]


async def test_messages_that_discord_emptied_are_not_passed_in(sim):
    await sim.sam.send(sim.general, "just between us")
    assert sim.harness.heard == []


async def test_with_the_intent_every_message_is_passed_in(open_sim):
    await open_sim.sam.send(open_sim.general, "@everyone good morning")
    assert [(each.text, each.mentioned) for each in open_sim.harness.heard] == [
        ("@everyone good morning", False)
    ]


async def test_a_reply_names_its_message_and_mentions_only_its_author(open_sim):
    sim = open_sim
    await sim.send("I am here.")
    to_the_bot = sim.general.last_message
    to_sam = await sim.sam.send(sim.general, "good", reply_to=to_the_bot)
    await sim.mo.send(sim.general, "is it?", reply_to=to_sam)
    assert [(each.reply_to, each.mentioned) for each in sim.harness.heard] == [
        (str(to_the_bot.id), True),
        (str(to_sam.id), False),
    ]


async def test_a_forward_is_quoted_and_is_no_reply(open_sim):
    original = await open_sim.mo.send(open_sim.general, "you are useless")
    await open_sim.sam.forward(original, open_sim.general)
    heard = open_sim.harness.heard[-1]
    assert (heard.text, heard.forward.text, heard.reply_to, heard.quote) == ("", "you are useless", "", None)


@pytest.mark.parametrize("is_cached", [True, False])
async def test_a_thread_belongs_to_its_parent(sim, is_cached):
    thread = sim.thread(broadcast=is_cached)
    await sim.sam.send(thread, f"{sim.bot.mention} in here")
    assert sim.harness.heard[0].address == sim.address(thread=thread)


async def test_a_server_that_is_not_cached_is_not_taken_for_a_dm(open_sim):
    await deliver(open_sim, open_sim.general, guild_id="77", channel_id="78")
    assert open_sim.harness.heard[0].address == Address("discord", "78", server="77")


async def test_bots_webhooks_system_messages_and_edits_are_not_passed_in(open_sim):
    sim = open_sim
    other_bot = sim.guild.add_member(sim.env.create_user("other", bot=True))
    await other_bot.send(sim.general, f"{sim.bot.mention} hi")
    await sim.guild.create_webhook(sim.general).send(f"{sim.bot.mention} hi")
    await deliver(sim, sim.general, type=discord.MessageType.thread_created.value)
    await sim.send("my own words")
    assert sim.harness.heard == []
    await sim.sam.edit(await sim.sam.send(sim.general, "first"), "second")
    assert [each.text for each in sim.harness.heard] == ["first"]


async def test_a_sticker_is_its_name(sim):
    sticker = {"id": "5", "name": "Wave", "format_type": 1}
    await deliver(sim, sim.sam.user.dm_channel, content="", sticker_items=[sticker])
    assert sim.harness.heard[0].text == "Wave"


async def test_a_voice_message_keeps_its_length(sim):
    file = {"id": "5", "filename": "voice-message.ogg", "size": 900, "url": "address", "proxy_url": "address"}
    voice = file | {"duration_secs": 4.5, "waveform": "AAAA"}
    await deliver(sim, sim.sam.user.dm_channel, content="", flags=8192, attachments=[voice])
    [attachment] = sim.harness.heard[0].attachments
    assert (attachment.kind, attachment.seconds, attachment.size) == ("voice", 4.5, 900)


async def test_files_are_fetched_on_request_and_within_a_size(open_sim):
    sim = open_sim
    await sim.sam.send(sim.general, attachments=[("cat.png", b"picture"), ("notes.txt", b"text")])
    picture, notes = sim.harness.heard[0].attachments
    assert (picture.kind, notes.kind) == ("picture", "file")
    assert await sim.outlet.fetch(picture, 7) == b"picture"
    with pytest.raises(UndeliverableError):
        await sim.outlet.fetch(picture, 6)


async def test_identity_and_standing_come_with_each_message(sim):
    twin = sim.join("someone", nick="Sam")
    for member in (sim.sam, twin, sim.mo):
        await member.send(sim.general, f"{sim.bot.mention} hi")
    sam, other, mo = (each.sender for each in sim.harness.heard)
    assert sam.name == other.name
    assert sam.id != other.id
    assert (sam.is_moderator, sam.roles) == (False, ())
    assert (mo.is_moderator, mo.roles) == (True, (str(sim.mods.id),))


async def test_a_command_typed_as_text_in_a_dm_is_a_command(sim):
    await sim.sam.send_dm("/Gift coffee")
    await sim.sam.send_dm("/shrug oh well")
    assert [(each.command, each.text) for each in sim.harness.heard] == [
        ("gift", "coffee"),
        ("", "/shrug oh well"),
    ]


async def test_a_reaction_names_its_message_and_keeps_its_id_when_repeated(sim):
    [sent] = await sim.send("Was that useful?")
    for reacted in (True, False, True):
        await sim.sam.set_reaction(sim.general.last_message, "👍", reacted=reacted)
    first, second = sim.harness.heard
    assert first == second
    assert (first.reaction, first.reply_to, first.sender.id) == ("👍", sent, str(sim.sam.id))


async def test_a_reaction_in_a_dm_has_a_named_sender(sim):
    await sim.send("Hello.", Address("discord", ""), recipient=str(sim.sam.id))
    await sim.sam.user.set_reaction(sim.sam.user.dm_channel.last_message, "👎", reacted=True)
    [heard] = sim.harness.heard
    assert (heard.sender.name, heard.address.in_group) == ("Sam", False)
