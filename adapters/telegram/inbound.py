"""Telegram's updates as `Inbound`."""

import re
from dataclasses import replace

from telegram import (
    CallbackQuery,
    Chat,
    Message,
    MessageEntity,
    MessageReactionUpdated,
    ReactionTypeEmoji,
    Update,
    User,
)

from adapters.buttons import Press
from adapters.telegram.client import PLATFORM
from adapters.telegram.contents import Rooms, attachments_of, forward_in, quote_in
from adapters.telegram.edit_prompts import as_markdown, token_asked_in
from bot.commands.table import COMMANDS
from bot.core.messages import Address, Inbound, Member, Room

_COMMAND = re.compile(r"/(?P<name>\w+)(?:@(?P<bot>\w+))?(?![\w/])(?P<rest>.*)", re.ASCII | re.DOTALL)


def read_update(update: Update, me: User, rooms: Rooms) -> Inbound | None:
    """None for what the bot must not react to: bots, channel posts and service messages."""
    if message := update.message or update.edited_message:
        return _message(message, me, rooms.note(message))
    if update.callback_query:
        return _press(update.callback_query)
    if update.message_reaction:
        return _reaction(update.message_reaction, update.update_id)
    return None


def read_move(update: Update) -> tuple[Address, Address] | None:
    """A group's old and new address. Telegram announces the move in both, and either may come first."""
    message = update.message
    if not message or not (message.migrate_to_chat_id or message.migrate_from_chat_id):
        return None
    old, new = message.migrate_from_chat_id or message.chat_id, message.migrate_to_chat_id or message.chat_id
    return group_address(str(old)), group_address(str(new))


def read_departure(update: Update) -> tuple[Address, str] | None:
    """A group, and the id of a member who has left it or been removed."""
    if not (update.message and update.message.left_chat_member):
        return None
    return group_address(str(update.message.chat_id)), str(update.message.left_chat_member.id)


def group_address(chat: str) -> Address:
    return Address(PLATFORM, chat, server=chat)


def _message(message: Message, me: User, room: Room) -> Inbound | None:
    sender, attachments = _author(message), attachments_of(message)
    if not sender or not (message.text or attachments):
        return None
    replied = _replied_to(message)
    own_mentions = [entity for entity, text in _entities(message).items() if _is_mention_of(me, entity, text)]
    inbound = Inbound(
        address=_address(message.chat, message),
        message_id=str(message.message_id),
        sender=sender,
        text=(message.sticker.emoji or "") if message.sticker else _text_without(message, own_mentions),
        sent_at=message.date.timestamp(),
        mentioned=bool(own_mentions or (replied and replied.from_user == me)),
        reply_to=str(replied.message_id) if replied else "",
        attachments=attachments,
        quote=quote_in(message, replied),
        album=message.media_group_id or "",
        room=room,
    ).mentioning(_others_mentioned(message, me))
    if forward := forward_in(message, inbound.text):
        return replace(inbound, text="", attachments=(), forward=forward)
    # A command that was written as code is only being talked about.
    has_command = any(entity.type == MessageEntity.BOT_COMMAND for entity in _entities(message))
    if has_command and (command := _COMMAND.match(inbound.text)):
        return _command(inbound, command, message, me)
    if message.text and (token := token_asked_in(replied, me)):
        return replace(inbound, text=as_markdown(message), button=token, quote=None)
    return inbound


def _command(inbound: Inbound, command: re.Match[str], message: Message, me: User) -> Inbound | None:
    name, text, addressee = command["name"].lower(), command["rest"].strip(), (command["bot"] or "").lower()
    if addressee and addressee != (me.username or "").lower():
        return None
    if name == "start" and re.fullmatch(r"[\w-]+", text, re.ASCII) and not inbound.address.in_group:
        return replace(inbound, text="", button=text)
    replied = _replied_to(message)
    target = _author(replied) if replied else None
    known = COMMANDS.get(name)
    if known and any(option.kind == "member" for option in known.options) and not known.takes_prose(text):
        for entity, written in _entities(message).items():
            if entity.user and not entity.user.is_bot:
                target, text = _member(entity.user), text.replace(written, "", 1).strip()
                break
    replied_files = attachments_of(replied) if replied and replied.document else ()
    return replace(
        inbound,
        command=name,
        text=text,
        mentioned=inbound.mentioned or bool(addressee),
        target=target if target and target.id != inbound.sender.id else None,
        attachments=inbound.attachments or (() if name == "chat" else replied_files),
    )


def _press(query: CallbackQuery) -> Inbound | None:
    if not query.message or not query.data:
        return None
    return Inbound(
        address=_address(query.message.chat, query.message if isinstance(query.message, Message) else None),
        message_id=f"press-{query.id}",
        sender=_member(query.from_user),
        reply_to=str(query.message.message_id),
        button=Press.parse(query.data).token,
    )


def _reaction(change: MessageReactionUpdated, update_id: int) -> Inbound | None:
    sender = _speaker(change.user, change.actor_chat, change.chat)
    added = [each for each in change.new_reaction if each not in change.old_reaction]
    emoji = [each.emoji for each in added if isinstance(each, ReactionTypeEmoji)]
    if not sender or not emoji:
        return None
    return Inbound(
        address=_address(change.chat, None),  # Telegram does not say which topic.
        message_id=f"reaction-{update_id}",
        sender=sender,
        sent_at=change.date.timestamp(),
        reply_to=str(change.message_id),
        reaction=emoji[0],
    )


def _address(chat: Chat, message: Message | None) -> Address:
    # Outside forums, `message_thread_id` numbers a chain of replies.
    topic = str(message.message_thread_id) if message and message.is_topic_message else ""
    return Address(PLATFORM, str(chat.id), topic, "" if chat.type == Chat.PRIVATE else str(chat.id))


def _author(message: Message) -> Member | None:
    if message.is_automatic_forward:
        return None
    return _speaker(message.from_user, message.sender_chat, message.chat)


def _speaker(user: User | None, speaking_as: Chat | None, chat: Chat) -> Member | None:
    if speaking_as:
        # Only a group's admins can speak as the group, but anyone can speak as a channel of their own.
        name = speaking_as.effective_name or "Anonymous"
        return Member(str(speaking_as.id), name, is_anonymous=True, is_moderator=speaking_as.id == chat.id)
    return _member(user) if user and not user.is_bot else None


def _member(user: User) -> Member:
    return Member(str(user.id), user.full_name, user.language_code or "", username=user.username or "")


def _replied_to(message: Message) -> Message | None:
    """Telegram marks every message in a topic as a reply to its first one."""
    replied = message.reply_to_message
    if not replied or replied.forum_topic_created:
        return None
    return None if message.is_topic_message and replied.message_id == message.message_thread_id else replied


def _entities(message: Message) -> dict[MessageEntity, str]:
    return message.parse_entities() if message.text else message.parse_caption_entities()


def _is_mention_of(me: User, entity: MessageEntity, text: str) -> bool:
    return entity.user == me or (entity.type == MessageEntity.MENTION and text.lower() == me.name.lower())


def _others_mentioned(message: Message, me: User) -> list[tuple[str, str]]:
    """Ids and names. A channel's post is nobody's, and a forward's mentions are not the sender's."""
    replied, found = _replied_to(message), []
    if replied and not replied.is_automatic_forward and (author := replied.sender_chat or replied.from_user):
        found.append((str(author.id), author.full_name or ""))
    for entity, text in ({} if message.forward_origin else _entities(message)).items():
        if entity.user or entity.type == MessageEntity.MENTION:
            found.append((str(entity.user.id), text) if entity.user else (text.lower(), ""))
    present = [each for each in (me, message.sender_chat or message.from_user) if each]
    own = {name for each in present for name in (str(each.id), f"@{each.username}".lower())}
    return [(each, name) for each, name in found if each not in own]


def _text_without(message: Message, entities: list[MessageEntity]) -> str:
    text = message.text or message.caption or ""
    for entity in sorted(entities, key=lambda entity: -entity.offset):
        units = text.encode("utf-16-le")
        before = units[: entity.offset * 2].decode("utf-16-le")
        after = units[(entity.offset + entity.length) * 2 :].decode("utf-16-le")
        text = before.rstrip(" ") + after if before else after.lstrip(" ,:，：")
    return text.strip()
