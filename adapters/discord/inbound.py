"""Discord's events as `Inbound`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import discord

from adapters.discord.contents import attachments_of, room_of, shown_in, written_in
from adapters.discord.forms import text_in
from bot.commands.table import COMMANDS
from bot.core.messages import EVERYONE, Address, Attachment, Inbound, Member, Quotation

PLATFORM = "discord"
MODERATING = discord.Permissions(administrator=True, manage_guild=True, manage_messages=True)

_MENTION = re.compile(r"<(@!?|@&|#)(\d{1,20})>( ?)")
_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
_EVERYONE = re.compile(r"(?<![\w/])@(?:everyone|here)\b")
_TYPED_COMMAND = re.compile(r"/(\w+)(?:\s+(.*))?", re.DOTALL)


def is_from_a_person(message: discord.Message) -> bool:
    is_written = message.type in (discord.MessageType.default, discord.MessageType.reply)
    return is_written and not (message.author.bot or message.author.system or message.webhook_id)


def has_content(message: discord.Message) -> bool:
    """Without the Message Content intent, most of a server's messages arrive emptied."""
    is_forward = any(shown_in(each) or attachments_of(each) for each in message.message_snapshots)
    return bool(is_forward or written_in(message) or attachments_of(message))


def guild_id_of(message: discord.Message) -> int | None:
    # An uncached server has no `message.guild`, but is not a DM.
    if isinstance(message.channel, discord.PartialMessageable):
        return message.channel.guild_id
    return message.guild.id if message.guild else None


def address_of(channel_id: int, guild_id: int | None, channel: object) -> Address:
    if isinstance(channel, discord.Thread):
        return Address(PLATFORM, str(channel.parent_id), str(channel_id), str(guild_id))
    return Address(PLATFORM, str(channel_id), server=str(guild_id or ""))


def from_message(message: discord.Message, channel: object, own_id: int) -> Inbound:
    """`channel` is the message's own, fetched if it was not cached."""
    address = address_of(message.channel.id, guild_id_of(message), channel)
    reply = message.reference if message.type is discord.MessageType.reply else None
    inbound = Inbound(
        address,
        str(message.id),
        _member(message.author, _permissions_of_author(message)),
        text=readable(written_in(message), own_id, message.guild, _names_in(message)),
        sent_at=message.created_at.timestamp(),
        mentioned=_addresses_the_bot(message, own_id),
        reply_to=str(reply.message_id or "") if reply else "",
        attachments=attachments_of(message),
        quote=_quote_in(message, reply, own_id) if reply else None,
        forward=_forward_in(message, own_id),
        room=room_of(message.guild, channel),
    ).mentioning(_others_mentioned(message, own_id))
    return inbound if address.in_group else _as_typed_command(inbound)


def from_reaction(
    event: discord.RawReactionActionEvent, address: Address, user: discord.User | discord.Member
) -> Inbound:
    # The event has no id. With this one, a reaction that is removed and re-added counts once.
    event_id = f"{event.message_id}:{user.id}:{event.emoji.id or event.emoji.name}"
    reaction = _CUSTOM_EMOJI.sub(r"\1", str(event.emoji))
    return Inbound(address, event_id, _member(user), reply_to=str(event.message_id), reaction=reaction)


def from_command(interaction: discord.Interaction, handle: str, own_id: int) -> Inbound:
    data = data_of(interaction)
    resolved = data.get("resolved", {})
    options, files, target = {}, [], None
    for option in data.get("options", []):
        if option["type"] == discord.AppCommandOptionType.user.value:
            target = _resolved_member(option["value"], resolved)
        elif option["type"] == discord.AppCommandOptionType.attachment.value:
            file = resolved["attachments"][option["value"]]
            files.append(Attachment("file", file["url"], file["filename"], file["size"]))
        else:
            options[option["name"]] = str(option["value"])
    command = COMMANDS.get(data["name"])
    if data["name"] == "chat" or (command and command.takes_prose(options.get("action", ""))):
        names = {int(user): _resolved_member(user, resolved).name for user in resolved.get("users", {})}
        options = {name: readable(text, own_id, interaction.guild, names) for name, text in options.items()}
    inbound = _from_interaction(interaction, handle)
    return replace(inbound, command=data["name"], options=options, target=target, attachments=tuple(files))


def from_press(interaction: discord.Interaction, handle: str, token: str) -> Inbound:
    return replace(_from_interaction(interaction, handle), button=token, text=text_in(data_of(interaction)))


def origin_of(interaction: discord.Interaction) -> tuple[Address, Member]:
    address = address_of(interaction.channel_id or 0, interaction.guild_id, interaction.channel)
    return address, replace(
        _member(interaction.user, interaction.permissions), locale=interaction.locale.value
    )


def data_of(interaction: discord.Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})


def readable(text: str, own_id: int, guild: discord.Guild | None, names: Mapping[int, str]) -> str:
    """The text as people see it, less the bot's own mention."""

    def spell(match: re.Match[str]) -> str:
        sign, number, space = match[1], int(match[2]), match[3]
        if sign == "#":
            channel = guild.get_channel_or_thread(number) if guild else None
            return f"#{channel.name if channel else 'channel'}{space}"
        if sign == "@&":
            role = guild.get_role(number) if guild else None
            return "" if _is_own_role(role, own_id) else f"@{role.name if role else 'role'}{space}"
        return "" if number == own_id else f"@{names.get(number, 'someone')}{space}"

    return _MENTION.sub(spell, _CUSTOM_EMOJI.sub(r"\1", text)).strip()


def _from_interaction(interaction: discord.Interaction, handle: str) -> Inbound:
    address, sender = origin_of(interaction)
    sent_at = interaction.created_at.timestamp()
    room = room_of(interaction.guild, interaction.channel)
    return Inbound(address, str(interaction.id), sender, sent_at=sent_at, handle=handle, room=room)


def _as_typed_command(inbound: Inbound) -> Inbound:
    """A pasted command, or one typed before the menu has loaded, is sent as plain text."""
    match = _TYPED_COMMAND.fullmatch(inbound.text)
    if match and match[1].lower() in COMMANDS:
        return replace(inbound, command=match[1].lower(), text=match[2] or "")
    return inbound


def _addresses_the_bot(message: discord.Message, own_id: int) -> bool:
    answered = message.reference.resolved if message.reference else None
    return (
        own_id in message.raw_mentions
        # Discord's completion offers the bot's managed role under the same name as the bot.
        or any(_is_own_role(role, own_id) for role in message.role_mentions)
        or (isinstance(answered, discord.Message) and answered.author.id == own_id)
    )


def _others_mentioned(message: discord.Message, own_id: int) -> list[tuple[str, str]]:
    """Ids and names. They are read from the text, whether or not the sender may ping them."""
    answered, names = message.reference.resolved if message.reference else None, _names_in(message)
    users = [(each, names.get(each, "")) for each in message.raw_mentions]
    if isinstance(answered, discord.Message) and not answered.webhook_id:
        users.insert(0, (answered.author.id, answered.author.display_name))
    others = [(str(each), name) for each, name in users if each not in (own_id, message.author.id)]
    roles = (message.guild.get_role(each) if message.guild else None for each in message.raw_role_mentions)
    others += [(EVERYONE, role.name if role else "") for role in roles if not _is_own_role(role, own_id)]
    return [*others, (EVERYONE, "")] if _EVERYONE.search(message.content) else others


def _is_own_role(role: discord.Role | None, own_id: int) -> bool:
    return bool(role and role.tags and role.tags.bot_id == own_id)


def _forward_in(message: discord.Message, own_id: int) -> Quotation | None:
    """Discord does not say who wrote a forwarded message."""
    for snapshot in message.message_snapshots:
        return Quotation(
            "", readable(shown_in(snapshot), own_id, message.guild, {}), attachments_of(snapshot)
        )
    return None


def _quote_in(message: discord.Message, reply: discord.MessageReference, own_id: int) -> Quotation:
    """It has no text when the message is deleted, or when Discord has emptied it."""
    if not isinstance(replied := reply.resolved, discord.Message):
        return Quotation()
    return _forward_in(replied, own_id) or Quotation(
        replied.author.display_name,
        readable(shown_in(replied), own_id, message.guild, _names_in(replied)),
        attachments_of(replied),
        is_own=replied.author.id == message.author.id,
    )


def _names_in(message: discord.Message) -> dict[int, str]:
    return {user.id: user.display_name for user in message.mentions}


def _permissions_of_author(message: discord.Message) -> discord.Permissions | None:
    channel = message.channel.parent if isinstance(message.channel, discord.Thread) else message.channel
    if isinstance(message.author, discord.Member) and isinstance(channel, discord.abc.GuildChannel):
        return channel.permissions_for(message.author)
    return None


def _member(user: discord.User | discord.Member, permissions: discord.Permissions | None = None) -> Member:
    roles = user.roles if isinstance(user, discord.Member) else []
    return Member(
        str(user.id),
        user.display_name,
        is_moderator=bool(permissions and permissions.value & MODERATING.value),
        roles=tuple(str(role.id) for role in roles if not role.is_default()),
        username=user.name,
    )


def _resolved_member(user_id: str, resolved: Mapping[str, Any]) -> Member:
    user, member = resolved["users"][user_id], resolved.get("members", {}).get(user_id, {})
    name = member.get("nick") or user.get("global_name") or user["username"]
    return Member(user_id, name, roles=tuple(member.get("roles", ())))
