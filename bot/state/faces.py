"""Which of its faces a persona shows to the person whom it answers."""

from collections.abc import Mapping
from typing import Any

from bot.rules.arc import AFTERCARE_SECONDS
from bot.state.bonds import load_bond
from bot.state.steps import TurnContext
from personas.portraits import Face
from storage import turn_log


async def face_for(context: TurnContext) -> Face:
    """Its mood toward them, unless they are in distress: then it neither scowls nor beams."""
    turn = context.turn
    if turn.route == "crisis":
        return "caring"
    if decision := (turn.plan or {}).get("decision"):
        mood: Face = decision["mood"]
        return "caring" if _needs_care(turn.plan) else mood
    if turn.person_id is None or turn.kind == "message":
        return "neutral"  # the message was never read, so nobody knows how they are
    return await _face_for_command(context, turn.person_id)


async def _face_for_command(context: TurnContext, person_id: int) -> Face:
    """Only what they said in this place counts, so that a face gives away nothing from a DM."""
    services, place = context.services, context.turn.place
    now = services.clock()
    since = now - AFTERCARE_SECONDS
    async with services.database.read() as db:
        last = await turn_log.last_reading(db, person_id, place)
        was_distressed = last and last["at"] >= since and _needs_care(last["why"])
        if was_distressed or await turn_log.had_crisis(db, person_id, place, since):
            return "caring"
        return (await load_bond(db, person_id, context.persona, services.tables, now)).mood


def _needs_care(stored: Mapping[str, Any] | None) -> bool:
    """Of a stored `Plan` or `Why`. Loading one whole would cost every reply in a group."""
    return bool((stored or {}).get("decision", {}).get("needs_care"))
