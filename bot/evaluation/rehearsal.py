"""Play scripted conversations through the reader, the rules and the model. Nothing is stored."""

from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from bot.expression.composer import compose
from bot.models.base import ChatModel, Completion, Profile, Request
from bot.perception.appraisal import Appraisal
from bot.rules.bond import Bond
from bot.rules.decide import decide_gift, decide_message
from bot.rules.decision import Decision
from bot.rules.gifts import Purse
from bot.rules.schema import Tables
from bot.rules.situation import Situation
from bot.scene import Line, Scene
from personas.schema import Persona, Section, Texts
from personas.yaml_files import read_yaml

BUNDLED_SCRIPT = Path(__file__).with_name("conversations.yaml")
SPEAKER = "Sam"
AMPLE_COINS = 10**6

Reader = Callable[[Scene], Awaitable[Appraisal]]


class Cue(Section):
    text: str = ""
    gift: str = ""
    any_of: Texts = ()
    none_of: Texts = ()

    @model_validator(mode="after")
    def _says_or_gives(self) -> Self:
        if bool(self.text) == bool(self.gift):
            raise ValueError("give a turn either a text or a gift")
        return self


class Conversation(Section):
    name: str = ""
    score: float | None = Field(None, ge=-100, le=100)
    """Where the score starts, if not at the persona's baseline."""
    turns: tuple[Cue, ...] = Field(min_length=1)


class Script(Section):
    conversations: tuple[Conversation, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Take:
    cue: Cue
    decision: Decision
    draft: str
    """The model's last answer, before any cleaning."""
    reply: str | None


def read_script(path: Path, tables: Tables) -> Script:
    document = read_yaml(path)
    script = document.validate(Script)
    for number, conversation in enumerate(script.conversations):
        for turn, cue in enumerate(conversation.turns):
            if cue.gift and cue.gift not in tables.gifts:
                place = ("conversations", str(number), "turns", str(turn), "gift")
                raise document.error(place, f"no such gift. Use one of {', '.join(tables.gifts)}.")
    return script


async def rehearse(
    conversation: Conversation, persona: Persona, tables: Tables, model: ChatModel, read: Reader
) -> AsyncIterator[Take]:
    bond = Bond.starting(persona.temperament.baseline, now=0)
    if conversation.score is not None:
        bond = bond.moved("operator", conversation.score, at=0)
    purse = Purse(AMPLE_COINS, day=0)
    writer = _Overheard(model)
    history: tuple[Line, ...] = ()
    for cue in conversation.turns:
        scene = Scene(persona, SPEAKER, cue.text, now=0, history=history)
        situation = Situation(tables, persona, now=0, text=cue.text)
        if cue.gift:
            appraisal = Appraisal()
            bond, purse, decision = decide_gift(bond, purse, cue.gift, situation)
        else:
            appraisal = await read(scene)
            bond, decision = decide_message(bond, appraisal, situation)
        reply = await compose(writer, scene, decision, appraisal)
        history += (Line(SPEAKER, cue.text), Line(persona.name, reply or "", persona.id))
        yield Take(cue, decision, writer.last, reply)


class _Overheard:
    """Keeps the model's last answer."""

    def __init__(self, model: ChatModel) -> None:
        self._model = model
        self.last = ""

    @property
    def profile(self) -> Profile:
        return self._model.profile

    async def complete(self, request: Request) -> Completion:
        completion = await self._model.complete(request)
        self.last = completion.text
        return completion
