"""`/mood` and `/history`. In a group, neither shows what happened anywhere else, beyond the score."""

from datetime import datetime

from bot.bonds import load_bond
from bot.commands.call import Answer, Call
from bot.commands.declaration import Command
from bot.commands.talk import PERSONA
from bot.harness.languages import system_language
from bot.i18n import mark, translate
from bot.messages import Member
from bot.mood_card.card import MoodCard, Point
from bot.rules.bond import LIMIT, shown
from bot.rules.reasons import GIFT_PREFIX, QUARRELS, may_show, reason_for_person
from bot.rules.scoring import intimacy_of
from bot.services import Services
from bot.text import escape, signed
from personas.schema import Mood, Persona
from personas.stock_lines import stock_line
from storage import bonds, people
from storage.database import Connection
from storage.engines.statement import Row
from storage.history import Owner

FACES: dict[Mood, tuple[str, str]] = {
    "loving": ("🥰", mark("loving")),
    "happy": ("😊", mark("happy")),
    "content": ("🙂", mark("content")),
    "neutral": ("😐", mark("neutral")),
    "annoyed": ("😒", mark("annoyed")),
    "angry": ("😠", mark("angry")),
    "furious": ("😡", mark("furious")),
    "cold_war": ("🥶", mark("cold war")),
}
BAR_CELLS = 10
LEDGER_ROWS = 200
HISTORY_LINES = 10


def mood_label(mood: Mood, language: str) -> str:
    return translate(FACES[mood][1], language)


async def show_mood(call: Call) -> Answer:
    persona, tables = call.find_persona(call.option("persona")), call.services.tables
    bond = await call.bond(persona)
    score = shown(bond.score)
    filled = round((score + LIMIT) / (2 * LIMIT) * BAR_CELLS)
    face, band = FACES[bond.mood][0], mood_label(bond.mood, call.language)
    lines = [
        f"{face} **{escape(persona.name)}**: {band} ({signed(score)})",
        "▰" * filled + "▱" * (BAR_CELLS - filled),
        call.text("Intimacy: {level} of 5", level=intimacy_of(bond, tables)),
    ]
    if bond.reason and may_show(bond.reason_place, call.address.place):
        lines.append(
            call.text(
                "Last reason: {reason}", reason=escape(reason_for_person(bond.reason, tables, call.language))
            )
        )
    if bond.in_cold_war:
        lines.append(call.text("`/gift apology_letter` would mean more."))
    line = stock_line(
        persona, f"mood_{bond.mood}", call.language, user=escape(call.sender.name), seed=int(call.now)
    )
    return Answer("\n".join([*lines, "", line]), speaker=persona, upload="mood_card")


async def show_history(call: Call) -> Answer:
    persona = call.find_persona(call.option("persona"))
    entries = _with_decay_joined(await _visible_entries(call.db, call.person.id, persona, call.address.place))
    if not entries:
        return Answer(
            call.text("Nothing has changed between you and {name} here yet.", name=escape(persona.name))
        )
    zone, tables = call.preferences.zone, call.services.tables
    lines = [
        f"- {datetime.fromtimestamp(entry['at'], zone):%m-%d %H:%M} · **{signed(entry['change'])}** → "
        f"{signed(shown(entry['score']))} · {escape(reason_for_person(entry['rule'], tables, call.language))}"
        for entry in reversed(entries[-HISTORY_LINES:])
    ]
    heading = call.text(
        "Recent changes with **{name}** ({zone}):", name=escape(persona.name), zone=escape(str(zone))
    )
    return Answer("\n".join([heading, *lines]))


async def mood_card(
    services: Services, db: Connection, owner: Owner, persona: Persona, member: Member
) -> MoodCard | None:
    if (person := await people.get(db, owner.person_id)) is None:
        return None
    now, language = services.clock(), system_language(person, member)
    bond = await load_bond(db, person.id, persona, services.tables, now)
    points = [_point(entry) for entry in await _visible_entries(db, person.id, persona, owner.place)]
    return MoodCard(
        persona.name,
        member.name,
        avatar=None,
        mood=bond.mood,
        mood_label=mood_label(bond.mood, language),
        score=shown(bond.score),
        intimacy=intimacy_of(bond, services.tables),
        points=(*points, Point(now, bond.score)),
        language=language,
    )


async def _visible_entries(db: Connection, person_id: int, persona: Persona, place: str) -> list[Row]:
    return [
        row
        for row in await bonds.entries(db, person_id, persona.id, LEDGER_ROWS)
        if may_show(row["place"], place)
    ]


def _point(entry: Row) -> Point:
    if entry["rule"].startswith(GIFT_PREFIX):
        return Point(entry["at"], entry["score"], "gift")
    return Point(entry["at"], entry["score"], "quarrel" if entry["rule"] in QUARRELS else "")


def _with_decay_joined(entries: list[Row]) -> list[Row]:
    """A run of drift is one line, and none at all when it is too slight to see."""
    joined: list[Row] = []
    for entry in entries:
        if joined and entry["rule"] == joined[-1]["rule"] == "decay":
            joined.append(entry | {"change": entry["change"] + joined.pop()["change"]})
        else:
            joined.append(entry)
    return [entry for entry in joined if entry["rule"] != "decay" or abs(entry["change"]) >= 0.5]


COMMANDS = (
    Command("mood", mark("See how I feel about you"), show_mood, (PERSONA,)),
    Command(
        "history", mark("See what has changed my mood lately"), show_history, (PERSONA,), audience="private"
    ),
)
