"""Places on the grid for the rooms of a key that gives none.

It is handed only what is known, so no gap or detour can betray a room that is not. Rooms are
placed in the order of their finding, and so stay where they are as the map grows.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from rules.dungeon import additions, grid
from rules.dungeon.delve import Known
from rules.dungeon.grid import SIDES, Square
from rules.dungeon.plan import HEADINGS, OUTSIDE, STEPS, Doorway, Exit, Heading, Rect

# Each room has a plot, and corridors run in the lanes between plots.
_WIDE, _HIGH = 5, 3
_ACROSS, _DOWN = _WIDE + 5, _HIGH + 5
_LANES = 3, 2, 4  # squares west or north of a room, the best first
_MOST_ADDED = 40  # rooms and exits off the grid, past which all is laid out afresh
_ANY_WAY: tuple[Heading, ...] = ("east", "south", "north", "west")
_WAY_OUT: tuple[Heading, ...] = ("west", "north", "south", "east")


def laid_out(known: Known) -> Known:
    """The same map, with a floor for every room and a doorway for every exit."""
    added = sum(not room.floor for room in known.rooms) + sum(not w.doorways for w in known.exits)
    if not added:
        return known
    if added <= _MOST_ADDED and any(room.floor for room in known.rooms):
        with suppress(additions.NoPlace):
            return additions.fitted_in(known)
    survey = _Survey(known)
    # Exits with a heading choose their walls first, and then the shortest do.
    order = sorted(known.exits, key=lambda way: (not way.heading, survey.span(way)))
    ways = {way.number: survey.routed(way) for way in order}
    rooms = tuple(
        replace(room, floor=(survey.floor(room.number),), columns=(), water=())
        for room in known.rooms
    )
    return Known(rooms, tuple(ways[way.number] for way in known.exits), known.here)


class _Survey:
    def __init__(self, known: Known) -> None:
        self.plots: dict[int, Square] = {}
        self.taken: set[Square] = set()
        self.doors: dict[tuple[int, Heading], list[Square]] = defaultdict(list)
        self.lanes: set[Square] = set()
        self.ways: dict[int, list[Exit]] = defaultdict(list)
        for way in known.exits:
            self.ways[way.start].append(way)
            if way.end > OUTSIDE:
                self.ways[way.end].append(way.seen_from(way.end))
        waiting = [room.number for room in known.rooms if self.ways[room.number]]
        while waiting:
            joined = (each for each in waiting if self._way_back(each))
            waiting.remove(room := next(joined, waiting[0]))
            self.plots[room] = next(at for at in self._sites(room) if at not in self.taken)
            self.taken.add(self.plots[room])
        # Rooms with no exit lie in rows below, as one line of them would be too small to read.
        apart = [room.number for room in known.rooms if room.number not in self.plots]
        top, across = max((y + 1 for _, y in self.taken), default=0), math.isqrt(len(apart)) + 1
        self.plots |= {room: (at % across, top + at // across) for at, room in enumerate(apart)}
        self.taken.update(self.plots.values())

    def floor(self, room: int) -> Rect:
        x, y = self.plots[room]
        return Rect(x * _ACROSS, y * _DOWN, _WIDE, _HIGH)

    def span(self, way: Exit) -> int:
        if way.end <= OUTSIDE:
            return _ACROSS**4 - way.end
        (x, y), (to_x, to_y) = self.plots[way.start], self.plots[way.end]
        return abs(to_x - x) + abs(to_y - y)

    def routed(self, way: Exit) -> Exit:
        near = self._doorway(way)
        if way.end <= OUTSIDE:
            return replace(way, doorways=(near,), corridor=())
        far = self._doorway(way.seen_from(way.end)).turned()
        routes = [grid.legs(corners) for corners in self._routes(way, near, far)]
        best = min(routes, key=self._cost)
        self.lanes.update(square for leg in best for square in grid.squares(leg))
        # One door is drawn once, unless it is secret from both sides.
        far = far if way.secret else replace(far, kind="passage")
        return replace(way, doorways=(near, far), corridor=best)

    def _way_back(self, room: int) -> Exit | None:
        return next((way for way in self.ways[room] if way.end in self.plots), None)

    def _sites(self, room: int) -> Iterator[Square]:
        """Plots for a room, the best first."""
        if not (back := self._way_back(room)):
            yield max((x + 2 for x, _ in self.taken), default=0), 0
            return
        (x, y), heading = self.plots[back.end], back.seen_from(back.end).heading
        dx, dy = STEPS[heading]
        if not heading:
            spoken_for = {way.heading for way in self.ways[back.end]}
            free = (STEPS[side] for side in _ANY_WAY if side not in spoken_for)
            yield from ((x + east, y + south) for east, south in free)
        for reach in itertools.count(1):
            ring = [
                (east, south)
                for east, south in grid.squares(grid.grown(Rect(0, 0), reach))
                if max(abs(east), abs(south)) == reach
                and (not dx or east * dx > 0)
                and (not dy or south * dy > 0)
            ]
            ring.sort(key=lambda at: (at[0] - dx) ** 2 + (at[1] - dy) ** 2)
            yield from ((x + east, y + south) for east, south in ring)

    def _doorway(self, way: Exit) -> Doorway:
        room, floor = way.start, self.floor(way.start)
        (x, y), (dx, dy) = self.plots[room], STEPS[way.heading]
        if way.end > OUTSIDE and not way.heading:
            dx, dy = self.plots[way.end][0] - x, self.plots[way.end][1] - y

        def merit(side: Heading) -> tuple[bool, int, bool, int]:
            east, south = STEPS[side]
            towards, faces_a_room = east * dx + south * dy, (x + east, y + south) in self.taken
            return towards <= 0, len(self.doors[room, side]), faces_a_room, -towards

        def places(side: Heading) -> list[Square]:
            length = grid.wall_length(floor, side)
            ends = (0, length - 1)[:: -1 if (dx if side in SIDES[::2] else dy) > 0 else 1]
            askew = bool(dx and dy)
            alongs = (*ends, length // 2) if askew else (length // 2, *ends)
            return [grid.outside(floor, side, along) for along in (*alongs, *range(length))]

        sides = sorted(_WAY_OUT if way.end == OUTSIDE else _ANY_WAY, key=merit)
        spots = [(side, square) for side in sides for square in places(side)]
        free = (spot for spot in spots if spot[1] not in self.doors[room, spot[0]])
        side, square = next(free, spots[0])
        self.doors[room, side].append(square)
        return Doorway(*square, side, way.kind)

    def _routes(self, way: Exit, near: Doorway, far: Doorway) -> Iterator[list[Square]]:
        """Lists of corners. Each runs out to a lane, along the lanes, and in."""
        start, end = (near.x, near.y), (far.x, far.y)
        (x, y), (to_x, to_y) = self.plots[way.start], self.plots[way.end]
        back = far.turned().heading
        for lane in _LANES:
            out, home = _lane_by(near, near.heading, lane), _lane_by(far, back, lane)
            if HEADINGS.get((to_x - x, to_y - y)) == near.heading == far.heading:
                yield [start, out, home, end]
                continue
            # The crossings of lanes at the corners of each room that face the other.
            first = (x + (to_x > x)) * _ACROSS - lane, (y + (to_y > y)) * _DOWN - lane
            last = (to_x + (x > to_x)) * _ACROSS - lane, (to_y + (y > to_y)) * _DOWN - lane
            first = (first[0], out[1]) if near.heading in SIDES[::2] else (out[0], first[1])
            last = (last[0], home[1]) if back in SIDES[::2] else (home[0], last[1])
            for corner in (first[0], last[1]), (last[0], first[1]):
                yield [start, out, first, corner, last, home, end]

    def _cost(self, legs: tuple[Rect, ...]) -> int:
        shared = sum(square in self.lanes for leg in legs for square in grid.squares(leg))
        return 20 * shared + sum(leg.w + leg.h for leg in legs)


def _lane_by(door: Doorway, outward: Heading, lane: int) -> Square:
    dx, dy = STEPS[outward]
    steps = lane - 1 if dx + dy < 0 else 5 - lane
    return door.x + dx * steps, door.y + dy * steps
