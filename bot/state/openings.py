"""How a talk opens: the greeting that the model sees, and lines that were played before `/story on`."""

from bot.core.clock import DAY
from personas.roleplay import is_for_roleplay, narrates
from personas.schema import Persona
from storage import history, turn_log
from storage.database import Connection
from storage.engines.statement import Row
from storage.memory import summaries

MAX_OPENING_MESSAGES = 5
OPENING_SECONDS = DAY
MAX_HELLO_BYTES = 12
"""Someone who has said no more than this, and has seen no greeting, would rather have the greeting."""


async def remove_greetings(db: Connection, history_key: str, persona_id: str = "") -> None:
    """Before another is added. One that has been summarised stays, or the summary would go with it."""
    summary = await summaries.of(db, history_key)
    for line in await history.recent_greetings(db, history_key):
        if line["id"] >= summary.until and persona_id in ("", line["persona_id"]):
            await history.remove(db, line)


async def unedited_greetings(db: Connection, history_key: str) -> set[int]:
    """Their ids. These are the card's own words, so nothing is lost by replacing one."""
    return {line["id"] for line in await history.recent_greetings(db, history_key) if not line["edits"]}


async def played_opening(db: Connection, history_key: str, persona: Persona, now: float) -> list[Row]:
    """The lines from the last greeting on, if they are few and fresh, and look like play. Otherwise none."""
    lines = await history.recent(db, history_key)
    if greetings := await history.recent_greetings(db, history_key):
        lines = [line for line in lines if line["id"] >= greetings[-1]["id"]]
    said = [line["text"] for line in lines if not line["by_persona"]]
    if not lines or len(said) > MAX_OPENING_MESSAGES or now - lines[0]["at"] > OPENING_SECONDS:
        return []
    if not greetings and len("".join(said).encode()) <= MAX_HELLO_BYTES:
        return []
    if (await summaries.of(db, history_key)).until > lines[0]["id"]:
        return []
    for turn_id in {line["turn_id"] for line in lines}:
        if (turn := await turn_log.get(db, turn_id)) and _was_in_earnest(turn):
            return []
    is_cards_greeting = bool(greetings and persona.greetings)
    if is_for_roleplay(persona) or (is_cards_greeting and (not said or narrates(lines[0]["text"]))):
        return lines
    return lines if said and narrates(said[0]) else []


def _was_in_earnest(turn: Row) -> bool:
    appraisal = (turn["why"] or {}).get("appraisal") or {}
    return turn["route"] == "crisis" or bool(appraisal.get("concern"))
