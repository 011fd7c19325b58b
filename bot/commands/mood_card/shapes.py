"""Smooth shapes. Pillow's edges are jagged, so each is drawn large as a mask, and shrunk."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from PIL import Image, ImageDraw

ZOOM = 4

Spot = tuple[float, float]


@cache
def rounded(width: int, height: int, radius: float) -> Image.Image:
    mask = Image.new("L", (width * ZOOM, height * ZOOM))
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), int(radius * ZOOM), 255)
    return mask.reduce(ZOOM)


def disc(size: int) -> Image.Image:
    return rounded(size, size, size / 2)


@cache
def heart(size: int) -> Image.Image:
    outline = []
    for step in range(120):
        t = step * math.tau / 120
        x = 16 * math.sin(t) ** 3
        y = 13 * math.cos(t) - 5 * math.cos(2 * t) - 2 * math.cos(3 * t) - math.cos(4 * t)
        outline.append((0.5 + x / 33, 0.43 - y / 33))
    return _figure(size, outline)


@cache
def bolt(size: int) -> Image.Image:
    return _figure(size, [(0.62, 0), (0.14, 0.57), (0.45, 0.57), (0.36, 1), (0.86, 0.41), (0.54, 0.41)])


@cache
def present(size: int) -> Image.Image:
    left = [
        [(0.06, 0.28), (0.45, 0.28), (0.45, 0.48), (0.06, 0.48)],
        [(0.14, 0.55), (0.45, 0.55), (0.45, 0.94), (0.14, 0.94)],
        [(0.5, 0.25), (0.34, 0), (0.2, 0.08), (0.24, 0.22)],
    ]
    return _figure(size, *left, *([(1 - x, y) for x, y in part] for part in left))


@cache
def crown(size: int) -> Image.Image:
    peaks = [(0.12, 0.72), (0, 0.24), (0.28, 0.46), (0.5, 0.1), (0.72, 0.46), (1, 0.24), (0.88, 0.72)]
    return _figure(size, peaks, [(0.12, 0.77), (0.88, 0.77), (0.88, 0.86), (0.12, 0.86)])


@cache
def sparkle(size: int) -> Image.Image:
    turns = (step * math.tau / 48 for step in range(48))
    return _figure(size, [(0.5 + math.cos(t) ** 3 / 2, 0.5 + math.sin(t) ** 3 / 2) for t in turns])


def stroke(size: tuple[int, int], spots: Sequence[Spot], width: int) -> Image.Image:
    scale = 3  # enough for a line, and quicker
    mask = Image.new("L", (size[0] * scale, size[1] * scale))
    pen = ImageDraw.Draw(mask)
    large = [(x * scale, y * scale) for x, y in spots]
    for start, end in pairwise(large):
        pen.line((start, end), 255, width * scale)
        pen.circle(start, width * scale / 2 - 1, 255)
    return mask.reduce(scale)


def stamp(image: Image.Image, mask: Image.Image, centre: Spot, colour: str | tuple[int, ...]) -> None:
    image.paste(colour, (round(centre[0] - mask.width / 2), round(centre[1] - mask.height / 2)), mask)


def _figure(size: int, *polygons: Sequence[Spot]) -> Image.Image:
    mask = Image.new("L", (size * ZOOM, size * ZOOM))
    for polygon in polygons:
        ImageDraw.Draw(mask).polygon([(x * mask.width, y * mask.height) for x, y in polygon], 255)
    return mask.reduce(ZOOM)
