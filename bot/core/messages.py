"""All that crosses the adapter boundary: `Inbound` one way, `Outbound` the other."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Protocol, Self, runtime_checkable

from bot.core.faults import SendFault
from bot.core.place import DM, Place

TERMINAL = "terminal"
"""The `platform` of an address in `moodring chat`."""
EVERYONE = "*"
"""Among a message's mentions: `@everyone`, `@here` or a role."""


@dataclass(frozen=True)
class Address:
    platform: str
    chat: str
    """A DM, a Discord channel (a thread's parent) or a Telegram group."""
    thread: str = ""
    """A Discord thread or a Telegram forum topic."""
    server: str = ""
    """A Discord server or the Telegram group again. Empty in a DM."""

    @property
    def in_group(self) -> bool:
        return bool(self.server)

    @property
    def place(self) -> Place:
        return Place(self.platform, self.server) if self.server else DM

    @property
    def conversation(self) -> str:
        """The key of the chat, thread or topic. Each has a history of its own."""
        return f"{self.platform}:{self.chat}:{self.thread}"


@dataclass(frozen=True)
class Member:
    """Someone on a platform. Identity follows `id`; the name is only for show."""

    id: str
    name: str
    locale: str = ""
    """As the platform gives it, such as `zh-CN`. Empty when it does not say."""
    is_moderator: bool = False
    """According to the platform, at the time of this message."""
    roles: tuple[str, ...] = ()
    is_anonymous: bool = False
    """Speaks as a group or channel, so the person behind it is unknown."""
    username: str = ""
    """Without the `@`. Not everyone has one."""


@dataclass(frozen=True)
class Attachment:
    """A file that stays on the platform until `Outlet.fetch` asks for it."""

    kind: Literal["voice", "audio", "picture", "file", "other"]
    """`voice` is the sender; `audio` may be anyone. A `file` may be text. `other` is not opened."""
    ref: str
    name: str = ""
    size: int = 0
    seconds: float = 0
    label: str = ""
    """What it is, such as "a GIF" or "a poll". Empty for a voice note, a plain picture and a `file`."""
    text: str = ""
    """The words of something that is no file, such as a poll's question."""


@dataclass(frozen=True)
class Quotation:
    """An earlier message that this one forwards or replies to."""

    author: str = ""
    """Empty when the platform does not say."""
    text: str = ""
    attachments: tuple[Attachment, ...] = ()
    is_own: bool = False
    """The sender wrote it too."""
    is_excerpt: bool = False
    """The sender picked these words out of it."""


@dataclass(frozen=True)
class Room:
    """The names of an address, as far as the platform gives them. A Telegram group has no channel."""

    server: str = ""
    channel: str = ""
    topic: str = ""


@dataclass(frozen=True)
class Inbound:
    """A message, a command, a button press or a reaction."""

    address: Address
    message_id: str
    """Unique in its chat, and the same when redelivered. Presses and reactions use their event's id."""
    sender: Member
    text: str = ""
    """Without the bot's own mention. A sticker is its emoji or its name. For a command, what follows it."""
    sent_at: float | None = None
    mentioned: bool = False
    """Mentions the bot, or replies to one of its messages."""
    reply_to: str = ""
    """The id of the message that this replies or reacts to."""
    attachments: tuple[Attachment, ...] = ()
    command: str = ""
    """Lower case, without the slash or the bot's name."""
    options: Mapping[str, str] = field(default_factory=dict)
    """A command's arguments by name, where the platform parsed them. Otherwise `text` is parsed."""
    target: Member | None = None
    """The other member that a command names, or whose message it replies to."""
    button: str = ""
    """The token of a pressed button, or of a followed deep link."""
    reaction: str = ""
    handle: str = ""
    """Whatever the adapter needs to answer this, such as an interaction token. Comes back in `Outbound`."""
    quote: Quotation | None = None
    forward: Quotation | None = None
    """What is forwarded is here, and not in `text` or `attachments`."""
    album: str = ""
    """Shared by the messages that were sent as one album."""
    room: Room = Room()
    hears_everything: bool = True
    """The platform passes on messages here that do not address the bot. Only `/channel` is sure to know."""
    mentions: tuple[str, ...] = ()
    """The ids of the others whom it mentions or replies to, and `EVERYONE`. A turn does not store them.

    Telegram gives no id for an `@username`, so that stands in its place, in lower case.
    """
    mentioned_names: tuple[str, ...] = ()
    """What those members and roles are called, since a persona may be called the same. Not stored either."""
    is_unaddressed: bool = False
    """Set on admission, if it is only presumed to be for the persona, as a follow-up is."""

    def mentioning(self, others: Sequence[tuple[str, str]]) -> Self:
        """Each is an id and a name, which is empty if it is not known."""
        ids = tuple(dict.fromkeys(each for each, _ in others))
        return replace(self, mentions=ids, mentioned_names=tuple(name for _, name in others if name))


@dataclass(frozen=True)
class Button:
    label: str
    token: str
    """At most 64 characters of letters, digits, `_` and `-`, so that it also fits a deep link."""
    opens_dm: bool = False
    """Shown as a deep link to the bot's DM, which then delivers the token."""
    edits: str = ""
    """Text for the presser to change. What they make of it comes back as `Inbound.text`, with the token.

    A platform cannot keep the text with the button, so on a press it asks `Harness.text_to_edit` for it.
    """
    stays: bool = False
    """A press leaves the buttons in place. With this or `edits`, a token has at most 63 characters."""


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    description: str = ""
    caption: str = ""
    """Markdown that is made with the file. It is already at the end of `Outbound.text`."""

    @property
    def is_picture(self) -> bool:
        return self.name.endswith(".png")


@dataclass(frozen=True)
class VoiceNote:
    content: bytes
    """Ogg/Opus."""
    seconds: float
    waveform: bytes
    """Its loudness from start to end, in at most 256 points."""


@dataclass(frozen=True)
class Speaker:
    """The persona behind a message."""

    id: str
    name: str
    avatar: bytes | None = None
    """A PNG."""
    portrait: bytes | None = None
    """A PNG of its face toward the person it answers, if that differs from the avatar."""
    is_caring: bool = False
    """They are in distress, so the avatar, which may be laughing, must not stand in for the portrait."""
    has_company: bool = False
    """Another persona answers the same message."""


@dataclass(frozen=True)
class Reaction:
    """What to react with, best first. A server's own emoji comes before a plain one."""

    emoji: tuple[str, ...]
    names: tuple[str, ...] = ()
    """Whole names of a server's emoji."""
    words: tuple[str, ...] = ()
    """Words to look for in those names."""
    shunned: tuple[str, ...] = ()
    """Words that rule a name out."""


@dataclass(frozen=True)
class Outbound:
    """One message of any length. The adapter renders its Markdown and splits it. Its text pings nobody."""

    address: Address
    text: str
    key: str
    """At most 23 characters, and the same on every attempt, so that it can seed a nonce."""
    recipient: str = ""
    """The member it is for. With an empty `address.chat`, it goes to their DM."""
    speaker: Speaker | None = None
    """None for the bot's own messages."""
    answers: str = ""
    """The `message_id` that it answers."""
    handle: str = ""
    notice: str = ""
    """The bot's own aside, which is shown under the text."""
    is_private: bool = False
    """Visible only to the recipient. In a group it is only given to an outlet that `can_whisper`."""
    buttons: tuple[Button, ...] = ()
    upload: Upload | None = None
    is_stock_line: bool = False
    """Prewritten, because the model failed or wrote nothing usable."""
    report: Mapping[str, Any] = field(default_factory=dict)
    """How the turn was decided, for `chat --json`."""
    draft: str = ""
    """The id of the draft that it replaces, from `DraftOutlet.show_draft`."""
    reaction: Reaction | None = None
    """To put on the message that it `answers`. The text is sent only if that cannot be done."""
    replaces: tuple[str, ...] = ()
    """The ids of an earlier message's parts. An `EditingOutlet` leaves this message in their place."""
    pings_recipient: bool = False
    """For a reminder in a group, which they asked for and would otherwise miss."""

    @property
    def shown_name(self) -> str:
        """Personas share one account, so each says who it is wherever another may speak."""
        speaker = self.speaker
        return speaker.name if speaker and (self.address.in_group or speaker.has_company) else ""

    @property
    def text_with_notice(self) -> str:
        return f"{self.text}\n\n_{self.notice}_" if self.notice else self.text


class UndeliverableError(Exception):
    """Trying again will not help: the bot is blocked, the chat is gone, or a permission is missing."""

    def __init__(self, cause: str = "", fault: SendFault = "send_refused") -> None:
        super().__init__(cause)
        self.fault = fault


class TryLaterError(Exception):
    """The platform is busy or out of reach."""

    def __init__(self, cause: str, seconds: float = 0, fault: SendFault | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds
        self.fault: SendFault = fault or ("platform_limit" if seconds else "send_failed")


class Outlet(Protocol):
    """Sends to one platform. It raises only the two errors above."""

    platform: str
    can_whisper: bool
    """Whether one member of a group can be answered unseen by the others."""

    def send(self, message: Outbound, skip: int = 0) -> AsyncIterator[str]:
        """Send the parts after the first `skip`, and yield each one's id once it has arrived."""

    async def keep_typing(self, address: Address) -> None:
        """Show typing at once, and until cancelled. Never raises."""

    async def fetch(self, attachment: Attachment, max_bytes: int) -> bytes:
        """Download a file. One past `max_bytes` is undeliverable."""


@dataclass(frozen=True)
class FloodLimit:
    """At most `messages` in any `seconds`. After the first `burst`, they are spaced evenly."""

    messages: int
    seconds: float
    burst: int


@runtime_checkable
class PacedOutlet(Protocol):
    """What an `Outlet` adds when its platform has flood limits. The send queue keeps within them."""

    overall_limit: FloodLimit

    def chat_limit(self, message: Outbound) -> FloodLimit | None:
        """None if this message does not count toward its chat's limit."""


@runtime_checkable
class ReactionOutlet(Protocol):
    """What an `Outlet` may add, to react to a message. It raises the same two errors."""

    async def react(self, address: Address, message_id: str, reaction: Reaction) -> bool:
        """False if the chat allows none of it. A deleted message is undeliverable. Safe to repeat."""


@runtime_checkable
class EditingOutlet(Protocol):
    """What an `Outlet` may add, to change what it has sent. It raises the same two errors.

    Its `send` heeds `Outbound.replaces`. All of it is safe to repeat, and a deleted message is no error.
    """

    async def withdraw(self, address: Address, message_ids: Sequence[str]) -> None:
        """Delete the bot's own messages."""

    async def remove_buttons(self, address: Address, message_id: str) -> None: ...


@runtime_checkable
class VoiceOutlet(Protocol):
    """What an `Outlet` may add, to send a voice note. It raises the same two errors."""

    def can_speak(self, message: Outbound) -> bool:
        """Asked first, so that no note is made in vain."""

    async def send_voice(self, message: Outbound, note: VoiceNote) -> str:
        """The note's id. The message has no text, and what it `answers`, if anything, is shown with it."""


@runtime_checkable
class DraftOutlet(Protocol):
    """What an `Outlet` may add, to show a reply while it is written. It raises the same two errors."""

    drafts_are_messages: bool
    """Whether a draft stays until it is replaced or withdrawn, even if this process dies."""

    def can_draft(self, message: Outbound) -> bool: ...

    async def show_draft(self, message: Outbound) -> str:
        """Show the text in place of `message.draft`, and return the draft's id, which never changes.

        Where a draft is a message, its id is the message's, and a colon sets off anything more.
        It does not wait for a rate limit: after `TryLaterError` it is called with the newest text.
        """

    async def withdraw_draft(self, message: Outbound) -> None:
        """Remove `message.draft`, if it is still there."""
