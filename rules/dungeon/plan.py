"""A dungeon's rooms and the exits between them, with or without a place on a grid.

On the grid, x runs east and y south.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.language import tr
from rules.secrecy import Barred, Secret
from rules.values import Blank, SecretLine

OUTSIDE = 0
"""Where an exit leads if not to a room."""
INFERRED = "read from the text"
"""The note on an exit that only a sentence gave."""

Title: TypeAlias = Annotated[Barred, Meta(min_length=1, max_length=limits.NAME)]
Numbered: TypeAlias = Annotated[int, Meta(ge=1, le=limits.NUMBER)]
Whither: TypeAlias = Annotated[int, Meta(ge=OUTSIDE, le=limits.NUMBER)]
_Square: TypeAlias = Annotated[int, Meta(ge=-limits.GRID, le=limits.GRID)]
_Length: TypeAlias = Annotated[int, Meta(ge=1, le=limits.GRID)]
Heading: TypeAlias = Literal[
    "", "north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"
]
Kind: TypeAlias = Literal[
    "passage",
    "archway",
    "door",
    "double door",
    "iron door",
    "portcullis",
    "stairs",
    "stairs down",
    "stairs up",
]

STEPS: dict[Heading, tuple[int, int]] = {
    "north": (0, -1),
    "northeast": (1, -1),
    "east": (1, 0),
    "southeast": (1, 1),
    "south": (0, 1),
    "southwest": (-1, 1),
    "west": (-1, 0),
    "northwest": (-1, -1),
    "": (0, 0),
}
HEADINGS = {step: heading for heading, step in STEPS.items()}
_OPPOSITE = {heading: HEADINGS[-x, -y] for heading, (x, y) in STEPS.items()}
_FROM_BEYOND: dict[Kind, Kind] = {"stairs down": "stairs up", "stairs up": "stairs down"}


class Rect(Struct, frozen=True, array_like=True, omit_defaults=True):
    x: _Square
    y: _Square
    w: _Length = 1
    h: _Length = 1
    round: bool = False


class Cell(Struct, frozen=True, array_like=True):
    x: _Square
    y: _Square


_Floor: TypeAlias = Annotated[tuple[Rect, ...], Meta(max_length=limits.SHAPES)]
_Cells: TypeAlias = Annotated[tuple[Cell, ...], Meta(max_length=limits.FEATURES)]


class Doorway(Struct, frozen=True, array_like=True):
    """One square, as it is met on the way from its exit's `start` to its `end`."""

    x: _Square
    y: _Square
    heading: Heading
    kind: Kind = "door"

    def turned(self) -> "Doorway":
        kind = _FROM_BEYOND.get(self.kind, self.kind)
        return Doorway(self.x, self.y, _OPPOSITE[self.heading], kind)


class Room(Struct, frozen=True, omit_defaults=True):
    number: Numbered  # never changes
    name: Annotated[Barred, Meta(max_length=limits.NAME)] = ""
    label: Blank = ""  # as in “2a”, where the key does not call it by its number
    floor: _Floor = ()
    columns: _Cells = ()
    water: _Cells = ()

    @property
    def ref(self) -> str:
        """What the key calls it."""
        return self.label or str(self.number)

    @property
    def title(self) -> Secret:
        """For the referee."""
        return self.as_keyed if self.name else tr("Room {number}", number=self.ref)

    @property
    def as_keyed(self) -> Secret:
        """Its title in no reader's language, by which its name is cleared."""
        return f"{self.ref}. {self.name}" if self.name else f"Room {self.ref}"


class Exit(Struct, frozen=True, omit_defaults=True):
    """It leads both ways. Its kind and heading are as seen from `start`."""

    number: Numbered  # never changes
    start: Whither
    end: Whither
    kind: Kind = "passage"
    heading: Heading = ""
    secret: bool = False  # wall from both sides, until it is revealed
    note: SecretLine = ""  # the referee's, as in “locked”
    doorways: Annotated[tuple[Doorway, ...], Meta(max_length=limits.SHAPES)] = ()  # in order
    corridor: _Floor = ()  # between its doorways
    obvious: bool = False  # we wrote its note, and know that it hides nothing

    def fault(self) -> str:
        return "“start” and “end” are the same" if self.start == self.end else ""

    @property
    def needs_revealing(self) -> bool:
        """A note may mean that it is hidden, as in “behind the tapestry”."""
        return self.secret or (bool(self.note) and not self.obvious)

    @property
    def is_one_way(self) -> bool:
        """Its note says so. Which way is for the referee to judge."""
        return "one way" in self.note.lower().replace("-", " ")

    def seen_from(self, room: int) -> "Exit":
        """The same exit, starting at that end. Its first doorway, if any, says what it is."""
        way = self
        if room != self.start:
            way = replace(
                self,
                start=self.end,
                end=self.start,
                kind=_FROM_BEYOND.get(self.kind, self.kind),
                heading=_OPPOSITE[self.heading],
                doorways=tuple(each.turned() for each in reversed(self.doorways)),
            )
        if way.doorways and (near := way.doorways[0]).heading != way.heading:
            way = replace(way, heading=near.heading)
        if way.doorways and near.kind != way.kind:
            way = replace(way, kind=near.kind)
        return way


class Plan(Struct, frozen=True):
    """The party comes in at the first room."""

    rooms: Annotated[tuple[Room, ...], Meta(min_length=1, max_length=limits.ROOMS)]
    exits: Annotated[tuple[Exit, ...], Meta(max_length=limits.EXITS)] = ()

    def fault(self) -> str:
        numbers = {room.number for room in self.rooms}
        if len(numbers) < len(self.rooms):
            return "two of “rooms” have the same number"
        if len({each.number for each in self.exits}) < len(self.exits):
            return "two of “exits” have the same number"
        floors = *(room.floor for room in self.rooms), *(each.corridor for each in self.exits)
        if sum(rect.w * rect.h for floor in floors for rect in floor) > limits.FLOOR:
            return f"“rooms” and “exits” cover over {limits.FLOOR:,} squares"
        ends = {end for each in self.exits for end in (each.start, each.end)}
        return "one of “exits” leads to no room" if ends - numbers - {OUTSIDE} else ""

    def room(self, number: int) -> Room | None:
        return next((room for room in self.rooms if room.number == number), None)

    def exits_of(self, room: int) -> list[Exit]:
        """Secret ones too, each as seen from that room."""
        return [each.seen_from(room) for each in self.exits if room in (each.start, each.end)]

    def depths(self, secret: bool = True, start: int = 0) -> dict[int, int]:
        """How many exits from the entrance, or `start`, each room in reach is. Nearest first."""
        beside: dict[int, list[int]] = {room.number: [] for room in self.rooms}
        for each in self.exits:
            if each.start and each.end and (secret or not each.secret):
                beside[each.start].append(each.end)
                beside[each.end].append(each.start)
        depths = {start or self.rooms[0].number: 0}
        for room in (reached := list(depths)):
            for other in beside[room]:
                if other not in depths:
                    depths[other] = depths[room] + 1
                    reached.append(other)
        return depths
