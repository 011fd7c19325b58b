"""`/vouch`: put in a good word for another member. It tells of no quarrel that the server has not seen."""

import math

from bot.commands.call import Call, QueuedWork
from bot.commands.declaration import Command, Option
from bot.commands.talk import PERSONA
from bot.core.clock import HOUR
from bot.core.i18n import mark, plural, translate
from bot.core.markdown import escape, member_name, signed
from bot.core.messages import Member
from bot.rules.bond import ANNOYED, COLD_WAR, Bond, shown
from bot.rules.decide import decide_vouch
from bot.rules.situation import Situation
from bot.rules.vouching import Refusal, Voucher, paid, refusal_of, score_needed, vouched_for, wait_left
from bot.state.bonds import load_bond, save_bond
from bot.state.languages import spoken_language, system_language
from bot.state.records import Plan, Reply
from bot.state.steps import Composed, Decided, TurnContext
from storage import bonds, people, turn_log
from storage.database import Connection
from storage.owner import Scope
from storage.people import Person

REFUSALS: dict[Refusal, str] = {
    "switched_off": mark("Whoever runs this bot has turned vouching off."),
    "new_here": mark("Talk with {name} here before you vouch for anyone."),
    "too_soon": mark("You have vouched for someone lately. Try again in {wait} h."),
    "not_close": mark(
        "{name} doesn't know you well enough yet. Vouching needs intimacy {intimacy}, which takes {days} "
        "of friendly talk."
    ),
    "just_linked": mark("After accounts are linked or unlinked, vouching has to wait for {linking}."),
    "low_score": mark("Vouching needs a score of {score} or more with {name}. `/mood` shows yours."),
}
NO_QUARREL = mark(
    "This server has seen no quarrel between {name} and {friend}, so that cost you nothing. If there is one, "
    "your friend can show it here with `/mood {id}`, and then you can vouch."
)
NO_ROOM = mark(
    "Friends can do no more for {friend} with {name} just now, so that cost you nothing. "
    "`/gift apology_letter` from your friend would help."
)
SOFTENED = mark("Vouched for {friend}: the grudge is softer. Your score {change}, now {score}.")
SHORTENED = mark("Vouched for {friend}: the cold war is shorter. Your score {change}, now {score}.")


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
        raise call.refusal("You can't vouch for yourself.")
    if friend.is_anonymous:
        raise call.refusal("That message was sent anonymously, so I can't tell whom you mean.")
    return QueuedWork("vouch", persona=call.find_persona(call.option("persona")))


async def hear_vouch(context: TurnContext, db: Connection, person: Person) -> Decided | Composed:
    persona, sender = context.persona, context.inbound.sender
    bond, situation = await context.load_for_rules(db, person)
    has_talked_here = persona.id in await turn_log.personas_met(db, person.id, context.turn.place)
    voucher = Voucher(bond, has_talked_here, await bonds.latest_by_rule(db, person.id))
    friend = member_name(_friend_named(context).name)

    def refused(cause: str) -> Composed:
        language = system_language(person, sender)
        text = translate(cause, language)
        names = {"name": escape(persona.name), "id": persona.id, "friend": friend}
        return Composed(Reply(text.format(**names, **_figures(voucher, situation, language))))

    if refusal := refusal_of(voucher, situation):
        return refused(REFUSALS[refusal])
    friend_id = await _find_friend(context, db)
    if friend_id is None:
        return refused(NO_QUARREL)
    theirs = await load_bond(db, friend_id, persona, situation.tables, situation.now)
    if not await _is_quarrel_known_here(context, db, friend_id, theirs):
        return refused(NO_QUARREL)
    if (helped := vouched_for(theirs, situation)) is None:
        return refused(NO_ROOM)

    after = paid(bond, situation)
    receipt = translate(
        SHORTENED if theirs.in_cold_war else SOFTENED, spoken_language(person, sender)
    ).format(friend=friend, change=signed(after.score - bond.score), score=signed(shown(after.score)))
    decision = decide_vouch(bond, after, situation, for_cold_war=theirs.in_cold_war)
    return Decided(
        Plan(decision, None, footnote=receipt),
        after,
        line="*puts in a good word for a friend*",  # with no name, which the friend's `/forget` would miss
        also=lambda db: save_bond(db, friend_id, persona, situation.tables, helped, context.place),
    )


def _friend_named(context: TurnContext) -> Member:
    assert context.inbound.target, "`vouch` queues no turn without one"
    return context.inbound.target


async def _find_friend(context: TurnContext, db: Connection) -> int | None:
    """Locked again, since they may have linked or been erased."""
    turn = context.turn
    visitor = await people.find(db, turn.platform, _friend_named(context).id, turn.place, lock=True)
    return visitor.person.id if visitor else None


async def _is_quarrel_known_here(context: TurnContext, db: Connection, person_id: int, bond: Bond) -> bool:
    """It began here, or has shown here since. A cold war counts apart from the grudge that led to it."""
    if not bond.is_upset:
        return False
    persona_id, place = context.persona.id, context.turn.place
    edge = (COLD_WAR if bond.in_cold_war else ANNOYED) + 0.5  # scores are rounded into their bands
    if (began := await bonds.last_fall_to(db, person_id, persona_id, edge)) is None:
        return False
    if began["place"] == place or began["rule"] == "operator":
        return True
    return await turn_log.has_shown_mood(db, Scope(person_id, persona_id, place), began["at"])


def _figures(voucher: Voucher, situation: Situation, language: str) -> dict[str, object]:
    def days(count: int) -> str:
        return plural("{count} day", "{count} days", count, language)

    bounds = situation.tables.vouching
    return {
        "wait": math.ceil(wait_left(voucher, situation) / HOUR),
        "linking": days(bounds.days_after_linking),
        "intimacy": bounds.min_intimacy,
        "days": days((0, *situation.tables.scoring.intimacy_days)[bounds.min_intimacy]),
        "score": signed(score_needed(voucher, situation)),
    }


COMMANDS = (
    Command(
        "vouch",
        mark("Spend some of your score on a friend I'm upset with"),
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
