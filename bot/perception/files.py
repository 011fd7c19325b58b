"""What kind of file an attachment is, and decoding pictures and text."""

import io
import mimetypes
from typing import Literal

from bot.core.errors import MediaError, TooLargeError
from bot.core.messages import Attachment
from personas.text import decode, encodable

MAX_PICTURE_PIXELS = 25_000_000
PICTURE_SIDE = 1024
PICTURE_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")

_Kind = Literal["audio", "picture", "file", "other"]
# The kind and the label, by the start of the media type. The first that fits wins.
_KINDS: dict[str | tuple[str, ...], tuple[_Kind, str]] = {
    ("image/jpeg", "image/png", "image/webp"): ("picture", ""),
    "image/gif": ("picture", "a GIF"),
    ("image/svg", "video/mp2t"): ("file", ""),  # `.ts` is taken for video, and is usually TypeScript
    "image/": ("other", "a picture in an unusual format"),
    "audio/": ("audio", "an audio file"),
    "video/": ("other", "a video"),
    "application/pdf": ("other", "a PDF"),
    "application/zip": ("other", "an archive"),
    ("application/msword", "application/vnd.openxml", "application/vnd.oasis"): ("other", "an office file"),
    "": ("file", ""),
}


def attached_file(ref: str, name: str, size: int, media_type: str | None, seconds: float = 0) -> Attachment:
    """A file that was sent as it is. Its type only chooses the decoder, which checks the content."""
    if not media_type or media_type == "application/octet-stream":
        media_type = mimetypes.guess_type(name)[0] or ""
    kind, label = next(each for start, each in _KINDS.items() if media_type.startswith(start))
    return Attachment(kind, ref, name, size, seconds, label)


def read_text(content: bytes) -> str:
    try:
        text = decode(content)
    except UnicodeDecodeError:
        raise MediaError("It is not text in UTF-8 or UTF-16.") from None
    if "\0" in text:
        raise MediaError("It is not text.")
    if not text.strip():
        raise MediaError("It is empty.")
    return "\n".join(encodable(text).splitlines())


def shrink(content: bytes) -> bytes:
    """A small JPEG without metadata, such as where it was taken. An animation gives its first frame."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(content), formats=PICTURE_FORMATS) as image:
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
        raise TooLargeError(f"It has more than {MAX_PICTURE_PIXELS // 10**6} million pixels.") from None
    except Exception:  # Pillow's decoders raise many kinds of error for damaged files
        raise MediaError("It is not an undamaged JPEG, PNG, WebP or GIF.") from None
    page = Image.new("RGB", small.size, "white")
    page.paste(small, mask=small)
    output = io.BytesIO()
    page.save(output, "JPEG", quality=85)
    return output.getvalue()
