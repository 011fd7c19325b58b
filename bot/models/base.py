"""The chat model interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from bot.core.faults import ModelFault

OnText = Callable[[str], bool]
"""Given the whole answer so far, without reasoning. It returns True to stop generating."""
Block = Literal["self_harm", "other"]
"""What a content filter objected to. Few say, and then it is `other`."""
ChatPurpose = Literal["reading", "replies", "summaries", "remarks"]
MAX_CALL_SECONDS = 540
"""The most that MOODRING_TURN_SECONDS allows, too."""


def timeout_for(seconds: float, patience: float) -> float:
    return min(seconds * patience, MAX_CALL_SECONDS)


@dataclass(frozen=True)
class ChatMessage:
    role: Literal["system", "user", "assistant"]
    text: str
    pictures: tuple[bytes, ...] = ()
    """JPEG files."""


@dataclass(frozen=True)
class Request:
    messages: Sequence[ChatMessage]
    max_tokens: int
    temperature: float
    schema: Mapping[str, Any] | None = None
    """The JSON schema that the answer must follow."""
    purpose: ChatPurpose = "replies"
    """What its tokens are counted toward."""
    is_warm_up: bool = False
    """Sent to fill the prefix cache. It holds nothing that anyone said, and nobody reads the answer."""
    patience: float = 1
    """Multiplies the call's timeout."""
    lead_in: str = ""
    """Words that the answer should start with. Only the embedded model is sure to carry on from them."""
    sampler: Mapping[str, float] = field(default_factory=dict)
    """A persona's own values, such as `top_p`. Its `temperature` replaces the one above."""
    on_text: OnText | None = field(default=None, compare=False)
    """Asks for a stream. After a retry the text starts again, so it need not extend the last one.

    It may miss the answer's end, and is never called if the server cannot stream.
    """

    @property
    def is_background(self) -> bool:
        """Nobody is waiting for it, so it must not hold up a reply."""
        return self.purpose in ("summaries", "remarks")


@dataclass(frozen=True)
class Completion:
    text: str
    """Empty after a refusal or null content, which still cost tokens."""
    tokens: int = 0
    """Prompt and answer together, by the provider's count."""
    is_cut: bool = False
    """It ran into `max_tokens`, so its last sentence may be unfinished."""
    is_stopped: bool = False
    """`on_text` ended it early, and `tokens` is an estimate."""
    block: Block | None = None
    """The provider's content filter refused the prompt or the answer, and `text` is empty."""
    is_by_fallback: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Profile:
    """What shapes a prompt for this model."""

    name: str
    context_tokens: int
    """The most tokens in one call, prompt and answer together."""
    is_small: bool = False
    """Needs examples and short instructions, and its harsh readings get a second opinion."""
    can_see: bool = False
    is_embedded: bool = False
    """Runs on this machine, where a call costs time but no money."""
    context_source: str = "assumed"
    """Where `context_tokens` came from, as a phrase for the operator."""

    @property
    def is_cued(self) -> bool:
        """It gets a few words of direction a turn, in a prompt that grows only at its end."""
        return self.is_small or self.is_embedded


class ModelError(Exception):
    """No answer came. The message names the cause and the fix, and holds no secret and no user's text."""

    tokens = 0
    """Spent on attempts that came to nothing."""

    def __init__(self, message: str = "", fault: ModelFault = "server_error") -> None:
        super().__init__(message)
        self.fault = fault


class ContextOverflowError(ModelError):
    """A shorter prompt may work."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message, "too_long")


class PicturesRefusedError(ModelError):
    """The same prompt may work without its pictures."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message, "rejected")


class BlockedError(ModelError):
    def __init__(self) -> None:
        super().__init__("The provider's content filter blocked a reply.", "filtered")


class TokenLimitError(ModelError):
    def __init__(self, fault: ModelFault = "token_limit") -> None:
        super().__init__("Today's token limit has been reached. It resets at midnight UTC.", fault)


class ChatModel(Protocol):
    @property
    def profile(self) -> Profile: ...

    async def complete(self, request: Request) -> Completion:
        """Raises `ModelError`. The caller sets the timeout, so this must be safe to cancel."""
