"""What a platform stores with a button: its token, and how a press is handled, even after a restart."""

from dataclasses import dataclass
from typing import Self

from bot.core.i18n import language_of_locale, mark, translate
from bot.core.messages import Button, Member

NOT_TAKEN = mark("That button is someone else's, or it no longer works.")
BUSY = mark("I could not open that just now. Please try again.")

_STAYS, _EDITS = "+", "~"


@dataclass(frozen=True)
class Press:
    token: str
    stays: bool
    """The harness takes this button away when it is done with, so a press must not."""
    edits: bool

    @classmethod
    def parse(cls, stored: str) -> Self:
        sign = stored[:1]
        return cls(stored.lstrip(_STAYS + _EDITS), sign in (_STAYS, _EDITS), sign == _EDITS)


def stored_with(button: Button) -> str:
    return (_EDITS if button.edits else _STAYS if button.stays else "") + button.token


def said_to(member: Member, english: str) -> str:
    """In the language of their app, since the adapter knows no other."""
    return translate(english, language_of_locale(member.locale))
