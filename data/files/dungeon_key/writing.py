"""A dungeon as the Markdown key that `reading` reads back as the same."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from data.files.dungeon_key import appendix, exits, prose, rooms, squares
from data.files.sections import MAP, plain
from rules.dungeon.key import HEADING, QUOTE, Dungeon, Key, paragraphs
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.tables.table import RollTable


def write(
    dungeon: Dungeon,
    npcs: Sequence[Monster] = (),
    locations: Sequence[Location] = (),
    tables: Sequence[RollTable] = (),
) -> str:
    plan, index = dungeon.plan, exits.Index(dungeon.plan.rooms)
    ways = defaultdict(list)
    for way in plan.exits:
        for end in filter(None, (way.start, way.end)):
            ways[end].append(exits.written(way.seen_from(end), index))
    head = [f"# {escaped(dungeon.name)}"]
    head += [f"Wandering: {escaped(dungeon.wandering)}"] if dungeon.wandering else []
    blocks = [head, *_prose(dungeon.aloud, dungeon.story, "## ")]
    for room in plan.rooms:
        key = dungeon.keys.get(room.number, Key())
        listed = [*rooms.contents(key), *_exit_lines(ways[room.number])]
        # So that nothing which the referee took out is read from the notes again.
        noted = prose.stocked(key)
        listed += ["Foes: none"] * (noted.foes != key.foes)
        listed += ["Trap: none"] * (noted.traps != key.traps)
        listed += ["Exits: none"] if key.notes and not ways[room.number] else []
        blocks += [[f"## {room.ref}. {escaped(room.name)}".strip()]]
        blocks += [*_prose(key.aloud, key.notes, "### "), [f"- {escaped(e)}" for e in listed]]
    blocks += [list(appendix.npc_lines(each)) for each in npcs]
    blocks += [list(appendix.location_lines(each)) for each in locations]
    blocks += [list(appendix.table_lines(each)) for each in tables]
    if grid := list(squares.lines(plan, index)):
        blocks.append([f"```{MAP}", *grid, "```"])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def escaped(text: str) -> str:
    """So that nothing in it is taken for a style, a link or a comment."""
    text = text.replace("<!--", "<!\\--")
    return text if plain(text) == text else re.sub(r"[*_`]|\](?=\()", r"\\\g<0>", text)


def _exit_lines(ways: Sequence[str]) -> list[str]:
    if len(line := ", ".join(ways)) <= 90:
        return [f"Exits: {line}"] if ways else []
    return [f"Exit: {way}" for way in ways]


def _prose(aloud: str, notes: str, heading: str) -> Iterator[list[str]]:
    said = "\n>\n".join(QUOTE + escaped(each) for each in paragraphs(aloud))
    lines = list(rooms.note_lines(notes))
    marked = next((each for each in lines if each.startswith((QUOTE, HEADING))), "")
    if said or marked.startswith(QUOTE):  # an empty quotation keeps a later one from being first
        yield [said or QUOTE.strip()]
    if lines and lines[0].startswith(QUOTE):
        yield ["\\"]
    for line in lines:
        yield [escaped(heading + line.removeprefix(HEADING) if line.startswith(HEADING) else line)]
