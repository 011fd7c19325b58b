"""What buttons have in common on Discord and Telegram: their rows, and what is stored with each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from bot.core.i18n import language_of_locale, mark, translate
from bot.core.messages import Button, Member

NOT_TAKEN = mark("That button is someone else's, or it no longer works.")
BUSY = mark("I could not open that just now. Please try again.")

_STAYS, _EDITS = "+", "~"


@dataclass(frozen=True)
class Press:
    """Read from what the platform stores with the button, so it is known after a restart too."""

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


def in_rows(buttons: Sequence[Button], columns: int) -> list[list[Button]]:
    """Among buttons that stay, those with no word on them, such as arrows, get a row of their own."""
    kinds = groupby(buttons, lambda button: button.stays and not any(map(str.isalpha, button.label)))
    groups = [list(alike) for _, alike in kinds]
    return [group[start : start + columns] for group in groups for start in range(0, len(group), columns)]


def said_to(member: Member, english: str) -> str:
    """In the language of their app, since the adapter knows no other."""
    return translate(english, language_of_locale(member.locale))
