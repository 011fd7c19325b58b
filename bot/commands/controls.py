"""What `/undo`, `/edit`, `/retry` and `/continue` share: the reply that they act on, and its buttons."""

from dataclasses import replace

from bot.commands.call import Call, QueuedWork
from bot.core.i18n import mark, translate
from bot.core.messages import Member
from bot.rules.bond import shown
from bot.state.bonds import load_bond
from bot.state.exchanges import Exchange, latest_exchange
from bot.state.languages import system_language
from bot.state.records import Choice, Offer, Reply, Tries
from bot.state.steps import Composed, TurnContext
from storage import turn_log, turns
from storage.database import Connection
from storage.owner import Scope
from storage.people import Person
from storage.turns import Kind

MAX_EDIT_LENGTH = 4000
"""As much as a Discord form holds."""
MAX_GROUP_EDIT_LENGTH = 1800
"""It fits one message, so that no part of it stands without the mark that names its editor."""
PRESSED = "pressed"
"""The option of a button's command that holds the key of its offer. It cannot be typed."""

BUILT_ON = mark("Someone else has played on since, so that stays as it is.")
STILL_SENDING = mark("I'm still answering you here. Try again in a moment.")


async def queued(call: Call, kind: Kind, text: str = "") -> QueuedWork:
    """A button acts on its own reply's scene and persona. A typed command acts on whoever spoke last."""
    if pressed := call.option(PRESSED):
        turn = await turn_log.with_key(call.db, pressed)
        return QueuedWork(kind, text, scene=turn["scene"] if turn else None, plan={PRESSED: pressed})
    last = await turn_log.last_speaker(call.db, call.person.id, call.address.conversation)
    return QueuedWork(kind, text, None if call.inbound.reply_to else call.cast.personas.get(last))


async def queued_in_story(call: Call, kind: Kind, text: str = "") -> QueuedWork | None:
    """None if the reply that it would act on is not a story's."""
    work = await queued(call, kind, text)
    in_story = work.scene or (await replace(call, persona=work.persona or call.persona).scene()).is_story
    return work if in_story else None


async def queued_change(call: Call, kind: Kind, text: str = "") -> QueuedWork:
    """A group's everyday talk is everyone's, so no one member may change it."""
    if not call.address.in_group:
        return await queued(call, kind, text)
    if work := await queued_in_story(call, kind, text):
        return work
    raise call.refusal("In a group, that works only in a story.")


def was_pressed(context: TurnContext) -> bool:
    return PRESSED in (context.turn.plan or {})


async def own_exchange(
    context: TurnContext, db: Connection, person: Person, *, if_none: str
) -> Exchange | Composed | None:
    """The latest, if it is theirs to change. Otherwise a refusal, or None for a button that is stale."""
    exchange = await latest_exchange(db, context.history_key)
    if was_pressed(context) and (not exchange or context.turn.plan != {PRESSED: exchange.posted.offer}):
        return None
    if await _has_turn_waiting_aside(context, db):
        return refusal(context, person, STILL_SENDING)
    if exchange is None:
        return refusal(context, person, if_none)
    return exchange if exchange.last["person_id"] == person.id else refusal(context, person, BUILT_ON)


def refusal(context: TurnContext, person: Person, message: str, **values: object) -> Composed:
    """`message` must be marked for translation."""
    language = system_language(person, context.inbound.sender)
    return Composed(Reply(translate(message, language).format(**values)))


async def showing(context: TurnContext, db: Connection, exchange: Exchange, tries: Tries) -> Composed:
    """The reply to an exchange, as one of its tries, with no model call."""
    services, persona_id = context.services, exchange.last["persona_id"]
    persona = services.personas.get(persona_id) or context.persona
    bond = await load_bond(db, context.owner.person_id, persona, services.tables, services.clock())
    reply = Reply(
        tries.current.in_chat,
        speaker=persona.id,
        for_history=tries.current.text,
        redraw=exchange.redrawn(tries),
        report={"score": shown(bond.score), "mood": bond.mood, "delta": 0},
    )
    return Composed(reply)


async def with_buttons(
    context: TurnContext,
    db: Connection,
    reply: Reply,
    exchange: Exchange,
    to: Member,
    key: str,
    language: str,
) -> Reply:
    """`key` is that of the turn which is to hold the offer."""
    tries, address = reply.tries, context.inbound.address
    choices = [Choice(translate("🔄 Retry", language), "retry")]
    if tries.versions and exchange.turn and exchange.turn["route"] == "normal":
        choices.append(Choice(translate("⏩ Continue", language), "continue"))
    if tries.versions and len(tries.current.text) <= max_edit_length(in_group=address.in_group):
        choices.append(Choice(translate("✏️ Edit", language), "edit", asks_for="text"))
    choices += [Choice(translate("↩️ Undo", language), "undo"), *_arrows(tries)]
    guarded = tuple(replace(each, options={**each.options, PRESSED: key}) for each in choices)
    offer = Offer(Member(to.id, to.name), address, reply.speaker, None, guarded, is_standing=True)
    await turn_log.set_offer(db, key, offer.stored())
    text = tries.current.text if tries.versions else ""
    return replace(reply, buttons=offer.buttons(key, text), offer=key)


def max_edit_length(*, in_group: bool) -> int:
    return MAX_GROUP_EDIT_LENGTH if in_group else MAX_EDIT_LENGTH


def _arrows(tries: Tries) -> list[Choice]:
    """They read as "◀ 2/3 ▶"."""
    number, total = tries.showing + 1, len(tries.versions)
    place, arrows = f"{number}/{total}", []
    if number > 1:
        arrows.append(Choice(f"◀ {place}", "retry", {"which": "back"}))
    if number < total:
        arrows.append(Choice("▶" if arrows else f"{place} ▶", "retry", {"which": "next"}))
    return arrows


async def _has_turn_waiting_aside(context: TurnContext, db: Connection) -> bool:
    """In a crowded group, it has left the lane that keeps their turns in order."""
    if context.place.is_dm:
        return False
    theirs = await turns.in_flight(db, Scope(context.owner.person_id, place=context.turn.place))
    return any(
        turns.has_stepped_aside(each) and each.conversation == context.turn.conversation for each in theirs
    )
