"""Who answers a message after the first persona: the others that it names, or one that it is handed to."""

from bot.core.appraisal import Appraisal
from bot.rules.bond import Bond
from bot.rules.decision import Decision
from bot.rules.schema import Tables
from bot.rules.situation import Situation

# None holds a name, since a server's moderators can name a character anything.
OTHERS_FOLLOW = "They spoke to other characters too, who will answer for themselves. Speak only for yourself."
AFTER_OTHERS = (
    "Another character has just answered them, as shown. Give your own answer. You may agree or disagree, "
    "but do not repeat it, and write nobody else's lines."
)
HANDED_OVER = (
    "Another character has passed their message to you. Answer it now, without introducing yourself."
)


def needs_one_voice(appraisal: Appraisal, decision: Decision) -> bool:
    """Helplines, "are you okay?" and a refusal are each said once."""
    may_be_in_danger = appraisal.concern or appraisal.is_blocked or "crisis_quoted" in appraisal.checks
    return may_be_in_danger or decision.route in ("crisis", "boundary") or decision.farewell == "worrying"


def hand_offs(bond: Bond, appraisal: Appraisal, decision: Decision, situation: Situation) -> dict[str, str]:
    """The persona that each rule would hand the message to, in the rules' order. `bond` is after scoring."""
    tables = situation.tables
    wanted = {name: target for name, target in targets_in(tables).items() if name in decision.rules}
    if (
        not wanted
        or situation.in_story
        or tables.ensemble.most_replies < 2
        or needs_one_voice(appraisal, decision)
    ):
        return {}
    # A message that nobody could read may have been a cry for help.
    may_be_in_danger = situation.after_crisis or situation.concerns or appraisal.is_unread
    if may_be_in_danger or bond.in_cold_war or decision.farewell:
        return {}
    return {name: target for name, target in wanted.items() if target != situation.persona.id}


def targets_in(tables: Tables) -> dict[str, str]:
    """By rule."""
    return {name: each.hand_to for name, each in tables.overlays.items() if each.enabled and each.hand_to}
