"""A map as a PNG, in the manner of pen and ink. Importing this loads Pillow."""

import io
import math
import textwrap
from collections.abc import Iterator

from PIL import Image, ImageChops, ImageDraw

from cogs.maps import pens
from cogs.maps.pens import FLOOR, GRID, INK, LIT, PAPER, SHADE, WALL, WATER
from cogs.maps.view import Map, View, main_floor, view_of
from data.formats.lettering import font
from data.store.time_sharing import give_way
from rules import limits
from rules.dungeon import grid
from rules.dungeon.plan import STEPS, Doorway, Rect, Room
from rules.text import shorten

_CLOSE = 25, 21  # squares in which a name is still legible on a phone
_LEAST = 15, 9
_SCALES = 36, 28, 20, 14, 10, 7, 4, 2, 1  # pixels to a square
_USUAL_SIDE = 1_400  # pixels, passed only to keep a square at `_LEGIBLE`
_LEGIBLE = 14
_MOST_TUFTS = 12_000
_MARKER = 1.1  # squares
_NAMES, _NUMBERS = (0.84, 0.72, 0.62, 0.54), (1.7, 1.3, 0.9)  # heights of letters, in squares

_Box = tuple[float, float, float, float]


def paint(map: Map) -> bytes:
    page = _Page(view_of(map, _CLOSE, _LEAST))
    page.hatch()
    page.build()
    page.furnish()
    page.letter()
    picture = page.image
    picture.putpalette(pens.PALETTE)
    file = io.BytesIO()
    picture.save(file, "PNG", compress_level=2)
    return file.getvalue()


def _scale(frame: Rect) -> int:
    side = max(frame.w, frame.h)
    room = min(max(_USUAL_SIDE, side * _LEGIBLE), limits.PICTURE_SIDE)
    return next((each for each in _SCALES if each * side <= room), 1)


class _Page:
    def __init__(self, view: View) -> None:
        self.view, self.scale = view, _scale(view.frame)
        # Pixels to a square in placing things: under one, if even that would pass the limit.
        self.zoom = min(self.scale, limits.PICTURE_SIDE / max(view.frame.w, view.frame.h))
        self.size = round(view.frame.w * self.zoom) or 1, round(view.frame.h * self.zoom) or 1
        self.image = Image.new("L", self.size, PAPER)
        self.pen = ImageDraw.Draw(self.image)
        self.corridors = [grid.floor_of(way) for way in view.exits]

    def hatch(self) -> None:
        """Tufts along every wall, or a plain shadow where they would be too fine to see."""
        floors = [*self.corridors, *(room.floor for room in self.view.rooms)]
        rects = [rect for floor in floors for rect in floor]
        if self.scale < _LEGIBLE or sum(4 * (each.w + each.h) for each in rects) > _MOST_TUFTS:
            for rect in rects:
                self._fill(self.pen, rect, 0.6, GRID)
            return
        tufts, origin = pens.tufts(self.scale), self.view.origin
        spots = {spot for rect in rects for spot in _rim(rect, origin)}
        # The pattern depends only on the square, so that a wall looks the same on every map.
        for luck, x, y in sorted((_scramble(x, y), x, y) for x, y in spots):
            east, south = (luck >> 4 & 15) / 60 - 0.125, (luck >> 8 & 15) / 60 - 0.125
            at = origin.x + x / 2 + 0.25 + east, origin.y + y / 2 + 0.25 + south
            self._stamp(tufts[luck % len(tufts)], *at)

    def build(self) -> None:
        """Each floor is inked a little too large and then paved, which leaves its walls."""
        floors = Image.new("L", self.size)
        stencil = ImageDraw.Draw(floors)
        for floor in *self.corridors, *(room.floor for room in self.view.rooms):
            for rect in floor:
                self._fill(self.pen, rect, WALL, INK)
                self._fill(stencil, rect, WALL, 0)
            for rect in floor:
                self._fill(stencil, rect, 0, 255)
        for way in self.view.exits:
            for doorway in way.doorways:
                stencil.rectangle(self._pixels(_opening(doorway)), 255)
        drop = round(self.scale * 0.14)
        unshaded = Image.new("L", self.size)
        unshaded.paste(floors, (drop, drop))
        self.image.paste(SHADE, mask=floors)
        self.image.paste(self._paving(), mask=ImageChops.darker(floors, unshaded))

    def furnish(self) -> None:
        for room in self.view.rooms:
            for column in room.columns:
                self._stamp(pens.column(self.scale), column.x, column.y)
        for at, secret, untried in self.view.doors():
            door = pens.secret(self.scale) if secret else pens.door(self.scale, at.kind, at.heading)
            self._stamp(door, at.x + 0.5, at.y + 0.5)
            if untried:
                dx, dy = STEPS[at.heading]
                beyond = at.x + 0.5 + dx * 0.95, at.y + 0.5 + dy * 0.95
                self._stamp(pens.arrow(self.scale, at.heading), *beyond)

    def letter(self) -> None:
        for room in self.view.rooms:
            floor, here = main_floor(room), room.number == self.view.here
            marker, label = _MARKER * here, self._label(room, here)
            high = label.height / self.scale if label else 0
            middle, top = floor.x + floor.w / 2, floor.y + (floor.h - high - marker) / 2
            if label:
                x, y, _, _ = self._pixels((middle, top, 0, 0))
                self.image.paste(INK, (x - label.width // 2, y), label)
            if here:
                self._stamp(pens.party(self.scale), middle, top + high + marker / 2)

    def _label(self, room: Room, here: bool) -> Image.Image | None:
        """A room's label as a stencil: as large as fits, and along the room if it is narrow."""
        floor, label, keyed = main_floor(room), self.view.label(room), self.view.keyed
        if not label or self.scale < (4 if keyed else 10):
            return None
        across = floor.w * (0.88 if floor.round else 1) - 0.25
        across -= 2.1 * bool(room.columns and floor.h > floor.w > 4)
        down = floor.h - _MARKER * here
        spaces = [(across, down), *([(down - 0.25, across)] if not keyed and down > across else [])]
        sizes = _NUMBERS if keyed else _NAMES
        for turned, (length, depth) in enumerate(spaces):
            for size in sizes:
                lines = _wrapped(label, length / size)
                widest = max(map(font(round(size * self.scale)).getlength, lines))
                if len(lines) * size <= depth and widest <= length * self.scale:
                    stencil = pens.writing(tuple(lines), round(size * self.scale))
                    return stencil.rotate(90 * turned, expand=True)
        lines, most = _wrapped(label, across / size), max(int(down / size), 1)
        lines[most - 1 :] = [" ".join(lines[most - 1 :])] * (len(lines) >= most)
        cut = (self._shortened(line, size, across) for line in lines)
        return pens.writing(tuple(cut), round(size * self.scale))

    def _shortened(self, line: str, size: float, across: float) -> str:
        length = font(round(size * self.scale)).getlength
        cuts = (shorten(line, width) for width in range(min(len(line), 40), 2, -1))
        return next((cut for cut in cuts if length(cut) <= across * self.scale), line[:3])

    def _paving(self) -> Image.Image:
        paving = Image.new("L", self.size, FLOOR)
        pen = ImageDraw.Draw(paving)
        for room in self.view.rooms:
            for rect in room.floor if room.number == self.view.here else ():
                self._fill(pen, rect, 0, LIT)
            wet = {(each.x, each.y) for each in room.water}
            for x, y in wet:
                sides = [((x + dx, y + dy) in wet) for dx, dy in map(STEPS.__getitem__, grid.SIDES)]
                north, east, south, west = (not each for each in sides)
                shores = north and west, north and east, south and east, south and west
                box = self._pixels((x, y, x + 1, y + 1))
                pen.rounded_rectangle(box, self.scale // 3, WATER, corners=shores)
        if self.scale >= 7:
            for x in range(0, self.size[0], self.scale):
                pen.line((x, 0, x, self.size[1]), GRID)
            for y in range(0, self.size[1], self.scale):
                pen.line((0, y, self.size[0], y), GRID)
        return paving

    def _pixels(self, box: _Box) -> tuple[int, int, int, int]:
        give_way()
        frame, scale = self.view.frame, self.zoom
        x, to_x = (round((each - frame.x) * scale) for each in box[::2])
        y, to_y = (round((each - frame.y) * scale) for each in box[1::2])
        return x, y, max(to_x - 1, x), max(to_y - 1, y)

    def _fill(self, pen: ImageDraw.ImageDraw, rect: Rect, beyond: float, ink: int) -> None:
        if rect.round:  # wide enough that a doorway's corners touch it
            beyond += math.hypot(min(rect.w, rect.h), 1) / 2 - min(rect.w, rect.h) / 2
        box = rect.x - beyond, rect.y - beyond, rect.x + rect.w + beyond, rect.y + rect.h + beyond
        (pen.ellipse if rect.round else pen.rectangle)(self._pixels(box), ink)

    def _stamp(self, stamp: pens.Stamp, x: float, y: float) -> None:
        give_way()
        (inks, outline), frame = stamp, self.view.frame
        half = inks.width // 2
        at = round((x - frame.x) * self.zoom) - half, round((y - frame.y) * self.zoom) - half
        self.image.paste(inks, at, outline)


def _wrapped(label: str, ems: float) -> list[str]:
    return textwrap.wrap(label, max(int(ems * 2), 1), break_long_words=False)


def _opening(doorway: Doorway) -> _Box:
    """A doorway's square, and the walls before and behind it."""
    dx, dy = (abs(each) * (WALL + 0.1) for each in STEPS[doorway.heading])
    return doorway.x - dx, doorway.y - dy, doorway.x + 1 + dx, doorway.y + 1 + dy


def _rim(rect: Rect, origin: Rect) -> Iterator[tuple[int, int]]:
    """The half squares just outside a floor, counted from the origin."""
    x, y, w, h = 2 * (rect.x - origin.x), 2 * (rect.y - origin.y), 2 * rect.w, 2 * rect.h
    if rect.round:
        steps = 3 * (w + h)
        for angle in (math.tau * step / steps for step in range(steps)):
            east, south = (w / 2 + 0.75) * math.cos(angle), (h / 2 + 0.75) * math.sin(angle)
            yield math.floor(x + w / 2 + east), math.floor(y + h / 2 + south)
        return
    yield from ((along, side) for along in range(x - 1, x + w + 1) for side in (y - 1, y + h))
    yield from ((side, along) for along in range(y, y + h) for side in (x - 1, x + w))


def _scramble(x: int, y: int) -> int:
    mixed = (x * 374_761_393 + y * 668_265_263) & 0xFFFF_FFFF
    return (mixed ^ mixed >> 13) * 1_274_126_177 >> 16 & 0xFFFF
