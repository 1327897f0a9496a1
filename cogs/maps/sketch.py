"""A map in characters, two to a square."""

import textwrap

from cogs.maps.view import Map, View, main_floor, view_of
from rules.dungeon import grid
from rules.dungeon.grid import Square
from rules.dungeon.plan import STEPS, Heading, Kind, Rect, Room
from rules.language import later, tr

_CLOSE_ROWS = 19
_WALL, _FLOOR, _WATER, _PARTY, _SECRET, _UNTRIED = "##", ". ", "~~", "@ ", "SS", "??"
_DOORS: dict[Kind, str] = {
    "passage": _FLOOR,
    "archway": _FLOOR,
    "portcullis": "::",
    "stairs": "==",
    "stairs down": ">>",
    "stairs up": "<<",
}
_DOOR = "[]"
_LEGEND = {
    _PARTY: later("@ the party"),
    _UNTRIED: later("?? not tried"),
    _DOOR: later("[] door"),
    _SECRET: later("SS secret"),
    "::": later(":: portcullis"),
    "==": later("== steps"),
    ">>": later(">> down"),
    "<<": later("<< up"),
    _WATER: later("~~ water"),
}


def sketch(map: Map, columns: int) -> list[str]:
    """A map that is too wide comes in strips, from west to east."""
    across = max(columns // 2, 1)
    view = view_of(map, (across, _CLOSE_ROWS))
    marks, frame = _marks(view), view.frame
    shown = {(x, y): mark for (x, y), mark in marks.items() if grid.holds(frame, x, y)}
    if not shown:
        return []
    box = grid.bounds([Rect(*square) for square in shown])
    strips: dict[int, dict[int, dict[int, str]]] = {}
    for (x, y), mark in shown.items():
        strip, column = divmod(x - box.x, across)
        strips.setdefault(strip, {}).setdefault(y, {})[column] = mark
    lines = []
    for count, (_, rows) in enumerate(sorted(strips.items())):
        lines += ["", tr("Further east:")] if count else []
        for row in (rows.get(y, {}) for y in range(min(rows), max(rows) + 1)):
            lines.append(
                "".join(row.get(x, "  ") for x in range(max(row, default=-1) + 1)).rstrip()
            )
    used = set(shown.values())
    legend = "  ".join(tr(said).replace(" ", "_") for mark, said in _LEGEND.items() if mark in used)
    return lines + [line.replace("_", " ") for line in textwrap.wrap(legend, max(columns, 1))]


def _marks(view: View) -> dict[Square, str]:
    rects = [rect for room in view.rooms for rect in room.floor]
    rects += [rect for way in view.exits for rect in grid.floor_of(way)]
    floor = {square for rect in rects for square in grid.squares(rect) if grid.holds(rect, *square)}
    marks = {(x + dx, y + dy): _WALL for x, y in floor for dx, dy in STEPS.values()}
    marks |= dict.fromkeys(floor, _FLOOR)
    for room in view.rooms:
        marks |= dict.fromkeys(floor & {(each.x, each.y) for each in room.water}, _WATER)
    for at, secret, untried in view.doors():
        marks[at.x, at.y] = _SECRET if secret else _DOORS.get(at.kind, _DOOR)
        if (beyond := _beyond(at.x, at.y, at.heading)) not in floor:
            marks[beyond] = _UNTRIED if untried else "  "
    for room in view.rooms:
        marks |= _lettering(view, room)
    return marks


def _beyond(x: int, y: int, heading: Heading) -> Square:
    return x + STEPS[heading][0], y + STEPS[heading][1]


def _lettering(view: View, room: Room) -> dict[Square, str]:
    floor, here = main_floor(room), room.number == view.here
    inset = floor.round and floor.w > 3
    width, rows = 2 * (floor.w - 2 * inset), floor.h - here
    label = view.label(room)
    if view.keyed:
        width, rows = max(width, len(label) + len(label) % 2), max(rows, 1)
    lines = textwrap.wrap(label, width, break_long_words=False)
    lines = [line if len(line) <= width else line[: width - 1] + "." for line in lines[:rows]]
    top, left = floor.y + (floor.h - len(lines) - here) // 2, floor.x + inset
    marks = {
        (left + at // 2, y): line.center(width)[at : at + 2]
        for y, line in enumerate(lines, top)
        for at in range(0, width, 2)
        if line.replace(" ", "_").center(width)[at : at + 2].strip()
    }
    return marks | ({(floor.x + floor.w // 2, top + len(lines)): _PARTY} if here else {})
