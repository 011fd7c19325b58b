"""Text from the bundled fonts alone. Each letter takes the first font that has it, or is left out."""

import unicodedata
from bisect import bisect
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import regex
from PIL import ImageDraw, ImageFont, features

FONTS = Path(__file__).with_name("fonts")
WESTERN, BOLD, EMOJI = "western.otf", "western-bold.otf", "emoji.ttf"
EAST_ASIAN, SCRIPTS = "east-asian.otf", "scripts.ttf"
MAX_LETTERS = 80
CAN_SHAPE = features.check("raqm")
"""Pillow joins and reorders letters only where the system has the FriBiDi library."""

_GRAPHEME = regex.compile(r"\X")
_IS_EMOJI = regex.compile(r"\p{Emoji_Presentation}|.\uFE0F")
_NEEDS_SHAPING = regex.compile(r"[\p{Arabic}\p{Hebrew}\p{Bengali}\p{Devanagari}\p{Tamil}\p{Telugu}]")
_STACKED_MARKS = regex.compile(r"(\p{M}{3})\p{M}+")

Colour = str | tuple[int, ...]


@dataclass(frozen=True)
class Run:
    text: str
    font: ImageFont.FreeTypeFont
    width: float
    stroke: float
    """Fakes bold, in a font that has one weight."""


@dataclass(frozen=True)
class Text:
    runs: tuple[Run, ...]

    @property
    def width(self) -> float:
        return sum(run.width for run in self.runs)

    def draw(
        self, pen: ImageDraw.ImageDraw, x: float, baseline: float, fill: Colour, align: float = 0
    ) -> None:
        """`align` is the share of the text that lies left of `x`: 0.5 centres it."""
        x -= self.width * align
        for run in self.runs:
            pen.text((round(x), baseline), run.text, fill, run.font, anchor="ls", stroke_width=run.stroke)
            x += run.width


def typeset(text: str, *sizes: int, bold: bool = False, max_width: float = float("inf")) -> Text:
    """Uses the first size that fits, or else the last size and an ellipsis."""
    letters = letters_of(text)
    for size in sizes:
        if (whole := _set(letters, size, bold)).width <= max_width:
            return whole

    def cut(kept: int) -> Text:
        return _set([*letters[:kept], "…"], sizes[-1], bold)

    return cut(bisect(range(1, len(letters)), max_width, key=lambda kept: cut(kept).width))


def letters_of(text: str) -> list[str]:
    """The text's drawable graphemes. Fancy alphabets become plain."""
    plain = _STACKED_MARKS.sub(r"\1", unicodedata.normalize("NFKC", text[: MAX_LETTERS * 8]))
    drawable = "".join(letter for letter in _GRAPHEME.findall(plain) if letter.isspace() or _font_for(letter))
    return _GRAPHEME.findall(" ".join(drawable.split()))[:MAX_LETTERS]


def _set(letters: list[str], size: int, bold: bool) -> Text:
    names = [_font_for(letter) or WESTERN for letter in letters]
    for index in range(1, len(letters) - 1):
        # A space between two of its words joins them, so that a right-to-left name is laid out whole.
        if letters[index] == " " and names[index - 1] == names[index + 1] == SCRIPTS:
            names[index] = SCRIPTS
    runs = []
    for name, pairs in groupby(zip(names, letters, strict=True), key=lambda pair: pair[0]):
        run = "".join(_printed(letter, name) for _, letter in pairs)
        stroke = size / 64 if bold and name in (EAST_ASIAN, SCRIPTS) else 0
        font = _font(BOLD if bold and name == WESTERN else name, size)
        runs.append(Run(run, font, font.getlength(run), stroke))
    return Text(tuple(runs))


def _printed(letter: str, font_name: str) -> str:
    """Without shaping, a joined emoji falls apart, so only its first piece is drawn."""
    is_flag = "\U0001f1e6" <= letter[0] <= "\U0001f1ff"
    return letter[0] if font_name == EMOJI and not (CAN_SHAPE or is_flag) else letter


@lru_cache(maxsize=4096)
def _font_for(letter: str) -> str | None:
    if not letter[0].isprintable() or (_NEEDS_SHAPING.match(letter) and not CAN_SHAPE):
        return None
    for name in (EMOJI, WESTERN) if _IS_EMOJI.match(letter) else (WESTERN, EAST_ASIAN, SCRIPTS, EMOJI):
        # The fonts draw nothing for a letter that they lack.
        if _font(name, 24).getmask(letter[0]).getbbox():
            return name
    return None


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    layout = ImageFont.Layout.RAQM if CAN_SHAPE else ImageFont.Layout.BASIC
    return ImageFont.truetype(FONTS / name, size, layout_engine=layout)
