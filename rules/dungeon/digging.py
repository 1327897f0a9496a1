"""A new floor plan: rooms dug outward from an entrance, then loops, then secret doors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from rules import limits
from rules.dice import Dice, pick
from rules.dungeon import grid
from rules.dungeon.grid import SIDES, Square
from rules.dungeon.plan import (
    HEADINGS,
    OUTSIDE,
    STEPS,
    Cell,
    Doorway,
    Exit,
    Heading,
    Kind,
    Plan,
    Rect,
    Room,
)

T = TypeVar("T")

_SIZES = (3, 3), (3, 4), (3, 5), (4, 4), (4, 5), (4, 6), (5, 5), (5, 6), (3, 7), (5, 7), (7, 7)
_LENGTHS = 1, 1, 1, 3, 3, 4, 5  # of a way between rooms, with its doorways
_DOORS: tuple[Kind, ...] = (
    *("door", "door", "door", "door", "door", "archway", "archway", "passage", "passage"),
    *("double door", "iron door", "portcullis"),
)
_TRIES = 60  # at placing a room, before it goes on the eastern edge
_MOST_EXITS = 5
_ROOMS_TO_A_LOOP = 4
_ROOMS_TO_A_SECRET = 8
_LONGEST_LOOP = 9  # squares of corridor, each way from its bend


class _Mouth(NamedTuple):
    """Where a doorway could open from a room."""

    room: int
    side: Heading
    square: Square


def dig(dice: Dice, rooms: int) -> Plan:
    """Every room can be reached, and nine in ten without finding a secret door."""
    limits.up_to(rooms, limits.ROOMS, "The limit is {limit} rooms in a dungeon; ask for fewer.")
    works = _Works(dice)
    while len(works.rooms) < rooms:
        if not any(works.try_a_room() for _ in range(_TRIES)):
            works.push_east()
    tunnels = len(works.exits)
    works.close_loops(rooms // _ROOMS_TO_A_LOOP)
    works.hide_doors(tunnels)
    return Plan(tuple(works.rooms), tuple(works.exits))


class _Works:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.rooms: list[Room] = []
        self.exits: list[Exit] = []
        self.beside: dict[int, list[int]] = defaultdict(list)
        self.dug: set[Square] = set()
        self.walls: dict[Square, set[int]] = defaultdict(set)  # whose wall; OUTSIDE for a way's
        hall = Rect(-2, -5, 5, 5)
        self._add_room((hall,))
        self._add_exit(Exit(1, 1, OUTSIDE, doorways=(Doorway(0, 0, "south", "stairs up"),)))
        for square in grid.squares(Rect(-1, 1, 3, 3)):  # nothing is built across the way in
            self.walls[square].add(OUTSIDE)

    def try_a_room(self) -> bool:
        # The older of two, so that the dungeon stays close and its ways can meet again.
        count = len(self.rooms)
        recent = min(count, 8 + count // 2)
        room = self.rooms[count - max(self.dice(recent), self.dice(recent))]
        if len(self.beside[room.number]) >= 3 + (room.number % 4 == 0):
            return False
        mouth = pick(self.dice, self._mouths(room, pick(self.dice, SIDES)))
        path = _ray(mouth.square, mouth.side, pick(self.dice, _LENGTHS))
        heading = mouth.side
        if len(path) > 1 and self.dice(3) == 1:
            heading = SIDES[(SIDES.index(heading) + pick(self.dice, (1, 3))) % 4]
            path += _ray(path[-1], heading, 2 + self.dice(2))[1:]
        return self._clear(path, {room.number}) and self._open_out(mouth, path, heading)

    def push_east(self) -> None:
        """Dig east of the easternmost room, where there is always space."""
        room = max(self.rooms, key=lambda each: (box := grid.bounds(each.floor)).x + box.w)
        mouth = self._mouths(room, "east")[0]
        length = max(x for x, _ in self.walls) - mouth.square[0] + 3
        self._open_out(mouth, _ray(mouth.square, "east", length), "east")

    def close_loops(self, wanted: int) -> None:
        """Join rooms that lie near each other but are several doors apart."""
        reached: dict[Square, list[tuple[_Mouth, list[Square]]]] = defaultdict(list)
        for room in self.rooms:
            for mouth in (each for side in SIDES for each in self._mouths(room, side)):
                ray = _ray(mouth.square, mouth.side, _LONGEST_LOOP)
                for at, square in enumerate(ray, 1):
                    others = self.walls.get(square, set()) - {room.number}
                    if square in self.dug or OUTSIDE in others:
                        break
                    reached[square].append((mouth, ray[:at]))
                    if others:
                        break
        meetings = [
            (one, other, [*out, *reversed(back[:-1])])
            for rays in reached.values()
            for one, out in rays
            for other, back in rays
            if one.room < other.room and _can_meet(one.side, len(out), other.side, len(back))
        ]
        meetings.sort(key=lambda each: len(each[2]) + self.dice(6))
        for least in 3, 2:
            for one, other, path in meetings:
                ends = one.room, other.room
                if (
                    wanted
                    and all(len(self.beside[end]) < _MOST_EXITS for end in ends)
                    and other.room not in self._within(least - 1, one.room)
                    and self._clear(path, set(ends))
                ):
                    self._join(one, path, _reversed(other.side), other.room)
                    wanted -= 1

    def hide_doors(self, tunnels: int) -> None:
        """Make loops and dead ends secret, in turn. The loops are the exits from `tunnels` on."""
        loops = _shuffled(self.dice, self.exits[tunnels:])
        ends = [each for each in self.exits[1:tunnels] if len(self.beside[each.end]) == 1]
        count = len(self.rooms)
        wanted = max(count // _ROOMS_TO_A_SECRET, count >= 5)
        hidden = _shuffled(self.dice, ends)[: min((wanted + 1) // 2, count // 10)]
        hidden += loops[: min(wanted - len(hidden), len(loops) // 2)]
        for way in hidden or (loops + ends)[:wanted]:
            doorways = tuple(replace(each, kind="door") for each in way.doorways)
            self.exits[way.number - 1] = replace(way, secret=True, kind="door", doorways=doorways)

    def _mouths(self, room: Room, side: Heading) -> list[_Mouth]:
        box = grid.bounds(room.floor)
        length = grid.wall_length(box, side)
        places = [length // 2] if _is_centred(room.floor) else range(1, length - 1)
        return [_Mouth(room.number, side, grid.outside(box, side, along)) for along in places]

    def _clear(self, path: Sequence[Square], rooms: set[int]) -> bool:
        """A way may touch only the rooms that it joins, and those only at its ends."""
        ends = path[0], path[-1]
        return not any(
            square in self.dug
            or self.walls.get(square, set()) - (rooms if square in ends else set())
            for square in path
        )

    def _within(self, doors: int, room: int) -> set[int]:
        near = {room}
        for _ in range(doors):
            near |= {other for each in near for other in self.beside[each] if other}
        return near

    def _open_out(self, mouth: _Mouth, path: list[Square], heading: Heading) -> bool:
        """Dig a room at the end of a path, if there is rock enough."""
        w, h = pick(self.dice, _SIZES)[:: pick(self.dice, (1, -1))]
        shape = self.dice(6) if w % 2 and h % 2 else 6
        is_round, is_cross = shape <= 3 and w == h, shape <= 4 and min(w, h) > 3
        back, box = _reversed(heading), Rect(0, 0, w, h)
        wall = grid.wall_length(box, back)
        x, y = grid.outside(box, back, wall // 2 if is_round or is_cross else self.dice(wall - 2))
        box = Rect(path[-1][0] - x, path[-1][1] - y, w, h, is_round)
        if any(square in self.walls for square in grid.squares(box)):
            return False
        arms = Rect(box.x, box.y + 1, w, h - 2), Rect(box.x + 1, box.y, w - 2, h)
        self._add_room(arms if is_cross and not is_round else (box,))
        self._join(mouth, path, heading, len(self.rooms))
        return True

    def _add_room(self, floor: tuple[Rect, ...]) -> None:
        box, number = grid.bounds(floor), len(self.rooms) + 1
        room = Room(number, floor=floor)
        feature = self.dice(6) if self.rooms else 6
        if feature <= 3 and not _is_centred(floor) and min(box.w, box.h) >= 5:
            room = replace(room, columns=tuple(_colonnade(box)))
        elif feature == 1:
            room = replace(room, water=tuple(self._pool(floor)))
        self.rooms.append(replace(room, name=grid.named_by_looks(room, 0)))
        self._claim(box, number)

    def _pool(self, floor: tuple[Rect, ...]) -> Iterator[Cell]:
        dry = sorted({at for each in floor for at in grid.squares(each) if grid.holds(each, *at)})
        (wet_x, wet_y), reach = pick(self.dice, dry), 2 + self.dice(8)
        return (Cell(x, y) for x, y in dry if (x - wet_x) ** 2 + (y - wet_y) ** 2 <= reach)

    def _join(self, mouth: _Mouth, path: list[Square], heading: Heading, end: int) -> None:
        near = Doorway(*path[0], mouth.side, pick(self.dice, _DOORS))
        way = Exit(len(self.exits) + 1, mouth.room, end, near.kind, near.heading, doorways=(near,))
        if len(path) > 1:
            far = Doorway(*path[-1], heading, pick(self.dice, ("passage", "archway", "door")))
            x, y = path[0]
            bend = [
                at for at in path if (at[1] == y if near.heading in SIDES[1::2] else at[0] == x)
            ]
            legs = grid.between(path[0], bend[-1]), grid.between(bend[-1], path[-1])
            way = replace(way, doorways=(near, far), corridor=legs[: 1 + (bend != path)])
        self._add_exit(way)

    def _add_exit(self, way: Exit) -> None:
        self.exits.append(way.seen_from(way.start))
        self.beside[way.start].append(way.end)
        self.beside[way.end].append(way.start)
        for rect in grid.floor_of(way):
            self._claim(rect, OUTSIDE)

    def _claim(self, rect: Rect, owner: int) -> None:
        self.dug.update(grid.squares(rect))
        for square in grid.squares(grid.grown(rect, 1)):
            self.walls[square].add(owner)


def _is_centred(floor: Sequence[Rect]) -> bool:
    """Whether only the middle of each side can take a door."""
    return floor[0].round or len(floor) > 1


def _colonnade(box: Rect) -> Iterator[Cell]:
    """Columns stand on the grid's crossings, one square in from the two long walls."""
    for x, y in grid.squares(Rect(box.x + 1, box.y + 1, box.w - 1, box.h - 1)):
        if y - box.y in (1, box.h - 1) if box.w >= box.h else x - box.x in (1, box.w - 1):
            yield Cell(x, y)


def _ray(start: Square, heading: Heading, length: int) -> list[Square]:
    dx, dy = STEPS[heading]
    return [(start[0] + dx * step, start[1] + dy * step) for step in range(length)]


def _reversed(heading: Heading) -> Heading:
    dx, dy = STEPS[heading]
    return HEADINGS[-dx, -dy]


def _can_meet(one: Heading, out: int, other: Heading, back: int) -> bool:
    """Whether two corridors can meet: head on, or at a bend clear of both doorways."""
    return back == 1 if one == _reversed(other) else one != other and min(out, back) > 1


def _shuffled(dice: Dice, some: Sequence[T]) -> list[T]:
    return sorted(some, key=lambda _: dice(limits.SIDES))
