"""Render the bundled portraits: `python -m training.draw_portraits [SHEET.png]`, with resvg-py installed.

Each persona has one SVG. An element with a `class` belongs only to the faces that it names, and the rest
are shared. A browser shows the class `avatar`. Delete an avatar's PNG to have it rendered too.
SHEET.png gets every portrait, large and as a chat shows it. docs/images/portraits.png is such a sheet.
"""

import io
import sys
from pathlib import Path
from xml.etree import ElementTree

import resvg_py
from PIL import Image

from bot.commands.mood_card.shapes import disc
from personas.avatars import AVATAR_PIXELS, PORTRAIT_PIXELS
from personas.library import BUNDLED
from personas.portraits import FACES, portrait_path

SVG = "http://www.w3.org/2000/svg"
# Closer than the avatar, so that the face can be read at the size of a chat's avatar.
PORTRAIT_VIEW = "36 48 440 440"
ZOOM = 8  # drawn large and shrunk, or a seam shows where two halves meet
LARGE, SMALL, GAP = 104, 40, 8


def render(source: Path, face: str, pixels: int) -> Image.Image:
    root = ElementTree.parse(source).getroot()
    for parent in list(root.iter()):
        for child in list(parent):
            if child.tag == f"{{{SVG}}}style" or face not in child.get("class", face).split():
                parent.remove(child)
    if face != "avatar":
        root.set("viewBox", PORTRAIT_VIEW)
    svg = ElementTree.tostring(root, encoding="unicode")
    png = resvg_py.svg_to_bytes(svg_string=svg, width=pixels * ZOOM, skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGB").reduce(ZOOM)


def contact_sheet(sources: list[Path]) -> Image.Image:
    width, height = LARGE + GAP, LARGE + SMALL + 3 * GAP
    sheet = Image.new("RGB", (width * len(FACES), height * len(sources)), "#313338")
    for row, source in enumerate(sources):
        for column, face in enumerate(FACES):
            with Image.open(portrait_path(source, face)) as stored:
                picture = stored.convert("RGB")
            for size, top in ((LARGE, GAP), (SMALL, LARGE + 2 * GAP)):
                corner = (column * width + (width - size) // 2, row * height + top)
                sheet.paste(picture.resize((size, size), Image.Resampling.LANCZOS), corner, disc(size))
    return sheet.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)


def main(sheet: str = "") -> None:
    ElementTree.register_namespace("", SVG)
    sources = sorted(BUNDLED.glob("*.svg"))
    for source in sources:
        if not (avatar := source.with_suffix(".png")).exists():
            render(source, "avatar", AVATAR_PIXELS).save(avatar, optimize=True)
        for face in FACES:
            picture = render(source, face, PORTRAIT_PIXELS)
            few_colours = picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=1)
            few_colours.save(portrait_path(source, face), optimize=True)
    if sheet:
        contact_sheet(sources).save(sheet)


if __name__ == "__main__":
    main(*sys.argv[1:])
