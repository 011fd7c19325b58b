"""Which of a story's lines are part of the story, to be summarised, recalled or pinned."""

from collections.abc import Sequence

from bot.core.asides import split_asides
from bot.perception.phrases import sounds_like_crisis
from bot.state.reaction_lines import is_reaction_line
from storage.engines.statement import Row


def only_fiction(lines: Sequence[Row]) -> list[Row]:
    """Without real crises, boundary turns and asides. The reader's labels do not count: fiction may be dark.

    The lines are from `storage.memory.story_lines`.
    """
    real = {line["turn_id"] for line in lines if _is_real_talk(line)}
    kept = (line for line in lines if line["turn_id"] not in real and not is_reaction_line(line["text"]))
    return [line | {"text": text} for line in kept if (text := split_asides(line["text"])[0])]


def _is_real_talk(line: Row) -> bool:
    if line["route"] in ("crisis", "boundary") or (line["why"] and _story_of(line["why"]) == "aside"):
        return True
    if line["by_persona"]:
        return False
    # No turn vouches for words that were edited in, or whose turn is no longer on record.
    is_unjudged = line["edits"] or line["route"] is None
    return not split_asides(line["text"])[0] or bool(is_unjudged and sounds_like_crisis(line["text"]))


def _story_of(why: Row) -> str:
    return str(why["decision"].get("story", ""))
