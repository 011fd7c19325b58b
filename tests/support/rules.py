"""Shorthand for calling the pure rules."""

from pathlib import Path

from bot.core.appraisal import Appraisal
from bot.rules.bond import Bond
from bot.rules.decide import decide_message
from bot.rules.rulebook import Rulebook
from bot.rules.situation import Situation
from personas.library import PersonaLibrary

NOW = 1_767_614_400  # noon, UTC
NOWHERE = Path(__file__).with_name("no such folder")
TABLES = Rulebook(NOWHERE / "rules.yaml").tables
PERSONAS = PersonaLibrary(NOWHERE).all()
LUNA = next(persona for persona in PERSONAS if persona.id == "luna")


def situation(**fields):
    return Situation(**{"tables": TABLES, "persona": LUNA, "now": NOW, **fields})


def bond_at(score):
    return Bond.starting(30, NOW).moved("operator", score, NOW)


def read(emotion="neutral", trigger="none", gate="NORMAL", **fields):
    return Appraisal(emotion, **{"confidence": 0.9, "intensity": 2, **fields}, trigger=trigger, gate=gate)


def decide(appraisal, score=30, **fields):
    return decide_message(bond_at(score), appraisal, situation(**fields))[1]
