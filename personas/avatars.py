"""Any picture in, a small clean PNG out."""

import io
import warnings

from PIL import Image, ImageOps

from personas.errors import PersonaError

AVATAR_PIXELS = 512
MAX_PICTURE_PIXELS = 40_000_000

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")


def make_avatar(picture: bytes) -> bytes:
    """At most 512 pixels a side, with no metadata. A PNG that is already so comes back unchanged."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(io.BytesIO(picture), formats=_FORMATS) as image,
        ):
            if image.width * image.height > MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            if (
                image.format == "PNG"
                and max(image.size) <= AVATAR_PIXELS
                and not image.info
                and len(picture) < 2**20
            ):
                return picture
            return _shrink(image)
    except Image.DecompressionBombError:
        raise PersonaError(
            f"The picture has more than {MAX_PICTURE_PIXELS // 10**6} million pixels. Use a smaller one."
        ) from None
    except Exception:  # Pillow's decoders raise many kinds of error for damaged files
        raise PersonaError("The picture cannot be read. Use an undamaged PNG, JPEG, WebP or GIF.") from None


def _shrink(image: Image.Image) -> bytes:
    mode = "RGBA" if image.has_transparency_data else "RGB"
    small = image if image.mode == mode else image.convert(mode)
    small.thumbnail((AVATAR_PIXELS, AVATAR_PIXELS), Image.Resampling.LANCZOS)
    ImageOps.exif_transpose(small, in_place=True)
    small.info = {}
    output = io.BytesIO()
    small.save(output, "PNG")
    return output.getvalue()
