import io

import pytest
from PIL import ExifTags, Image

from bot.core.messages import TryLaterError, UndeliverableError
from bot.perception.media import Perceived


def picture(size=(40, 20), kind="PNG", mode="RGB", colour="red", **options):
    output = io.BytesIO()
    Image.new(mode, size, colour).save(output, kind, **options)
    return output.getvalue()


async def seen(send, content):
    perceived = await send(content, kind="picture")
    assert perceived.missed == ""
    return Image.open(io.BytesIO(perceived.pictures[0]), formats=["JPEG"])


async def test_a_photo_is_made_small_upright_and_anonymous(send):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "secret"
    image = await seen(send, picture((8000, 4000), "JPEG", exif=exif, comment="secret", xmp=b"secret"))
    assert image.size == (512, 1024)
    assert b"secret" not in image.fp.getvalue()


@pytest.mark.parametrize(
    ("kind", "mode", "colour", "expected"),
    [
        ("PNG", "RGBA", (0, 0, 0, 0), (255, 255, 255)),
        ("PNG", "I;16", 32896, (128, 128, 128)),
        ("GIF", "P", "red", (255, 0, 0)),
        ("WEBP", "RGB", "blue", (0, 0, 255)),
        ("JPEG", "CMYK", (0, 255, 255, 0), (255, 0, 0)),
    ],
)
async def test_colours_survive(send, kind, mode, colour, expected):
    image = await seen(send, picture(kind=kind, mode=mode, colour=colour))
    assert image.getpixel((5, 5)) == pytest.approx(expected, abs=4)


async def test_a_sliver_keeps_a_pixel(send):
    assert (await seen(send, picture((5000, 1)))).size == (1024, 1)


BAD = {
    "empty": b"",
    "other format": picture(kind="TIFF"),
    "cut short": picture((400, 400))[:200],
    "too many pixels": picture((6000, 6000), mode="1", colour=0),
    "too many bytes": picture() + bytes(11 * 2**20),
    "gone": UndeliverableError("The file is gone."),
    "busy": TryLaterError("The platform is busy."),
}


@pytest.mark.parametrize("how", BAD)
async def test_a_bad_picture_costs_only_itself(send, how, caplog):
    perceived = await send(BAD[how], picture(), kind="picture", text="my cat")
    missed = "picture_too_large" if how == "too many pixels" else "cannot_see"
    assert (perceived.text, len(perceived.pictures), perceived.missed) == ("my cat", 1, missed)
    assert "not seen" in caplog.text
    assert "private name" not in caplog.text


async def test_only_four_are_fetched(send):
    perceived = await send(*[picture()] * 6, kind="picture")
    assert (len(perceived.pictures), len(send.fetched), perceived.missed) == (4, 4, "")
    assert [each.source for each in perceived.enclosures] == ["more pictures"]


@pytest.mark.parametrize(
    ("why", "missed"),
    [({"can_see": False}, "cannot_see"), ({"claims": {"size": 2**30}}, "picture_too_large")],
)
async def test_what_cannot_be_used_is_not_downloaded(send, why, missed):
    assert await send(picture(), kind="picture", **why) == Perceived("", missed=missed)
    assert not send.fetched
