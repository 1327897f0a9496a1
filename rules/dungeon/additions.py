"""Places for the rooms and exits that a referee adds to a dungeon that has a grid."""

import heapq
import itertools
import math

from msgspec.structs import replace

from rules.dungeon import grid
from rules.dungeon.delve import Known
from rules.dungeon.grid import SIDES, Square
from rules.dungeon.plan import OUTSIDE, STEPS, Doorway, Exit, Heading, Rect, Room

_SIZE = 5, 3
_CLEARANCE = 2  # squares of rock round a new room
_FARTHEST = 60  # squares from its neighbour
_LONGEST = 200  # squares between the ends of a corridor, as the crow flies
_EFFORT = 40_000  # squares tried for all corridors together
_BEND, _BESIDE_A_WAY, _WRONG_WALL = 3, 6, 40  # what each costs, in squares of corridor


class NoPlace(Exception):
    pass


def fitted_in(known: Known) -> Known:
    """Raises `NoPlace` if that cannot be done with a bounded effort."""
    rock = _Rock(known)
    for room in known.rooms:
        if not room.floor:
            rock.hollow(room, known.exits)
    exits = tuple(way if way.doorways else rock.tunnel(way) for way in known.exits)
    return Known(tuple(rock.rooms.values()), exits, known.here)


class _Rock:
    def __init__(self, known: Known) -> None:
        self.rooms = {room.number: room for room in known.rooms}
        self.floor: set[Square] = set()
        self.walls: set[Square] = set()  # of rooms
        self.sides: set[Square] = set()  # of corridors
        self.effort = _EFFORT
        for room in known.rooms:
            self._claim(room.floor, self.walls)
        for way in known.exits:
            self._claim(grid.floor_of(way), self.sides)

    def hollow(self, room: Room, exits: tuple[Exit, ...]) -> None:
        ways = (way.seen_from(room.number) for way in exits if room.number in (way.start, way.end))
        back = next((w for w in ways if w.end > OUTSIDE and self.rooms[w.end].floor), None)
        beside = self.rooms[back.end] if back else next(r for r in self.rooms.values() if r.floor)
        box, (dx, dy) = grid.bounds(beside.floor), STEPS[back.heading if back else ""]
        x = box.x + (box.w - _SIZE[0]) // 2 - dx * (box.w + 11) // 2
        y = box.y + (box.h - _SIZE[1]) // 2 - dy * (box.h + 9) // 2
        for reach in range(0, _FARTHEST, 2):
            ring = itertools.product(range(-reach, reach + 1, 2), repeat=2)
            for east, south in sorted(ring, key=lambda at: abs(at[0]) + abs(at[1])):
                if max(abs(east), abs(south)) == reach and east * dx <= 0 and south * dy <= 0:
                    floor = Rect(x + east, y + south, *_SIZE)
                    if self.floor.isdisjoint(grid.squares(grid.grown(floor, _CLEARANCE + 1))):
                        self.rooms[room.number] = replace(room, floor=(floor,))
                        self._claim((floor,), self.walls)
                        return
        raise NoPlace

    def tunnel(self, way: Exit) -> Exit:
        starts = self._mouths(way)
        if way.end <= OUTSIDE:
            square = min(starts, key=lambda each: starts[each][0])
            way = replace(way, doorways=(Doorway(*square, starts[square][1], way.kind),))
        else:
            ends = self._mouths(way.seen_from(way.end))
            path = self._path(starts, ends)
            near = Doorway(*path[0], starts[path[0]][1], way.kind)
            far = Doorway(*path[-1], ends[path[-1]][1], way.kind if way.secret else "passage")
            doorways = (near, far.turned()) if path[1:] else (near,)
            way = replace(way, doorways=doorways, corridor=grid.legs(path))
        self._claim(grid.floor_of(way), self.sides)
        return way

    def _claim(self, rects: tuple[Rect, ...] | list[Rect], around: set[Square]) -> None:
        for rect in rects:
            self.floor.update(grid.squares(rect))
            around.update(grid.squares(grid.grown(rect, 1)))

    def _mouths(self, way: Exit) -> dict[Square, tuple[int, Heading]]:
        """The squares where an exit could leave its room, each with its cost and its heading."""
        mouths, (dx, dy) = {}, STEPS[way.heading]
        floor = self.rooms[way.start].floor
        for rect, side in itertools.product(floor, SIDES):
            length, (east, south) = grid.wall_length(rect, side), STEPS[side]
            wrong = bool(way.heading) and east * dx + south * dy <= 0
            for along in [length // 2] if rect.round else range(length):
                x, y = grid.outside(rect, side, along)
                if self.floor.isdisjoint([(x, y), (x + south, y + east), (x - south, y - east)]):
                    blocked = (x + east, y + south) in self.floor
                    cost = abs(along - length // 2) + _WRONG_WALL * wrong + _BESIDE_A_WAY * blocked
                    mouths[x, y] = cost, side
        if not mouths:
            raise NoPlace
        return mouths

    def _path(
        self, starts: dict[Square, tuple[int, Heading]], ends: dict[Square, tuple[int, Heading]]
    ) -> list[Square]:
        """The cheapest, by A*. It may cross a corridor, but never a room."""
        goal = grid.bounds([Rect(*square) for square in ends])
        if math.dist(next(iter(starts)), next(iter(ends))) > _LONGEST:
            raise NoPlace
        queue = [(cost, cost, False, STEPS[side], [at]) for at, (cost, side) in starts.items()]
        heapq.heapify(queue)
        tried: set[tuple[Square, Square]] = set()
        while queue and self.effort:
            _, cost, arrived, step, path = heapq.heappop(queue)
            if arrived:
                return path
            if ((at := path[-1]), step) in tried:
                continue
            tried.add((at, step))
            self.effort -= 1
            if at in ends and STEPS[ends[at][1]] == (-step[0], -step[1]):
                heapq.heappush(queue, (cost + ends[at][0], cost, True, step, path))
            elif len(path) < 2 * _LONGEST and (len(path) == 1 or at not in self.walls):
                for turn in map(STEPS.__getitem__, SIDES) if len(path) > 1 else [step]:
                    x, y = at[0] + turn[0], at[1] + turn[1]
                    spent = (
                        cost + 1 + _BEND * (turn != step) + _BESIDE_A_WAY * ((x, y) in self.sides)
                    )
                    left = max(goal.x - x, x - goal.x - goal.w, 0)
                    left += max(goal.y - y, y - goal.y - goal.h, 0)
                    heapq.heappush(queue, (spent + left, spent, False, turn, [*path, (x, y)]))
        raise NoPlace
