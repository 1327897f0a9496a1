"""Where each place goes on a staggered grid, so that ways are short and seldom cross.

Only distances are known, and no bearings. Places are put down in the order in which they were
reached, so a map changes little as it grows.
"""

import math
import random
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import TypeAlias

Point: TypeAlias = tuple[float, float]
Pair: TypeAlias = tuple[int, int]

_COLUMNS = 4  # as many names as a phone shows side by side
_SWEEPS, _TRIES = 3, 12
_CLEAR = 0.42  # cells between a way and a place that it passes
_CROSSING, _GRAZING = 6, 20


def laid_out(count: int, ways: Sequence[Pair]) -> list[Point]:
    """The first try in which no way crosses another or runs through a place, or else the best."""
    tries = []
    for seed in range(_TRIES):
        points = _tried(count, ways, seed)
        lines = [(points[a], points[b]) for a, b in ways]
        faults = sum(
            _GRAZING * _grazes(*line, e) for line in lines for e in points if e not in line
        )
        faults += sum(_cross(*one, *other) for one, other in combinations(lines, 2))
        tries.append((faults, seed, points))
        if not faults:
            break
    return min(tries)[-1]


def _tried(count: int, ways: Sequence[Pair], seed: int) -> list[Point]:
    cells = [
        (column + row % 2 / 2, float(row))
        for row in range(-count, count + 1)
        for column in range(_COLUMNS - row % 2)
    ]
    put: dict[int, Point] = {}
    chance = random.Random(seed)
    liking = {cell: 2 * chance.random() * bool(seed) for cell in cells}
    for place in [*range(count)] * _SWEEPS:
        was = put.pop(place, None)
        rows = [y for _, y in put.values()] or [0]
        taken = set(put.values())
        free = [e for e in cells if e not in taken and min(rows) - 1 <= e[1] <= max(rows) + 1]
        put[place] = min(
            free, key=lambda e: (_cost(place, e, put, ways) + liking[e], e != was, -e[1])
        )
    left, top = (min(each[axis] for each in put.values()) for axis in (0, 1))
    return [(put[place][0] - left, put[place][1] - top) for place in range(count)]


def _cost(place: int, at: Point, put: Mapping[int, Point], ways: Sequence[Pair]) -> float:
    own = [put[end] for pair in ways if place in pair for end in pair if end in put]
    others = [(put[a], put[b]) for a, b in ways if a in put and b in put]
    cost = sum(math.dist(at, end) ** 2 for end in own)
    cost += 0.3 * abs(at[1])  # a wide map takes less of the screen than a tall one
    cost += 0.01 * at[0]
    # A way straight down would run through a name.
    cost += sum(end[0] == at[0] for end in own)
    cost += _GRAZING * sum(_grazes(a, b, at) for a, b in others)
    for end in own:
        cost += _GRAZING * sum(_grazes(at, end, each) for each in put.values() if each != end)
        cost += _CROSSING * sum(_cross(at, end, a, b) for a, b in others)
    return round(cost, 6)


def _side(a: Point, b: Point, c: Point) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def _cross(a: Point, b: Point, c: Point, d: Point) -> bool:
    return _side(a, b, c) * _side(a, b, d) < 0 and _side(c, d, a) * _side(c, d, b) < 0


def _grazes(a: Point, b: Point, c: Point) -> bool:
    length = math.dist(a, b)
    near = abs(_side(a, b, c)) < _CLEAR * length
    return near and max(math.dist(a, c), math.dist(b, c)) < length
