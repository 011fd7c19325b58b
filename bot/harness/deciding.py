"""Step three: in one transaction, let the rules decide, and write the bond, the ledger and the decision."""

from dataclasses import replace
from functools import partial
from typing import Any

from bot.bonds import load_bond, purse_of, put_purse, save_bond
from bot.commands.feedback import RETRIED, record_feedback
from bot.harness.accounting import decision_columns, reading_columns
from bot.harness.appraising import Reading, fragments_in
from bot.harness.job import Job
from bot.harness.languages import system_language
from bot.harness.records import Plan, Reply, Why, dump, load
from bot.harness.scenes import gather, name_of
from bot.i18n import translate
from bot.perception.appraisal import Appraisal
from bot.rules.arc import AFTERCARE_SECONDS, TREND_MESSAGES, TREND_SECONDS
from bot.rules.decide import decide_gift, decide_message, is_quarrel
from bot.rules.situation import Situation
from storage import history, people, turns
from storage.database import Connection
from storage.people import Person
from storage.turns import TurnGoneError

PICTURE_LINE = "*sends a picture*"


async def decide(job: Job, reading: Reading) -> None:
    """Leaves the turn undecided if another fragment has arrived since the reading."""
    await job.write(partial(_decide, job, reading), durable=False)  # storing the reply flushes this too


async def receive_gift(job: Job) -> None:
    await gather(job)
    await job.write(partial(_receive_gift, job))


async def prepare_retry(job: Job) -> None:
    """The earlier decision is used again, so nothing is scored."""
    await job.write(partial(_prepare_retry, job))


async def _decide(job: Job, reading: Reading, db: Connection) -> None:
    services, turn, appraisal = job.services, job.turn, reading.appraisal
    person = await job.lock_person(db)
    job.queue = await turns.in_lane(db, turn.lane)
    if not job.queue or (job.queue[0].id, job.queue[0].state) != (turn.id, turn.state):
        raise TurnGoneError
    fragments = fragments_in(job.queue)
    if [each.id for each in fragments] != [each.id for each in reading.fragments]:
        return

    situation = await _situation(job, db, person)
    situation = replace(situation, text=reading.text, valences=await _valences(job, db, situation.now))
    bond = await load_bond(db, person.id, job.persona, situation.tables, situation.now)
    bond, decision = decide_message(bond, appraisal, situation)
    plan = Plan(decision, appraisal, reading.text, reading.pictures, reading.missed)
    await _store(job, db, plan, at=fragments[-1].at, **reading_columns(appraisal, situation.tables))
    await save_bond(db, person.id, job.persona, situation.tables, bond, turn.place)
    for fragment in fragments[1:]:
        await turns.end(db, fragment, "folded")
    await _add_to_history(job, db, person, reading.text or (PICTURE_LINE if reading.pictures else ""))
    if decision.route != "crisis" and appraisal.gate not in ("CREEPY", "CRAZY"):
        await services.memories.keep_facts(db, job.owner, appraisal.facts, reading.text, turn.at)


async def _receive_gift(job: Job, db: Connection) -> None:
    person, gift_id = await job.lock_person(db), job.inbound.text
    situation = await _situation(job, db, person)
    tables, language = situation.tables, system_language(person, job.inbound.sender)
    purse = purse_of(person, tables, situation.now)
    if gift_id not in tables.gifts:
        return await _refuse(job, db, translate("That gift is no longer in the catalogue.", language))
    if (price := tables.gifts[gift_id].price) > purse.coins:
        words = translate(
            "That costs {price} coins, and you have {coins}. You get {daily} more a day.", language
        )
        return await _refuse(job, db, words.format(price=price, coins=purse.coins, daily=tables.coins.daily))
    bond = await load_bond(db, person.id, job.persona, tables, situation.now)
    bond, purse, decision = decide_gift(bond, purse, gift_id, situation)
    await _store(job, db, Plan(decision, None))
    await save_bond(db, person.id, job.persona, tables, bond, job.turn.place)
    put_purse(person, purse)
    await people.save(db, person)
    return await _add_to_history(job, db, person, f"*gives {job.persona.name} {tables.gift_name(gift_id)}*")


async def _prepare_retry(job: Job, db: Connection) -> None:
    person = await job.lock_person(db)
    lines = await history.latest_of(db, job.owner, job.conversation, 2)
    said = next(
        (line for line in lines if not line["by_persona"] and line["turn_id"] == lines[0]["turn_id"]), None
    )
    earlier = await turns.get(db, said["turn_id"]) if said else None
    if not said or not earlier or not earlier["why"]:
        language = system_language(person, job.inbound.sender)
        return await _refuse(job, db, translate("There is no reply to try again yet.", language))
    await record_feedback(db, person, earlier, RETRIED)
    why, tables = load(Why, earlier["why"]), job.services.tables
    bond = await load_bond(db, person.id, job.persona, tables, job.services.clock())
    decision = replace(why.decision, score=bond.score, mood=bond.mood, delta=0)
    text = said["text"] if why.appraisal else ""
    return await _store(job, db, Plan(decision, why.appraisal, text, retries=earlier["id"]))


async def _store(job: Job, db: Connection, plan: Plan, **columns: Any) -> None:
    await turns.advance(db, job.turn, state="decided", plan=dump(plan), **decision_columns(plan), **columns)


async def _refuse(job: Job, db: Connection, text: str) -> None:
    await turns.advance(db, job.turn, state="composed", replies=[dump(Reply(text))])


async def _situation(job: Job, db: Connection, person: Person) -> Situation:
    situation = job.services.situation(person, job.persona, job.turn.place)
    since = situation.now - AFTERCARE_SECONDS
    return replace(situation, after_crisis=await turns.had_crisis(db, person.id, job.turn.place, since))


async def _valences(job: Job, db: Connection, now: float) -> tuple[float, ...]:
    owner = job.owner
    rows = await turns.readings(db, owner.person_id, owner.persona_id, owner.place, TREND_MESSAGES)
    recent = (row for row in reversed(rows) if now - row["at"] <= TREND_SECONDS)
    return tuple(row["valence"] for row in recent if not is_quarrel(load(Appraisal, row["why"]["appraisal"])))


async def _add_to_history(job: Job, db: Connection, person: Person, text: str) -> None:
    if text:
        await job.record_line(db, text, speaker=name_of(person, job.inbound), turn_id=job.turn.id)
