"""Any picture in, a small JPEG out. Metadata such as the place where it was taken stays behind."""

import io

from bot.core.errors import MediaError

MAX_PICTURE_PIXELS = 25_000_000
PICTURE_SIDE = 1024
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")


def shrink(content: bytes) -> bytes:
    """It blocks. An animation gives its first frame."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            # A JPEG can be decoded at an eighth of its size, so a phone's largest photo still fits.
            is_progressive = bool(image.info.get("progressive"))
            if not is_progressive:
                image.draft("RGB", (PICTURE_SIDE, PICTURE_SIDE))
            if image.width * image.height > MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(image, in_place=True)
            small = (image.point(lambda value: value / 257) if image.mode == "I;16" else image).convert(
                "RGBA"
            )
        small.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    except Image.DecompressionBombError:
        raise MediaError(f"It has more than {MAX_PICTURE_PIXELS // 10**6} million pixels.") from None
    except Exception:  # Pillow's decoders raise many kinds of error for damaged files
        raise MediaError("It is not an undamaged JPEG, PNG, WebP or GIF.") from None
    page = Image.new("RGB", small.size, "white")
    page.paste(small, mask=small)
    output = io.BytesIO()
    page.save(output, "JPEG", quality=85)
    return output.getvalue()
