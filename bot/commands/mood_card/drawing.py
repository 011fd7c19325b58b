"""Draw a mood card. It takes tens of milliseconds, so call it in a thread."""

import io
import threading
from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageOps

from bot.commands.mood_card import shapes
from bot.commands.mood_card.card import MoodCard
from bot.commands.mood_card.curve import curve_panel, signed
from bot.commands.mood_card.lettering import letters_of, typeset
from bot.commands.mood_card.palette import FAINT, INK, LINE, MOOD_COLOURS, NIGHT, PANEL
from bot.commands.mood_card.shapes import stamp
from bot.core.i18n import translate
from bot.rules.bond import BANDS, LIMIT
from personas.schema import Mood

WIDTH, HEIGHT, MARGIN = 960, 636, 48
AVATAR, AVATAR_CENTRE = 148, (MARGIN + 82, 122)
NAMES_LEFT, NAMES_WIDTH = 240, 440
GAUGE_MIDDLE, PANEL_TOP = 264, 344
HEARTS = 5

_drawing = threading.Lock()  # the cached fonts are not safe to share between threads


def draw(card: MoodCard) -> bytes:
    """A PNG file."""
    with _drawing:
        image = _backdrop(card.mood).copy()
        _portrait(image, card)
        _heading(image, card)
        _intimacy(image, card)
        _gauge(image, card)
        panel = curve_panel(card)
        image.paste(panel, (MARGIN, PANEL_TOP), shapes.rounded(*panel.size, 22))
    output = io.BytesIO()
    image.save(output, "PNG", compress_level=1)
    return output.getvalue()


@lru_cache(maxsize=2)
def _backdrop(mood: Mood) -> Image.Image:
    image = Image.new("RGB", (WIDTH, HEIGHT), NIGHT)
    stamp(image, _glow(), AVATAR_CENTRE, MOOD_COLOURS[mood])
    return image


@cache
def _glow() -> Image.Image:
    fading = Image.radial_gradient("L").point(lambda distance: round(80 * max(0, 1 - distance / 180) ** 2.2))
    return fading.resize((1100, 760), Image.Resampling.BILINEAR)


def _portrait(image: Image.Image, card: MoodCard) -> None:
    colour = MOOD_COLOURS[card.mood]
    x, y = AVATAR_CENTRE
    stamp(image, shapes.disc(AVATAR + 20), AVATAR_CENTRE, colour)
    stamp(image, shapes.disc(AVATAR + 10), AVATAR_CENTRE, NIGHT)
    if card.avatar and (picture := _thumbnail(card.avatar)):
        image.paste(picture, (x - AVATAR // 2, y - AVATAR // 2), shapes.disc(AVATAR))
        return
    stamp(image, shapes.disc(AVATAR), AVATAR_CENTRE, PANEL)
    if letters := letters_of(card.persona_name):
        initial = next((letter for letter in letters if letter[0].isalnum()), letters[0])
        typeset(initial.upper(), 72, bold=True).draw(ImageDraw.Draw(image), x, y + 26, colour, align=0.5)
    else:
        stamp(image, shapes.heart(72), AVATAR_CENTRE, colour)


@lru_cache(maxsize=16)
def _thumbnail(avatar: bytes) -> Image.Image | None:
    try:
        with Image.open(io.BytesIO(avatar)) as source:
            # Portraits have the face near the top.
            fitted = ImageOps.fit(source.convert("RGBA"), (AVATAR * 2, AVATAR * 2), centering=(0.5, 0.15))
    except (OSError, SyntaxError, ValueError):
        return None
    return Image.alpha_composite(Image.new("RGBA", fitted.size, PANEL), fitted).convert("RGB").reduce(2)


def _heading(image: Image.Image, card: MoodCard) -> None:
    pen, colour = ImageDraw.Draw(image), MOOD_COLOURS[card.mood]
    typeset(card.persona_name, 50, 40, 32, bold=True, max_width=NAMES_WIDTH).draw(pen, NAMES_LEFT, 88, INK)
    member = "".join(letters_of(card.member_name)) or translate("you", card.language)
    toward = translate("toward {name}", card.language).format(name=member)
    typeset(toward, 26, 22, max_width=NAMES_WIDTH).draw(pen, NAMES_LEFT, 130, FAINT)
    label = typeset(card.mood_label, 26, bold=True, max_width=NAMES_WIDTH - 44)
    pill = shapes.rounded(8 * round(label.width / 8) + 44, 46, 23)
    image.paste(colour, (NAMES_LEFT, 152), pill)
    label.draw(pen, NAMES_LEFT + pill.width / 2, 184, NIGHT, align=0.5)
    typeset(signed(card.score), 84, bold=True).draw(pen, WIDTH - MARGIN, 114, colour, align=1)


def _intimacy(image: Image.Image, card: MoodCard) -> None:
    for level in range(HEARTS):
        centre = (WIDTH - MARGIN - 15 - 36 * (HEARTS - 1 - level), 152)
        stamp(image, shapes.heart(30), centre, MOOD_COLOURS["loving"] if level < card.intimacy else LINE)
    words = translate("intimacy {level} of 5", card.language).format(level=card.intimacy)
    typeset(words, 19).draw(ImageDraw.Draw(image), WIDTH - MARGIN, 194, FAINT, align=1)


def _gauge(image: Image.Image, card: MoodCard) -> None:
    def across(score: float) -> float:
        return MARGIN + (score + LIMIT) / (2 * LIMIT) * (WIDTH - 2 * MARGIN)

    right = across(LIMIT)
    for lowest, mood in BANDS:
        left = across(max(lowest - 0.5, -LIMIT))
        segment = shapes.rounded(round(right - left) - 4, 16, 8)
        faded = segment if mood == card.mood else segment.point(lambda cover: cover * 0.45)
        stamp(image, faded, ((left + right) / 2, GAUGE_MIDDLE), MOOD_COLOURS[mood])
        right = left
    knob = (across(card.score), GAUGE_MIDDLE)
    for size, colour in ((42, NIGHT), (34, INK), (20, MOOD_COLOURS[card.mood])):
        stamp(image, shapes.disc(size), knob, colour)
    pen = ImageDraw.Draw(image)
    for score in range(-LIMIT, LIMIT + 1, 50):
        align = {-LIMIT: 0, LIMIT: 1}.get(score, 0.5)
        typeset(signed(score), 19).draw(pen, across(score), GAUGE_MIDDLE + 46, FAINT, align)
