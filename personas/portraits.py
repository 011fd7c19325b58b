"""A persona's faces, each a file beside its avatar: `mira.png`, `mira.happy.png`, `mira.cold_war.png`."""

from pathlib import PurePath
from typing import Literal, TypeVar, get_args

from personas.schema import Mood

Face = Mood | Literal["caring"]
"""`caring` is for someone in distress, whatever the mood toward them."""
FACES: tuple[Face, ...] = (*get_args(Mood), "caring")

# What stands in for a missing face: the nearest on the same side, and of two, the milder.
NEAREST: dict[Face, tuple[Face, ...]] = {
    "loving": ("loving", "happy", "content"),
    "happy": ("happy", "content", "loving"),
    "content": ("content", "happy", "loving"),
    "neutral": ("neutral",),
    "annoyed": ("annoyed", "angry", "furious", "cold_war"),
    "angry": ("angry", "annoyed", "furious", "cold_war"),
    "furious": ("furious", "angry", "cold_war", "annoyed"),
    "cold_war": ("cold_war", "furious", "angry", "annoyed"),
    "caring": ("caring", "neutral"),
}

AnyPath = TypeVar("AnyPath", bound=PurePath)


def portrait_path(persona_file: AnyPath, face: Face) -> AnyPath:
    return persona_file.with_suffix(f".{face}.png")


def persona_stem(file: PurePath) -> str:
    """`mira`, for her YAML file, her avatar and each of her portraits."""
    stem, _, face = file.stem.rpartition(".")
    return stem if stem and face in FACES and file.suffix == ".png" else file.stem
