"""What a Telegram message carries besides its text: files, a forward, a quote, and its room's names."""

from dataclasses import replace

from telegram import (
    Chat,
    ExternalReplyInfo,
    Message,
    MessageOrigin,
    MessageOriginChannel,
    MessageOriginChat,
    MessageOriginHiddenUser,
    MessageOriginUser,
    PhotoSize,
    User,
)

from adapters.telegram.client import seconds_of
from bot.core.messages import Attachment, Quotation, Room
from bot.perception.files import attached_file

MAX_KNOWN_TOPICS = 10_000

_PICTURE_SIDE = 1280
# Only named. A contact's number and a location's coordinates never leave the adapter.
_LABELS = {
    "video": "a video",
    "live_photo": "a live photo",
    "location": "a location",
    "contact": "a contact card",
    "story": "a story",
    "game": "a game",
    "invoice": "an invoice",
    "paid_media": "paid media",
    "giveaway": "a giveaway",
}


class Rooms:
    """Telegram names a topic only in messages that reply to nothing else, so the names are remembered."""

    def __init__(self) -> None:
        self._topics: dict[tuple[int, int | None], str] = {}

    def note(self, message: Message) -> Room:
        if message.chat.type == Chat.PRIVATE:
            return Room()
        key, replied = (message.chat_id, message.message_thread_id), message.reply_to_message
        news = message.forum_topic_edited or message.forum_topic_created
        # The opening message keeps the topic's first name, even after it is renamed.
        opening = replied.forum_topic_created if replied else None
        name = (news and news.name) or self._topics.pop(key, "") or (opening and opening.name)
        if name:
            self._topics[key] = name
        if len(self._topics) > MAX_KNOWN_TOPICS:
            del self._topics[next(iter(self._topics))]
        return Room(message.chat.title or "", topic=name or "")


def attachments_of(message: Message | ExternalReplyInfo) -> tuple[Attachment, ...]:
    if voice := message.voice:
        return (
            Attachment("voice", voice.file_id, "voice.ogg", voice.file_size or 0, seconds_of(voice.duration)),
        )
    if message.photo:
        modest = [size for size in message.photo if max(size.width, size.height) <= _PICTURE_SIDE]
        photo = max(modest or message.photo[:1], key=lambda size: size.width)
        return (Attachment("picture", photo.file_id, "photo.jpg", photo.file_size or 0),)
    if note := message.video_note:
        seconds = seconds_of(note.duration)
        return (Attachment("voice", note.file_id, "", note.file_size or 0, seconds, "a round video"),)
    if audio := message.audio:
        name = " - ".join(filter(None, (audio.performer, audio.title))) or audio.file_name or ""
        seconds = seconds_of(audio.duration)
        return (Attachment("audio", audio.file_id, name, audio.file_size or 0, seconds, "an audio file"),)
    if sticker := message.sticker:
        moves = sticker.is_animated or sticker.is_video
        whole = Attachment("picture", sticker.file_id, size=sticker.file_size or 0, label="a sticker")
        return (_still("a sticker", sticker.thumbnail) if moves else whole,)
    if gif := message.animation:  # usually a silent video, and repeated as a `document`
        whole = Attachment("picture", gif.file_id, size=gif.file_size or 0, label="a GIF")
        return (whole if gif.mime_type == "image/gif" else _still("a GIF", gif.thumbnail),)
    if file := message.document:
        return (attached_file(file.file_id, file.file_name or "", file.file_size or 0, file.mime_type),)
    label, lines = _other(message)
    return (Attachment("other", "", label=label, text="\n".join(lines)),) if label else ()


def forward_in(message: Message, text: str) -> Quotation | None:
    if not message.forward_origin:
        return None
    return _quotation(_origin(message.forward_origin), message, text, attachments_of(message))


def quote_in(message: Message, replied: Message | None) -> Quotation | None:
    """The message replied to, which may be in another chat, or the words that were picked out of it."""
    if replied:
        author = _origin(replied.forward_origin) if replied.forward_origin else _sender(replied)
        text = replied.text or replied.caption or (replied.sticker and replied.sticker.emoji) or ""
        quote = _quotation(author, message, text, attachments_of(replied))
    elif external := message.external_reply:
        quote = _quotation(_origin(external.origin), message, "", attachments_of(external))
    else:
        return None
    return replace(quote, text=message.quote.text, is_excerpt=True) if message.quote else quote


def _quotation(
    author: User | Chat | str | None, message: Message, text: str, attachments: tuple[Attachment, ...]
) -> Quotation:
    sender = _sender(message)
    if isinstance(author, User | Chat):
        name = author.full_name if isinstance(author, User) else author.effective_name or ""
        return Quotation(name, text, attachments, is_own=bool(sender and sender.id == author.id))
    # Someone who hides their account in forwards has only a name, in their own forwards too.
    return Quotation(author or "", text, attachments, is_own=bool(sender and sender.full_name == author))


def _sender(message: Message) -> User | Chat | None:
    return message.sender_chat or message.from_user


def _origin(origin: MessageOrigin) -> User | Chat | str | None:
    match origin:
        case MessageOriginUser():
            return origin.sender_user
        case MessageOriginHiddenUser():
            return origin.sender_user_name
        case MessageOriginChat():
            return origin.sender_chat
        case MessageOriginChannel():
            return origin.chat
    return ""


def _still(label: str, thumbnail: PhotoSize | None) -> Attachment:
    if thumbnail is None:
        return Attachment("other", "", label=label)
    return Attachment("picture", thumbnail.file_id, size=thumbnail.file_size or 0, label=label)


def _other(message: Message | ExternalReplyInfo) -> tuple[str, list[str]]:
    """What it is, and any words in it."""
    if poll := message.poll:
        return "a poll", [poll.question, *(f"- {option.text}" for option in poll.options)]
    if checklist := message.checklist:
        return "a checklist", [checklist.title, *(f"- {task.text}" for task in checklist.tasks)]
    if venue := message.venue:
        return "a location", [venue.title]
    if dice := message.dice:
        return "a roll of the dice", [f"{dice.emoji} {dice.value}"]
    if "rich_message" in message.api_kwargs:  # newer than the library
        return "a formatted post", []
    return next((label for name, label in _LABELS.items() if getattr(message, name)), ""), []
