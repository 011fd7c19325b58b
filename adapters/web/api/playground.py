"""Try a persona at any mood. The caller keeps the conversation, so the server keeps nothing."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from adapters.web.parameters import ServicesDep, find_persona
from bot.core.appraisal import Appraisal, Emotion
from bot.rules.bond import LIMIT, shown
from bot.rules.decision import Decision
from bot.turn.dry_run import DryRun, Exchange, HandOff, ModelCall

router = APIRouter(prefix="/playground", tags=["playground"])

Said = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]


class Earlier(BaseModel):
    text: Said
    reply: Said
    valence: float | None = Field(None, ge=-1, le=1)


class Trial(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    persona_id: str = Field(max_length=100)
    text: Said
    score: float | None = Field(None, ge=-LIMIT, le=LIMIT, description="The persona's baseline by default.")
    intimacy: int = Field(0, ge=0, le=5)
    history: list[Earlier] = Field([], max_length=15, description="Each earlier `exchange`, oldest first.")


class Outcome(BaseModel):
    exchange: Exchange
    is_stock_line: bool = Field(description="The model failed or wrote nothing usable. See `calls`.")
    score: int
    emotion: Emotion = Field(description="After the confidence floor.")
    appraisal: Appraisal
    decision: Decision
    calls: tuple[ModelCall, ...]
    hand_off: HandOff | None = None


@router.post("")
async def try_a_message(services: ServicesDep, trial: Trial) -> Outcome:
    """Counts against the daily token limit, and touches no real bond."""
    persona = await find_persona(services, trial.persona_id)
    earlier = [Exchange(**each.model_dump()) for each in trial.history]
    run = DryRun(services, persona, "dashboard", score=trial.score, intimacy=trial.intimacy, earlier=earlier)
    turn = await run.say(trial.text)
    return Outcome(
        exchange=turn.exchange,
        is_stock_line=turn.words is None,
        score=shown(turn.decision.score),
        emotion=turn.appraisal.emotion,
        appraisal=turn.appraisal,
        decision=turn.decision,
        calls=turn.calls,
        hand_off=turn.hand_off,
    )
