import discord
import pytest
from simcord.backend import serializers

from bot.messages import Address, UndeliverableError


async def deliver(world, channel, **changes):
    """A message from Sam with fields that simcord's members cannot produce."""
    backend = world.env.backend
    stored = backend.create_message(channel.id, world.sam.id, "placeholder", broadcast=False)
    backend.emit("MESSAGE_CREATE", {**serializers.message_payload(backend, stored), **changes})
    await world.env.settle()


async def test_no_privileged_intent_is_asked_for_unless_granted(world):
    intents = world.env.bot.intents
    assert not (intents.message_content or intents.members or intents.presences)


async def test_a_dm_arrives_whole(world):
    sent = await world.sam.send_dm("hello there")
    [heard] = world.harness.heard
    assert heard.address == Address("discord", str(sent.channel.id))
    assert (heard.message_id, heard.text) == (str(sent.id), "hello there")
    assert (heard.sender.id, heard.sender.name) == (str(world.sam.id), "Sam")
    assert heard.sent_at == sent.created_at.timestamp()


async def test_mentions_become_names_and_the_bots_own_is_dropped(world):
    text = f"<@!{world.bot.id}> ask {world.mo.mention} or {world.mods.mention} in {world.general.mention} <a:wave:12>"
    await world.sam.send(world.general, text)
    [heard] = world.harness.heard
    assert heard.text == "ask @Mo or @Mods in #general :wave:"
    assert heard.mentioned
    assert heard.address == world.address()


async def test_a_bare_mention_is_an_empty_message(world):
    await world.sam.send(world.general, world.bot.mention)
    assert [(each.text, each.mentioned) for each in world.harness.heard] == [("", True)]


async def test_the_bots_managed_role_counts_as_the_bot(open_world):
    role = open_world.guild.me.top_role
    role.tags = discord.RoleTags({"bot_id": open_world.bot.id})
    await open_world.sam.send(open_world.general, f"{role.mention} hello")
    assert [(each.text, each.mentioned) for each in open_world.harness.heard] == [("hello", True)]


async def test_messages_that_discord_emptied_are_not_passed_in(world):
    await world.sam.send(world.general, "just between us")
    assert world.harness.heard == []


async def test_with_the_intent_every_message_is_passed_in(open_world):
    await open_world.sam.send(open_world.general, "@everyone good morning")
    assert [(each.text, each.mentioned) for each in open_world.harness.heard] == [
        ("@everyone good morning", False)
    ]


async def test_a_reply_names_its_message_and_mentions_only_its_author(open_world):
    world = open_world
    await world.send("I am here.")
    to_the_bot = world.general.last_message
    to_sam = await world.sam.send(world.general, "good", reply_to=to_the_bot)
    await world.mo.send(world.general, "is it?", reply_to=to_sam)
    assert [(each.reply_to, each.mentioned) for each in world.harness.heard] == [
        (str(to_the_bot.id), True),
        (str(to_sam.id), False),
    ]


async def test_a_forward_is_quoted_and_is_no_reply(open_world):
    original = await open_world.mo.send(open_world.general, "you are useless")
    await open_world.sam.forward(original, open_world.general)
    heard = open_world.harness.heard[-1]
    assert (heard.text, heard.reply_to) == ("> you are useless", "")


@pytest.mark.parametrize("is_cached", [True, False])
async def test_a_thread_belongs_to_its_parent(world, is_cached):
    thread = world.thread(broadcast=is_cached)
    await world.sam.send(thread, f"{world.bot.mention} in here")
    assert world.harness.heard[0].address == world.address(thread=thread)


async def test_a_server_that_is_not_cached_is_not_taken_for_a_dm(open_world):
    await deliver(open_world, open_world.general, guild_id="77", channel_id="78")
    assert open_world.harness.heard[0].address == Address("discord", "78", server="77")


async def test_bots_webhooks_system_messages_and_edits_are_not_passed_in(open_world):
    world = open_world
    other_bot = world.guild.add_member(world.env.create_user("other", bot=True))
    await other_bot.send(world.general, f"{world.bot.mention} hi")
    await world.guild.create_webhook(world.general).send(f"{world.bot.mention} hi")
    await deliver(world, world.general, type=discord.MessageType.thread_created.value)
    await world.send("my own words")
    assert world.harness.heard == []
    await world.sam.edit(await world.sam.send(world.general, "first"), "second")
    assert [each.text for each in world.harness.heard] == ["first"]


async def test_a_sticker_is_its_name(world):
    sticker = {"id": "5", "name": "Wave", "format_type": 1}
    await deliver(world, world.sam.user.dm_channel, content="", sticker_items=[sticker])
    assert world.harness.heard[0].text == "Wave"


async def test_a_voice_message_keeps_its_length(world):
    file = {"id": "5", "filename": "voice-message.ogg", "size": 900, "url": "address", "proxy_url": "address"}
    voice = file | {"duration_secs": 4.5, "waveform": "AAAA"}
    await deliver(world, world.sam.user.dm_channel, content="", flags=8192, attachments=[voice])
    [attachment] = world.harness.heard[0].attachments
    assert (attachment.kind, attachment.seconds, attachment.size) == ("voice", 4.5, 900)


async def test_files_are_fetched_on_request_and_within_a_size(open_world):
    world = open_world
    await world.sam.send(world.general, attachments=[("cat.png", b"picture"), ("notes.txt", b"text")])
    picture, notes = world.harness.heard[0].attachments
    assert (picture.kind, notes.kind) == ("picture", "file")
    assert await world.outlet.fetch(picture, 7) == b"picture"
    with pytest.raises(UndeliverableError):
        await world.outlet.fetch(picture, 6)


async def test_identity_and_standing_come_with_each_message(world):
    twin = world.join("someone", nick="Sam")
    for member in (world.sam, twin, world.mo):
        await member.send(world.general, f"{world.bot.mention} hi")
    sam, other, mo = (each.sender for each in world.harness.heard)
    assert sam.name == other.name
    assert sam.id != other.id
    assert (sam.is_moderator, sam.roles) == (False, ())
    assert (mo.is_moderator, mo.roles) == (True, (str(world.mods.id),))


async def test_a_command_typed_as_text_in_a_dm_is_a_command(world):
    await world.sam.send_dm("/Gift coffee")
    await world.sam.send_dm("/shrug oh well")
    assert [(each.command, each.text) for each in world.harness.heard] == [
        ("gift", "coffee"),
        ("", "/shrug oh well"),
    ]


async def test_a_reaction_names_its_message_and_keeps_its_id_when_repeated(world):
    [sent] = await world.send("Was that useful?")
    for reacted in (True, False, True):
        await world.sam.set_reaction(world.general.last_message, "👍", reacted=reacted)
    first, second = world.harness.heard
    assert first == second
    assert (first.reaction, first.reply_to, first.sender.id) == ("👍", sent, str(world.sam.id))


async def test_a_reaction_in_a_dm_has_a_named_sender(world):
    await world.send("Hello.", Address("discord", ""), recipient=str(world.sam.id))
    await world.sam.user.set_reaction(world.sam.user.dm_channel.last_message, "👎", reacted=True)
    [heard] = world.harness.heard
    assert (heard.sender.name, heard.address.in_group) == ("Sam", False)
