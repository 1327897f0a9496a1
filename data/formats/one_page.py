"""The JSON that Watabou's One Page Dungeon exports.

It has rectangles and doors, but no rooms: a door joins whatever lies on its two sides.
"""

import math
from collections import defaultdict, deque
from collections.abc import Container, Iterable
from typing import Annotated, Any, NamedTuple, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from data.formats.json_file import convert
from rules import limits
from rules.dungeon import grid
from rules.dungeon.grid import Square
from rules.dungeon.key import Dungeon, Key, joined
from rules.dungeon.plan import (
    HEADINGS,
    OUTSIDE,
    STEPS,
    Cell,
    Doorway,
    Exit,
    Kind,
    Plan,
    Rect,
    Room,
)
from rules.language import tr
from rules.refusal import Refusal
from rules.text import clean, shorten

_OPEN, _WAY_OUT, _SECRET = 0, 3, 6
_KINDS: tuple[Kind, ...] = (
    *("passage", "door", "archway", "stairs down", "portcullis"),
    *("double door", "door", "iron door", "stairs down", "stairs"),
)

_Whole: TypeAlias = Annotated[int, Meta(ge=-limits.GRID, le=limits.GRID)]
_Part: TypeAlias = Annotated[float, Meta(ge=-limits.GRID, le=limits.GRID)]
_Length: TypeAlias = Annotated[int, Meta(ge=1, le=limits.GRID)]


class _Point(Struct):
    x: _Part
    y: _Part

    @property
    def square(self) -> Square:
        return math.floor(self.x), math.floor(self.y)


class _Rect(Struct):
    x: _Whole
    y: _Whole
    w: _Length
    h: _Length
    rotunda: bool = False


class _Door(Struct):
    x: _Whole
    y: _Whole
    dir: _Point
    type: Annotated[int, Meta(ge=0, lt=len(_KINDS))]


class _Note(Struct):
    text: str
    pos: _Point


class _Export(Struct):
    rects: Annotated[list[_Rect], Meta(min_length=1)]
    doors: list[_Door]
    title: str | None = None
    story: str | None = None
    notes: list[_Note] | None = None
    columns: list[_Point] | None = None
    water: list[_Point] | None = None


class _Link(NamedTuple):
    """A door, from one space to another. Spaces are numbered from 1."""

    start: int
    end: int
    doorway: Doorway
    secret: bool

    def turned(self) -> "_Link":
        return _Link(self.end, self.start, self.doorway.turned(), self.secret)


def read_one_page(found: Any, name: str) -> Dungeon:
    """`name` is for an export with no title."""
    export = convert(found, _Export, tr("That dungeon"))
    site = _Site(export)
    notes: dict[int, list[str]] = defaultdict(list)
    for note in export.notes or ():
        notes[site.space_of(note)].append(note.text.strip())
    numbers = site.rooms(noted=notes)
    exits = site.exits(numbers)
    plan = Plan(tuple(_rooms(export, site, numbers, exits)), tuple(exits))
    keys = {numbers[space]: Key(notes=joined(texts)) for space, texts in notes.items()}
    title, story = clean(export.title or "") or name, joined([export.story or ""])
    for key in keys.values():
        limits.up_to(
            len(key.notes),
            limits.ROOM_NOTES,
            "The limit is {limit} characters in a note; shorten it.",
        )
    limits.up_to(
        len(story), limits.DUNGEON_NOTES, "The limit is {limit} characters in a story; shorten it."
    )
    limits.up_to(len(title), limits.NAME, "The limit is {limit} characters in a title; shorten it.")
    return Dungeon(title, plan, keys, story)


class _Site:
    """Spaces, which are chambers or whole corridors, and the doors between them."""

    def __init__(self, export: _Export) -> None:
        area = sum(each.w * each.h for each in export.rects)
        limits.up_to(
            area,
            limits.FLOOR,
            "The limit is {limit} squares of floor in a dungeon; export a smaller dungeon.",
        )
        doors = {(door.x, door.y): door for door in export.doors}
        rects = dict.fromkeys(Rect(r.x, r.y, r.w, r.h, r.rotunda) for r in export.rects)
        spaces = (rect for rect in rects if rect.w * rect.h > 1 or (rect.x, rect.y) not in doors)
        self.floors = {space: [rect] for space, rect in enumerate(spaces, 1)}
        self._at = {at: space for space, (r,) in self.floors.items() for at in grid.squares(r)}
        self._corridors = {space for space, (r,) in self.floors.items() if min(r.w, r.h) == 1}
        if not self.floors:
            raise Refusal(tr("That dungeon has doors but no rooms; export it again as JSON."))
        for door in doors.values():
            self._merge_through(door)
        self.links: dict[int, list[_Link]] = defaultdict(list)
        # The entrance comes first.
        for door in sorted(doors.values(), key=lambda d: (d.type != _WAY_OUT, bool(d.x or d.y))):
            start, end = self._sides(door)
            if start != end:
                doorway = Doorway(door.x, door.y, HEADINGS[door.dir.square], _KINDS[door.type])
                self._add(_Link(start, end, doorway, door.type == _SECRET))
            elif door.type not in (_OPEN, _SECRET):  # both its sides are one ring of corridor
                self.floors[start].append(Rect(door.x, door.y))
                self._at[door.x, door.y] = start
                _few_shapes(len(self.floors[start]))
        self._join_overlaps()

    def space_of(self, note: _Note) -> int:
        x, y = note.pos.square
        around = (self._at.get((x + dx, y + dy)) for dx, dy in ((0, 0), *STEPS.values()))
        if not (space := next(filter(None, around), None)):
            raise Refusal(
                tr(
                    "The note “{note}” is at {x}, {y}, which is in no room; "
                    "move it or export it again as JSON.",
                    note=shorten(clean(note.text)),
                    x=x,
                    y=y,
                )
            )
        return space

    def by_space(self, points: Iterable[_Point]) -> dict[int, list[Cell]]:
        found = defaultdict(list)
        for square in dict.fromkeys(point.square for point in points):
            found[self._at.get(square, OUTSIDE)].append(Cell(*square))
        return found

    def rooms(self, noted: Iterable[int]) -> dict[int, int]:
        """A number for each space that is more than a way through, nearest the entrance first."""
        first = next((link.end for link in self.links[OUTSIDE]), next(iter(self.floors)))
        secrets = self._secrets_before(first)
        for space in self.floors.keys() - secrets.keys():
            rect = self.floors[space][0]
            raise Refusal(
                tr(
                    "No door leads to the room at {x}, {y}; add one or export it again as JSON.",
                    x=rect.x,
                    y=rect.y,
                )
            )

        def is_a_stop(space: int) -> bool:
            # A corridor that ends in a secret door is a dead end, until that is found.
            links = self.links[space]
            blind = any(
                link.secret and secrets.get(link.end, math.inf) >= secrets[space] for link in links
            )
            return blind or len(links) != 2 or space not in self._corridors

        kept = {first, *noted, *filter(is_a_stop, secrets)}
        for space in list(kept):  # no exit leads to its own room, so one that would needs a stop
            for link in self.links[space]:
                if self._followed(link, kept)[-1].end == space:
                    kept.add(link.end)
        stops = [space for space in secrets if space in kept]
        limits.up_to(
            len(stops),
            limits.ROOMS,
            "The limit is {limit} rooms in a dungeon; export a smaller dungeon.",
        )
        return {space: number for number, space in enumerate(stops, 1)}

    def exits(self, numbers: dict[int, int]) -> list[Exit]:
        exits: list[Exit] = []
        walked: set[_Link] = set()
        for space, number in numbers.items():
            limits.up_to(
                len(self.links[space]),
                limits.ROOM_EXITS,
                "The limit is {limit} exits of a room; export a smaller dungeon.",
            )
            for first in (link for link in self.links[space] if link not in walked):
                last = (links := self._followed(first, numbers))[-1]
                walked.add(last.turned())
                corridor = [rect for link in links[1:] for rect in self.floors[link.start]]
                _few_shapes(max(len(links), len(corridor)))
                way = Exit(
                    len(exits) + 1,
                    number,
                    numbers.get(last.end, OUTSIDE),
                    secret=any(link.secret for link in links),
                    doorways=tuple(link.doorway for link in links),
                    corridor=tuple(corridor),
                )
                exits.append(way.seen_from(number))
        limits.up_to(
            len(exits),
            limits.EXITS,
            "The limit is {limit} exits in a dungeon; export a smaller dungeon.",
        )
        return exits

    def _followed(self, first: _Link, stops: Container[int]) -> list[_Link]:
        links = [first]
        while (last := links[-1]).end and last.end not in stops:
            links += [each for each in self.links[last.end] if each != last.turned()]
        return links

    def _sides(self, door: _Door) -> tuple[int, int]:
        dx, dy = door.dir.x, door.dir.y
        if (dx, dy) not in [STEPS[side] for side in grid.SIDES]:
            raise Refusal(
                tr(
                    "The door at {x}, {y} faces no side of its square; export it again as JSON.",
                    x=door.x,
                    y=door.y,
                )
            )
        start, end = (
            self._at.get((door.x + step * int(dx), door.y + step * int(dy)), OUTSIDE)
            for step in (-1, 1)
        )
        if not (start or end):
            raise Refusal(
                tr(
                    "The door at {x}, {y} touches no room; export it again as JSON.",
                    x=door.x,
                    y=door.y,
                )
            )
        return start, end

    def _merge_through(self, door: _Door) -> None:
        """Nobody should have to click through a bend."""
        kept, merged = self._sides(door)
        if door.type == _OPEN and {kept, merged} <= self._corridors:
            added = [Rect(door.x, door.y), *(self.floors.pop(merged) if merged != kept else ())]
            self.floors[kept] += added
            _few_shapes(len(self.floors[kept]))
            self._at.update((at, kept) for rect in added for at in grid.squares(rect))

    def _add(self, link: _Link) -> None:
        self.links[link.start].append(link)
        self.links[link.end].append(link.turned())

    def _join_overlaps(self) -> None:
        """Where the generator lets two spaces cross, they are open to each other."""
        for space, floor in self.floors.items():
            shared = {self._at[at]: at for rect in floor for at in grid.squares(rect)}
            for other, square in shared.items():
                if other != space:
                    self._add(_Link(space, other, Doorway(*square, "", "passage"), False))

    def _secrets_before(self, first: int) -> dict[int, int]:
        """The fewest secret doors on the way to each space, for the nearest first."""
        secrets: dict[int, int] = {}
        near, hidden, level = deque([first]), deque[int](), 0
        while near or hidden:
            if not near:
                near, hidden, level = hidden, near, level + 1
            if (space := near.popleft()) not in secrets:
                secrets[space] = level
                for link in self.links[space]:
                    (hidden if link.secret else near).extend(filter(None, [link.end]))
        return secrets


def _rooms(
    export: _Export, site: _Site, numbers: dict[int, int], exits: list[Exit]
) -> Iterable[Room]:
    columns, water = site.by_space(export.columns or ()), site.by_space(export.water or ())
    for space, number in numbers.items():
        limits.up_to(
            max(len(columns[space]), len(water[space])),
            limits.FEATURES,
            "The limit is {limit} columns, or squares of water, in one room; "
            "export a smaller dungeon.",
        )
        floor = tuple(site.floors[space])
        room = Room(number, floor=floor, columns=tuple(columns[space]), water=tuple(water[space]))
        plain = sum(number in (way.start, way.end) for way in exits if not way.secret)
        yield replace(room, name=grid.named_by_looks(room, plain))


def _few_shapes(count: int) -> None:
    limits.up_to(
        count,
        limits.SHAPES,
        "The limit is {limit} rectangles or doors in one corridor; export a smaller dungeon.",
    )
