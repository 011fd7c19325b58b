"""Scripted conversations: reading them, and playing them as dry runs."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from bot.core.errors import SetupError
from bot.rules.decision import Decision
from bot.rules.schema import Tables
from bot.state.services import Services
from bot.turn.dry_run import DryRun
from personas.schema import Persona, Section, Texts
from personas.yaml_files import read_yaml

BUNDLED_SCRIPT = Path(__file__).with_name("conversations.yaml")


class ScriptedTurn(Section):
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
    turns: tuple[ScriptedTurn, ...] = Field(min_length=1)


class Script(Section):
    conversations: tuple[Conversation, ...] = Field(min_length=1)


@dataclass(frozen=True)
class PlayedTurn:
    scripted: ScriptedTurn
    decision: Decision
    draft: str
    """The model's last answer, before any cleaning."""
    reply: str | None


def read_script(path: Path, tables: Tables) -> Script:
    document = read_yaml(path)
    script = document.validate(Script)
    for number, conversation in enumerate(script.conversations):
        for turn, scripted in enumerate(conversation.turns):
            if scripted.gift and scripted.gift not in tables.gifts:
                place = ("conversations", str(number), "turns", str(turn), "gift")
                raise document.error(place, f"no such gift. Use one of {', '.join(tables.gifts)}.")
    return script


async def play(services: Services, persona: Persona, conversation: Conversation) -> AsyncIterator[PlayedTurn]:
    """Raises `SetupError` if the model fails, since stock lines would say nothing about it."""
    run = DryRun(services, persona, "eval", score=conversation.score)
    for scripted in conversation.turns:
        turn = await (run.give(scripted.gift) if scripted.gift else run.say(scripted.text))
        drafts = [call for call in turn.calls if call.step == "compose"]
        if drafts and drafts[-1].error:
            raise SetupError(drafts[-1].error)
        yield PlayedTurn(scripted, turn.decision, drafts[-1].answer if drafts else "", turn.words)
