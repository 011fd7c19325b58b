"""Any picture in, a small clean PNG out."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps

from personas.errors import PersonaError

AVATAR_PIXELS = 512
PORTRAIT_PIXELS = 320
MAX_PICTURE_PIXELS = 40_000_000
MAX_SPRITE_PIXELS = 16_000_000
"""Lower than an avatar's, since one card brings many."""

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_DEEP_GREY = "I;16"
"""Pillow turns it white when converting it."""
_HEADROOM = 0.06
"""Left above a cut-out figure, so that a round frame does not clip its head."""
_SKY = 0.15
"""Of what a tall picture with a background loses, the share that is cut from the top."""


def make_avatar(picture: bytes) -> bytes:
    """At most 512 pixels a side, with no metadata. A PNG that is already so comes back unchanged."""
    with _opened(picture, MAX_PICTURE_PIXELS) as image:
        if _is_clean(image, picture, AVATAR_PIXELS):
            return picture
        return _shrink(_upright(image), AVATAR_PIXELS)


def make_portrait(picture: bytes, pixels: int = PORTRAIT_PIXELS) -> bytes:
    """A square from the end where the face is. A small, clean, square PNG comes back unchanged."""
    with _opened(picture, MAX_SPRITE_PIXELS) as image:
        if image.width == image.height and _is_clean(image, picture, pixels):
            return picture
        upright = _upright(image)
        return _shrink(upright.crop(_face_end(upright)), pixels)


@contextmanager
def _opened(picture: bytes, max_pixels: int) -> Iterator[Image.Image]:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(picture), formats=_FORMATS) as image,
        ):
            if image.width * image.height > max_pixels:
                raise Image.DecompressionBombError
            image.load()
            yield image
    except Image.DecompressionBombError:
        raise PersonaError(
            f"The picture has more than {max_pixels // 10**6} million pixels. Use a smaller one."
        ) from None
    except Exception:  # Pillow's decoders raise many kinds of error for damaged files
        raise PersonaError("The picture cannot be read. Use an undamaged PNG, JPEG, WebP or GIF.") from None


def _is_clean(image: Image.Image, picture: bytes, pixels: int) -> bool:
    """A file that is larger than its pixels would be unpacked holds something else too."""
    is_small = max(image.size) <= pixels and len(picture) < 4 * pixels**2
    return image.format == "PNG" and is_small and not image.info and image.mode != _DEEP_GREY


def _upright(image: Image.Image) -> Image.Image:
    if image.mode == _DEEP_GREY:
        image = image.point(lambda level: level / 257)
    mode = "RGBA" if image.has_transparency_data else "RGB"
    converted = image if image.mode == mode else image.convert(mode)
    ImageOps.exif_transpose(converted, in_place=True)
    return converted


def _face_end(image: Image.Image) -> tuple[int, int, int, int]:
    """The top square of the figure, which may stand anywhere on a transparent canvas."""
    whole = (0, 0, *image.size)
    figure = image.getchannel("A").getbbox() if image.mode == "RGBA" else None
    left, top, right, bottom = figure or whole
    side = min(right - left, bottom - top)
    if figure not in (None, whole):
        headroom = round(side * _HEADROOM)
        top, side = top - headroom, side + headroom
    else:
        top = round((bottom - side) * _SKY)
    left = (left + right - side) // 2
    return left, top, left + side, top + side


def _shrink(image: Image.Image, pixels: int) -> bytes:
    image.thumbnail((pixels, pixels), Image.Resampling.LANCZOS)
    image.info = {}
    output = io.BytesIO()
    image.save(output, "PNG")
    return output.getvalue()
