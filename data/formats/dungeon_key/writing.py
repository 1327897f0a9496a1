"""A dungeon as the Markdown key that `reading` reads back as the same."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from data.formats import outline
from data.formats.dungeon_key import appendix, exits, reading, rooms, squares
from data.formats.sections import MAP, unbulleted
from rules.book.emphasis import BOLD
from rules.dungeon.cues import cues
from rules.dungeon.key import APART, HEADING, QUOTE, Dungeon, Key, Scene, paragraphs
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.secrecy import Secret, raw
from rules.tables.table import RollTable


def write(
    dungeon: Dungeon,
    npcs: Sequence[Monster] = (),
    locations: Sequence[Location] = (),
    tables: Sequence[RollTable] = (),
    pages: Sequence[Scene] = (),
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
        listed += ["Exits: none"] if not ways[room.number] else []
        blocks += [[f"## {room.ref}. {escaped(room.name)}".strip()]]
        blocks += [*_prose(key.aloud, key.notes, "### "), [f"- {escaped(e)}" for e in listed]]
    for page in pages:
        blocks += [[f"## Page: {escaped(page.name)}"], *_paragraphs(page.notes, "### ")]
    blocks += [list(appendix.npc_lines(each)) for each in npcs]
    blocks += [list(appendix.location_lines(each)) for each in locations]
    blocks += [list(appendix.table_lines(each)) for each in tables]
    if grid := list(squares.lines(plan, index)):
        blocks.append([f"```{MAP}", *grid, "```"])
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def escaped(text: Secret) -> str:
    return outline.escaped(raw(text))


def _unlinkable(text: str) -> str:
    """Escaped, and with no [[double brackets]] left to be taken for a wiki's link."""
    return re.sub(r"(?<=\[)\[", r"\\[", outline.starred(text))


def _exit_lines(ways: Sequence[str]) -> list[str]:
    if len(line := ", ".join(ways)) <= 90:
        return [f"Exits: {line}"] if ways else []
    return [f"Exit: {way}" for way in ways]


def _prose(aloud: Secret, notes: Secret, heading: str) -> Iterator[list[str]]:
    if aloud or notes.startswith(QUOTE):  # an empty opening keeps a note from becoming one
        yield [_quotation(paragraphs(raw(aloud))) or APART]
    yield from _paragraphs(notes, heading)


def _paragraphs(notes: Secret, heading: str) -> Iterator[list[str]]:
    """Each quotation and each other paragraph as a block."""
    for quoted, run in groupby(paragraphs(raw(notes)), lambda text: text.startswith(QUOTE)):
        if quoted:
            yield [_quotation(text.removeprefix(QUOTE) for text in run)]
        else:
            yield from ([_note(text, heading)] for text in run if text != APART)


def _quotation(texts: Iterable[str]) -> str:
    return "\n>\n".join(QUOTE + _unlinkable(text) for text in texts)


def _note(text: str, heading: str) -> str:
    if text.startswith(HEADING) and not reading.is_structure(text.removeprefix(HEADING)):
        return heading + _unlinkable(text.removeprefix(HEADING))
    rest = unbulleted(text)
    bullet = text.removesuffix(rest)
    if heading == HEADING and cues(text).treasure:  # its [[tables]] are read as they stand
        return rooms.guarded(escaped(text))
    alone = text.startswith(BOLD) and text.rstrip(":").endswith(BOLD)  # as a heading may be
    if alone or rooms.needs_guard(text):
        return rooms.guarded(_unlinkable(text))
    return bullet + outline.starred(rest)
