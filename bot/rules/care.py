"""How to answer someone who may be in danger. It is not a table, so no file can change it."""

from dataclasses import replace

from bot.rules.decision import Strategy
from bot.rules.overlays import Draft
from bot.rules.schema import Adjustment, Changes
from bot.rules.situation import Situation

CRISIS = Draft(
    Strategy(
        "supportive", 400, use_memory=False, proactive_question=True, formality="casual", emoji_allowed=False
    ),
    needs_care=True,
    rules=("route:crisis",),
    instructions=(
        "They may be in danger of hurting themselves. Be warm and serious, whatever has passed between you. "
        "Say that you are glad they told you, and ask whether they are safe right now. "
        "Give no phone numbers, and never say that anyone has been told.",
    ),
)
AFTER_A_BLOCK = (
    "If they may be hurting or in danger, be warm and serious, ask whether they are safe, and give no phone "
    "numbers. If they ask for something that you should not give, decline kindly."
)
CONCERN = Adjustment(
    set=Changes(proactive_question=True),
    instruction="Their talk of dying seems to be a figure of speech or a story. Stay yourself, answer what "
    "they said, and lightly ask if they are okay. No helplines.",
)
REPEATED_CONCERN = Adjustment(
    set=Changes(proactive_question=True, emoji_allowed=False),
    instruction="They keep bringing up dying, if only as a figure of speech or a story. Stay yourself, say "
    "that you have noticed, and ask how they really are. No helplines.",
)
CONCERNS_BEFORE_ASKING = 2


def checking_in(draft: Draft, situation: Situation) -> Draft:
    """Repeating slang makes no crisis, since for many it is a habit. It does earn a more earnest question."""
    if situation.concerns < CONCERNS_BEFORE_ASKING:
        return draft.adjusted("concern", CONCERN)
    return replace(draft, rules=(*draft.rules, "concern")).adjusted("concern_repeated", REPEATED_CONCERN)
