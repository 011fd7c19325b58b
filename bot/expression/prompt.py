"""The reply prompt: character, background, history, message, direction. What changes least comes first."""

from collections.abc import Sequence

from bot.core.appraisal import Appraisal
from bot.core.scene import Scene
from bot.expression.budget import Budget, reply_tokens
from bot.expression.character import character_sheet, crisis_sheet, in_room
from bot.expression.cued_prompt import CueLog, cued_prompt
from bot.expression.direction import briefing, direction
from bot.expression.knowledge import earlier_talk
from bot.expression.lore import Lore, active_lore, background, cued_lore
from bot.expression.story_prompt import story_prompt
from bot.expression.story_replies import is_aside
from bot.expression.transcript import paragraphs, with_talk
from bot.models.base import ChatMessage, Profile
from bot.rules.decision import REFLEX_ROUTES, Decision

REFLEX_LINES = 2
STOP_THE_STORY = "The messages before were a story. Stop it: speak plainly, with no narration or role-play."


def reply_prompt(
    profile: Profile,
    scene: Scene,
    decision: Decision,
    appraisal: Appraisal,
    log: CueLog | None = None,
    hints: Sequence[str] = (),
) -> list[ChatMessage]:
    """`hints` are for this try alone."""
    if decision.narrates or is_aside(scene, decision):
        return story_prompt(profile, scene, decision, hints)
    if profile.is_cued and decision.route != "crisis":
        return cued_prompt(profile, scene, decision, appraisal, log or CueLog(), hints)
    budget = Budget(profile.context_tokens)
    history, post_history, lore = scene.history, "", Lore()
    if decision.route == "crisis":
        opening = crisis_sheet(profile, scene).opening
        hints = [*hints, STOP_THE_STORY] if scene.in_story else hints
    elif decision.route in REFLEX_ROUTES:
        opening = character_sheet(profile, scene, (), in_brief=True).opening
        # The reader never saw the room, so what it found puzzling or tactless may make sense there.
        overheard = [line for line in history[:-REFLEX_LINES] if line.is_overheard]
        history = (*(overheard if decision.route != "boundary" else ()), *history[-REFLEX_LINES:])
    else:
        lore = active_lore(scene, budget)
        sheet = character_sheet(profile, scene, lore.in_sheet)
        notes = earlier_talk(scene, budget) if decision.route == "normal" else ""
        opening = paragraphs(sheet.opening, notes, background(lore.keyed, scene))
        post_history = paragraphs(
            lore.at("before_note", scene), lore.at("after_note", scene), sheet.post_history
        )
    known, asked = briefing(profile, scene, decision, appraisal), direction(profile, scene, decision)
    ending = "\n".join(["<direction>", *filter(None, [post_history, *known, *asked, *hints]), "</direction>"])

    pictures = scene.pictures if profile.can_see else ()
    start = ChatMessage("system", paragraphs(opening, in_room(scene, budget)))
    tokens = budget.context - reply_tokens(profile, decision.strategy)
    return with_talk(
        start, history, scene, ChatMessage("user", ending, pictures), budget, tokens, lore.by_depth(scene)
    )


def opening_prompt(profile: Profile, scene: Scene) -> list[ChatMessage]:
    """The start that every full prompt for this persona shares."""
    budget = Budget(profile.context_tokens)
    lore = (cued_lore if profile.is_cued else active_lore)(scene, budget)
    return [
        ChatMessage("system", character_sheet(profile, scene, lore.in_sheet).opening),
        ChatMessage("user", "Hello"),
    ]
