"""A turn with a made-up bond: the real reader, rules and writer, and nothing stored but the tokens spent."""

import asyncio
from dataclasses import dataclass, replace
from typing import Literal

from bot.care.resources import crisis_resources
from bot.expression.composer import compose
from bot.i18n import language_of_text
from bot.meter import Tab
from bot.models.base import ChatMessage, Completion, ModelError, Profile, Request
from bot.models.opening import turn_seconds
from bot.perception.appraisal import Appraisal
from bot.rules.arc import affect_of
from bot.rules.bond import Bond
from bot.rules.decide import decide_message, is_quarrel
from bot.rules.decision import Decision
from bot.rules.situation import Situation
from bot.scene import Line, Scene
from bot.services import Services
from personas.schema import Persona
from personas.stock_lines import stock_line

PLACE = "dashboard"
SPEAKER = "Sam"
READING_SHARE_OF_DEADLINE = 2 / 3


@dataclass(frozen=True)
class Exchange:
    text: str
    reply: str
    valence: float | None = None
    """None for a quarrel, which stays out of the trend."""


@dataclass(frozen=True)
class ModelCall:
    step: Literal["appraise", "compose"]
    prompt: tuple[ChatMessage, ...]
    answer: str = ""
    """As the model wrote it, before any cleaning."""
    tokens: int = 0
    error: str = ""


@dataclass(frozen=True)
class Rehearsal:
    exchange: Exchange
    is_stock_line: bool
    appraisal: Appraisal
    decision: Decision
    calls: tuple[ModelCall, ...]


async def rehearse(
    services: Services,
    persona: Persona,
    text: str,
    *,
    score: float,
    intimacy: int = 0,
    earlier: tuple[Exchange, ...] = (),
) -> Rehearsal:
    now, tables, romance = services.clock(), services.tables, services.settings.romance
    history = tuple(
        line
        for each in earlier
        for line in (Line(SPEAKER, each.text), Line(persona.name, each.reply, persona.id))
    )
    language = language_of_text(text) or "en"
    scene = Scene(persona, SPEAKER, text, now, language, history=history, romance=romance)
    valences = tuple(each.valence for each in earlier if each.valence is not None)
    situation = Situation(tables, persona, now, text=text, valences=valences, romance=romance)
    friendly_days = (0, *tables.scoring.intimacy_days)[intimacy]
    bond = Bond(score, now, friendly_days=friendly_days).moved("operator", score, now)

    began, seconds = asyncio.get_running_loop().time(), turn_seconds(services.settings)
    async with services.meter.tab(PLACE) as tab:
        model = _Recorder(tab)
        tab.deadline = began + seconds * READING_SHARE_OF_DEADLINE
        appraisal = await services.minds.appraise(model, scene)
        _, decision = decide_message(bond, appraisal, situation)
        model.step, tab.deadline = "compose", began + seconds
        try:
            words = await compose(model, scene, decision, appraisal)
        except ModelError:
            words = None

    reply = words or stock_line(persona, decision.stock_line, language, user=SPEAKER, seed=len(earlier))
    if decision.route == "crisis":
        reply += "\n\n" + crisis_resources(services.settings, language)
    valence = None if is_quarrel(appraisal) else affect_of(appraisal, tables).valence
    return Rehearsal(Exchange(text, reply, valence), words is None, appraisal, decision, tuple(model.calls))


class _Recorder:
    """The metered model, keeping each prompt and answer."""

    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.step: Literal["appraise", "compose"] = "appraise"
        self.calls: list[ModelCall] = []

    @property
    def profile(self) -> Profile:
        return self._tab.profile

    async def complete(self, request: Request) -> Completion:
        call = ModelCall(self.step, tuple(request.messages))
        try:
            completion = await self._tab.complete(request)
        except ModelError as error:
            self.calls.append(replace(call, error=str(error)))
            raise
        self.calls.append(replace(call, answer=completion.text, tokens=completion.tokens))
        return completion
