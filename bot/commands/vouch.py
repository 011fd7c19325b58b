"""`/vouch`: put in a good word for another member. No answer depends on the mood toward them."""

import math

from bot.commands.call import Call, QueuedWork
from bot.commands.declaration import Command, Option
from bot.commands.talk import PERSONA
from bot.core.clock import HOUR
from bot.core.i18n import mark, translate
from bot.core.markdown import escape, member_name, signed
from bot.core.messages import Member
from bot.rules.bond import shown
from bot.rules.decide import decide_vouch
from bot.rules.situation import Situation
from bot.rules.vouching import PROVING_DAYS, Refusal, Voucher, paid, refusal_of, vouched_for
from bot.state.bonds import load_bond, save_bond
from bot.state.languages import spoken_language, system_language
from bot.state.records import Plan, Reply
from bot.state.steps import Composed, Decided, TurnContext
from bot.state.vouches import start_wait, wait_left
from storage import bonds, people, turns
from storage.database import Connection
from storage.people import Person, Visitor

REFUSALS: dict[Refusal, str] = {
    "switched_off": mark("Whoever runs this bot has turned vouching off."),
    "new_here": mark("Talk with {name} here before you vouch for anyone."),
    "too_soon": mark("You have vouched for someone lately. Try again in {wait} h."),
    "not_close": mark(
        "{name} doesn't know you well enough yet. Vouching needs intimacy {intimacy}, which takes {days} "
        "days of friendly talk."
    ),
    "borrowed": mark(
        "Your accounts were linked or unlinked. Before you vouch, earn points with {name} by kind words on "
        "two occasions, at least {proving} days apart."
    ),
    "low_score": mark("Vouching needs a score of {score} or more with {name}. `/mood` shows yours."),
}
NOT_YOURSELF = mark("You can't vouch for yourself.")


async def vouch(call: Call) -> QueuedWork:
    friend = call.inbound.target
    if not call.address.in_group:
        raise call.refusal("Vouching is done in a server or group that you share with your friend.")
    if call.sender.is_anonymous:
        raise call.refusal("I can't tell who you are. Send that as yourself.")
    if friend is None:
        raise call.refusal(
            "Name another member, who is not a bot. On Telegram, send `/vouch` as a reply to their message."
        )
    if friend.id == call.sender.id:
        raise call.refusal(NOT_YOURSELF)
    if friend.is_anonymous:
        raise call.refusal("That message was sent anonymously, so I can't tell whom you mean.")
    return QueuedWork("vouch", persona=call.find_persona(call.option("persona")))


async def lock_both(context: TurnContext, db: Connection) -> None:
    """In the order of their ids, or two who vouch for each other could each wait for the other's lock."""
    friend = await _find_friend(context, db)
    for person_id in sorted({context.owner.person_id, *([friend.person.id] if friend else [])}):
        await people.lock(db, person_id)


async def hear_vouch(context: TurnContext, db: Connection, person: Person) -> Decided | Composed:
    """After `lock_both`."""
    persona, language = context.persona, system_language(person, context.inbound.sender)
    bond, situation = await context.load_for_rules(db, person)
    tables, now, name = situation.tables, situation.now, _friend_named(context).name
    voucher = Voucher(
        bond,
        await _has_talked_here(context, db, person.id),
        await wait_left(db, person.id, tables, now),
        await bonds.spans_by_rule(db, person.id, persona.id),
    )
    if refusal := refusal_of(voucher, situation):
        return Composed(Reply(_explained(refusal, voucher, situation, language)))
    friend = await _find_friend(context, db, lock=True)  # again, since they may have linked or been forgotten
    if friend and friend.person.id == person.id:
        return Composed(Reply(translate(NOT_YOURSELF, language)))
    if not (friend and await _has_talked_here(context, db, friend.person.id)):
        text = translate("You can vouch only for a person who has talked with {name} here.", language)
        return Composed(Reply(text.format(name=escape(persona.name))))

    async def record(db: Connection) -> None:
        theirs = await load_bond(db, friend.person.id, persona, tables, now)
        await save_bond(db, friend.person.id, persona, tables, vouched_for(theirs, situation), context.place)
        await start_wait(db, person.id, now, tables.vouching.every_hours * HOUR)

    after = paid(bond, situation)
    receipt = translate(
        "Vouched for {name}: your score {change}, now {score}. They can see what it did with `/mood`.",
        spoken_language(person, context.inbound.sender),
    ).format(
        name=member_name(name), change=signed(after.score - bond.score), score=signed(shown(after.score))
    )
    line = f"*puts in a good word with {persona.name} for {' '.join(name.replace('*', '').split())}*"
    plan = Plan(decide_vouch(bond, after, situation), None, footnote=receipt)
    return Decided(plan, after, line=line, also=record)


def _friend_named(context: TurnContext) -> Member:
    assert context.inbound.target, "`vouch` queues no turn without one"
    return context.inbound.target


async def _find_friend(context: TurnContext, db: Connection, *, lock: bool = False) -> Visitor | None:
    return await people.find(
        db, context.turn.platform, _friend_named(context).id, context.turn.place, lock=lock
    )


async def _has_talked_here(context: TurnContext, db: Connection, person_id: int) -> bool:
    """Old turns are pruned, and the ledger is not."""
    persona_id, place = context.persona.id, context.turn.place
    if persona_id in await turns.personas_met(db, person_id, place):
        return True
    return await bonds.has_entry_in(db, person_id, persona_id, place)


def _explained(refusal: Refusal, voucher: Voucher, situation: Situation, language: str) -> str:
    bounds = situation.tables.vouching
    return translate(REFUSALS[refusal], language).format(
        name=escape(situation.persona.name),
        wait=math.ceil(voucher.wait / HOUR),
        intimacy=bounds.min_intimacy,
        days=(0, *situation.tables.scoring.intimacy_days)[bounds.min_intimacy],
        proving=PROVING_DAYS,
        score=signed(bounds.min_score),
    )


COMMANDS = (
    Command(
        "vouch",
        mark("Spend some of your score on a friend I'm upset with. It is spent even if they don't need it"),
        vouch,
        (
            Option(
                "member",
                mark("Your friend. On Telegram, reply to their message"),
                kind="member",
                required=True,
            ),
            PERSONA,
        ),
    ),
)
