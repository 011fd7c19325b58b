"""Escapes user and card text, so that it cannot imitate a prompt's structure."""

import re
from functools import lru_cache

from bot.core.scene import Line, Scene
from bot.models.tokens import shorten

NAME_TOKENS = 16

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\u202a-\u202e\u2060-\u2069\ufeff\U000e0000-\U000e007f]")
# Servers read a chat template's special tokens even inside a message. `<div>` and `<3` are left alone.
_OPENS_TOKEN = re.compile(
    r"<(?=[|｜]|\w{1,20}\|>|\s*/?\s*direction\b|/?(?:s|bos|eos|think|sys|reponame|filename|[a-z]+(?:_[a-z]+)+)>)",
    re.IGNORECASE,
)
_BRACKET_TOKEN = re.compile(r"\[(/?(?:INST|SYSTEM_PROMPT|THINK|TOOL_\w+|AVAILABLE_TOOLS|gMASK))\]")
_NOT_IN_NAMES = str.maketrans(':："[]<>', "  '()‹›")
_ROLES = ("system", "assistant", "direction")


def defuse(text: str) -> str:
    return _BRACKET_TOKEN.sub(r"(\1)", _OPENS_TOKEN.sub("‹", _INVISIBLE.sub("", text)))


def passage(text: str, tokens: int) -> str:
    return defuse(shorten(text, tokens)).strip()


def one_line(text: str, tokens: int) -> str:
    return " ".join(passage(text, tokens).split())


def quoted(text: str, tokens: int) -> str:
    """One line in quotation marks that it cannot close."""
    return '"{}"'.format(one_line(text, tokens).replace('"', "'"))


@lru_cache(maxsize=256)
def plain_name(name: str) -> str:
    return " ".join(one_line(name, NAME_TOKENS).translate(_NOT_IN_NAMES).split()) or "Someone"


def label(line: Line, scene: Scene) -> str:
    """Who said it. No name can hold square brackets, so nobody can give themselves these marks."""
    name = plain_name(line.speaker)
    if line.persona_id:
        return name if line.persona_id == scene.persona.id else f"{name} [another character]"
    taken = (plain_name(scene.persona.name).casefold(), plain_name(scene.persona.char).casefold(), *_ROLES)
    name = f"{name} [member]" if name.casefold() in taken else name
    return f"{name} [overheard]" if line.is_overheard else name


def attributed(line: Line, scene: Scene, tokens: int) -> str:
    """`Name: text`. Further lines are marked, so that none can start with someone else's name."""
    return f"{label(line, scene)}: " + "\n> ".join(passage(line.text, tokens).splitlines())
