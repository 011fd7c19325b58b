"""What the rule for joining in knows of a channel, and what is kept between one remark and the next."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.core.appraisal import HOSTILE, Appraisal
from bot.core.clock import MINUTE
from bot.core.messages import Address, Room
from bot.perception.room_talk import form_of, hush_in, interest_in, is_light, trouble_in
from bot.rules.bond import Bond
from bot.rules.decision import Decision
from bot.rules.joining import Opening, Said, Talk
from bot.rules.schema import Joining, Pause
from bot.state.bonds import load_bond
from bot.state.cast import load_cast
from bot.state.records import dump, load
from bot.state.server_settings import channel_keys
from bot.state.services import Services
from personas.schema import Persona
from storage import chatter, history, overheard, people
from storage.database import Connection
from storage.overheard import Overheard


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
    spoken = [row for row in await history.recent(db, address.conversation) if row["at"] >= since]
    lines = [Said(row["at"], "" if row["by_persona"] else row["speaker"]) for row in spoken]
    lines += [Said(each.at, "" if each.persona_id else each.name) for each in heard[: -rules.moved_on_lines]]
    names = {each.name for each in heard} | {line.speaker for line in lines}
    for each in heard[-rules.moved_on_lines :]:
        lines.append(await _read(services, db, address, persona, each, sorted(names - {each.name})))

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
    services: Services, db: Connection, address: Address, persona: Persona, line: Overheard
) -> Bond:
    """A stranger is at the baseline, and gets no row."""
    visitor = await people.find(db, address.platform, line.member_id, address.place.key)
    return await load_bond(
        db, visitor.person.id if visitor else 0, persona, services.tables, services.clock()
    )


async def excusing_hush(
    services: Services, db: Connection, address: Address, text: str, appraisal: Appraisal
) -> Appraisal:
    """In a chatty channel, asking for quiet is free, however bluntly. An insult added to it is not."""
    if appraisal.trigger not in HOSTILE or not address.in_group:
        return appraisal
    cast = await load_cast(services.personas, db, address)
    hush = cast.server.chattiness(address) and hush_in(text, cast.names)
    is_free = hush == "only" or (hush and appraisal.trigger == "rudeness")
    return replace(appraisal, trigger="none") if is_free else appraisal


async def _read(
    services: Services,
    db: Connection,
    address: Address,
    persona: Persona,
    line: Overheard,
    others: Sequence[str],
) -> Said:
    if line.persona_id:
        return Said(line.at, "")
    form = "personal" if line.mentions or line.reply_to else form_of(line.text, others)
    said = Said(
        line.at, line.name, line.key, form, interest_in(line.text, persona), is_light=is_light(line.text)
    )
    return replace(said, score=(await bond_with(services, db, address, persona, line)).score)
