"""Why a score moved, in words: once for the persona's prompt, and once for the person."""

from typing import Literal

from bot.core.clock import DAY
from bot.core.i18n import mark, translate
from bot.core.place import Place
from bot.rules.bond import Bond
from bot.rules.schema import Tables

REASON_SECONDS = DAY
GIFT_PREFIX = "gift:"
Mark = Literal["", "gift", "quarrel"]
VOUCH, VOUCHED_FOR = "vouch", "vouched_for"
QUARRELS = ("rudeness", "insult", "boundary")

REASONS = {
    "sharing": ("they opened up to you", mark("you shared something")),
    "thanks": ("they thanked you", mark("you said thanks")),
    "compliment": ("they complimented you", mark("you paid a compliment")),
    "affection": ("they showed you affection", mark("you showed affection")),
    "teasing": ("they teased you", mark("you teased")),
    "rudeness": ("they were rude to you", mark("you were rude")),
    "insult": ("they insulted you", mark("an insult")),
    "apology": ("they apologised", mark("you apologised")),
    "boundary": ("they crossed a line", mark("a line was crossed")),
    "appeal": ("they cleared up a misunderstanding", mark("a loss was taken back")),
    VOUCH: ("they stood up for a friend", mark("you vouched for a friend")),
    VOUCHED_FOR: ("", mark("a friend vouched for you")),
    "thaw": ("time has softened a long quarrel", mark("time ended the cold war")),
    "decay": ("", mark("time passed")),
    "start": ("", mark("you met")),
    "reset": ("", mark("a fresh start")),
    "moderator": ("", mark("a moderator's reset")),
    "operator": ("", mark("set by the operator")),
    "link": ("", mark("accounts were linked")),
    "unlink": ("", mark("accounts were unlinked")),
}


def mark_of(rule: str) -> Mark:
    """How a chart marks a ledger entry."""
    return "gift" if rule.startswith(GIFT_PREFIX) else "quarrel" if rule in QUARRELS else ""


def may_show(origin_key: str, place: Place) -> bool:
    """What happened in one place is shown only there, or in a DM."""
    return place.is_dm or place.key == origin_key


def reason_for_prompt(bond: Bond, place: Place, tables: Tables, now: float) -> str:
    """An old reason is dropped, except for a quarrel that still accounts for the mood."""
    is_unmended = bond.reason in QUARRELS and bond.is_upset
    is_stale = now - bond.reason_at > REASON_SECONDS and not is_unmended
    if is_stale or not may_show(bond.reason_place, place):
        return ""
    if bond.reason.startswith(GIFT_PREFIX):
        return f"they gave you {tables.gift_name(bond.reason.removeprefix(GIFT_PREFIX))}"
    phrase = REASONS.get(bond.reason, ("", ""))[0]
    return f"{phrase}, and it still hurts" if bond.reason == "insult" else phrase


def reason_for_person(rule: str, tables: Tables, language: str) -> str:
    if rule.startswith(GIFT_PREFIX):
        gift = tables.gift_name(rule.removeprefix(GIFT_PREFIX), language)
        return translate("you gave {gift}", language).format(gift=gift)
    return translate(REASONS[rule][1], language) if rule in REASONS else rule
