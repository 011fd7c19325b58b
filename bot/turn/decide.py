"""Decide: give the reading to the rules. It runs in the transaction that stores its result."""

from dataclasses import replace

from bot.core.appraisal import Appraisal
from bot.rules.arc import TREND_MESSAGES, TREND_SECONDS
from bot.rules.bond import Bond
from bot.rules.decide import decide_message, is_quarrel, valence_for_trend
from bot.rules.situation import Situation
from bot.state.records import Plan, load
from bot.state.steps import Decided, TurnContext
from bot.turn.appraise import Reading
from storage import turns
from storage.database import Connection
from storage.people import Person

PICTURE_LINE = "*sends a picture*"


async def decide(context: TurnContext, db: Connection, person: Person, reading: Reading) -> Decided:
    bond, situation = await context.load_for_rules(db, person)
    recent = (
        load(Appraisal, row["why"]["appraisal"])
        for row in reversed(await turns.readings(db, context.owner, TREND_MESSAGES))
        if situation.now - row["at"] <= TREND_SECONDS
    )
    valences = tuple(valence_for_trend(each, situation.tables) for each in recent if not is_quarrel(each))
    return decide_on_reading(bond, reading, replace(situation, valences=valences))


def decide_on_reading(bond: Bond, reading: Reading, situation: Situation) -> Decided:
    appraisal = reading.appraisal
    bond, decision = decide_message(bond, appraisal, replace(situation, text=reading.text))
    may_remember = decision.route != "crisis" and appraisal.gate not in ("CREEPY", "CRAZY")
    return Decided(
        Plan(decision, appraisal, reading.text, reading.picture_files, reading.missed),
        bond,
        line=reading.text or (PICTURE_LINE if reading.pictures else ""),
        facts=appraisal.facts if may_remember else (),
    )
