"""One message, several personas. Each turn queues the next in the transaction that records its own delivery.

The first turn fixes who follows, and the list only ever gets shorter, so no exchange can run on.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from bot.core.messages import Inbound
from bot.rules.schema import MAX_REPLIES
from bot.state.queue import enqueue, message_key
from bot.state.records import Plan, Relay, Reply, decision_columns, dump, load
from bot.state.steps import TurnContext
from storage import history, turn_log, turns
from storage.database import Connection
from storage.engines.statement import Row
from storage.owner import Scope
from storage.turns import Turn


def relay_key(key: str, position: int) -> str:
    """For the turn of a later persona, and for its own copy of a message in a DM."""
    return message_key(f"relay {position}:", key)


def with_copies(keys: Iterable[str]) -> list[str]:
    """In a DM, each persona that answered a message has it in its own history."""
    return [each for key in keys for each in (key, *(relay_key(key, n) for n in range(1, MAX_REPLIES)))]


def asking(others: tuple[str, ...]) -> dict[str, Any] | None:
    """All the plan that a message has before it is read: the personas that it names after the first."""
    return {"relay": dump(Relay(after=others))} if others else None


def relay_of(turn: Turn | Row | None) -> Relay | None:
    plan = turn.plan if isinstance(turn, Turn) else turn and turn["plan"]
    return load(Relay, plan["relay"]) if plan and "relay" in plan else None


def still_to_answer(turn: Turn) -> tuple[str, ...]:
    return relay.after if (relay := relay_of(turn)) else ()


def turns_before(turn: Turn) -> list[int]:
    """Those that have answered the same message."""
    return relay.turns_before if (relay := relay_of(turn)) else []


async def pass_on(context: TurnContext, db: Connection, sent: Reply) -> None:
    """Queue the next persona's turn, before this one ends.

    Nobody follows a reply that stays out of the history, such as "say that again?" or a limit's notice.
    """
    turn = context.turn
    if not (sent.for_history and relay_of(turn)) or sent.replaces:
        return
    row = await turn_log.get(db, turn.id)  # an edit or a reset may have changed the plan
    if not (row and (relay := relay_of(row))) or (relay.rule and not sent.hands_over):
        return
    plan = load(Plan, row["plan"])
    # Only the labels go on: the reader wrote its notes with the first persona's history in view.
    plan = replace(
        plan,
        appraisal=plan.why().appraisal,
        missed=plan.missed if relay.rule else "",
        awaits_facts=False,
        awaits_events=False,
    )
    moved = replace(turn, place=row["place"], conversation=row["conversation"])  # as a Telegram group can
    onward = replace(relay, before=(*relay.before, (context.persona.id, turn.id)))
    await queue_next(context.at(moved), db, plan, onward)


async def queue_next(context: TurnContext, db: Connection, plan: Plan, relay: Relay) -> None:
    """Whoever may no longer speak here is skipped. A hand-off then goes back to the first persona."""
    turn, said, columns = context.turn, context.inbound, {}
    cast = await context.load_cast(db)
    if after := tuple(each for each in relay.after if each in cast.personas):
        persona_id, plan = after[0], replace(plan, relay=replace(relay, after=after[1:]))
    elif relay.rule and relay.before[0][0] in cast.personas:
        persona_id, first_turn = relay.before[0]
        plan = replace(plan, relay=None, retries=first_turn)  # its answer takes the promise's place
        columns = {"state": "decided", **decision_columns(plan)}
    else:
        return
    if said.address.in_group:  # the scene may have changed since the message
        columns["scene"] = turn.scene
    await enqueue(
        context.services,
        db,
        Inbound(said.address, said.message_id, said.sender, handle=said.handle, room=said.room),
        "relay",
        replace(context.owner, persona_id=persona_id),
        turns.lane_of(context.owner.person_id, persona_id),
        key=relay_key(turn.key, len(relay.before)),
        place=turn.place,
        conversation=turn.conversation,
        plan=dump(plan),
        **columns,
    )


async def leave_out(db: Connection, person_id: int, persona_id: str) -> None:
    """After a fresh start, a persona does not get its turn at a message from before it."""
    for turn in await turns.in_flight(db, Scope(person_id)):
        if turn.plan and (relay := relay_of(turn)) and persona_id in relay.after:
            rest = replace(relay, after=tuple(each for each in relay.after if each != persona_id))
            await turn_log.annotate(db, turn.id, plan=turn.plan | {"relay": dump(rest)})


async def lines_before(context: TurnContext, db: Connection, relay: Relay | None) -> list[Row]:
    """The person's message and the earlier personas' replies to it, as the history now has them."""
    lines = []
    for persona_id, turn_id in relay.before if relay else ():
        lines += await history.exchange(db, replace(context.owner, persona_id=persona_id), turn_id)
    return lines


async def message_behind(context: TurnContext, db: Connection, relay: Relay | None) -> Row | None:
    """The line that a later persona answers, unless it has been deleted or erased."""
    lines = await lines_before(context, db, relay and replace(relay, before=relay.before[:1]))
    return next((row for row in lines if not row["by_persona"]), None)
