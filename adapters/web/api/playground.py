"""Try a persona at any mood. The caller keeps the conversation, so the server keeps nothing."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from adapters.web.parameters import Running, find_persona
from bot.perception.appraisal import Appraisal, Emotion
from bot.playground import Exchange, ModelCall, rehearse
from bot.rules.bond import LIMIT, shown
from bot.rules.decision import Decision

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


@router.post("")
async def try_a_message(services: Running, trial: Trial) -> Outcome:
    """Counts against the daily token limit, and touches no real bond."""
    persona = await find_persona(services, trial.persona_id)
    rehearsal = await rehearse(
        services,
        persona,
        trial.text,
        score=persona.temperament.baseline if trial.score is None else trial.score,
        intimacy=trial.intimacy,
        earlier=tuple(Exchange(**each.model_dump()) for each in trial.history),
    )
    return Outcome(
        **vars(rehearsal), score=shown(rehearsal.decision.score), emotion=rehearsal.appraisal.emotion
    )
