"""How a dungeon comes to a campaign, dug or imported, and how it leaves as a file."""

from pathlib import PurePath
from typing import Literal

from msgspec.structs import replace

from cogs.core.actions import action
from cogs.core.cards import Card
from cogs.core.downloads import attachment
from cogs.core.table import Table, Upload
from cogs.referee import tables
from cogs.referee.preparation import LOCATIONS, NPCS, replaced
from cogs.world.dungeons import finding, library, moves
from data import content, dungeons, stocking
from data import tables as stored_tables
from data.dungeons import Opened
from data.files.dungeon_file import read_dungeon
from data.files.dungeon_key import writing
from data.files.dungeon_key.reading import Read
from data.files.json_file import file_name
from data.files.sections import on_line
from rules import limits
from rules.refusal import Refusal
from rules.tables.table import RollTable, tables_named
from rules.text import clean, count, fold, listed, shorten

_A_MOMENT = 100_000  # bytes of a file that a thread reads without holding others up
_A_MOMENTS_DIGGING = 60  # rooms
_NOTES = 8


def generate(table: Table, name: str, rooms: int) -> Opened:
    finding.require_free(table, name)
    work = table.in_thread if rooms <= _A_MOMENTS_DIGGING else table.in_process
    new = work(stocking.generated, table.dice(stocking.SEEDS), name, rooms)
    taken = set(map(fold, finding.names(table)))
    apart = (new.name, *(f"{new.name} {n}" for n in range(2, len(taken) + 2)))
    new = replace(new, name=next(each for each in apart if fold(each) not in taken))
    table.log(kind="change")
    table.log_secret(f"The dungeon {new.name} is dug")
    return dungeons.add(table.ledger, new)


def read_file(table: Table, file: Upload) -> Read:
    raw = table.read(file, limits.DUNGEON_FILE)
    work = table.in_thread if len(raw) <= _A_MOMENT else table.in_process
    name = shorten(clean(PurePath(file.name).stem.replace("_", " ")), limits.NAME)
    return work(read_dungeon, raw, name)


def take_in(table: Table, read: Read) -> Card:
    """Keep a dungeon and all that it brings, each in place of any of its name."""
    new, more = read.dungeon, read.appendix
    notes = _bring(table, read)
    if new.wandering:
        try:
            new = replace(new, wandering=finding.wandering_called(table, new.wandering))
        except Refusal:
            notes.append(f"No location or table is called {new.wandering} yet, so checks will ask.")
    for line, treasure in read.treasures:
        with on_line(line):
            finding.require_tables(table, treasure)
    if old := finding.namesake(table, new.name):
        before = moves.opened(table, old.id)
        dungeon = dungeons.rewrite(table.ledger, before, new)
        if before.progress.here and not dungeon.progress.here:
            dungeon = moves.leave(table, dungeon)
        moves.follow_wandering(table, dungeon)
        notes.insert(0, "It replaces the dungeon of that name, unless you \v/undo.")
    else:
        dungeon = dungeons.add(table.ledger, new)
    brought: list[tuple[Literal["npc", "location", "table"], str]] = []
    brought += [("npc", each.name) for each in more.npcs]
    brought += [("location", each.name) for each in more.locations]
    brought += [("table", each.table.name) for each in more.tables]
    dungeon = dungeon._replace(kept=table.put(replace(dungeon.kept, brought=tuple(brought))))
    table.log_secret(f"The dungeon {new.name} is imported")
    notes += read.notes[:_NOTES]
    if len(read.notes) > _NOTES:
        notes.append(f"There are {len(read.notes) - _NOTES:,} more such remarks.")
    return library.draw(table, dungeon, notes)


def export(table: Table, dungeon: Opened) -> Card:
    kept = dungeon.kept
    wanted = {(kind, fold(name)) for kind, name in kept.brought}
    wanted |= {(kind, fold(kept.wandering)) for kind in ("location", "table")}
    npcs = [each.entry for name, each in NPCS.own(table).items() if ("npc", name) in wanted]
    sites = [e.entry for name, e in LOCATIONS.own(table).items() if ("location", name) in wanted]
    whole = dungeons.whole(table.ledger, dungeon)
    named = [name for kind, name in sorted(wanted) if kind == "table"]
    named += [name for each in sites for name in each.tables]
    named += [name for each in whole.keys.values() for name in tables_named(each.treasure)]
    rolled = _own_tables(table, named)
    text = table.in_thread(writing.write, whole, npcs, sites, rolled)
    lines = [
        "Edit it as you like. \v/dungeon import reads it back, and keeps what the party has done."
    ]
    file = attachment(table, file_name(kept.name, "dungeon.md"), text.encode())
    return Card(kept.name, lines, private=True, files=[file])


@action(library.starter, referee=True)
def _starter(table: Table) -> Card:
    """The shipped adventure. A campaign that has it keeps its own, with any changes."""
    read = table.in_thread(read_dungeon, content.starter(), "")
    kept = finding.namesake(table, read.dungeon.name)
    return library.show(table, kept.id) if kept else take_in(table, read)


def _bring(table: Table, read: Read) -> list[str]:
    more = read.appendix
    had = NPCS.taken(table, more.npcs) + LOCATIONS.taken(table, more.locations)
    had += tables.taken(table, more.tables)
    counts = {"NPC": len(more.npcs), "location": len(more.locations), "table": len(more.tables)}
    if more.tables:
        tables.keep(table, more.tables)
    if more.npcs:
        NPCS.store(table, more.npcs)
    if more.locations:
        LOCATIONS.store(table, more.locations)
    came = [count(number, noun) for noun, number in counts.items() if number]
    notes = [f"With it came {listed(came)}."] if came else []
    return notes + replaced(had)


def _own_tables(table: Table, names: list[str]) -> list[RollTable]:
    """Those of these that the campaign keeps, and all of its own that they roll on."""
    every, found = stored_tables.every(table.ledger), dict[str, RollTable]()
    for name in map(fold, waiting := list(names)):
        if name not in found and (each := every.get(name)) and each.kept:
            found[name] = stored_tables.whole(table.ledger, each)
            waiting += each.table.nested
    return list(found.values())
