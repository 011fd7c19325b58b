"""Example dialogue, between a card's one block of text and a persona's exchanges."""

import re
from collections.abc import Iterable

from personas.errors import PersonaError
from personas.schema import MAX_TEXT_LENGTH, Example

_START = re.compile(r"<start>|END_OF_DIALOG", re.IGNORECASE)
_USERS = r"\{\{(?:random_)?user(?:_\d)?\}\}|<user>|you|user|用户"


def parse_examples(text: str, names: Iterable[str]) -> tuple[Example, ...]:
    """Text with no speaker counts as the character's. A question that nobody answers is dropped."""
    if len(text) > MAX_TEXT_LENGTH:
        raise PersonaError(f"The example dialogue is over {MAX_TEXT_LENGTH:,} characters. Shorten it.")
    speaker = _speaker_pattern(names)
    examples = []
    for block in _START.split(text):
        opening, *turns = speaker.split(block)
        asked: list[str] = []
        for is_user, said in [(None, opening), *zip(turns[::2], turns[1::2], strict=True)]:
            if is_user:
                asked.append(said.strip())
            elif said.strip():
                examples.append(Example(user="\n".join(asked).strip(), reply=said.strip()))
                asked = []
    return tuple(examples)


def split_off_dialogue(text: str, names: Iterable[str]) -> tuple[str, str]:
    """A description, and the dialogue that follows it."""
    turn = next((turn for turn in _speaker_pattern(names).finditer(text) if turn[1]), None)
    return (text[: turn.start()].strip(), text[turn.start() :]) if turn else (text, "")


def render_examples(examples: Iterable[Example]) -> str:
    lines = []
    for example in examples:
        lines.append("<START>")
        if example.user:
            lines.append("{{user}}: " + example.user)
        lines.append("{{char}}: " + example.reply)
    return "\n".join(lines)


def _speaker_pattern(names: Iterable[str]) -> re.Pattern[str]:
    characters = "|".join([r"\{\{char\}\}|<bot>|<char>", *(re.escape(name) for name in names if name)])
    return re.compile(rf"^[ \t]*(?:{characters}|({_USERS})) ?[:：]", re.IGNORECASE | re.MULTILINE)
