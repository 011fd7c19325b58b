"""What code, never the model, puts under a reply."""

import math

from bot.bonds import load_bond, purse_of
from bot.care.resources import crisis_resources
from bot.clock import HOUR
from bot.harness.job import Job
from bot.harness.records import Plan
from bot.i18n import translate
from bot.rules.bond import shown
from bot.rules.gifts import cool_off_left
from bot.text import escape, signed
from storage.database import Connection
from storage.people import Person


async def footnotes(job: Job, db: Connection, person: Person, plan: Plan, language: str) -> list[str]:
    services, decision = job.services, plan.decision
    if decision.route == "crisis":
        return [crisis_resources(services.settings, language)]
    if decision.mood == "cold_war" and plan.appraisal and plan.appraisal.trigger == "apology":
        return [translate("`/gift apology_letter` would mean more.", language)]
    if job.turn.kind != "gift":
        return []
    situation = services.situation(person, job.persona, job.turn.place)
    if decision.stock_line == "gift_too_soon":
        bond = await load_bond(db, person.id, job.persona, situation.tables, situation.now)
        hours = math.ceil(cool_off_left(bond, situation) / HOUR)
        return [translate("Try again in {hours} h.", language).format(hours=hours)]
    return [
        translate("{gift}: {change}, now {score}. Coins left: {coins}.", language).format(
            gift=escape(situation.tables.gift_label(job.inbound.text, language)),
            change=signed(decision.delta),
            score=signed(shown(decision.score)),
            coins=purse_of(person, situation.tables, situation.now).coins,
        )
    ]
