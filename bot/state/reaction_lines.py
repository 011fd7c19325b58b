"""How a reaction stands in the history."""

import re
from collections.abc import Sequence

from storage.engines.statement import Row

_LINE = re.compile(r"\[reacted with (\S+)\]")


def reaction_line(emoji: str) -> str:
    return f"[reacted with {emoji}]"


def is_reaction_line(text: str) -> bool:
    return bool(_LINE.fullmatch(text))


def with_reactions_as_notes(rows: Sequence[Row]) -> list[Row]:
    """Each becomes a note on the line that it answered. As the persona's own line, a model would copy it."""
    notes, spoken = {}, []
    for row in rows:
        if row["by_persona"] and (found := _LINE.fullmatch(row["text"])):
            notes[row["turn_id"]] = f" [{row['speaker']} reacted with {found[1]}]"
        else:
            spoken.append(row)
    return [
        {**row, "text": row["text"] + notes[row["turn_id"]]}
        if row["turn_id"] in notes and not row["by_persona"]
        else row
        for row in spoken
    ]
