"""The lettered grid over a module's own map: a room's squares, and which part to show."""

import re
from collections.abc import Sequence
from string import ascii_uppercase as _LETTERS
from typing import TypeVar

from rules import limits
from rules.dungeon import grid
from rules.dungeon.plan import Rect
from rules.language import tr
from rules.refusal import Refusal
from rules.text import shorten

T = TypeVar("T")

_DASH = re.compile("[–—−]")
_JOINED = re.compile(r" ?: ?|(?<=\d) - ")  # but a dash that leans on the next square is a minus
_SQUARE = re.compile(r"([A-Z]{1,2})([0-9]{1,3})")


def name(x: int, y: int) -> str:
    """As in a spreadsheet: A1 is at the top left, and AA follows Z."""
    first, last = divmod(x, len(_LETTERS))
    return f"{_LETTERS[first - 1] if first else ''}{_LETTERS[last]}{y + 1}"


def written(ranges: Sequence[Rect]) -> str:
    ends = ((name(e.x, e.y), name(e.x + e.w - 1, e.y + e.h - 1)) for e in ranges)
    return ", ".join(first if first == last else f"{first}-{last}" for first, last in ends)


def read(typed: str, across: int, down: int) -> tuple[Rect, ...]:
    """As in “C3-E5, F4, -D4”. A range is given by any two opposite corners.

    What has a minus is taken out of all the rest, wherever it stands.
    """
    words = _JOINED.sub("-", " ".join(_DASH.sub("-", typed).split()))
    plain: list[Rect] = []
    minus: list[Rect] = []
    for word in _few(words.replace("- ", "-").replace(",", " ").replace(";", " ").split()):
        rect = _range(word.removeprefix("-") or word, across, down)
        (minus if word.startswith("-") else plain).append(rect)
    ranges = _few([part for each in plain for part in _left(each, minus)])
    if minus and not (ranges and all(any(grid.overlap(m, p) for p in plain) for m in minus)):
        raise Refusal(tr("A minus covers a part of the room's squares; write as in C3-E5, -D4."))
    return tuple(ranges)


def _few(ranges: list[T]) -> list[T]:
    limits.up_to(
        len(ranges),
        limits.ROOM_RANGES,
        "The limit is {limit} ranges of squares for a room; join some up.",
    )
    return ranges


def _left(rect: Rect, holes: Sequence[Rect]) -> list[Rect]:
    """The largest part first, as the party's marker goes there."""
    parts = [rect]
    for hole in holes:
        parts = [part for each in parts for part in grid.without(each, hole)]
    return sorted(parts, key=lambda each: -each.w * each.h)


def near(shown: Sequence[Rect], room: Sequence[Rect], most: tuple[int, int]) -> Rect:
    """A frame round the room and what is shown near it. It depends on nothing else."""
    held = grid.bounds(room)
    reach = grid.window(grid.bounds(shown), held, most)
    return grid.window(grid.bounds([e for e in shown if grid.overlap(e, reach)]), held, most)


def _range(word: str, across: int, down: int) -> Rect:
    corners = [_SQUARE.fullmatch(each) for each in word.upper().split("-")]
    if len(corners) > 2 or not all(corners):
        raise Refusal(
            tr("“{typed}” is no square or range; write as in C3-E5, F4.", typed=shorten(word))
        )
    squares = [Rect(_column(each[1]), int(each[2]) - 1) for each in corners if each]
    if not all(each.x < across and 0 <= each.y < down for each in squares):
        raise Refusal(
            tr(
                "“{typed}” is off the map; its squares run from A1 to {last}.",
                typed=word,
                last=name(across - 1, down - 1),
            )
        )
    return grid.bounds(squares)


def _column(letters: str) -> int:
    *first, last = map(_LETTERS.index, letters)
    return last + (len(_LETTERS) * (first[0] + 1) if first else 0)
