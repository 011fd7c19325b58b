"""Step four: have the reply written, add what code must add, and store it."""

import logging
from dataclasses import replace

from bot.care.alerts import queue_alert
from bot.care.notice import notice_if_due
from bot.clock import DAY, day_of
from bot.expression import composer
from bot.expression.cleaning import longest_reply
from bot.expression.sentences import cut_to
from bot.harness.accounting import report_of, why_of
from bot.harness.footnotes import footnotes
from bot.harness.job import Job
from bot.harness.languages import system_language
from bot.harness.records import Plan, Reply, dump, load
from bot.harness.scenes import gather, scene_for
from bot.i18n import translate
from bot.meter import TokenLimitError
from bot.models.base import ModelError
from bot.perception.appraisal import Appraisal
from bot.scene import Scene
from personas.stock_lines import stock_line
from storage import cooldowns, turns
from storage.database import Connection

log = logging.getLogger(__name__)

SAID_NOTHING = "They called you without saying anything. Greet them in one short line."
LEAST_ROOM = 50
"""Characters that the persona keeps, however much code adds."""


async def compose(job: Job) -> None:
    if job.is_late:
        return await job.end_unsent("late")
    plan = load(Plan, job.turn.plan)
    scene = await _scene(job, plan)
    words = None
    try:
        words = await _words(job, plan, scene)
    except TokenLimitError:
        if plan.appraisal and plan.decision.route != "crisis":
            return await job.write(lambda db: _store_limit_notice(job, plan, db))
    except ModelError as error:
        log.warning("%s", error)
    if scene.pictures and not job.tab.profile.can_see:
        plan = replace(plan, missed="cannot_see")
    return await job.write(lambda db: _store(job, plan, scene, words, db))


async def _scene(job: Job, plan: Plan) -> Scene:
    pictures = tuple(picture for each in job.perceived.values() for picture in each.pictures)
    if plan.pictures and not pictures:  # resumed after a restart
        seen = await job.services.senses.perceive(
            "", plan.pictures, job.fetch, can_see=True, meter=job.tab.spend
        )
        pictures = seen.pictures
    scene = await scene_for(job, plan.text, plan.retries or job.turn.id, pictures)
    if not (plan.text and plan.decision.route == "normal" and plan.decision.strategy.use_memory):
        return scene
    _, rows = await gather(job)
    in_view = {*(row["id"] for row in rows), *job.own_lines}
    return replace(scene, memories=await job.services.memories.recall(job.owner, plan.text, in_view=in_view))


async def _words(job: Job, plan: Plan, scene: Scene) -> str | None:
    decision = plan.decision
    if plan.appraisal and not (scene.text or scene.pictures):
        if plan.missed:
            return None
        decision = replace(decision, instructions=(*decision.instructions, SAID_NOTHING))
    job.allow_model()
    _, rows = await gather(job)
    replaced = next((row["text"] for row in rows if row["turn_id"] == plan.retries and row["by_persona"]), "")
    return await composer.compose(job.tab, scene, decision, plan.appraisal or Appraisal(), avoid=replaced)


async def _store(job: Job, plan: Plan, scene: Scene, words: str | None, db: Connection) -> None:
    services, turn, decision = job.services, job.turn, plan.decision
    person = await job.lock_person(db)

    def line(occasion: str) -> str:
        return stock_line(job.persona, occasion, scene.language, user=scene.speaker, seed=turn.id)

    has_only_missed = bool(plan.missed) and not (plan.text or (scene.pictures and job.tab.profile.can_see))
    has_failed = words is None and decision.stock_line == "fallback" and not has_only_missed
    apology = f" {line(plan.missed)}" if plan.missed and not has_only_missed else ""
    below = "".join(f"\n\n{each}" for each in await footnotes(job, db, person, plan, scene.language))
    words = line(plan.missed) if has_only_missed else words or line(decision.stock_line)
    if decision.route != "crisis":  # helplines must not crowd out the warmth
        words = cut_to(words, max(longest_reply(decision.strategy) - len(apology + below), LEAST_ROOM))
    words += apology
    reply = Reply(
        words + below,
        speaker=job.persona.id,
        # A model that read "could you say that again?" in its history would start to say it.
        for_history="" if has_failed or has_only_missed else words,
        replaces=plan.retries,
        report=report_of(plan),
    )
    replies = [dump(each) for each in (*notice_if_due(services, person, scene.language), reply)]
    await turns.advance(db, turn, state="composed", replies=replies, why=why_of(plan, reply.for_history))
    if decision.route == "crisis":
        await queue_alert(services, db, job.inbound, job.owner, turn.lane, scene.language)


async def _store_limit_notice(job: Job, plan: Plan, db: Connection) -> None:
    """Once a day in each conversation. A slash command is always answered, since it shows as waiting."""
    person, now = await job.lock_person(db), job.services.clock()
    is_first = await cooldowns.claim(db, f"tokens {job.turn.conversation}", now, (day_of(now) + 1) * DAY)
    if not (is_first or job.inbound.command):
        return await turns.end(db, job.turn, "limited")
    language = system_language(person, job.inbound.sender)
    text = translate("I've reached today's limit, sorry. I can talk again after midnight UTC.", language)
    return await turns.advance(
        db, job.turn, state="composed", replies=[dump(Reply(text, report=report_of(plan)))]
    )
