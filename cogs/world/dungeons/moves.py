"""What happens in a dungeon, as plain functions. Callers check who may do it."""

import dataclasses
from collections import Counter
from typing import NamedTuple

from msgspec.structs import replace

from cogs import roster
from cogs.core.actions import gone
from cogs.core.cards import Card
from cogs.core.table import Table
from cogs.ozr import loot
from cogs.referee import calls, tables
from cogs.referee.encounters import fight, scars
from cogs.referee.encounters import moves as encounters
from cogs.referee.preparation import NPCS
from cogs.referee.time import checks
from cogs.world.dungeons import words
from data import dungeons
from data.dungeons import Opened
from data.records.base import EVERYONE
from data.records.dungeons import Delve, Fight, KeptKey
from data.records.referee import Checked, Encounter
from rules import limits
from rules.dungeon import delve
from rules.dungeon.delve import Progress
from rules.dungeon.plan import OUTSIDE, Exit
from rules.ozr import monsters
from rules.ozr.adventurer import AnyHarm
from rules.secrecy import Barred
from rules.text import fold

_SPRUNG = "A trap is sprung"


class Arrival(NamedTuple):
    dungeon: Opened
    check: Card | None  # the encounter check, if the room was new and so cost a turn


def opened(table: Table, id: int) -> Opened:
    if not (dungeon := dungeons.opened(table.ledger, id)):
        raise gone()
    return dungeon


def keyed(table: Table, dungeon: Opened, room: int) -> KeptKey:
    return dungeons.key_of(table.ledger, dungeon.id, room)


def remember(table: Table, dungeon: Opened, progress: Progress) -> Opened:
    return dungeon._replace(delve=table.put(replace(dungeon.delve, progress=progress)))


def enter(table: Table, dungeon: Opened) -> Arrival:
    return _move(table, dungeon, delve.enter(dungeon.plan, dungeon.progress))


def go(table: Table, dungeon: Opened, exit: int) -> Arrival:
    return _move(table, dungeon, delve.go(dungeon.plan, dungeon.progress, exit))


def place(table: Table, dungeon: Opened, room: int) -> Arrival:
    """Put the party in any room: one that it walks back to, or falls into."""
    return _move(table, dungeon, delve.arrive(dungeon.progress, room))


def leave(table: Table, dungeon: Opened) -> Opened:
    return place(table, dungeon, OUTSIDE).dungeon


def reveal(table: Table, dungeon: Opened, way: Exit) -> Opened:
    room = words.name(dungeon, way.start)
    found = "The party finds a secret way in {}" if way.secret else "The party finds a way in {}"
    table.log(found.format(room), recap=True)
    return remember(table, dungeon, delve.reveal(dungeon.progress, way.number))


def call_trap(
    table: Table, dungeon: Opened, room: int, at: int, stakes: str, harm: AnyHarm | None
) -> Card:
    """With no `stakes`, players learn only that there is a trap."""
    remember(table, dungeon, delve.spring(dungeon.progress, room, at))
    table.log(f"A trap: {stakes}" if stakes else _SPRUNG, recap=True)
    return calls.for_party(table, stakes or _SPRUNG, harm)


def start_fight(table: Table, dungeon: Opened, room: int) -> Card:
    """The room's foes join any encounter that is under way here."""
    kept, before = keyed(table, dungeon, room), encounters.here(table)
    if before:
        encounters.add(table, before, kept.foes)
    else:
        encounters.start(table, kept.foes)
    encounter, first = encounters.here(table), len(before.foes) if before else 0
    assert encounter
    met = monsters.with_old_wounds(encounter.foes[first:], kept.wounded)
    table.put(replace(encounter, foes=encounter.foes[:first] + met))
    theirs = Fight(encounter.id, room, first, len(encounter.foes))
    table.put(replace(dungeon.delve, fights=(*_fights(table, dungeon), theirs)[-limits.FOES :]))
    return dataclasses.replace(fight.show(table, encounter.id), fresh=True)


def show_treasure(table: Table, dungeon: Opened, room: int) -> Card:
    remember(table, dungeon, delve.take(dungeon.progress, room))
    return lay_out(table, keyed(table, dungeon, room).key.treasure)


def lay_out(table: Table, line: Barred) -> Card:
    return loot.found(table, tables.treasure(table, line), "Treasure")


def is_fighting(table: Table, dungeon: Opened, room: int) -> bool:
    return any(each.room == room for each in _fights(table, dungeon))


def unsettled_check(table: Table) -> Checked | None:
    """This turn's encounter check, if something came of it that no referee has dealt with."""
    clock = roster.clock(table)
    latest = next((each for each in clock.checks[-1:] if each.check.at == clock.now), None)
    waits = latest and latest.check.omen != "nothing" and not (latest.done or latest.told)
    return latest if waits else None


def follow_wandering(table: Table, dungeon: Opened) -> None:
    """Have checks use the dungeon's table while the party is inside."""
    if dungeon.progress.here:
        table.put(replace(roster.clock(table), location=dungeon.kept.wandering))


def step_outside(table: Table, record: Delve) -> None:
    table.put(replace(roster.clock(table), location=record.outside))


def _move(table: Table, dungeon: Opened, progress: Progress) -> Arrival:
    before, record = dungeon.progress, dungeon.delve
    dungeons.upgrade(table.ledger, dungeon)
    if progress.here and not before.here:
        if other := dungeons.occupied(table.ledger):
            leave(table, other)
        table.log(f"The party enters {dungeon.name}", recap=True)
        record = replace(record, outside=roster.clock(table).location)
    record = table.put(replace(record, progress=progress, moves=record.moves + 1))
    dungeon = dungeon._replace(delve=record)
    if not progress.here:
        table.log(f"The party leaves {dungeon.name}", recap=True)
        step_outside(table, record)
        return Arrival(dungeon, None)
    if not before.here:
        follow_wandering(table, dungeon)
    is_new, name = progress.here not in before.seen, words.name(dungeon, progress.here)
    table.log(f"The party {'comes' if is_new else 'goes back'} to: {name}", recap=is_new)
    return Arrival(dungeon, checks.explore(table, roster.clock(table).now, 1) if is_new else None)


def _fights(table: Table, dungeon: Opened) -> list[Fight]:
    under_way = {each.id for each in table.owned(Encounter, EVERYONE)}
    return [each for each in dungeon.delve.fights if each.encounter in under_way]


@encounters.at_the_end
def _count_the_fallen(table: Table, encounter: Encounter) -> None:
    """Foes who are left standing keep their room, and their wounds.

    Those who joined later belong to the room whose foes had come in last.
    """
    records = table.all(Delve)
    firsts = [e.first for record in records for e in record.fights if e.encounter == encounter.id]
    for record in records:
        for over in (each for each in record.fights if each.encounter == encounter.id):
            end = min((first for first in firsts if first >= over.last), default=None)
            foes = encounter.foes[over.first : end]
            standing = Counter(
                (foe.name, len(foe.traits)) for foe in foes if foe.fate == "standing"
            )
            progress = record.progress if standing else delve.slay(record.progress, over.room)
            fights = tuple(each for each in record.fights if each != over)
            record = table.put(replace(record, progress=progress, fights=fights))
            known = {name: len(each.traits) for name, each in NPCS.known(table).items()}
            line = "; ".join(
                (f"{name} ×{number}" if number > 1 else name)
                + ("" if known.get(fold(name), 1) == traits else f" {traits}hd")
                for (name, traits), number in standing.items()
            )
            room = dungeons.key_of(table.ledger, record.id, over.room)
            if room.key.foes and len(line) <= limits.TEXT:
                hurt = (foe for foe in foes if foe.fate == "standing" and foe.harms)
                wounded = tuple(foe for foe in hurt if not scars.is_named(table, foe))
                table.put(replace(room, survivors=line, wounded=wounded))
