"""How the runner stores each step's result. Every function returns the turn as it then is."""

import logging
from dataclasses import replace
from functools import partial
from typing import Any

from bot.care import concern, crisis
from bot.care.notice import note_given, with_notice_if_due
from bot.core.clock import DAY, day_of
from bot.perception.phrases import plain
from bot.rules.reacting import UNANSWERED
from bot.state.bonds import put_purse, save_bond
from bot.state.follow_ups import note_answer
from bot.state.languages import name_of, spoken_language
from bot.state.minors import note_stated_age
from bot.state.openings import remove_greetings
from bot.state.parts import dump_parts
from bot.state.records import Reply, decision_columns, dump, reading_columns
from bot.state.relay import pass_on
from bot.state.server_settings import stop_listening
from bot.state.steps import Composed, Decided, Done, TurnContext
from bot.state.voice_notes import queue_voice_note
from bot.turn.history_lines import add_line, record_reply
from bot.turn.story_offer import offer_story
from bot.turn.story_replies import as_story_reply
from bot.turn.topics import record_topic
from storage import cooldowns, history, people, turns
from storage.database import Connection
from storage.people import Person
from storage.turns import Ending, Turn

log = logging.getLogger(__name__)


async def decision(context: TurnContext, db: Connection, person: Person, decided: Decided) -> Turn:
    """The decision, the bond and its ledger rows, together."""
    services, plan, fragments, accepted_at = context.services, decided.plan, decided.read, context.turn.at
    columns = decision_columns(plan)
    if fragments and plan.appraisal:
        columns |= reading_columns(plan.appraisal, services.tables) | {"at": fragments[-1].at}
        columns["loss"] = plan.decision.loss or None
    context = context.at(await turns.advance(db, context.turn, state="decided", plan=dump(plan), **columns))
    for fragment in fragments[1:]:
        await turns.end(db, fragment, "folded")
    if decided.bond:
        bond = replace(decided.bond, talked_at=context.turn.at)
        await save_bond(db, person.id, context.persona, services.tables, bond, context.place)
    if decided.purse:
        put_purse(person, decided.purse)
        await people.save(db, person)
    is_repeat = plan.decision.route == "crisis" and await _repeats_crisis(context, db, plan.text)
    if decided.line:
        speaker = name_of(person, context.inbound.sender, context.place)
        parts, turn_id = dump_parts(decided.parts), context.turn.id
        await add_line(context, db, decided.line, parts, speaker=speaker, turn_id=turn_id, by_persona=False)
        await note_stated_age(db, context.owner, context.history_key, decided.line, context.services.clock())
    await services.memories.keep_facts(db, context.owner, decided.facts, plan.real_talk, accepted_at)
    if fragments and plan.appraisal and plan.appraisal.concern:  # now, since a crowd may drop the reply
        await concern.point_to_help(
            services, db, person, context.owner, context.inbound, plan.text, context.turn.lane
        )
    if decided.also:
        await decided.also(db)
    gets_nothing = is_repeat or not UNANSWERED.isdisjoint(plan.decision.rules)
    return await turns.end(db, context.turn, "folded") if gets_nothing else context.turn


async def reply(context: TurnContext, db: Connection, person: Person, composed: Composed) -> Turn:
    columns: dict[str, Any] = {"why": dump(composed.why)} if composed.why else {}
    if composed.also:
        await composed.also(db)
    if crisis.is_in_turn(context):
        return await crisis.respond(context, db, person, context.text, composed.reply, **columns)
    if composed.is_limit_notice and not await _may_send_limit_notice(context, db):
        return await turns.end(db, context.turn, "limited")
    services, inbound, answer = context.services, context.inbound, composed.reply
    if answer.speaker and context.in_story:
        answer = await as_story_reply(context, db, person, answer)
    if answer.speaker:
        language = spoken_language(person, inbound.sender, context.text)
        answer = crisis.with_helplines_to_pass_on(context, person, answer, language)
        answer = await with_notice_if_due(services, db, person, inbound.address, language, answer)
    return await turns.advance(db, context.turn, state="composed", replies=[dump(answer)], **columns)


async def done(context: TurnContext, db: Connection, step: Done) -> Turn:
    if not step.replies:
        return await turns.end(db, context.turn, "sent")
    return await turns.advance(db, context.turn, state="composed", replies=[*map(dump, step.replies)])


async def delivery(context: TurnContext, sent: Reply, progress: list[list[str]], db: Connection) -> Turn:
    """Only a reply that was delivered enters the history."""
    services, turn, now = context.services, context.turn, context.services.clock()
    person = await people.lock(db, context.owner.person_id)
    if len(progress) == len(turn.replies or ()):  # a reaction is not timed, or it would hide slow replies
        await pass_on(context, db, sent)
        turn = await turns.end(db, turn, sent.ending, seconds=None if sent.reaction else now - turn.at)
        if sent.ending == "set_aside":
            db.after_commit.append(partial(services.meter.faults.note, "set_aside"))
    else:
        turn = await turns.advance(db, turn, progress=[*progress, []])
    if person is None:
        return turn
    await note_answer(context, db, sent)
    if sent.notice:
        await note_given(services, db, person, context.inbound.address, sent)
    if sent.topic:
        await record_topic(context, db, sent.topic)
    planned, context = context, context.at(turn)
    if sent.for_history and (sent.is_greeting or sent.is_first):
        await offer_story(context, db, person)
    if sent.is_greeting:
        await remove_greetings(db, context.history_key, context.persona.id)
    await record_reply(context, db, sent, progress[-1])
    await queue_voice_note(planned, db, person, sent, progress[-1])
    return turn


async def unsent(context: TurnContext, ending: Ending, db: Connection) -> Turn:
    """The remaining replies are dropped too, since a later one may say that an earlier one arrived."""
    turn = context.turn
    if ending == "late":
        log.warning("Turn %d is too old to get a reply. Unless it had to wait, check the clock.", turn.id)
        db.after_commit.append(partial(context.services.meter.faults.note, "late"))
    if turn.kind == "alert" and len(turn.progress or ()) <= 1:
        await crisis.allow_another_alert(db, context.inbound)
    if turn.route == "crisis":
        await crisis.allow_another_answer(db, context.inbound)
    if any(each.get("announces_listening") for each in turn.replies or ()):
        log.warning("Turn %d could not announce listening, so the channel does not listen.", turn.id)
        await stop_listening(db, context.inbound.address)
    await concern.note_unsent(db, turn, context.inbound)
    return await turns.end(db, turn, ending)


async def _repeats_crisis(context: TurnContext, db: Connection, text: str) -> bool:
    if context.place.is_dm:
        return False
    rows = await history.recent(db, context.history_key)
    theirs = (
        row["text"] for row in rows if row["person_id"] == context.turn.person_id and not row["by_persona"]
    )
    said_before = {plain(line) for each in theirs for line in each.splitlines()}
    says_more = (
        context.turn.kind != "message" or not {plain(line) for line in text.splitlines()} <= said_before
    )
    return not await crisis.claim_answer(db, context.inbound, context.services.clock(), says_more=says_more)


async def _may_send_limit_notice(context: TurnContext, db: Connection) -> bool:
    """Once a day in each conversation. A slash command always gets it, or it would show as still waiting."""
    now = context.services.clock()
    is_first = await cooldowns.claim(db, f"tokens {context.turn.conversation}", now, (day_of(now) + 1) * DAY)
    return is_first or bool(context.inbound.command)
