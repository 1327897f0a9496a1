"""What happens in a dungeon, as plain functions. Callers check who may do it."""

import dataclasses
from collections import Counter

from msgspec.structs import replace

from cogs.core.actions import gone, key
from cogs.core.cards import Card
from cogs.core.context import Context
from cogs.dungeons import atlas, words
from cogs.encounters import fight, scars
from cogs.encounters import moves as encounters
from cogs.items import loot
from cogs.players import roster
from cogs.prepared import tables
from cogs.prepared.preparation import NPCS
from cogs.saves import calls, fights
from cogs.time import checks, places
from data.records.base import EVERYONE
from data.records.dungeons import Delve, Fight, KeptKey
from data.records.referee import Checked, Encounter
from data.repositories import dungeons
from data.repositories.dungeons import Opened
from rules import limits
from rules.dungeon import delve
from rules.dungeon.delve import Progress
from rules.dungeon.plan import OUTSIDE, Exit, Room
from rules.language import tr
from rules.ozr import monsters
from rules.ozr.adventurer import AnyHarm
from rules.secrecy import Barred, public
from rules.text import fold


def opened(ctx: Context, id: int) -> Opened:
    if not (dungeon := dungeons.opened(ctx.ledger, id)):
        raise gone()
    return dungeon


def keyed(ctx: Context, dungeon: Opened, room: int) -> KeptKey:
    return dungeons.key_of(ctx.ledger, dungeon.id, room)


def remember(ctx: Context, dungeon: Opened, progress: Progress) -> Opened:
    return dungeon._replace(
        delve=dungeons.put_delve(ctx.ledger, replace(dungeon.delve, progress=progress))
    )


def step(dungeon: Opened) -> str:
    """A button that moves the party acts only at the step that it was drawn for."""
    return key(*position(dungeon), "noted exits wait")


def room_of(dungeon: Opened, number: int) -> Room:
    if not (room := dungeon.plan.room(number)):
        raise gone()
    return room


def position(dungeon: Opened) -> tuple[int, int]:
    """After an undo the count of moves repeats, so the room is needed too."""
    progress = dungeon.progress
    return dungeon.delve.moves, progress.here and progress.seen.index(progress.here)


def enter(ctx: Context, dungeon: Opened) -> Opened:
    return _move(ctx, dungeon, delve.enter(dungeon.plan, dungeon.progress))


def go(ctx: Context, dungeon: Opened, exit: int) -> Opened:
    return _move(ctx, dungeon, delve.go(dungeon.plan, dungeon.progress, exit))


def place(ctx: Context, dungeon: Opened, room: int) -> Opened:
    """Put the party in any room: one that it walks back to, or falls into."""
    return _move(ctx, dungeon, delve.arrive(dungeon.progress, room))


def leave(ctx: Context, dungeon: Opened) -> Opened:
    return place(ctx, dungeon, OUTSIDE)


def reveal(ctx: Context, dungeon: Opened, way: Exit) -> Opened:
    room = words.name(dungeon, way.start)
    if way.secret:
        ctx.log(tr("The party finds a secret way in {room}", room=room), recap=True)
    else:
        ctx.log(tr("The party finds a way in {room}", room=room), recap=True)
    return remember(ctx, dungeon, delve.reveal(dungeon.progress, way.number))


def call_trap(ctx: Context, stakes: str, harm: AnyHarm | None) -> Card:
    """With no `stakes`, players learn only that there is a trap."""
    sprung = tr("A trap is sprung")
    ctx.log(tr("A trap: {stakes}", stakes=stakes) if stakes else sprung, recap=True)
    return calls.for_party(ctx, stakes or sprung, harm)


def start_fight(ctx: Context, dungeon: Opened, kept: KeptKey, foes: Barred) -> Card:
    """The room's foes join any encounter that is under way here."""
    if before := fights.here(ctx):
        encounters.add(ctx, before, foes)
    else:
        encounters.start(ctx, foes)
    encounter, first = fights.here(ctx), len(before.foes) if before else 0
    assert encounter
    met = monsters.with_old_wounds(encounter.foes[first:], kept.wounded)
    ctx.put(replace(encounter, foes=encounter.foes[:first] + met))
    theirs = Fight(encounter.id, kept.room, first, len(encounter.foes))
    dungeons.put_delve(
        ctx.ledger, replace(dungeon.delve, fights=(*_fights(ctx, dungeon), theirs)[-limits.FOES :])
    )
    return dataclasses.replace(fight.show(ctx, encounter.id), fresh=True)


def lay_out(ctx: Context, line: Barred) -> Card:
    return loot.found(ctx, tables.treasure(ctx, line), tr("Treasure"))


def is_fighting(ctx: Context, dungeon: Opened, room: int) -> bool:
    return any(each.room == room for each in _fights(ctx, dungeon))


def unsettled_check(ctx: Context) -> Checked | None:
    """This turn's encounter check, if something came of it that no referee has dealt with."""
    clock = roster.clock(ctx)
    latest = next((each for each in clock.checks[-1:] if each.check.at == clock.own_time), None)
    waits = latest and latest.check.omen != "nothing" and not (latest.done or latest.told)
    return latest if waits else None


def follow_wandering(ctx: Context, dungeon: Opened) -> None:
    """Have checks use the dungeon's table while the party is inside."""
    if dungeon.progress.here:
        ctx.put(replace(roster.clock(ctx), location=dungeon.kept.wandering))


def step_outside(ctx: Context, record: Delve) -> None:
    ctx.put(replace(roster.clock(ctx), location=record.outside))


def _move(ctx: Context, dungeon: Opened, progress: Progress) -> Opened:
    before, record = dungeon.progress, dungeon.delve
    dungeons.upgrade(ctx.ledger, dungeon)
    if progress.here and not before.here:
        if other := dungeons.occupied(ctx.ledger):
            leave(ctx, other)
        ctx.log(tr("The party enters {dungeon}", dungeon=dungeon.name), recap=True)
        called = dungeon.kept.name
        places.come_to_key(ctx, public(called), bool(dungeon.shown(called)), dungeon.id)
        record = replace(record, outside=roster.clock(ctx).location)
    record = replace(record, progress=progress, moves=record.moves + 1)
    dungeons.put_delve(ctx.ledger, record)
    dungeon = dungeon._replace(delve=record)
    if not progress.here:
        ctx.log(tr("The party leaves {dungeon}", dungeon=dungeon.name), recap=True)
        step_outside(ctx, record)
        return dungeon
    if not before.here:
        follow_wandering(ctx, dungeon)
    if (kept := keyed(ctx, dungeon, progress.here)).reworded:
        ctx.put(replace(kept, reworded=False))
    name = words.name(dungeon, progress.here)
    if progress.here in before.seen:
        ctx.log(tr("The party goes back to: {room}", room=name))
    else:
        ctx.log(tr("The party comes to: {room}", room=name), recap=True)
        checks.explore(ctx, roster.clock(ctx).now, 1)
        ctx.posts += filter(None, [atlas.illustration(ctx, dungeon)])
    return dungeon


def _fights(ctx: Context, dungeon: Opened) -> list[Fight]:
    under_way = {each.id for each in ctx.owned(Encounter, EVERYONE)}
    return [each for each in dungeon.delve.fights if each.encounter in under_way]


@encounters.at_the_end
def _count_the_fallen(ctx: Context, encounter: Encounter) -> None:
    """Foes who are left standing keep their room, and their wounds.

    Those who joined later belong to the room whose foes had come in last.
    """
    records = ctx.all(Delve)
    firsts = [e.first for record in records for e in record.fights if e.encounter == encounter.id]
    for record in records:
        for over in (each for each in record.fights if each.encounter == encounter.id):
            end = min((first for first in firsts if first >= over.last), default=None)
            foes = encounter.foes[over.first : end]
            standing = Counter(
                (foe.name, len(foe.traits)) for foe in foes if foe.fate == "standing"
            )
            progress = record.progress if standing else delve.slay(record.progress, over.room)
            left = tuple(each for each in record.fights if each != over)
            record = ctx.put(replace(record, progress=progress, fights=left))
            known = {name: len(each.traits) for name, each in NPCS.known(ctx).items()}
            line = "; ".join(
                (f"{name} ×{number}" if number > 1 else name)
                + ("" if known.get(fold(name), 1) == traits else f" {traits}hd")
                for (name, traits), number in standing.items()
            )
            room = dungeons.key_of(ctx.ledger, record.id, over.room)
            if room.key.foes and len(line) <= limits.TEXT:
                hurt = (foe for foe in foes if foe.fate == "standing" and foe.harms)
                wounded = tuple(foe for foe in hurt if not scars.is_named(ctx, foe))
                ctx.put(replace(room, survivors=line, wounded=wounded))
