"""Places and ways as a PNG, in the inks of a dungeon's map. Importing this loads Pillow."""

import io
import math
import textwrap
from collections.abc import Sequence

from PIL import Image, ImageDraw

from cogs.maps import pens
from cogs.maps.overland_layout import Point, laid_out
from cogs.maps.pens import FLOOR, INK, PAPER, RED
from data.formats.lettering import font

_ACROSS, _DOWN = 250, 230  # pixels to a cell
_SIDE, _TOP, _BOTTOM = 150, 80, 160
_LEAST = 780  # pixels wide, so that a small map's names are no larger than a large one's
_NAME, _LENGTH = 32, 30
_LETTERS = 15  # in a line of a name
_FADED = 3
_DOTS = 15  # pixels apart


def paint(
    labels: Sequence[str],
    marks: Sequence[tuple[bool, bool]],
    roads: Sequence[tuple[int, int, int]],
) -> bytes:
    """Each mark says whether it is a dungeon, and whether the party is there."""
    cells = laid_out(len(labels), [road[:2] for road in roads])
    across, down = (max(each[axis] for each in cells) for axis in (0, 1))
    width = max(round(across * _ACROSS) + 2 * _SIDE, _LEAST)
    image = Image.new("L", (width, round(down * _DOWN) + _TOP + _BOTTOM), PAPER)
    points = [(width / 2 + (x - across / 2) * _ACROSS, _TOP + y * _DOWN) for x, y in cells]
    pen = ImageDraw.Draw(image)
    for inset, thick in (10, 3), (17, 1):
        pen.rectangle((inset, inset, width - inset, image.height - inset), None, _FADED, thick)
    for start, end, _ in roads:
        steps = round(math.dist(points[start], points[end]) / _DOTS)
        for step in range(steps):
            _disc(image, _along(points[start], points[end], step / steps), 3.5, _FADED)
    for start, end, far in roads:
        upper, lower = sorted((points[start], points[end]), key=lambda each: each[1])
        at = _along(upper, lower, 0.5 if upper[1] == lower[1] else 0.66)  # clear of the name
        pen.text(at, str(far), 1, font(_LENGTH), "mm", stroke_width=7, stroke_fill=PAPER)
    for (x, y), label, (dungeon, here) in zip(points, labels, marks, strict=True):
        ink = RED if here else INK
        lines = textwrap.wrap(label, _LETTERS, max_lines=3, placeholder="…")
        for row, line in enumerate(lines):
            size = min(
                _NAME, int(_NAME * (_ACROSS - 16) / max(font(_NAME, True).getlength(line), 1))
            )
            at, face = (x, y + 52 + row * _NAME), font(size, True)
            pen.text(at, line, ink, face, "mm", stroke_width=6, stroke_fill=PAPER)
        _disc(image, (x, y), 34 if here else 26, RED if here else PAPER)
        _disc(image, (x, y), 29 if here else 26, FLOOR if here else PAPER)
        if dungeon:  # an arched door
            _disc(image, (x, y - 4), 15, INK)
            pen.rectangle((x - 15, y - 4, x + 14, y + 17), INK)
        else:
            for radius, fill in (17, INK), (12, FLOOR), (6, INK):
                _disc(image, (x, y), radius, fill)
    image.putpalette(pens.PALETTE)
    image.save(file := io.BytesIO(), "PNG", compress_level=2)
    return file.getvalue()


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _disc(image: Image.Image, at: Point, radius: float, ink: int) -> None:
    side = round(2 * radius)
    stencil = Image.new("L", (4 * side, 4 * side))
    ImageDraw.Draw(stencil).ellipse((0, 0, 4 * side - 1, 4 * side - 1), 255)
    image.paste(ink, (round(at[0] - radius), round(at[1] - radius)), stencil.reduce(4))
