"""What the rule for joining in knows of a channel, and what is kept between one remark and the next."""

from dataclasses import dataclass, field, replace

from bot.core.appraisal import HOSTILE, Appraisal
from bot.core.clock import MINUTE
from bot.core.messages import Address, Inbound, Room
from bot.perception.room_talk import form_of, hush_in, interest_in, is_blunt, tone_of, trouble_in
from bot.rules.bond import Bond
from bot.rules.decision import Decision
from bot.rules.joining import Opening, Said, Talk
from bot.rules.schema import Joining, Pause
from bot.state.bonds import load_bond
from bot.state.cast import load_cast
from bot.state.reaction_lines import is_reaction_line
from bot.state.records import dump, load
from bot.state.server_settings import channel_keys
from bot.state.services import Services
from personas.schema import Persona
from storage import chatter, history, overheard, people
from storage.database import Connection
from storage.overheard import Overheard

LINES_READ = 10
"""Older lines count only toward the personas' share."""


@dataclass(frozen=True)
class Remark:
    """The plan of a remark's turn. It points to the overheard line, and holds none of its words."""

    decision: Decision
    opening: Opening


@dataclass(frozen=True)
class Remarked:
    """For `/why`."""

    at: float
    persona_id: str
    opening: Opening


@dataclass(frozen=True)
class Chatter:
    room: Room = field(default_factory=Room)
    due_at: float | None = None
    """When to ask the rule again."""
    quiet_until: float = 0
    tried: tuple[float, ...] = ()
    ignored: int = 0
    noticed_at: float = 0
    """When a remark last said that it came from an AI."""
    last: Remarked | None = None


async def load_chatter(db: Connection, address: Address) -> Chatter:
    row = await chatter.get(db, address.place.key, channel_keys(address)[0])
    return load(Chatter, row["state"]) if row else Chatter()


async def save_chatter(db: Connection, address: Address, state: Chatter, now: float) -> None:
    """Lock the server before loading it."""
    where = {"place": address.place.key, "channel": channel_keys(address)[0], "address": dump(address)}
    await chatter.save(db, **where, state=dump(state), due_at=state.due_at, at=now)


def end_of(pause: Pause, at: float, rules: Joining) -> float:
    return at + rules.keep_out_minutes[pause] * MINUTE


async def load_talk(
    services: Services, db: Connection, address: Address, persona: Persona, state: Chatter
) -> Talk:
    now, rules = services.clock(), services.tables.joining
    heard = await overheard.recent(db, address.conversation, now)
    # Past the oldest overheard line, the history alone would overstate the personas' share.
    since = heard[0].at if len(heard) == overheard.MAX_LINES else now - overheard.KEEP_SECONDS
    lines = [
        Said(row["at"], "" if row["by_persona"] else row["speaker"])
        for row in await history.recent(db, address.conversation)
        if row["at"] >= since and not (row["by_persona"] and is_reaction_line(row["text"]))
    ]
    names = {each.name for each in heard if not each.persona_id} | {line.speaker for line in lines}
    lines += [Said(each.at, "" if each.persona_id else each.member_id) for each in heard[:-LINES_READ]]
    latest = heard[-LINES_READ:]
    bonds = {
        member_id: await bond_with(services, db, address, persona, member_id)
        for member_id in {each.member_id for each in latest}
    }
    lines += [replace(_read(each, persona, names), score=bonds[each.member_id].score) for each in latest]

    # Trouble is noted as it arrives. This adds edits, talk from before the channel was chatty, and readings.
    ends = [
        end_of(trouble, each.at, rules)
        for each in heard
        if not each.persona_id and (trouble := trouble_in(each.text))
    ]
    longest = max(rules.keep_out_minutes.values()) * MINUTE
    for row in await chatter.distress_since(db, address.conversation, now - longest):
        ends.append(end_of("crisis" if row["route"] == "crisis" else "grief", row["at"], rules))
    return Talk(
        sorted(lines, key=lambda line: line.at), max([state.quiet_until, *ends]), state.tried, state.ignored
    )


async def bond_with(
    services: Services, db: Connection, address: Address, persona: Persona, member_id: str
) -> Bond:
    """A stranger is at the baseline, and gets no row."""
    visitor = await people.find(db, address.platform, member_id, address.place.key)
    return await load_bond(
        db, visitor.person.id if visitor else 0, persona, services.tables, services.clock()
    )


async def awaiting_answer(services: Services, db: Connection, inbound: Inbound, at: float) -> str:
    """The persona whose remark on the sender's line is the last thing said here, and only just."""
    state, seconds = await load_chatter(db, inbound.address), services.tables.follow_ups.seconds
    # Whatever is not overheard leaves a pause behind, so no pause since means no such message.
    if state.last is None or not state.quiet_until <= state.last.at <= at <= state.last.at + seconds:
        return ""
    heard = await overheard.recent(db, inbound.address.conversation, at)
    return heard[-1].persona_id if heard and heard[-1].member_id == inbound.sender.id else ""


async def excusing_hush(
    services: Services, db: Connection, address: Address, text: str, appraisal: Appraisal
) -> Appraisal:
    """In a group, asking for quiet is free. Only where it speaks uninvited may that be blunt."""
    if appraisal.trigger not in HOSTILE or not address.in_group:
        return appraisal
    cast = await load_cast(services.personas, db, address)
    hush = hush_in(text, cast.names)
    if cast.server.chattiness(address):
        is_free = hush == "only" or (hush == "with_more" and appraisal.trigger == "rudeness")
    else:
        is_free = hush == "only" and not is_blunt(text)
    return replace(appraisal, trigger="none") if is_free else appraisal


def _read(line: Overheard, persona: Persona, names: set[str]) -> Said:
    if line.persona_id:
        return Said(line.at, "")
    form = "aside" if line.mentions or line.reply_to else form_of(line.text, sorted(names - {line.name}))
    return Said(
        line.at, line.member_id, line.key, form, interest_in(line.text, persona), tone=tone_of(line.text)
    )
