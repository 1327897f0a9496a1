"""How a dungeon comes to a campaign, dug or imported, and how it leaves as a file."""

from pathlib import PurePath

from msgspec.structs import replace

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, referee_card
from cogs.core.downloads import attachment
from cogs.core.markup import small
from cogs.core.table import Table, Upload
from cogs.referee import imports
from cogs.referee.preparation import LOCATIONS, NPCS
from cogs.world.dungeons import finding, library, moves
from data import content, dungeons, stocking
from data import tables as stored_tables
from data.dungeons import Opened
from data.files.dungeon_file import read_and_pack, read_dungeon, read_packed
from data.files.dungeon_key import writing
from data.files.dungeon_key.reading import Read
from data.files.json_file import file_name
from data.files.sections import on_line
from data.records.base import new_id
from data.records.dungeons import WaitingFile
from rules import limits
from rules.dungeon import cues
from rules.dungeon.key import Dungeon
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, public
from rules.tables.table import RollTable, tables_named
from rules.text import clean, count, fold, listed, shorten

_NOTES = 8


def generate(table: Table, name: str, rooms: int) -> Opened:
    finding.require_free(table, name)
    work = table.brief if rooms <= stocking.BRIEF_ROOMS else table.in_worker
    new = work(stocking.generated, table.dice(stocking.SEEDS), name, rooms)
    new = replace(new, name=finding.free_name(table, new.name))
    table.log(kind="change")
    table.log_secret(f"The dungeon {new.name} is dug")
    return dungeons.add(table.ledger, new, ours=True)


def take_file(table: Table, file: Upload) -> Card:
    """A file whose dungeon has a namesake waits until the referee says what to do with it."""
    untitled = public(shorten(clean(PurePath(file.name).stem.replace("_", " ")), limits.NAME))
    read, packed = table.read_file(read_and_pack, file, limits.DUNGEON_FILE, untitled)
    if not finding.namesake(table, read.dungeon.name):
        return _take_in(table, read)
    table.delete(*table.all(WaitingFile))
    id = table.add(WaitingFile(id=new_id(), untitled=untitled, packed=packed)).id
    table.log()
    lines = [
        "Nothing is imported yet. Is this file another dungeon, or a new edition of that one?",
        small(
            "A new edition replaces its rooms, and the NPCs, locations and tables that came with "
            "it. What the party has done is kept."
        ),
    ]
    buttons = [
        Button("Keep both", _decide.to(id, False), "main"),
        Button("Replace it", _decide.to(id, True), "danger"),
    ]
    return referee_card(f"You have a dungeon called {read.dungeon.name}", lines, [buttons])


@action("dungeon-namesake", referee=True)
def _decide(table: Table, id: int, replaces: bool) -> Card:
    if not (waiting := table.get(WaitingFile, id)):
        raise gone()
    read = table.in_worker(read_packed, waiting.packed, waiting.untitled)
    table.delete(waiting)
    if replaces and (old := finding.namesake(table, read.dungeon.name)):
        return _take_in(table, read, moves.opened(table, old.id))
    new = replace(read.dungeon, name=finding.free_name(table, read.dungeon.name))
    return _take_in(table, read._replace(dungeon=new))


def _take_in(table: Table, read: Read, old: Opened | None = None, ours: bool = False) -> Card:
    """Keep a dungeon and all that it brings. Only `old`, and what came with it, is replaced."""
    more, replacing = read.appendix, old.kept.brought if old else ()
    brought = imports.bring(table, more.npcs, more.locations, more.tables, replacing=replacing)
    new, notes = _with_their_names(read.dungeon, brought), list[Secret](brought.notes)
    counts = {"NPC": len(more.npcs), "location": len(more.locations), "table": len(more.tables)}
    if came := [count(number, noun) for noun, number in counts.items() if number]:
        notes.insert(0, f"With it came {listed(came)}.")
    if new.wandering:
        try:
            new = replace(new, wandering=finding.wandering_called(table, new.wandering))
        except Refusal:
            notes.append(f"No location or table is called {new.wandering} yet, so checks will ask.")
    for line, treasure in read.treasures:
        with on_line(line):
            finding.require_tables(table, treasure)
    if old:
        dungeon = dungeons.rewrite(table.ledger, old, new)
        if old.progress.here and not dungeon.progress.here:
            dungeon = moves.leave(table, dungeon)
        moves.follow_wandering(table, dungeon)
        notes.insert(0, "It replaces the dungeon of that name, unless you \v/undo.")
    else:
        dungeon = dungeons.add(table.ledger, new, ours)
    dungeon = dungeon._replace(kept=table.put(replace(dungeon.kept, brought=brought.names)))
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
    text = table.in_worker(writing.write, whole, npcs, sites, rolled)
    lines = [
        "Edit it as you like. \v/dungeon import reads it back, and keeps what the party has done."
    ]
    file = attachment(table, file_name(public(kept.name), "dungeon.md"), text.encode())
    return referee_card(kept.name, lines, files=[file])


@action(library.starter, referee=True)
def _starter(table: Table) -> Card:
    """The shipped adventure. A campaign that has it keeps its own, with any changes."""
    read = table.brief(read_dungeon, content.starter(), "")
    kept = finding.namesake(table, read.dungeon.name)
    return library.show(table, kept.id) if kept else _take_in(table, read, ours=True)


def _with_their_names(dungeon: Dungeon, brought: imports.Brought) -> Dungeon:
    """What a key brought may have been given other names, to keep the referee's namesakes."""

    def cue(kind: str, text: Barred) -> Barred:
        if kind == "journey":
            return cues.rerouted(text, brought.called)
        return brought.in_text(text) if kind == "treasure" else brought.called(public(text))

    keys = {
        room: replace(key, foes=brought.in_foes(key.foes), treasure=brought.in_text(key.treasure))
        for room, key in dungeon.keys.items()
    }
    story, wandering = cues.rewritten(dungeon.story, cue), brought.called(dungeon.wandering)
    return replace(dungeon, keys=keys, story=story, wandering=wandering)


def _own_tables(table: Table, names: list[str]) -> list[RollTable]:
    """The campaign's own tables of these names, and those that they roll on in turn."""
    every, found = stored_tables.every(table.ledger), dict[str, RollTable]()
    for name in map(fold, waiting := list(names)):
        if name not in found and (each := every.get(name)) and each.kept:
            found[name] = stored_tables.whole(table.ledger, each)
            waiting += each.table.nested
    return list(found.values())
