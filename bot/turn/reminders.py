"""Reminders in a turn: a request in plain words, what code says back, and the sending of one that is due."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.commands.call import Answer, Call, RefusalError
from bot.commands.remind import carry_out, preload_time_parsing, setting
from bot.commands.remind.setting import Outcome
from bot.core.appraisal import Appraisal
from bot.core.asides import split_asides
from bot.core.i18n import translate
from bot.core.markdown import escape, member_name
from bot.core.messages import Outbound
from bot.core.times import distance_in_words
from bot.perception.phrases import sounds_like_crisis
from bot.rules.reminder_wording import Request, may_ask, requests_in
from bot.rules.reminders import ANSWERED, ASKED, ASKED_AGAIN, LATE_SECONDS, MAX_LENGTH, SET
from bot.state.languages import spoken_language
from bot.state.records import Due, Offer, Receipt, load
from bot.state.server_settings import load_server
from bot.state.steps import Composed, Decided, TurnContext
from storage import history, people, reminders, turn_log
from storage.database import Connection
from storage.people import Person

MODEL_SECONDS = 20
"""A reminder waits this long for the persona's words, and then goes with a stock line."""
MAX_PLAIN_REQUEST = 100
"""In characters. A longer message has room for something else."""
BEFORE_WORDS = "\n⏰ "
"""In the history, between the persona's line and the words of the reminder."""
INSTRUCTIONS = {
    SET: "The app has set their reminder, and shows its time under your reply. Say in one short line that "
    "you will remind them. Name no time.",
    ASKED: "Their reminder is not set yet: the app asks them for a missing detail under your reply. Do not "
    "ask for it yourself, and do not say that the reminder is set.",
    ASKED_AGAIN: "Answer only this message, and say nothing of their reminder.",
    ANSWERED: "The app answers them about their reminders under your reply. Leave that to it: say only a few "
    "words, and do not say that any reminder is set, listed or cancelled.",
}


@dataclass(frozen=True)
class Handled:
    receipt: Receipt
    rule: str


async def requests_of(context: TurnContext, text: str, *, has_reminder_question: bool) -> list[Request]:
    """Call it with no transaction open. In a story, only what is said out of character can ask."""
    if has_reminder_question:
        await preload_time_parsing(text, context.services.clock())
    if not may_ask(text := _real_talk(context, text)):
        return []
    names = [each.name for each in (context.persona, *context.services.personas.all())]
    return await asyncio.to_thread(requests_in, text, context.services.clock(), names)


async def handle(
    context: TurnContext,
    db: Connection,
    person: Person,
    text: str,
    requests: Sequence[Request],
    appraisal: Appraisal,
) -> Handled | None:
    """Carry out the requests, or take the message as the answer to a question. None if it is neither."""
    if not (requests or person.has_reminder_question) or not (text := _real_talk(context, text)):
        return None
    is_unsafe = appraisal.crisis or appraisal.concern or appraisal.is_blocked or appraisal.gate == "CREEPY"
    if is_unsafe or sounds_like_crisis(text) or not (call := await _as_call(context, db, person, text)):
        return None
    outcomes: list[Outcome] = []
    try:
        waiting = await reminders.in_question(db, person.id, call.address.conversation)
        if waiting and (outcome := await setting.take_answer(call, waiting, text)):
            outcomes, requests = [outcome], []
        elif waiting and not requests and not appraisal.in_distress:
            outcomes = [outcome] if (outcome := await setting.nudge(call, waiting)) else []
        for request in requests:
            if outcomes and outcomes[-1].rule == ASKED:
                raise call.refusal("One at a time, please: ask me for the other one afterwards.")
            outcomes.append(await carry_out(call, await _as_snooze(context, db, request)))
    except RefusalError as refusal:
        outcomes.append(Outcome(Answer(str(refusal))))
    if not outcomes:
        return None
    answers, fired = [each.answer for each in outcomes], {each.rule for each in outcomes}
    choices = next((each.choices for each in reversed(answers) if each.choices), ())
    receipt = Receipt("\n".join(each.text for each in answers), choices)
    return Handled(receipt, fired.pop() if len(fired) == 1 else ANSWERED)


def as_understood(appraisal: Appraisal, text: str) -> Appraisal:
    """The reader may take "6pm" for filler, or a request for an attempt to reprogram the persona."""
    is_misread = appraisal.gate in ("BORING", "CRAZY") and len(text) <= MAX_PLAIN_REQUEST
    return replace(appraisal, gate="NORMAL") if is_misread else appraisal


def with_receipt(decided: Decided, handled: Handled) -> Decided:
    plan, decision = decided.plan, decided.plan.decision
    decision = replace(
        decision,
        strategy=replace(decision.strategy, proactive_question=False),
        rules=(*decision.rules, handled.rule),
        instructions=(*decision.instructions, INSTRUCTIONS[handled.rule]),
    )
    # A reminder's words are kept as a reminder, and go when it does.
    plan = replace(plan, decision=decision, receipt=handled.receipt, awaits_facts=False, awaits_events=False)
    return replace(decided, plan=plan, facts=())


def with_receipt_or_reminder(context: TurnContext, composed: Composed) -> Composed:
    """Under the persona's words goes a receipt, or a reminder's own words, whatever became of the model."""
    stored = context.turn.plan or {}
    if "due" in stored:
        return _with_reminder(context, composed, load(Due, stored["due"]))
    if "receipt" not in stored:
        return composed
    receipt, reply, inbound = load(Receipt, stored["receipt"]), composed.reply, context.inbound
    offer = Offer(inbound.sender, inbound.address, context.persona.id, None, receipt.choices)

    async def also(db: Connection) -> None:
        if composed.also:
            await composed.also(db)
        if receipt.choices:
            await turn_log.set_offer(db, context.turn.key, offer.stored())

    # A reply that stays out of the history is "could you say that again?" or a limit's notice, so drop it.
    text = f"{reply.text}\n\n{receipt.text}" if reply.for_history else receipt.text
    reply = replace(reply, text=text, speaker=context.persona.id, buttons=offer.buttons(context.turn.key))
    if not reply.for_history and ASKED in (reply.report or {}).get("rules", ()):
        # Left unanswered in the history, the request would be granted by the model's next reply.
        reply = replace(reply, for_history=receipt.text)
    return replace(composed, reply=reply, is_limit_notice=False, also=also)


def with_delay(context: TurnContext, message: Outbound) -> Outbound:
    """For each attempt to send, since a platform that is down can make a reminder late too."""
    if "due" not in (stored := context.turn.plan or {}):
        return message
    due = load(Due, stored["due"])
    if (delay := context.services.clock() - due.at) < LATE_SECONDS:
        return message
    late = translate("Sorry, this is late: it was due {when}.", due.language)
    return replace(
        message, text=f"{message.text}\n{late.format(when=distance_in_words(-delay, due.language))}"
    )


def _with_reminder(context: TurnContext, composed: Composed, due: Due) -> Composed:
    reply, words = composed.reply, escape(due.words, MAX_LENGTH)
    if context.inbound.address.in_group:
        line = translate("⏰ Reminder for {name}: “{words}”", due.language)
    else:
        line = translate("⏰ Reminder: “{words}”", due.language)
    line = line.format(name=member_name(context.inbound.sender.name), words=words)
    text = f"{reply.text}\n\n{line}" if reply.for_history else line
    # In the history it tells the persona what "done!" is about. A story goes on as if it had not come.
    kept = "" if context.in_story else f"{reply.for_history}{BEFORE_WORDS}{due.words}"
    return replace(composed, reply=replace(reply, text=text, for_history=kept, is_first=False))


async def _as_snooze(context: TurnContext, db: Connection, request: Request) -> Request:
    """Straight after a reminder, "again in 10 minutes" means the same words."""
    if request.is_again:
        for line in await history.latest_of(db, context.owner, context.history_key, 1):
            turn = await turn_log.get(db, line["turn_id"])
            if turn and turn["kind"] == "reminder":
                return replace(request, words=line["text"].rpartition(BEFORE_WORDS)[2])
    return request


def _real_talk(context: TurnContext, text: str) -> str:
    return split_asides(text)[1] if context.in_story else text


async def _as_call(context: TurnContext, db: Connection, person: Person, text: str) -> Call | None:
    """As if they had typed `/remind`."""
    inbound, address = context.inbound, context.inbound.address
    if (visitor := await people.find(db, address.platform, inbound.sender.id, context.turn.place)) is None:
        return None
    return Call(
        context.services,
        db,
        replace(inbound, sent_at=context.turn.at),
        address,
        replace(visitor, person=person),
        await load_server(db, address),
        await context.load_cast(db),
        context.persona,
        spoken_language(person, inbound.sender, text),
        context.services.clock(),
        can_whisper=False,
    )
