"""Sums on the grid that a plan is drawn on."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from rules.dungeon.plan import Exit, Heading, Rect, Room

Square: TypeAlias = tuple[int, int]

SIDES: tuple[Heading, ...] = ("north", "east", "south", "west")


def squares(rect: Rect) -> Iterator[Square]:
    return ((x, y) for y in range(rect.y, rect.y + rect.h) for x in range(rect.x, rect.x + rect.w))


def grown(rect: Rect, by: int) -> Rect:
    return Rect(rect.x - by, rect.y - by, rect.w + 2 * by, rect.h + 2 * by)


def overlap(a: Rect, b: Rect) -> bool:
    return a.x < b.x + b.w and b.x < a.x + a.w and a.y < b.y + b.h and b.y < a.y + a.h


def bounds(rects: Sequence[Rect]) -> Rect:
    x, y = min(each.x for each in rects), min(each.y for each in rects)
    right, foot = max(each.x + each.w for each in rects), max(each.y + each.h for each in rects)
    return Rect(x, y, right - x, foot - y)


def shared(a: Rect, b: Rect) -> Rect:
    """Of two that overlap."""
    x, y = max(a.x, b.x), max(a.y, b.y)
    return Rect(x, y, min(a.x + a.w, b.x + b.w) - x, min(a.y + a.h, b.y + b.h) - y)


def without(rect: Rect, hole: Rect) -> list[Rect]:
    """What is left of it: above the hole, to either side, and below."""
    if not overlap(rect, hole):
        return [rect]
    hole = shared(rect, hole)
    right, foot = hole.x + hole.w, hole.y + hole.h
    parts = (
        Rect(rect.x, rect.y, rect.w, hole.y - rect.y),
        Rect(rect.x, hole.y, hole.x - rect.x, hole.h),
        Rect(right, hole.y, rect.x + rect.w - right, hole.h),
        Rect(rect.x, foot, rect.w, rect.y + rect.h - foot),
    )
    return [each for each in parts if each.w and each.h]


def window(whole: Rect, room: Rect, most: tuple[int, int]) -> Rect:
    """A part that holds the room, as near its middle as the edges allow."""
    x, w = _span(whole.x, whole.w, room.x, room.w, most[0])
    y, h = _span(whole.y, whole.h, room.y, room.h, most[1])
    return Rect(x, y, w, h)


def _span(start: int, length: int, room: int, width: int, most: int) -> tuple[int, int]:
    shown = min(length, max(most, width))
    return min(max(room + (width - shown) // 2, start), start + length - shown), shown


def between(a: Square, b: Square) -> Rect:
    """The smallest rectangle that holds both."""
    return Rect(min(a[0], b[0]), min(a[1], b[1]), abs(a[0] - b[0]) + 1, abs(a[1] - b[1]) + 1)


def legs(corners: list[Square]) -> tuple[Rect, ...]:
    """The straight runs through these squares, without any doubling back."""
    kept: list[Square] = []
    for corner in corners:
        while len(kept) > 1 and any(kept[-2][n] == kept[-1][n] == corner[n] for n in (0, 1)):
            kept.pop()
        kept.append(corner)
    return tuple(itertools.starmap(between, itertools.pairwise(kept)))


def holds(rect: Rect, x: int, y: int) -> bool:
    """Whether a square is floor. A round room holds those whose middles are inside it."""
    if not (rect.x <= x < rect.x + rect.w and rect.y <= y < rect.y + rect.h):
        return False
    across, down = (2 * (x - rect.x) + 1) / rect.w - 1, (2 * (y - rect.y) + 1) / rect.h - 1
    return not rect.round or across**2 + down**2 < 0.85


def outside(rect: Rect, side: Heading, along: int) -> Square:
    """The square just beyond a wall, so many squares from the wall's west or north end."""
    if side in ("north", "south"):
        return rect.x + along, rect.y - 1 if side == "north" else rect.y + rect.h
    return rect.x - 1 if side == "west" else rect.x + rect.w, rect.y + along


def wall_length(rect: Rect, side: Heading) -> int:
    return rect.w if side in ("north", "south") else rect.h


def floor_of(way: Exit) -> list[Rect]:
    return [*way.corridor, *(Rect(each.x, each.y) for each in way.doorways)]


def named_by_looks(room: Room, exits: int) -> str:
    """For a room that no key names. It tells nothing that one glance inside would not."""
    area = sum(each.w * each.h for each in room.floor)
    main = max(room.floor, key=lambda each: each.w * each.h)
    short, long = sorted((main.w, main.h))
    looks: Iterable[tuple[object, str]] = (
        (short == 1, "Junction" if exits > 2 else "Passage"),
        (len(room.water) * 2 > area, "Flooded room"),
        (main.round, "Rotunda" if short > 3 else "Round room"),
        (room.columns, "Pillared hall"),
        (len(room.water) * 5 > area, "Pool room"),
        (len(room.floor) > 1, "Crossing"),
        (long >= 2 * short, "Gallery"),
        (area >= 42, "Great hall"),
        (area >= 20, "Hall"),
        (area > 9, "Chamber"),
    )
    return next((name for fits, name in looks if fits), "Small room")
