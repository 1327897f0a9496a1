"""How a dungeon comes to a campaign, dug or imported, and how it leaves as a file."""

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, referee_card
from cogs.core.context import Context
from cogs.core.downloads import attachment
from cogs.core.markup import small
from cogs.dungeons import atlas, finding, library, moves
from cogs.prepared import imports
from cogs.prepared.preparation import LOCATIONS, NPCS
from cogs.time import clocks
from data import content
from data.formats import key_export
from data.formats.dungeon_file import read_dungeon, read_packed
from data.formats.dungeon_key.reading import Read
from data.formats.json_file import file_name
from data.formats.sections import on_line
from data.records.base import new_id
from data.records.documents import Source
from data.records.dungeons import WaitingFile
from data.repositories import documents, dungeons, stocking
from data.repositories import tables as stored_tables
from data.repositories.dungeons import Opened
from rules.dungeon import cues
from rules.dungeon.key import Dungeon
from rules.language import tr, trn
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, public
from rules.tables.table import RollTable, tables_named
from rules.text import fold, listed

_NOTES = 8


def generate(ctx: Context, name: str, rooms: int) -> Opened:
    finding.require_free(ctx, name)
    work = ctx.brief if rooms <= stocking.BRIEF_ROOMS else ctx.in_worker
    new = work(stocking.generated, ctx.dice(stocking.SEEDS), name, rooms)
    new = replace(new, name=finding.free_name(ctx, new.name))
    ctx.log(kind="change")
    ctx.log_secret(tr("The dungeon {name} is dug", name=new.name))
    return dungeons.add(ctx.ledger, new, ours=True)


def take_key(ctx: Context, read: Read, packed: bytes, untitled: str) -> Card:
    """A file whose dungeon has a namesake waits until the referee says what to do with it."""
    if not finding.namesake(ctx, read.dungeon.name):
        return take_in(ctx, read)
    ctx.delete(*ctx.all(WaitingFile))
    id = ctx.add(WaitingFile(id=new_id(), untitled=untitled, packed=packed)).id
    ctx.log()
    lines = [
        tr("Nothing is imported yet. Is this file another dungeon, or a new edition of that one?"),
        small(
            tr(
                "A new edition replaces its rooms, and the NPCs, locations and tables that came "
                "with it. What the party has done is kept."
            )
        ),
    ]
    buttons = [
        Button(tr("Keep both"), _decide.to(id, False), "main"),
        Button(tr("Replace it"), _decide.to(id, True), "danger"),
    ]
    title = tr("You have a dungeon called {name}", name=read.dungeon.name)
    return referee_card(title, lines, [buttons])


@action("dungeon-namesake", referee=True)
def _decide(ctx: Context, id: int, replaces: bool) -> Card:
    if not (waiting := ctx.get(WaitingFile, id)):
        raise gone()
    read = ctx.in_worker(read_packed, waiting.packed, waiting.untitled)
    ctx.delete(waiting)
    return take_in(ctx, read, replaces)


def take_in(
    ctx: Context,
    read: Read,
    replaces: bool = False,
    source: Source | None = None,
    ours: bool = False,
) -> Card:
    """Keep a dungeon and all that it brings, beside any namesake or else in its place."""
    namesake = finding.namesake(ctx, read.dungeon.name) if replaces else None
    if not (old := moves.opened(ctx, namesake.id) if namesake else None):
        name = finding.free_name(ctx, read.dungeon.name)
        read = read._replace(dungeon=replace(read.dungeon, name=name))
    more, replacing = read.appendix, old.kept.brought if old else ()
    brought = imports.bring(ctx, more.npcs, more.locations, more.tables, replacing=replacing)
    new, notes = _with_their_names(read.dungeon, brought), list[Secret](brought.notes)
    counts = [
        more.npcs and trn("{n} NPC", "{n} NPCs", len(more.npcs)),
        more.locations and trn("{n} location", "{n} locations", len(more.locations)),
        more.tables and trn("{n} table", "{n} tables", len(more.tables)),
    ]
    if came := [each for each in counts if each]:
        notes.insert(0, tr("With it came {things}.", things=listed(came)))
    notes += clocks.bring(ctx, cues.clocks(new.story))
    if new.wandering:
        try:
            new = replace(new, wandering=finding.wandering_called(ctx, new.wandering))
        except Refusal:
            notes.append(
                tr(
                    "No location or table is called {name} yet, so checks will ask.",
                    name=new.wandering,
                )
            )
    for line, treasure in read.treasures:
        try:
            with on_line(line):
                finding.require_tables(ctx, treasure)
        except Refusal as reason:
            notes.append(str(reason))
    if old:
        dungeon = dungeons.rewrite(ctx.ledger, old, new)
        titles = {room.title for room in new.plan.rooms}
        atlas.forget(ctx, old, {room.ref for room in old.plan.rooms if room.title not in titles})
        if old.progress.here and not dungeon.progress.here:
            dungeon = moves.leave(ctx, dungeon)
        moves.follow_wandering(ctx, dungeon)
        notes.insert(0, tr("It replaces the dungeon of that name, unless you \v/undo."))
    else:
        dungeon = dungeons.add(ctx.ledger, new, ours)
    dungeon = dungeon._replace(kept=ctx.put(replace(dungeon.kept, brought=brought.names)))
    documents.keep(ctx.ledger, dungeon.id, read.pages, source)
    ctx.log_secret(tr("The dungeon {name} is imported", name=new.name))
    notes += read.notes[:_NOTES]
    if len(read.notes) > _NOTES:
        notes.append(
            trn(
                "There is {n} more such remark.",
                "There are {n} more such remarks.",
                len(read.notes) - _NOTES,
            )
        )
    return library.draw(ctx, dungeon, notes)


def export(ctx: Context, dungeon: Opened) -> Card:
    kept = dungeon.kept
    wanted = {(kind, fold(name)) for kind, name in kept.brought}
    wanted |= {(kind, fold(kept.wandering)) for kind in ("location", "table")}
    npcs = {each.entry: ("npc", name) in wanted for name, each in NPCS.own(ctx).items()}
    sites = [e.entry for name, e in LOCATIONS.own(ctx).items() if ("location", name) in wanted]
    whole = dungeons.whole(ctx.ledger, dungeon)
    named = [name for kind, name in sorted(wanted) if kind == "table"]
    named += [name for each in sites for name in each.tables]
    named += [name for each in whole.keys.values() for name in tables_named(each.treasure)]
    rolled = _own_tables(ctx, named)
    pages = documents.pages(ctx.ledger, kept.id)
    text = ctx.in_worker(key_export.written, whole, list(npcs.items()), sites, rolled, pages)
    lines = [
        tr(
            "Edit it as you like. \v/dungeon import reads it back, and keeps what the party has "
            "done."
        )
    ]
    file = attachment(ctx, file_name(public(kept.name), "dungeon.md"), text.encode())
    return referee_card(kept.name, lines, files=[file])


@action(action_ids.starter, referee=True)
def _starter(ctx: Context) -> Card:
    """The shipped adventure. A campaign that has it keeps its own, with any changes."""
    read = ctx.brief(read_dungeon, content.starter(), "")
    kept = finding.namesake(ctx, read.dungeon.name)
    return library.show(ctx, kept.id) if kept else take_in(ctx, read, ours=True)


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


def _own_tables(ctx: Context, names: list[str]) -> list[RollTable]:
    """The campaign's own tables of these names, and those that they roll on in turn."""
    every, found = stored_tables.every(ctx.ledger), dict[str, RollTable]()
    for name in map(fold, waiting := list(names)):
        if name not in found and (each := every.get(name)) and each.kept:
            found[name] = stored_tables.whole(ctx.ledger, each)
            waiting += each.table.nested
    return list(found.values())
