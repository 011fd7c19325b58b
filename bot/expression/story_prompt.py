"""The prompt of a story: the card, the limits, the story so far, and then the card's last word.

Small and large models get the same parts. A story's long replies move the window on nearly every turn, so
the cued prompt's log would save no reading.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.scene import Scene
from bot.expression.budget import Budget, reply_tokens
from bot.expression.character import Sheet, crisis_sheet, in_room, story_sheet
from bot.expression.knowledge import earlier_talk, pinned_lines, recollections
from bot.expression.lore import Lore, active_lore, background
from bot.expression.story_direction import player, story_direction
from bot.expression.transcript import paragraphs, with_talk
from bot.models.base import ChatMessage, Profile
from bot.models.tokens import count_prompt, count_tokens
from bot.rules.decision import Decision

BOUNDARY_LINES = 2
SQUEEZES = (1, 2, 4, 8, 16)
"""What the shares of the notes and the lore are divided by, until the talk has room. The card yields last."""
CARD_SQUEEZE_LAG = 4


def story_prompt(
    profile: Profile, scene: Scene, decision: Decision, hints: Sequence[str]
) -> list[ChatMessage]:
    if not decision.story:
        scene = replace(scene, history=scene.history[-BOUNDARY_LINES:])
    whole = Budget(profile.context_tokens, in_story=True)
    tokens = whole.context - reply_tokens(
        profile, decision.strategy, in_story=True, language=scene.reply_language
    )
    latest = [scene.text, *(line.text for line in scene.history[-1:])]
    for_talk = min(sum(map(count_tokens, latest)), whole.line) + whole.context // 16
    for squeeze in SQUEEZES:
        budget = replace(whole, context=whole.context // squeeze)
        for_card = replace(whole, context=min(whole.context, budget.context * CARD_SQUEEZE_LAG))
        lore = active_lore(scene, budget, ceiling=for_card) if decision.story else Lore()
        sheet = (
            _sheet(profile, scene, lore, budget, for_card) if decision.story else crisis_sheet(profile, scene)
        )
        start = ChatMessage("system", paragraphs(sheet.opening, in_room(scene, budget)))
        known = _passing(scene, budget) if decision.story else []
        asked = story_direction(profile, scene, decision, budget, sheet.post_history, lore)
        inserts = lore.by_depth(scene) if decision.narrates else []
        ending = ChatMessage(
            "user",
            _as_direction(profile, [*known, *asked, *hints]),
            scene.pictures if profile.can_see else (),
        )
        if count_prompt([start, ending, *(message for _, message in inserts)]) + for_talk <= tokens:
            break
    return with_talk(start, scene.history, scene, ending, whole, tokens, inserts)


def _sheet(profile: Profile, scene: Scene, lore: Lore, budget: Budget, for_card: Budget) -> Sheet:
    sheet = story_sheet(profile, scene, lore.in_sheet, for_card)
    who = "" if scene.in_group else player(scene, budget)
    remembered = paragraphs(pinned_lines(scene, for_card), earlier_talk(scene, budget))
    opening = paragraphs(sheet.opening, who, remembered, background(lore.keyed, scene))
    return replace(sheet, opening=opening)


def _passing(scene: Scene, budget: Budget) -> list[str]:
    """What is known for this turn alone. In a group, that includes who the speaker plays."""
    return [player(scene, budget) if scene.in_group else "", *recollections(scene, budget)]


def _as_direction(profile: Profile, notes: Sequence[str]) -> str:
    if profile.is_cued:  # a small model skips over tags, or answers with tags of its own
        return paragraphs(*(f"({note})" for note in notes if note))
    return "\n".join(["<direction>", *filter(None, notes), "</direction>"])
