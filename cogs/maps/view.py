"""What part of a map is shown, and how it is lettered, in ink and in characters alike."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from data.formats.lettering import lettered
from rules.dungeon import grid
from rules.dungeon.delve import UNSEEN, Known
from rules.dungeon.layout import laid_out
from rules.dungeon.plan import Doorway, Exit, Rect, Room
from rules.secrecy import public

_MARGIN = 2  # squares, for hatching and for the marks on doors not tried


class Map(NamedTuple):
    known: Known
    close: bool = False  # only the party's surroundings, if the whole is too large for a phone
    keyed: bool = False  # the referee's, with the key's numbers in place of names
    numbered: tuple[int, ...] = ()  # rooms whose names the font lacks, and the card explains


class Door(NamedTuple):
    at: Doorway
    secret: bool
    untried: bool


class View(NamedTuple):
    frame: Rect
    rooms: list[Room]
    exits: list[Exit]
    here: int
    keyed: bool
    numbered: tuple[int, ...]
    origin: Rect  # of the first room, from which any pattern is measured

    def doors(self) -> Iterator[Door]:
        # A door with a seen room on each side hides nothing, though nobody has been through it.
        sides = Counter((each.x, each.y) for way in self.exits for each in way.doorways[:1])
        for way in self.exits:
            ends = way.doorways[0], way.doorways[-1]
            for each in way.doorways:
                untried = way.end == UNSEEN and sides[each.x, each.y] == 1
                yield Door(each, way.secret and each in ends, untried)

    def label(self, room: Room) -> str:
        if room.number in self.numbered:
            return f"#{room.number}"
        if self.keyed:
            return lettered(room.ref)
        main = main_floor(room)
        return lettered(public(room.name)) if min(main.w, main.h) > 1 else ""


def view_of(map: Map, most: tuple[int, int], least: tuple[int, int] = (0, 0)) -> View:
    """`most` is the squares across and down that a close map has room for."""
    rooms, exits, here = laid_out(map.known)
    boxes = [grid.bounds(room.floor) for room in rooms]
    ways = [grid.bounds(grid.floor_of(way)) for way in exits]
    frame = grid.grown(grid.bounds([*boxes, *ways] or [Rect(0, 0)]), _MARGIN)
    stood = next((box for room, box in zip(rooms, boxes, strict=True) if room.number == here), None)
    if map.close and stood:
        room = grid.grown(stood, _MARGIN + 1)
        frame = grid.window(frame, room, most)
        # Frame it again round what lies nearby, so that little of the picture is empty.
        nearby = [box for box in (*boxes, *ways) if grid.overlap(grid.grown(box, 1), frame)]
        frame = grid.window(grid.grown(grid.bounds(nearby), _MARGIN), room, most)
    wider, higher = max(least[0] - frame.w, 0), max(least[1] - frame.h, 0)
    frame = Rect(frame.x - wider // 2, frame.y - higher // 2, frame.w + wider, frame.h + higher)
    near = grid.grown(frame, _MARGIN)
    return View(
        frame,
        [room for room, box in zip(rooms, boxes, strict=True) if grid.overlap(box, near)],
        [way for way, box in zip(exits, ways, strict=True) if grid.overlap(box, near)],
        here,
        map.keyed,
        map.numbered,
        boxes[0] if boxes else frame,
    )


def main_floor(room: Room) -> Rect:
    """Where its label and the party go."""
    return max(room.floor, key=lambda each: (each.w * each.h, each.w))
