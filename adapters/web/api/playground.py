"""Try a persona at any mood, saved or not. The caller keeps the conversation, so the server keeps nothing."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from adapters.web.api.persona_edits import Edit, edited
from adapters.web.parameters import ServicesDep, find_persona
from adapters.web.problems import bad_field
from bot.app.admin.playground import Options, options_for, sealed, stock_reason, unsealed
from bot.core.appraisal import Appraisal, Emotion
from bot.rules.bond import LIMIT, shown
from bot.rules.decision import Decision
from bot.rules.rulebook import MAX_RULES_CHARACTERS, tables_from
from bot.rules.schema import Tables
from bot.state.services import Services
from bot.turn.dry_run import DryRun, HandOff, NoReplyError, State
from bot.turn.dry_run_calls import ModelCall
from bot.turn.dry_run_member import Exchange, Setting
from personas.schema import MAX_TEXT_LENGTH, Persona
from personas.yaml_files import YamlError

router = APIRouter(prefix="/playground", tags=["playground"])

Said = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]


class Earlier(BaseModel):
    text: Said
    reply: Said
    valence: float | None = Field(None, ge=-1, le=1)


class Stage(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    persona_id: str = Field(max_length=100)
    edits: Edit | None = Field(None, description="Unsaved changes to the persona, as `PATCH` takes them.")
    rules: str | None = Field(None, max_length=MAX_RULES_CHARACTERS, description="An unsaved `rules.yaml`.")
    hour: int | None = Field(None, ge=0, le=23, description="On the member's clock. Unknown by default.")


class Trial(Stage):
    text: Said | None = None
    gift: str | None = Field(None, max_length=100, description="The id of a gift, in place of `text`.")
    score: float | None = Field(None, ge=-LIMIT, le=LIMIT, description="As in `state`, or the baseline.")
    intimacy: int | None = Field(None, ge=0, le=5, description="As in `state`, or 0.")
    story: bool = False
    greeting: str = Field("", max_length=MAX_TEXT_LENGTH, description="The words that open a new story.")
    state: str | None = Field(None, description="From the last answer, to carry on from it.")
    history: list[Earlier] = Field([], max_length=15, description="Earlier talk, in place of `state`.")


class Outcome(BaseModel):
    exchange: Exchange
    is_stock_line: bool = Field(description="The model failed or wrote nothing usable. See `calls`.")
    stock_reason: str = Field(description="Why, in plain words.")
    score: int
    emotion: Emotion = Field(description="After the confidence floor.")
    appraisal: Appraisal
    decision: Decision
    calls: tuple[ModelCall, ...]
    hand_off: HandOff | None = None
    follow_ups: tuple[str, ...] = Field(description="The bot's own messages after the reply.")
    coins_added: int = Field(description="What the member lacked for the gift.")
    state: str


@router.post("")
async def try_a_message(services: ServicesDep, trial: Trial) -> Outcome:
    """Counts against the daily token limit, and touches no real bond."""
    persona, tables = await _as_edited(services, trial)
    _check(trial, tables)
    earlier = [Exchange(**each.model_dump()) for each in trial.history]
    setting = Setting(trial.score, trial.intimacy, trial.hour, trial.story, trial.greeting, earlier)
    run = DryRun(services, persona, "dashboard", setting, tables=tables, state=await _state(services, trial))
    try:
        turn = await (run.say(trial.text) if trial.text else run.give(trial.gift or ""))
    except NoReplyError as error:
        raise HTTPException(503, str(error)) from None
    return Outcome(
        exchange=turn.exchange,
        is_stock_line=turn.words is None,
        stock_reason=stock_reason(turn),
        score=shown(turn.decision.score),
        emotion=turn.appraisal.emotion,
        appraisal=turn.appraisal,
        decision=turn.decision,
        calls=turn.calls,
        hand_off=turn.hand_off,
        follow_ups=turn.follow_ups,
        coins_added=turn.coins_added,
        state=await asyncio.to_thread(sealed, run.state, services.settings),
    )


@router.post("/options")
async def list_options(services: ServicesDep, stage: Stage) -> Options:
    """The gifts, the greetings and the persona's day, with any unsaved edits. It calls no model."""
    persona, tables = await _as_edited(services, stage)
    return await asyncio.to_thread(options_for, persona, tables, stage.hour, services.clock())


async def _as_edited(services: Services, stage: Stage) -> tuple[Persona, Tables]:
    persona = await find_persona(services, stage.persona_id)
    try:
        tables = services.tables if stage.rules is None else await asyncio.to_thread(tables_from, stage.rules)
    except YamlError as error:
        raise bad_field(str(error), "body", "rules") from None
    return await asyncio.to_thread(edited, persona, stage.edits) if stage.edits else persona, tables


def _check(trial: Trial, tables: Tables) -> None:
    if (trial.text is None) == (trial.gift is None):
        raise bad_field("Send either a message or a gift.", "body", "text")
    if trial.gift is not None and trial.gift not in tables.gifts:
        raise bad_field("The rules have no gift with this id.", "body", "gift")
    if trial.greeting and not trial.story:
        raise bad_field("Only a story opens with a greeting. Set `story` too.", "body", "greeting")
    if trial.history and trial.state:
        raise bad_field(
            "`state` already holds the earlier talk. Send only one of the two.", "body", "history"
        )


async def _state(services: Services, trial: Trial) -> State:
    state = await asyncio.to_thread(unsealed, trial.state, services.settings) if trial.state else State()
    if state is None:
        cause = "It is damaged, or from before an upgrade or a change of the admin token."
        raise bad_field(f"This conversation cannot go on. {cause} Start over.", "body", "state")
    return state
