"""A module's own map: cut into tiles, lettered for the referee, and uncovered for players.

A square is a whole number of JPEG's blocks and each colour has full detail, so no pixel of one
square depends on another's. Pillow is imported where it is used, as in `pictures.py`.
"""

import io
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from data.formats import lettering, pictures
from data.records.atlases import TILE
from rules import limits
from rules.dungeon import grid, squares
from rules.dungeon.plan import Rect

if TYPE_CHECKING:
    from PIL.Image import Image

FOG, RED = "#231d18", "#b8271d"
_BLUE, _VEIL = (0, 80, 220), (255, 255, 255, 130)
_BLOCK = 8  # pixels
_SQUARE = limits.PICTURE_SIDE // limits.MAP_SQUARES  # pixels, in all that is drawn
_LEAST = 15, 8  # squares, so that one small room does not fill a screen

_Box = tuple[int, int, int, int]


class Cut(NamedTuple):
    tiles: tuple[bytes, ...]
    lettered: bytes
    square: int
    across: int
    down: int


class Uncovered(NamedTuple):
    """All that goes into the players' picture, beside the tiles' bytes."""

    square: int
    frame: Rect
    shown: tuple[Rect, ...]
    party: Rect | None
    tiles: tuple[tuple[Rect, int, int], ...]  # each with where its bytes start and end


def cut(raw: bytes) -> Cut:
    """For a worker."""
    from PIL import Image

    read = pictures.upright(raw, limits.PICTURE_SIDE)
    square = -(-max(read.size) // (limits.MAP_SQUARES * _BLOCK)) * _BLOCK
    across, down = (-(-side // square) for side in read.size)
    page = Image.new("RGB", (across * square, down * square), "white")
    page.paste(read, mask=read if read.mode == "RGBA" else None)
    tiles = tuple(_jpeg(page.crop(_box(each, square))) for each in tiling(across, down))
    whole = Rect(0, 0, across, down)
    lettered = _lettered(_scaled(page, whole, _SQUARE), whole, whole)
    return Cut(tiles, pictures.webp(lettered, limits.PICTURE_FILE // 4), square, across, down)


def tiling(across: int, down: int) -> list[Rect]:
    return [
        Rect(x, y, min(TILE, across - x), min(TILE, down - y))
        for y in range(0, down, TILE)
        for x in range(0, across, TILE)
    ]


def uncovered(loaded: tuple[Uncovered, bytes]) -> bytes:
    """The players' picture."""
    from PIL import ImageDraw

    subject, content = loaded
    frame, party, square = subject.frame, subject.party, max(subject.square, _SQUARE // 2)
    page = _scaled(_assembled(subject, content), frame, square)
    if party:
        left, top, right, foot = _box(party, square, frame)
        radius = square * max(frame.w, frame.h, 20) / 44
        pen = ImageDraw.Draw(page)
        for share, ink in (1.15, "white"), (1, RED), (0.76, "white"), (0.54, RED):
            pen.circle(((left + right) / 2, (top + foot) / 2), radius * share, ink)
    return _jpeg(page, 80)


def framed(held: Rect) -> Rect:
    """With fog round it, whether or not the map goes on there."""
    held = grid.grown(held, 1)
    wider, higher = max(_LEAST[0] - held.w, 0), max(_LEAST[1] - held.h, 0)
    return Rect(held.x - wider // 2, held.y - higher // 2, held.w + wider, held.h + higher)


def previewed(loaded: tuple[tuple[Uncovered, tuple[Rect, ...]], bytes]) -> bytes:
    """For a worker: some ranges with no letter over them, and round them the grid, dimmed."""
    from PIL import Image, ImageFilter

    (around, ranges), content = loaded
    clear = _scaled(_assembled(around, content), around.frame, _SQUARE)
    mask = Image.new("L", clear.size)
    for each in ranges:
        mask.paste(255, _box(each, _SQUARE, around.frame))
    page = _lettered(clear.copy(), around.frame, around.shown[0])
    page = Image.blend(page, Image.new("RGB", clear.size, FOG), 0.4)
    page.paste(RED, mask=mask.filter(ImageFilter.BoxBlur(4)).point(lambda value: 255 * bool(value)))
    page.paste(clear, mask=mask)
    return _jpeg(page)


def _assembled(subject: Uncovered, content: bytes) -> "Image":
    """It starts as fog, and only what is shown is copied onto it."""
    from PIL import Image

    square, frame, shown, _, tiles = subject
    page = Image.new("RGB", (frame.w * square, frame.h * square), FOG)
    for tile, start, end in tiles:
        if pixels := _decoded(content[start:end], tile, square):
            for part in (grid.shared(each, tile) for each in shown if grid.overlap(each, tile)):
                page.paste(pixels.crop(_box(part, square, tile)), _box(part, square, frame))
    return page


def _scaled(page: "Image", frame: Rect, square: int) -> "Image":
    from PIL import Image

    return page.resize((frame.w * square, frame.h * square), Image.Resampling.BICUBIC)


def _lettered(page: "Image", frame: Rect, part: Rect) -> "Image":
    """Every square bears its name, as a phone that is zoomed in shows no margin."""
    from PIL import ImageDraw

    pen, font = ImageDraw.Draw(page, "RGBA"), lettering.font(14, bold=True)
    for x, y in grid.squares(part):
        left, top, right, foot = _box(Rect(x, y), _SQUARE, frame)
        pen.line((left, foot, left, top, right, top), (*_BLUE, 110))
        name = squares.name(x, y)
        # The map's own ink must show through, or a label could hide a secret door.
        pen.rectangle((left + 1, top + 2, left + 4 + font.getlength(name), top + 15), _VEIL)
        pen.text((left + 3, top), name, _BLUE, font)
    return page


def _decoded(content: bytes, tile: Rect, square: int) -> "Image | None":
    """An imported campaign may hold anything here, so only what `cut` would make is decoded."""
    from PIL import Image

    with suppress(OSError, Image.DecompressionBombError):
        pixels = Image.open(io.BytesIO(content), formats=["JPEG"])
        if pixels.size == (tile.w * square, tile.h * square) and "progressive" not in pixels.info:
            pixels.load()
            return pixels
    return None


def _box(rect: Rect, square: int, within: Rect | None = None) -> _Box:
    x, y = (rect.x - within.x, rect.y - within.y) if within else (rect.x, rect.y)
    return x * square, y * square, (x + rect.w) * square, (y + rect.h) * square


def _jpeg(image: "Image", quality: int = 85) -> bytes:
    image.save(file := io.BytesIO(), "JPEG", quality=quality, subsampling="4:4:4")
    return file.getvalue()
