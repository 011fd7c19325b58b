"""What a turn stores between its steps, so that any process can pick it up."""

import hashlib
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from bot.commands.call import Choice, UploadKind
from bot.messages import DM_PLACE, Address, Attachment, Button, Inbound, Member
from bot.perception.appraisal import Appraisal
from bot.rules.decision import Decision
from storage.turns import Ending

Record = TypeVar("Record")


@dataclass(frozen=True)
class Why:
    """What stays of a decision. The reader's thought, subtext and facts are left out."""

    appraisal: Appraisal | None
    decision: Decision
    reply_length: int = 0
    asked_question: bool = False


@dataclass(frozen=True)
class Plan:
    """All that composing needs."""

    decision: Decision
    appraisal: Appraisal | None
    """None for a gift or a check-in, where nothing was read."""
    text: str = ""
    pictures: tuple[Attachment, ...] = ()
    missed: str = ""
    """The stock line that owns up to a picture or a voice note which did not get through."""
    retries: int | None = None
    """The earlier turn whose words are answered again."""


@dataclass(frozen=True)
class Reply:
    text: str
    address: Address | None = None
    """None is where the turn came from."""
    recipient: str = ""
    speaker: str = ""
    is_ai_notice: bool = False
    is_private: bool = False
    buttons: tuple[Button, ...] = ()
    upload: UploadKind = ""
    for_history: str = ""
    """The persona's own words, without what code has added."""
    replaces: int | None = None
    """The earlier turn whose reply this one takes the place of."""
    report: dict[str, Any] | None = None
    ending: Ending = "sent"
    """How the turn ends once this, its last reply, has arrived."""


@dataclass(frozen=True)
class Offer:
    """The buttons under an answer."""

    member: Member
    address: Address
    persona_id: str
    target: Member | None
    choices: tuple[Choice, ...]


def dump(record: Any) -> Any:
    kind: type = type(record)
    return _adapter(kind).dump_python(record, mode="json", exclude_defaults=True)


def load(kind: type[Record], data: Any) -> Record:
    record: Record = _adapter(kind).validate_python(data)  # type: ignore[arg-type]
    return record


@cache
def _adapter(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def key_of(inbound: Inbound) -> str:
    """A digest, so that it fits a nonce and holds no id."""
    identity = post_key(inbound.address.conversation, inbound.message_id)
    return hashlib.sha256(identity.encode()).hexdigest()[:22]


def account_digest(inbound: Inbound) -> str:
    """For the few cooldowns that have to outlast `/forget`."""
    return hashlib.sha256(f"{inbound.address.platform}:{inbound.sender.id}".encode()).hexdigest()[:22]


def post_key(conversation: str, message_id: str) -> str:
    """Without the thread, which a reaction does not always name."""
    return f"{conversation.rpartition(':')[0]}:{message_id}"


def history_key(conversation: str, place: str, persona_id: str) -> str:
    """A channel has one history for everyone in it. A DM has one for each persona."""
    return f"{conversation}:{persona_id}" if place == DM_PLACE else conversation
