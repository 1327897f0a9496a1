"""The inks of a map, and the small drawings that are stamped on it."""

import math
import random
from functools import lru_cache

from PIL import Image, ImageDraw

from data.formats.lettering import font
from rules.dungeon.plan import Heading, Kind

# One scale of sixteen inks, with the floor in the middle. So Pillow smooths an edge towards black
# or red as it would in greys, and the file stays small.
INK, GRID, WATER, SHADE, PAPER, FLOOR, LIT, RED = 0, 6, 7, 8, 9, 10, 11, 15
PALETTE = bytes.fromhex(
    "231d18 413930 5f564a 7d7365 9b9180 b5ac9b c9c2b3 bcd3d6 ddd5c3 ecdfc3 fffcf3"
    "ffecb8 f3bf94 e28f6e cf5c45 b8271d"
)
WALL = 0.15  # squares thick

_FINE = 4  # stamps are drawn this much larger, then reduced
_TUFTS = 24
_TURNS: dict[Heading, int] = {"north": 0, "west": 90, "south": 180, "east": 270}

Stamp = tuple[Image.Image, Image.Image]  # its inks and its outline


@lru_cache(128)
def writing(lines: tuple[str, ...], size: int) -> Image.Image:
    """A stencil of centred lines."""
    face, pad = font(size), size // 8 + 1
    width = math.ceil(max(map(face.getlength, lines))) + 2 * pad
    stencil = Image.new("L", (width, size * len(lines) + 2 * pad))
    pen = ImageDraw.Draw(stencil)
    for row, line in enumerate(lines):
        at = width / 2, pad + (row + 0.5) * size
        pen.text(at, line, 255, face, "mm", stroke_width=size / 70)
    return stencil


class _Die:
    """A stamp as it is drawn, measured in squares from its middle. North is up."""

    def __init__(self, scale: int, squares: float) -> None:
        self._unit, side = scale * _FINE, 2 * math.ceil(scale * squares / 2) * _FINE
        self._middle = side / 2
        self._images = Image.new("L", (side, side), FLOOR), Image.new("L", (side, side))
        self._pens = [ImageDraw.Draw(each) for each in self._images]

    def _at(self, *squares: float) -> list[float]:
        return [self._middle + each * self._unit for each in squares]

    def box(self, x: float, y: float, to_x: float, to_y: float, ink: int = INK) -> None:
        for pen, fill in zip(self._pens, (ink, 255), strict=True):
            pen.rectangle(self._at(x, y, to_x, to_y), fill)

    def disc(self, x: float, y: float, radius: float, ink: int = INK) -> None:
        for pen, fill in zip(self._pens, (ink, 255), strict=True):
            pen.ellipse(self._at(x - radius, y - radius, x + radius, y + radius), fill)

    def shape(self, *corners: float, ink: int = INK) -> None:
        for pen, fill in zip(self._pens, (ink, 255), strict=True):
            pen.polygon(self._at(*corners), fill)

    def letter(self, letter: str, size: float, ink: int) -> None:
        face, bolder = font(round(size * self._unit)), round(self._unit * 0.03)
        self._pens[0].text((self._middle,) * 2, letter, ink, face, "mm", stroke_width=bolder)

    def stamp(self, turn: float = 0) -> Stamp:
        inks, outline = (each.rotate(turn).reduce(_FINE) for each in self._images)
        return inks, outline


@lru_cache(4)
def tufts(scale: int) -> list[Stamp]:
    """Hatching is tufts of parallel strokes, each laid over its neighbours at a new angle."""
    chance, cut = random.Random(0), []
    for each in range(_TUFTS):
        die = _Die(scale, 1.1)
        die.shape(-0.3, -0.3, 0.3, -0.33, 0.33, 0.3, -0.3, 0.3, ink=SHADE)
        for y in -0.255, -0.085, 0.085, 0.255:
            left, right = (0.26 + chance.random() * 0.16 for _ in range(2))
            die.shape(-left, y - 0.027, right, y - 0.016, right, y + 0.016, -left, y + 0.027, ink=1)
        cut.append(die.stamp(each * 180 / _TUFTS))
    return cut


@lru_cache(128)
def door(scale: int, kind: Kind, heading: Heading) -> Stamp:
    die = _Die(scale, 1)
    if kind.startswith("stairs"):  # the steps narrow as they go down
        for step in range(5):
            depth = {"stairs down": 4 - step, "stairs up": step}.get(kind, 0)
            half, y = 0.5 - depth * 0.09, step * 0.2 - 0.4
            die.box(-half, y - 0.035, half, y + 0.035)
    elif kind == "portcullis":
        for x in -0.3, 0, 0.3:
            die.disc(x, 0, 0.1)
    elif kind != "passage":
        die.box(-0.5, -0.1, -0.27, 0.1)
        die.box(0.27, -0.1, 0.5, 0.1)
    if kind.endswith("door"):
        half = 0.42 if kind == "double door" else 0.34
        die.box(-half, -0.21, half, 0.21)
        if kind != "iron door":
            die.box(0.07 - half, -0.14, half - 0.07, 0.14, FLOOR)
        if kind == "double door":
            die.box(-0.035, -0.2, 0.035, 0.2)
    return die.stamp(_TURNS.get(heading, 0))


@lru_cache(4)
def secret(scale: int) -> Stamp:
    die = _Die(scale, 1)
    die.box(-0.5, -0.5, 0.5, 0.5)
    die.letter("S", 1, FLOOR)
    return die.stamp()


@lru_cache(16)
def arrow(scale: int, heading: Heading) -> Stamp:
    die = _Die(scale, 1.3)
    die.shape(0, -0.56, 0.62, 0.4, -0.62, 0.4, ink=FLOOR)
    die.shape(0, -0.38, 0.44, 0.3, -0.44, 0.3, ink=RED)
    return die.stamp(_TURNS.get(heading, 0))


@lru_cache(4)
def column(scale: int) -> Stamp:
    die = _Die(scale, 0.6)
    die.disc(0, 0, 0.22)
    die.disc(0, 0, 0.13, FLOOR)
    return die.stamp()


@lru_cache(4)
def party(scale: int) -> Stamp:
    die = _Die(scale, 1.1)
    for radius, ink in (0.5, RED), (0.39, FLOOR), (0.28, RED):
        die.disc(0, 0, radius, ink)
    return die.stamp()
