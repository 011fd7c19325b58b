"""A card's expression pictures, as portraits. Only the picture chosen for each face is ever opened."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from personas.cards.assets import Assets
from personas.cards.limits import MAX_TRIES_PER_FACE
from personas.cards.values import Fields, as_fields, as_list, as_text
from personas.errors import PersonaError
from personas.names import fold
from personas.portraits import Face

# The best fit comes first, and an export uses that name. Of SillyTavern's 28, these fit no face: confusion,
# desire, embarrassment, fear, grief, nervousness, remorse and surprise.
EXPRESSIONS: dict[Face, tuple[str, ...]] = {
    "loving": ("love", "loving", "affection", "fond", "admiration", "gratitude", "喜欢", "喜爱"),
    "happy": (
        "joy", "happy", "happiness", "joyful", "amusement", "excitement", "excited", "laugh", "laughing",
        "开心", "高兴",
    ),
    "content": ("approval", "content", "smile", "smiling", "optimism", "relief", "pride", "calm", "微笑"),
    "neutral": ("neutral", "normal", "default", "idle", "curiosity", "realization", "平静", "默认"),
    "annoyed": ("annoyance", "annoyed", "irritated", "pout", "pouting", "disapproval", "不满"),
    "angry": ("anger", "angry", "mad", "disgust", "disgusted", "生气"),
    "furious": ("furious", "fury", "rage", "enraged", "愤怒"),
    "cold_war": ("disappointment", "cold war", "cold", "disappointed", "sulking", "sadness", "sad", "冷漠"),
    "caring": ("caring", "concerned", "sympathy", "worried", "关心", "担心"),
}  # fmt: skip

_FIT = {name: (face, rank) for face, names in EXPRESSIONS.items() for rank, name in enumerate(names)}
_EXTENSION = re.compile(r"\.(png|jpe?g|webp|gif)$", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_MAX_NAME_LENGTH = 200


class Sprite(NamedTuple):
    name: str
    source: str
    """A URI in a card, or a path in a zip of sprites."""


def is_expression(asset: Any) -> bool:
    return as_fields(asset).get("type") in ("emotion", "expression")


def expressions_in(fields: Fields) -> list[Sprite]:
    """V3's assets, and RisuAI's older pairs of a name and either a URI or bare base64."""
    assets = filter(is_expression, as_list(fields.get("assets")))
    sprites = [Sprite(as_text(asset.get("name")), as_text(asset.get("uri"))) for asset in assets]
    for pair in as_list(as_fields(as_fields(fields.get("extensions")).get("risuai")).get("emotions")):
        if isinstance(pair, list) and len(pair) > 1:
            value = as_text(pair[1])
            sprites.append(Sprite(as_text(pair[0]), value if ":" in value else f"data:;base64,{value}"))
    return sprites


def sprites_in(paths: Iterable[str]) -> list[Sprite]:
    """A SillyTavern sprite pack: `joy.png`, `anger.webp` and so on. macOS adds a hidden file for each."""
    named = (Sprite(path.replace("\\", "/").rpartition("/")[2], path) for path in paths)
    return [each for each in named if _EXTENSION.search(each.name) and not each.name.startswith(".")]


def choose_portraits(
    sprites: Sequence[Sprite], read: Assets, character: str = ""
) -> tuple[dict[Face, bytes], list[str]]:
    """The portraits, and notes on what was left out."""
    candidates: dict[Face, list[tuple[int, int]]] = {face: [] for face in EXPRESSIONS}
    for index, sprite in enumerate(sprites):
        if fit := _fit(sprite.name, character):
            candidates[fit[0]].append((fit[1], index))
    portraits, broken = {}, 0
    for face, ranked in candidates.items():
        for _, index in sorted(ranked)[:MAX_TRIES_PER_FACE]:
            if portrait := _portrait(read(sprites[index].source)):
                portraits[face] = portrait
                break
            broken += 1
    notes = {
        "expressions that are damaged, too large or not in the file, since links are never fetched": broken,
        "expressions that no mood uses": len(sprites) - len(portraits) - broken,
    }
    return portraits, [f"{note} ({count})" for note, count in notes.items() if count]


def _fit(name: str, character: str) -> tuple[Face, int] | None:
    """`Joy`, `joy2.png` and `Mira_joy` are joy. So is `joy-alt`, but any plain name is preferred to it."""
    name = fold(_EXTENSION.sub("", name[:_MAX_NAME_LENGTH]))
    own_words = _WORD.findall(fold(character))
    for penalty, text in ((0, name), (len(_FIT), re.split(r"[-.]", name)[0])):
        words = _WORD.findall(text)
        for label in (words, [word for word in words if word not in own_words]):
            if found := _FIT.get(" ".join(label)):
                return found[0], found[1] + penalty
    return None


def _portrait(picture: bytes | None) -> bytes | None:
    from personas.avatars import make_portrait

    with suppress(PersonaError):
        return picture and make_portrait(picture)
    return None
