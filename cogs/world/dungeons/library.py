"""A campaign's dungeons: finding one, its own card, and taking one in or out."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Literal

from msgspec.structs import replace

from cogs.core.actions import action, declare
from cogs.core.cards import Button, Card, Choice, Menu, Row
from cogs.core.downloads import attachment
from cogs.core.markup import bold, small
from cogs.core.table import Table, Upload
from cogs.maps.pictures import referee_map
from cogs.referee import tables
from cogs.referee.preparation import LOCATIONS, NPCS
from cogs.world.dungeons import moves, pages, side, words
from data import content, dungeons, stocking
from data import tables as stored_tables
from data.dungeons import Opened
from data.files.dungeon_file import read_dungeon
from data.files.dungeon_key import writing
from data.files.dungeon_key.reading import Read
from data.files.json_file import file_name
from data.files.sections import on_line
from data.records.base import new_id
from data.records.dungeons import KeptDungeon
from rules import limits
from rules.dungeon import delve
from rules.dungeon.delve import Progress
from rules.dungeon.key import Key, scenes
from rules.refusal import Refusal
from rules.tables.table import RollTable, tables_named
from rules.text import clean, count, find, fold, listed, shorten

_A_MOMENT = 100_000  # bytes of a file that a thread reads without holding others up
_A_MOMENTS_DIGGING = 60  # rooms
_NOTES = 8
_ROOMS_OFFERED = 25


@declare("dungeon-edit")
def edit(table: Table, id: int) -> None: ...


def names(table: Table) -> list[str]:
    return [each.name for each in table.all(KeptDungeon)]


def kept_called(table: Table, typed: str) -> KeptDungeon:
    """With no name, the one that the party is in, or else the newest."""
    if not (every := table.all(KeptDungeon)):
        raise Refusal("There is no dungeon yet; make one with \v/dungeon new or \v/dungeon import.")
    if typed:
        missing = f"No dungeon is called “{typed}”; see \v/dungeon list."
        return find(typed, every, missing, lambda each: each.name)
    inside = dungeons.occupied(table.ledger)
    return inside.kept if inside else every[-1]


def called(table: Table, typed: str) -> Opened:
    return moves.opened(table, kept_called(table, typed).id)


def require_free(table: Table, name: str, id: int = 0) -> None:
    if any(fold(each.name) == fold(name) and each.id != id for each in table.all(KeptDungeon)):
        raise Refusal(f"You have a dungeon called {name}; pick another name.")


def wandering_called(table: Table, typed: str) -> str:
    known = {fold(name): name for name in (*tables.names(table), *LOCATIONS.names(table))}
    missing = f"No location or table is called “{typed}”; add it first, or name another."
    return find(typed, known.values(), missing)


def require_tables(table: Table, treasure: str) -> None:
    for name in tables_named(treasure):
        if not tables.named(table, name):
            raise Refusal(f"The treasure names [[{name}]], which is no table; add that first.")


def generate(table: Table, name: str, rooms: int) -> Opened:
    require_free(table, name)
    work = table.in_thread if rooms <= _A_MOMENTS_DIGGING else table.in_process
    new = work(stocking.generated, table.dice(stocking.SEEDS), name, rooms)
    taken = set(map(fold, names(table)))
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
            new = replace(new, wandering=wandering_called(table, new.wandering))
        except Refusal:
            notes.append(f"No location or table is called {new.wandering} yet, so checks will ask.")
    for line, treasure in read.treasures:
        with on_line(line):
            require_tables(table, treasure)
    if old := next((e for e in table.all(KeptDungeon) if fold(e.name) == fold(new.name)), None):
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
    return draw(table, dungeon, notes)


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


def draw(table: Table, dungeon: Opened, news: Sequence[str] = ()) -> Card:
    kept, plan, progress, id = dungeon.kept, dungeon.plan, dungeon.progress, dungeon.id
    keys = [each.key for each in dungeons.keys_of(table.ledger, id).values()]
    counts = {
        "room": len(plan.rooms),
        "lair": sum(bool(each.foes) for each in keys),
        "trap": sum(len(each.traps) for each in keys),
        "hoard": sum(bool(each.treasure) for each in keys),
        "secret door": sum(each.secret for each in plan.exits),
        "empty room": len(plan.rooms) - len(keys),
    }
    first = scenes(kept.story)[0]
    lines = [bold(" · ".join(count(n, noun) for noun, n in counts.items() if n)), *news]
    lines += words.prose(first.notes)
    lines += [small(f"Wandering: {kept.wandering}")] if kept.wandering else []
    lines += [small(f"The party has seen {count(len(progress.seen), 'room')}.")] * bool(
        progress.seen
    )
    buttons = pages.beginning(dungeon)
    label = "Show the room" if progress.here else "Enter"
    buttons.append(Button(label, side.enter.to(id), "plain" if buttons else "main"))
    if len(keys) < len(plan.rooms):
        buttons.append(Button("Stock it", _stock.to(id)))
    buttons.append(Button("Edit", edit.to(id)))
    if progress.here:
        label = "Only I move the party" if dungeon.delve.free else "Let players move"
        buttons += [Button(label, _free.to(id, not dungeon.delve.free))]
        buttons += [Button("Leave", side.bring.to(id, 0))]
    elif progress.seen:
        buttons.append(Button("Start afresh", _forget.to(id), "danger"))
    rooms = [Choice(each.title, str(each.number)) for each in plan.rooms[:_ROOMS_OFFERED]]
    rows: list[Row] = [
        buttons,
        side.readings(first.notes, _scene.to(id, 0, new_id())),
        pages.menu(dungeon),
        Menu("Look at a room", _pick_room.to(id), rooms),
    ]
    picture = referee_map(delve.whole(dungeon.plan, dungeon.progress))
    return Card(kept.name, lines, rows, private=True, view=side.overview.to(id), picture=picture)


@action(side.overview, referee=True)
def show(table: Table, id: int) -> Card:
    return draw(table, moves.opened(table, id))


@action("starter", referee=True)
def starter(table: Table) -> Card:
    """The shipped adventure. A campaign that has it keeps its own, with any changes."""
    read = table.in_thread(read_dungeon, content.starter(), "")
    had = (each for each in table.all(KeptDungeon) if fold(each.name) == fold(read.dungeon.name))
    return show(table, kept.id) if (kept := next(had, None)) else take_in(table, read)


STARTER = Button("Run the starter adventure", starter.to(), "main")


@action("dungeons", referee=True)
def listing(table: Table) -> Card:
    every = table.all(KeptDungeon)
    if picked := [each for each in every if str(each.id) in table.picked]:
        return show(table, picked[0].id)
    inside = dungeons.occupied(table.ledger)
    lines = [
        bold(e.name) + (" · the party is here" if inside and inside.id == e.id else "")
        for e in every
    ]
    menu = Menu("Open one", listing.to(), [Choice(each.name, str(each.id)) for each in every])
    empty = "There is none yet. \v/dungeon new digs one, and \v/dungeon import reads yours."
    return Card("Dungeons", lines or [empty], [menu, [STARTER] * (not every)], private=True)


@action("dungeon-room", referee=True)
def _pick_room(table: Table, id: int) -> Card:
    dungeon = moves.opened(table, id)
    room = next((each for each in dungeon.plan.rooms if str(each.number) in table.picked), None)
    return side.draw(table, dungeon, room.number) if room else draw(table, dungeon)


@action(pages.pick, referee=True)
def _pick_scene(table: Table, id: int) -> Card:
    parts = range(len(scenes(moves.opened(table, id).kept.story)))
    return _scene(table, id, next((at for at in parts if str(at) in table.picked), 0), 0)


@action(pages.show, referee=True)
def _scene(table: Table, id: int, at: int, nonce: int) -> Card:
    """A part of the story, such as its village."""
    dungeon = moves.opened(table, id)
    parts = scenes(dungeon.kept.story)
    if nonce and 0 <= at < len(parts):
        side.read_out(table, parts[at].notes, nonce)
    return pages.draw(table, dungeon, at) if 0 < at < len(parts) else draw(table, dungeon)


@action("dungeon-stock", referee=True)
def _stock(table: Table, id: int) -> Card:
    dungeon = moves.opened(table, id)
    kept, keyed = dungeon.kept, dungeons.keys_of(table.ledger, id)
    if not (empty := tuple(each.number for each in dungeon.plan.rooms if each.number not in keyed)):
        return draw(table, dungeon)
    seed = table.dice(stocking.SEEDS)
    keys, wandering = table.in_thread(stocking.stocked, seed, kept.name, dungeon.plan, empty)
    for room, held in keys.items():
        dungeons.put_key(table.ledger, replace(moves.keyed(table, dungeon, room), key=held), Key())
    if not kept.wandering:
        dungeon = dungeon._replace(kept=table.put(replace(kept, wandering=wandering)))
        moves.follow_wandering(table, dungeon)
    table.log(kind="change")
    table.log_secret(news := f"Stocked {count(len(empty), 'room')} of {kept.name}.")
    return draw(table, dungeon, [news])


@action("dungeon-free", referee=True)
def _free(table: Table, id: int, free: bool) -> Card:
    dungeon = moves.opened(table, id)
    dungeon = dungeon._replace(delve=table.put(replace(dungeon.delve, free=free)))
    news = (
        "A player's press moves the party, unless something is waiting for you."
        if free
        else "A player's press only proposes."
    )
    table.log_secret(news)
    return draw(table, dungeon, [news])


@action("dungeon-afresh", referee=True)
def _forget(table: Table, id: int) -> Card:
    dungeon = moves.opened(table, id)
    if dungeon.progress.here or not dungeon.progress.seen:
        return draw(table, dungeon)
    for each in dungeons.keys_of(table.ledger, id).values():
        table.put(replace(each, survivors="", wounded=()))
    dungeon = dungeon._replace(delve=replace(dungeon.delve, page="", given=()))
    table.log_secret(f"{dungeon.kept.name} forgets the party")
    news = "It is as if the party had never come, unless you \v/undo."
    return draw(table, moves.remember(table, dungeon, Progress()), [news])


def _bring(table: Table, read: Read) -> list[str]:
    more = read.appendix
    had = [each.name for each in more.npcs if fold(each.name) in NPCS.own(table)]
    had += [each.name for each in more.locations if fold(each.name) in LOCATIONS.own(table)]
    olds = (tables.named(table, each.table.name) for each in more.tables)
    had += [each.table.name for each in olds if each and each.kept]
    counts = {"NPC": len(more.npcs), "location": len(more.locations), "table": len(more.tables)}
    if more.tables:
        tables.keep(table, more.tables)
    if more.npcs:
        NPCS.store(table, more.npcs)
    if more.locations:
        LOCATIONS.store(table, more.locations)
    came = [count(number, noun) for noun, number in counts.items() if number]
    notes = [f"With it came {listed(came)}."] if came else []
    return notes + [f"Replaced, unless you \v/undo: {shorten(' · '.join(had), 300)}"] * bool(had)


def _own_tables(table: Table, names: list[str]) -> list[RollTable]:
    """Those of these that the campaign keeps, and all of its own that they roll on."""
    every, found = stored_tables.every(table.ledger), dict[str, RollTable]()
    for name in map(fold, waiting := list(names)):
        if name not in found and (each := every.get(name)) and each.kept:
            found[name] = stored_tables.whole(table.ledger, each)
            waiting += each.table.nested
    return list(found.values())
