"""The map at the foot of an exported key: a line of JSON for each room and exit on the grid."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from data.formats.dungeon_key.exits import Index
from data.formats.json_file import convert
from data.formats.sections import Line, on_line
from rules.dungeon import editing
from rules.dungeon.plan import Exit, Plan, Room
from rules.language import tr
from rules.refusal import Refusal

_OF_A_ROOM = "floor", "columns", "water"
_OF_AN_EXIT = "doorways", "corridor"


def placed(plan: Plan, lines: Sequence[Line], index: Index) -> Plan:
    """The plan with the map's squares. Those of a room or exit that the key lacks are ignored."""
    rooms = {room.number: room for room in plan.rooms}
    drawn: dict[frozenset[int], list[Exit]] = defaultdict(list)
    for number, text in lines:
        with on_line(number):
            try:
                given = msgspec.json.decode(text, type=dict[str, object])
            except (msgspec.DecodeError, RecursionError):
                raise Refusal(
                    tr("The map is damaged; delete its block, and I will draw one.")
                ) from None
            at, start, end = (index.by_ref(str(given.get(name))) for name in ("room", "from", "to"))
            if at:
                squares = {name: given[name] for name in _OF_A_ROOM if name in given}
                room = convert({"number": at} | squares, Room, tr("The map"))
                rooms[at] = replace(room, name=rooms[at].name, label=rooms[at].label)
            elif start is not None and end is not None:
                squares = {name: given[name] for name in _OF_AN_EXIT if name in given}
                ids = {"number": 1, "start": start, "end": end}
                drawn[frozenset((start, end))].append(convert(ids | squares, Exit, tr("The map")))
    exits = []
    for way in plan.exits:
        olds = drawn[frozenset((way.start, way.end))]
        exits.append(editing.along(way, olds.pop(0)) if olds else way)
    plan = Plan(tuple(rooms.values()), tuple(exits))
    if lines and (fault := plan.fault()):
        with on_line(lines[0].number):
            raise Refusal(f"The map cannot be drawn, as its {fault}; delete its block.")
    return plan


def lines(plan: Plan, index: Index) -> Iterator[str]:
    for room in plan.rooms:
        yield from _line({"room": room.ref}, room, _OF_A_ROOM)
    for way in plan.exits:
        yield from _line({"from": index.ref(way.start), "to": index.ref(way.end)}, way, _OF_AN_EXIT)


def _line(names: dict[str, str], shape: Room | Exit, fields: Sequence[str]) -> Iterator[str]:
    if squares := {name: value for name in fields if (value := getattr(shape, name))}:
        yield msgspec.json.encode(names | squares).decode()
