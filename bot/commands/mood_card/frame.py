"""What the mood card and the board of friends share: the backdrop, and the persona's portrait."""

import io
import threading
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageOps

from bot.commands.mood_card import shapes
from bot.commands.mood_card.lettering import letters_of, typeset
from bot.commands.mood_card.palette import MOOD_COLOURS, NIGHT, PANEL
from bot.commands.mood_card.shapes import Spot, stamp
from personas.schema import Mood

WIDTH, HEIGHT, MARGIN = 960, 636, 48
AVATAR, AVATAR_CENTRE = 148, (MARGIN + 82, 122)
NAMES_LEFT = 240
HEARTS = 5

DRAWING = threading.Lock()  # the cached fonts are not safe to share between threads


@lru_cache(maxsize=2)
def backdrop(mood: Mood) -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), NIGHT)
    stamp(image, _glow(), AVATAR_CENTRE, MOOD_COLOURS[mood])
    return image


@cache
def _glow() -> Image.Image:
    fading = Image.radial_gradient("L").point(lambda distance: round(80 * max(0, 1 - distance / 180) ** 2.2))
    return fading.resize((1100, 760), Image.Resampling.BILINEAR)


def draw_portrait(image: Image.Image, avatar: bytes | None, name: str, colour: str) -> None:
    x, y = AVATAR_CENTRE
    stamp(image, shapes.disc(AVATAR + 20), AVATAR_CENTRE, colour)
    stamp(image, shapes.disc(AVATAR + 10), AVATAR_CENTRE, NIGHT)
    if avatar and (picture := _thumbnail(avatar)):
        image.paste(picture, (x - AVATAR // 2, y - AVATAR // 2), shapes.disc(AVATAR))
        return
    stamp(image, shapes.disc(AVATAR), AVATAR_CENTRE, PANEL)
    draw_initial(image, name, AVATAR_CENTRE, 72, colour)


def draw_initial(image: Image.Image, name: str, centre: Spot, size: int, colour: str) -> None:
    if letters := letters_of(name):
        initial = next((letter for letter in letters if letter[0].isalnum()), letters[0])
        text = typeset(initial.upper(), size, bold=True)
        text.draw(ImageDraw.Draw(image), centre[0], centre[1] + round(size * 0.36), colour, align=0.5)
    else:
        stamp(image, shapes.heart(size), centre, colour)


def as_png(image: Image.Image) -> bytes:
    output = io.BytesIO()
    image.save(output, "PNG", compress_level=1)
    return output.getvalue()


@lru_cache(maxsize=16)
def _thumbnail(avatar: bytes) -> Image.Image | None:
    try:
        with Image.open(io.BytesIO(avatar)) as source:
            # Portraits have the face near the top.
            fitted = ImageOps.fit(source.convert("RGBA"), (AVATAR * 2, AVATAR * 2), centering=(0.5, 0.15))
    except (OSError, SyntaxError, ValueError):
        return None
    return Image.alpha_composite(Image.new("RGBA", fitted.size, PANEL), fitted).convert("RGB").reduce(2)
