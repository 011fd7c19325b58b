"""Rate limits. Past one, a person gets one notice and then silence, unless they may be in danger."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Literal

from bot.care import concern, crisis
from bot.commands.call import Call
from bot.commands.dispatch import is_whispered
from bot.core.appraisal import Appraisal
from bot.core.clock import MINUTE
from bot.core.faults import FaultCode
from bot.perception.media import PASTED_TEXT
from bot.perception.story_reader import read_without_model
from bot.rules.decide import decide_message
from bot.state.queue import enqueue, key_of, written_at
from bot.state.records import Plan, Reply, decision_columns, reading_columns
from bot.state.steps import TurnContext
from storage import cooldowns, turns
from storage.turns import Turn

MAX_QUEUED_TURNS = 100
"""In one lane, whatever the rate limit."""
COMMANDS_PER_MESSAGE = 3
MIN_COMMANDS_PER_MINUTE = 30

Allowance = Literal["within", "just_over", "over"]
Readings = Mapping[str, Appraisal]
"""By text: what `read_without_model` gave, before the transaction began."""


class ReadFirstError(Exception):
    """Undoes the transaction, so that the encoder does not run while other people wait for its lock."""

    def __init__(self, text: str, *, in_story: bool) -> None:
        super().__init__()
        self.text, self.in_story = text, in_story


async def count_message(call: Call, lane: str, *, is_free: bool) -> Allowance:
    """The caller saves the person. With `is_free`, only the queue's length limits it, not the rate."""
    _start_minute_if_due(call)
    call.person.window_messages += not is_free
    limit = 0 if is_free else call.services.settings.user_messages_per_minute
    allowance = _allowance(call.person.window_messages, limit)
    if allowance == "within" and await _is_full(call, lane):
        is_first = await cooldowns.claim(call.db, f"full {lane}", call.now, call.now + MINUTE)
        return "just_over" if is_first else "over"
    return allowance


def count_command(call: Call) -> Allowance:
    """Commands are cheap and have their own count, so that someone past the limit can still `/forget`."""
    _start_minute_if_due(call)
    call.person.window_commands += 1
    return _allowance(call.person.window_commands, _commands_per_minute(call))


async def must_be_read(call: Call, lane: str) -> bool:
    """A pasted message cannot be checked for a crisis until it is fetched, so one a minute gets through."""
    if not any(file.name == PASTED_TEXT for file in call.inbound.attachments) or await _is_full(call, lane):
        return False
    return await cooldowns.claim(call.db, f"pasted {call.person.id}", call.now, call.now + MINUTE)


async def turn_away(call: Call, allowance: Allowance, text: str, readings: Readings) -> Turn | None:
    """`text` is checked for a crisis without the chat model, and is not stored."""
    readers = call.services.readers
    in_story = bool(text) and (await call.scene()).is_story
    if text and readers.read_locally and text not in readings:
        raise ReadFirstError(text, in_story=in_story)
    await turns.keep_key(call.db, key_of(call.inbound), call.now)
    appraisal = readings.get(text) or await read_without_model(readers, text, in_story=in_story)
    appraisal = await concern.in_context(call.db, appraisal, call.inbound, call.person.id, call.now)
    if appraisal.crisis:
        return await _answer_crisis(call, appraisal, text)
    fault: FaultCode = "rate_limit" if _is_past_rate(call) else "flood"
    call.db.after_commit.append(partial(call.services.meter.faults.note, fault))
    notice = await _queue_notice(call, allowance)
    if not appraisal.concern:
        return notice
    # A slash command shows as waiting until it has an answer, so any notice goes first.
    pointer = await concern.point_to_help(
        call.services, call.db, call.person, call.owner, call.inbound, text, call.command_lane
    )
    return notice or pointer


async def _queue_notice(call: Call, allowance: Allowance) -> Turn | None:
    if allowance == "over" or await _is_full(call, call.command_lane):
        return None
    reply = Reply(call.text("That's a lot at once. Give me a minute, then send it again."))
    return await enqueue(
        call.services, call.db, call.wordless, "notice", call.owner, call.command_lane, [reply]
    )


async def _answer_crisis(call: Call, appraisal: Appraisal, text: str) -> Turn | None:
    services, lane = call.services, turns.crisis_lane_of(call.person.id)
    if await _is_full(call, lane) or not await crisis.claim_answer(call.db, call.inbound, call.now):
        return None  # they have just had helplines, or those are on their way
    situation = services.situation(call.person, call.persona, call.place)
    _, decision = decide_message(await call.bond(), appraisal, situation)  # a crisis changes no bond
    plan = Plan(replace(decision, rules=(*decision.rules, "rate_limit")), appraisal)
    columns = decision_columns(plan) | reading_columns(appraisal, situation.tables)
    turn = await enqueue(services, call.db, call.wordless, "notice", call.owner, lane, **columns)
    if turn is None:
        return None
    reply = Reply("", is_private=is_whispered(call), report=plan.report())
    context = TurnContext(services, turn, call.wordless, call.persona)
    return await crisis.respond(context, call.db, call.person, text, reply)


async def _is_full(call: Call, lane: str) -> bool:
    return await turns.waiting(call.db, lane) >= MAX_QUEUED_TURNS


def _is_past_rate(call: Call) -> bool:
    """Otherwise it is their queue that is full."""
    person, messages = call.person, call.services.settings.user_messages_per_minute
    return 0 < messages < person.window_messages or 0 < _commands_per_minute(call) < person.window_commands


def _commands_per_minute(call: Call) -> int:
    messages = call.services.settings.user_messages_per_minute
    return messages and max(messages * COMMANDS_PER_MESSAGE, MIN_COMMANDS_PER_MINUTE)


def _start_minute_if_due(call: Call) -> None:
    """Minutes go by when a message was written. That can be before the last one, if a clock moved back."""
    person, at = call.person, written_at(call.inbound, call.now)
    if abs(at - person.window_at) >= MINUTE:
        person.window_at, person.window_messages, person.window_commands = at, 0, 0


def _allowance(count: int, limit: int) -> Allowance:
    if not limit or count <= limit:
        return "within"
    return "just_over" if count == limit + 1 else "over"
