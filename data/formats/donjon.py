"""The JSON that donjon's dungeon generator exports: a grid of cells, and each room's contents."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Annotated, Any, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from data.formats.dungeon_key.appendix import Appendix
from data.formats.dungeon_key.reading import Read
from data.formats.json_file import convert
from data.formats.roll_tables import lists
from data.formats.roll_tables.entries import title_of
from rules import limits
from rules.dungeon import grid
from rules.dungeon.grid import Square
from rules.dungeon.key import HEADING, Dungeon, Key, joined
from rules.dungeon.plan import OUTSIDE, STEPS, Doorway, Exit, Heading, Kind, Plan, Rect, Room
from rules.language import tr
from rules.refusal import Refusal
from rules.text import clean, shorten

_ROOM, _CORRIDOR = 2, 4  # bits of a cell
_KINDS: dict[str, Kind] = {"arch": "archway", "portcullis": "portcullis"}

_Place: TypeAlias = Annotated[int, Meta(ge=0, lt=limits.GRID)]


class _At(Struct, kw_only=True):
    col: _Place
    row: _Place


class _Door(_At):
    type: str = "door"
    desc: str = ""
    trap: str = ""
    secret: str = ""


class _Stairs(_At):
    key: str = "down"


class _Room(Struct):
    id: Annotated[int, Meta(ge=1, le=limits.NUMBER // 2)]
    north: _Place
    south: _Place
    west: _Place
    east: _Place
    shape: str = ""
    doors: dict[Heading, list[_Door]] = {}
    contents: dict[str, Any] = {}


class _Export(Struct):
    cells: Annotated[
        list[Annotated[list[int], Meta(max_length=limits.GRID)]], Meta(max_length=limits.GRID)
    ]
    rooms: list[_Room | None]
    settings: dict[str, Any] = {}
    details: dict[str, Any] = {}
    stairs: list[_Stairs] = []
    corridor_features: dict[str, dict[str, Any]] = {}
    wandering_monsters: dict[str, str] = {}


def is_donjon(found: Any) -> bool:
    return isinstance(found, dict) and {"cells", "rooms"} <= found.keys()


def read(found: Any, name: str) -> Read:
    """`name` is for an export with no title."""
    export = convert(found, _Export, tr("That dungeon"))
    name = shorten(clean(str(export.settings.get("name") or name)), limits.NAME)
    chambers = [each for each in export.rooms if each]
    limits.up_to(
        len(chambers),
        limits.ROOMS,
        "The limit is {limit} rooms in a dungeon; generate a smaller dungeon.",
    )
    rooms = {each.id: Room(each.id, floor=(_rect(each),)) for each in chambers}
    area = sum(each.floor[0].w * each.floor[0].h for each in rooms.values())
    limits.up_to(
        area,
        limits.FLOOR,
        "The limit is {limit} squares of floor in a dungeon; generate a smaller dungeon.",
    )
    at = {square: id for id, room in rooms.items() for square in grid.squares(room.floor[0])}
    doors = {(e.col, e.row) for room in chambers for side in room.doors.values() for e in side}
    notes = {each.id: list(_contents(each)) for each in chambers}
    for count, squares in enumerate(_corridors(export, at.keys() | doors), 1):
        number = max(rooms, default=0) + 1
        rooms[number] = Room(number, "Corridor", f"C{count}", tuple(_rects(squares)))
        at |= dict.fromkeys(squares, number)
        limits.up_to(
            len(rooms),
            limits.ROOMS,
            "The limit is {limit} rooms and corridors in a dungeon; generate a smaller dungeon.",
        )
    story = list(_described(export.details))
    for feature in export.corridor_features.values():
        marks = convert(feature.get("marks", []), list[_At], tr("That dungeon"))
        for number in {at.get((each.col, each.row), OUTSIDE) for each in marks} or {OUTSIDE}:
            (notes.setdefault(number, []) if number else story).extend(
                _texts(feature.get("detail"))
            )
    exits = _exits(chambers, export.stairs, at)
    limits.up_to(
        len(exits),
        limits.EXITS,
        "The limit is {limit} exits in a dungeon; generate a smaller dungeon.",
    )
    first = next((e.start for e in exits if e.kind == "stairs up"), OUTSIDE)
    plan = Plan(tuple(sorted(rooms.values(), key=lambda room: room.number != first)), tuple(exits))
    if not rooms or plan.fault():
        raise Refusal(tr("That dungeon's rooms do not fit its map; export it again as JSON."))
    keys = {number: Key(notes=joined(texts)) for number, texts in notes.items() if texts}
    for text in (joined(story), *(each.notes for each in keys.values())):
        limits.up_to(
            len(text), limits.ROOM_NOTES, "The limit is {limit} characters in a note; shorten it."
        )
    more, remarks, wandering = Appendix(), list[str](), ""
    if entries := [f"{roll}: {clean(e)}" for roll, e in export.wandering_monsters.items()]:
        title = title_of(tr("Wandering monsters of {name}", name=shorten(name, 60)))
        more.tables.append(lists.read(title, list(enumerate(entries, 1)), remarks))
        wandering = more.tables[0].table.name
    return Read(Dungeon(name, plan, keys, joined(story), wandering), more, remarks)


def _rect(room: _Room) -> Rect:
    size = abs(room.east - room.west) + 1, abs(room.south - room.north) + 1
    return Rect(room.west, room.north, *size, round=room.shape == "circle")


def _texts(value: Any) -> list[str]:
    values = value if isinstance(value, list) else [value]
    return [clean(str(each)) for each in values if each and each != "--"]


def _described(details: Any) -> Iterator[str]:
    for label, value in details.items() if isinstance(details, dict) else [("Contents", details)]:
        if texts := _texts(value):
            yield f"{label.replace('_', ' ').capitalize()}: {texts[0]}".removeprefix(
                "Room features: "
            )
            yield from texts[1:]


def _contents(room: _Room) -> Iterator[str]:
    yield from _described(room.contents.get("detail") or room.contents.get("summary"))
    yield from [f"{HEADING}Doors"] * bool(room.doors)
    for side, doors in room.doors.items():
        for door in doors:
            about = [
                door.desc or door.type,
                door.secret,
                door.trap and tr("Trap: {trap}", trap=door.trap),
            ]
            yield f"- {side.capitalize()}: {'. '.join(_texts(about))}"


def _corridors(export: _Export, taken: set[Square]) -> Iterator[list[Square]]:
    """Each stretch of corridor between doors. A long one is several, to be uncovered in turn."""
    cells = (((x, y), cell) for y, row in enumerate(export.cells) for x, cell in enumerate(row))
    left = dict.fromkeys(at for at, cell in cells if cell & (_CORRIDOR | _ROOM) and at not in taken)
    limits.up_to(
        len(left),
        limits.FLOOR,
        "The limit is {limit} squares of floor in a dungeon; generate a smaller dungeon.",
    )
    while left:
        squares = [left.popitem()[0]]
        for x, y in squares:
            for near in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if near in left and len(squares) < limits.SHAPES:
                    squares.append(near)
                    del left[near]
        yield squares


def _rects(squares: list[Square]) -> Iterator[Rect]:
    in_rows = enumerate(sorted((y, x) for x, y in squares))
    for (y, _), run in groupby(in_rows, lambda each: (each[1][0], each[1][1] - each[0])):
        xs = [x for _, (_, x) in run]
        yield Rect(xs[0], y, len(xs))


def _exits(chambers: list[_Room], stairs: list[_Stairs], at: dict[Square, int]) -> list[Exit]:
    ways: dict[Square, tuple[int, int, Doorway, str]] = {}
    for room in chambers:
        for side, doors in room.doors.items():
            for door in doors:
                (dx, dy), x, y = STEPS[side], door.col, door.row
                doorway = Doorway(x, y, side, _KINDS.get(door.type, "door"))
                if (end := at.get((x + dx, y + dy), room.id)) != room.id:
                    ways.setdefault((x, y), (room.id, end, doorway, door.type))
    joins: dict[int, set[int]] = defaultdict(set)
    for (x, y), start in at.items():
        for side in grid.SIDES:
            end = at.get((x + STEPS[side][0], y + STEPS[side][1]), start)
            if start < end and end not in joins[start] and (x, y) not in ways:
                joins[start].add(end)
                ways[x, y] = start, end, Doorway(x, y, side, "passage"), ""
    exits = [
        Exit(0, start, end, e.kind, e.heading, type == "secret", _noted(type), (e,))
        for start, end, e, type in ways.values()
    ]
    for each in stairs:
        if start := at.get((each.col, each.row), OUTSIDE):
            exits.append(
                Exit(0, start, OUTSIDE, "stairs up" if each.key == "up" else "stairs down")
            )
    return [replace(way, number=number) for number, way in enumerate(exits, 1)]


def _noted(type: str) -> str:
    return type if type in ("locked", "trapped") else ""
