import io
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from PIL import Image, ImageColor

from bot.commands.mood_card import lettering
from bot.commands.mood_card.card import MoodCard, Point
from bot.commands.mood_card.drawing import GAUGE_MIDDLE, PANEL_TOP, draw
from bot.commands.mood_card.frame import HEIGHT, WIDTH
from bot.commands.mood_card.lettering import letters_of, typeset
from bot.commands.mood_card.palette import GIFT, INK, MOOD_COLOURS, QUARREL
from bot.rules.bond import BANDS
from personas.library import BUNDLED

CARD = MoodCard("Luna", "Ada", None, "content", "content", 30, 2, (Point(0, 20), Point(60, 30)), "en")
CURVE = (0, PANEL_TOP, WIDTH, HEIGHT)


def picture(**changes):
    return Image.open(io.BytesIO(draw(replace(CARD, **changes))))


def pixels_of(colour, image):
    return {pixel: count for count, pixel in image.getcolors(2**24)}.get(ImageColor.getrgb(colour), 0)


@pytest.mark.parametrize(("score", "mood"), BANDS)
def test_each_band_has_its_colour(score, mood):
    image = picture(score=score, mood=mood, points=(Point(0, score),))
    assert (image.format, image.size) == ("PNG", (WIDTH, HEIGHT))
    assert pixels_of(MOOD_COLOURS[mood], image) > 5000


def test_the_knob_follows_the_signed_score():
    def knob(score):
        image = picture(score=score)
        across = [x for x in range(WIDTH) if image.getpixel((x, GAUGE_MIDDLE)) == ImageColor.getrgb(INK)]
        return sum(across) / len(across)

    assert knob(-100) < knob(-50) < knob(0) < knob(50) < knob(100)
    assert knob(0) == pytest.approx(WIDTH / 2, abs=2)


def test_each_level_of_intimacy_fills_a_heart():
    filled = [pixels_of(MOOD_COLOURS["loving"], picture(intimacy=level)) for level in range(6)]
    assert filled == [filled[1] * level for level in range(6)]
    assert filled[1] > 0


@pytest.mark.parametrize(("mark", "drawn", "absent"), [("gift", GIFT, QUARREL), ("quarrel", QUARREL, GIFT)])
def test_marks_are_on_the_curve(mark, drawn, absent):
    curve = picture(points=(Point(0, 30), Point(5, 44, mark), Point(9, 30))).crop(CURVE)
    assert pixels_of(drawn, curve) > 0
    assert pixels_of(absent, curve) == 0


@pytest.mark.parametrize("count", [0, 1, 2, 200])
@pytest.mark.parametrize("gap", [0, 86400])
def test_any_number_of_points_makes_a_curve(count, gap):
    dice = random.Random(count)
    marks = ["", "gift", "quarrel"]
    points = tuple(Point(n * gap, dice.uniform(-100, 100), dice.choice(marks)) for n in range(count))
    assert pixels_of(MOOD_COLOURS["content"], picture(points=points).crop(CURVE)) > 500


def test_a_broken_avatar_gives_way_to_the_monogram():
    assert draw(replace(CARD, avatar=b"not a picture")) == draw(CARD)
    assert draw(replace(CARD, avatar=(BUNDLED / "luna.png").read_bytes())) != draw(CARD)


@pytest.mark.parametrize(
    "name",
    [
        "王堃喆玥",
        "龍鳳臺灣",
        "さくら",
        "김민준",
        "Nguyễn",
        "Владимир",
        "Ελένη",
        "สมชาย",
        "🌙✨★♡",
        "Ada 小明",
    ],
)
def test_names_keep_every_letter(name):
    assert "".join(letters_of(name)) == name


@pytest.mark.parametrize(
    ("name", "drawn"), [("𝓛𝓾𝓷𝓪", "Luna"), ("aᚠb", "ab"), ("a\u202e\0b\nc", "ab c"), ("\ud800", ""), ("ᚠ", "")]
)
def test_what_cannot_be_drawn_is_left_out_not_boxed(name, drawn):
    assert "".join(letters_of(name)) == drawn
    assert picture(member_name=name, persona_name=name) == picture(member_name=drawn, persona_name=drawn)


def test_letters_that_need_joining_are_left_out_where_pillow_cannot_join_them(monkeypatch):
    monkeypatch.setattr(lettering, "CAN_SHAPE", False)
    lettering._font_for.cache_clear()
    assert "".join(letters_of("Ali علي")) == "Ali"
    lettering._font_for.cache_clear()


@pytest.mark.parametrize("name", ["W" * 5000, "龍" * 80, "🌙" * 80, "i" * 60 + "W" * 20])
def test_a_long_name_is_cut_to_its_room(name):
    text = typeset(name, 50, 32, max_width=440)
    assert 380 < text.width <= 440
    assert text.runs[-1].text.endswith("…")


def test_threads_draw_the_same_card():
    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(draw, [CARD] * 8))) == 1
