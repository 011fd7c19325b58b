"""The last step of every decision: a finished draft, and what became of the bond."""

from bot.rules.bond import Bond
from bot.rules.decision import Decision, Route, Story
from bot.rules.overlays import Draft
from bot.rules.reasons import QUARRELS, may_show, reason_for_prompt
from bot.rules.scoring import intimacy_of
from bot.rules.situation import Situation


def decision_from(
    before: Bond,
    after: Bond,
    route: Route,
    draft: Draft,
    fired: tuple[str, ...],
    stock_line: str,
    situation: Situation,
    story: Story = "aside",
) -> Decision:
    """`story` says whether the reply narrates or is an aside. Outside a story it is ignored."""
    if not situation.in_story or route in ("crisis", "boundary"):
        story = ""
    reason = (
        ""
        if story == "fiction"
        else reason_for_prompt(after, situation.place, situation.tables, situation.now)
    )
    return Decision(
        route=route,
        strategy=draft.strategy,
        score=after.score,
        delta=after.score - before.score,
        mood=after.mood,
        intimacy=intimacy_of(after, situation.tables),
        reason=reason,
        rules=(*fired, *draft.rules, *([f"story:{story}"] if story else [])),
        instructions=draft.instructions,
        stock_line=stock_line,
        needs_care=draft.needs_care,
        is_sore=bool(reason) and after.reason in QUARRELS,
        story=story,
        opened=len(after.milestones) if may_show(after.milestone_place, situation.place) else 0,
        opened_at=max(after.milestones, default=0),
        met_at=after.met_at,
        length_lean=situation.preferences.length_lean,
    )
