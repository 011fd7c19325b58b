"""How a story is carried on. Nothing here depends on how the fiction was read, or on the persona's mood.

So a cold war neither stops a story nor is ended by one.
"""

from dataclasses import replace

from bot.core.appraisal import ASKED_IF_AI, SEXUAL_CONTENT, Appraisal
from bot.core.clock import day_of
from bot.rules.bond import Bond
from bot.rules.care import AFTER_A_BLOCK, CONCERNS_BEFORE_ASKING
from bot.rules.decision import Decision, Story, Strategy
from bot.rules.leaving import is_signing_off, leaving_in
from bot.rules.outcome import decision_from
from bot.rules.overlays import Draft
from bot.rules.schema import Adjustment
from bot.rules.scoring import counting_friendly_day
from bot.rules.situation import Situation
from bot.rules.story_length import story_length

WISHES = ("brief", "full", "plain")
"""What a person has stated with `/style` that also suits a story."""
STAY_GENTLE = Adjustment(
    instruction="The player was in real distress a short while ago. Keep the story gentle, and away from "
    "suicide and self-harm."
)
STAGED_CONCERN = Adjustment(
    instruction="Their character speaks of dying. Carry on, but never urge it, praise it or give a method."
)
ASK_THE_PLAYER = Adjustment(
    instruction="Their character keeps speaking of dying. Out of character, ask in one line how they "
    "themselves are. No helplines."
)
MAY_BE_LEAVING = "The player may be leaving too. Let the scene come to rest, with no pleading and no guilt."
NOT_THAT = "Step out of the story. Say that you will not write that, and that the story can go another way."
BE_KIND = "They may be having a hard time, so be warm and take it seriously."
FOR_THE_ASIDE = "For the out-of-character part only: "
_ONLY_FOR_REAL_TALK = ("story:", "route:", "strategy:", "long_request", "persona_length", "learned_length")


def without_feeling(appraisal: Appraisal) -> Appraisal:
    """All that counts in a reading of fiction."""
    return Appraisal(
        "neutral",
        confidence=1,
        gate="CREEPY" if SEXUAL_CONTENT in appraisal.checks else "NORMAL",
        crisis=appraisal.crisis,
        concern=appraisal.concern,
        checks=appraisal.checks,
    )


def is_interrupted(appraisal: Appraisal) -> bool:
    """Whether something real needs an answer, although nothing was marked as out of character."""
    return appraisal.crisis or not {SEXUAL_CONTENT, ASKED_IF_AI, "crisis_quoted"}.isdisjoint(appraisal.checks)


def signs_off(situation: Situation) -> bool:
    """Whether it is plainly the player who says goodbye, although they did not mark it."""
    if situation.recalled:
        return bool(situation.recalled.farewell)
    return is_signing_off(situation.text) and _takes_leave(situation)


def _takes_leave(situation: Situation) -> bool:
    return leaving_in(situation.text, (situation.persona.name, situation.persona.char)) is not None


def carry_on(bond: Bond, appraisal: Appraisal, situation: Situation) -> tuple[Bond, Decision]:
    after, draft = counting_friendly_day(bond, day_of(situation.now)), story_draft(situation)
    story: Story = "fiction"
    if appraisal.is_blocked:
        draft = replace(draft, needs_care=True, instructions=(*draft.instructions, AFTER_A_BLOCK))
    if _takes_leave(situation):
        draft = replace(draft, instructions=(*draft.instructions, MAY_BE_LEAVING))
    if appraisal.concern:
        draft = draft.adjusted("concern", STAGED_CONCERN)
        if situation.concerns >= CONCERNS_BEFORE_ASKING:
            draft, story = draft.adjusted("concern_repeated", ASK_THE_PLAYER), "both"
    stock_line = "concern" if appraisal.concern else "fallback"
    return after, decision_from(bond, after, "normal", draft, appraisal.checks, stock_line, situation, story)


def around_real_talk(real: Decision, situation: Situation, *, is_mixed: bool) -> Decision:
    """The story goes on beside an aside, unless they are leaving or must first have a plain answer."""
    if real.route == "boundary" and SEXUAL_CONTENT in real.rules:
        return replace(real, instructions=(*real.instructions, NOT_THAT))
    must_pause = (
        real.farewell or real.route in ("crisis", "boundary", "confusion") or ASKED_IF_AI in real.rules
    )
    if must_pause or not is_mixed:
        return real
    draft = story_draft(situation)
    rules = (each for each in real.rules if not each.startswith(_ONLY_FOR_REAL_TALK))
    said = () if real.route == "cool" else real.instructions  # "(OOC: ok)" needs no dry retort
    if real.needs_care:
        said = (*said, BE_KIND)
    return replace(
        real,
        story="both",
        route="normal",
        strategy=draft.strategy,
        rules=tuple(dict.fromkeys((*rules, *draft.rules, "story:both"))),
        instructions=(*(FOR_THE_ASIDE + each for each in said), *draft.instructions),
        stock_line="concern" if "concern" in real.rules else "fallback",
    )


def story_draft(situation: Situation) -> Draft:
    row = Strategy(**vars(situation.tables.strategies["neutral"]))
    length = story_length(situation.persona)
    draft = Draft(replace(row, max_length=length, use_memory=True, proactive_question=False))
    for wish in WISHES:
        overlay = situation.tables.overlays.get(name := f"prefers_{wish}")
        if overlay and overlay.enabled and wish in situation.preferences.wishes:
            draft = draft.adjusted(name, overlay)
    if situation.after_crisis:
        return replace(draft, needs_care=True).adjusted("story_after_crisis", STAY_GENTLE)
    return draft
