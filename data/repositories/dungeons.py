"""Dungeons in the store: opened for play a room at a time, and whole for a file."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from data.records.base import id_from, new_id
from data.records.dungeons import Delve, KeptDungeon, KeptKey, KeptPlan
from data.repositories import groups, old_dungeons
from data.store.ledger import Ledger
from rules.dungeon import clearance, editing
from rules.dungeon import delve as delving
from rules.dungeon.clearance import Cleared
from rules.dungeon.delve import Progress
from rules.dungeon.key import Dungeon, Key
from rules.dungeon.plan import Plan
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret


class Opened(NamedTuple):
    kept: KeptDungeon
    plan: Plan
    delve: Delve
    named: Cleared | None  # the titles of the rooms whose names players may be shown

    @property
    def id(self) -> int:
        return self.kept.id

    @property
    def progress(self) -> Progress:
        return self.delve.progress

    @property
    def name(self) -> str:
        """What players call it."""
        return self.shown(self.kept.name) or tr("the dungeon")

    @property
    def told(self) -> Plan:
        """The plan for whatever players see."""
        return delving.as_told(self.plan, self.progress, self.named)

    def shown(self, text: Barred) -> str:
        """What players get of a text from outside its rooms."""
        return clearance.shown(self.kept.cleared, text)


def opened(ledger: Ledger, id: int) -> Opened | None:
    if not (kept := ledger.get(KeptDungeon, id)):
        return None
    if not (drawn := ledger.get(KeptPlan, id)):
        raise Refusal(tr("That dungeon has lost its rooms; a referee can delete it."))
    if kept.cleared is None:
        kept = old_dungeons.cover(kept)
    if drawn.cleared is None:
        drawn = old_dungeons.plan(drawn, kept, keys_of(ledger, id))
    delve = delve_of(ledger, id, groups.id_here(ledger))
    if not {room.number for room in drawn.plan.rooms}.issuperset(delve.progress.seen):
        # An edited export may have lost a room.
        delve = replace(delve, progress=editing.carried_over(delve.progress, *[drawn.plan] * 2))
    return Opened(kept, drawn.plan, delve, drawn.cleared)


def occupied(ledger: Ledger) -> Opened | None:
    """The one that the party is in or, if it is split, this channel's group."""
    ours = delves_of(ledger, groups.id_here(ledger))
    inside = (opened(ledger, each.dungeon) for each in ours if each.progress.here)
    return next((each for each in inside if each and each.progress.here), None)


def delves_of(ledger: Ledger, group: int) -> list[Delve]:
    return [each for each in ledger.all(Delve) if each.group == group]


def delve_of(ledger: Ledger, id: int, group: int) -> Delve:
    """A group's own place and knowledge, with what all groups have done to the dungeon."""
    common = ledger.get(Delve, id) or Delve(id=id, dungeon=id)
    if group == groups.REST:
        return common
    own = Delve(id=id_from(f"{id} group {group}"), dungeon=id, group=group)
    return _with_deeds(ledger.get(Delve, own.id) or own, common)


def put_delve(ledger: Ledger, delve: Delve) -> Delve:
    if delve.group == groups.REST:
        return ledger.put(delve)
    ledger.put(_with_deeds(delve_of(ledger, delve.dungeon, groups.REST), delve))
    ledger.put(_with_deeds(delve, Delve(id=delve.id, dungeon=delve.dungeon)))
    return delve


def others_delves(ledger: Ledger, dungeon: Opened) -> list[Delve]:
    """Those of the party's other groups, if it is split."""
    others = {groups.REST, *(each.id for each in groups.every(ledger))} - {dungeon.delve.group}
    return [delve_of(ledger, dungeon.id, group) for group in sorted(others)]


def _with_deeds(delve: Delve, done: Delve) -> Delve:
    progress = delving.with_deeds(delve.progress, done.progress)
    return replace(delve, progress=progress, free=done.free, fights=done.fights, given=done.given)


def key_of(ledger: Ledger, id: int, room: int) -> KeptKey:
    return _current(ledger.get(KeptKey, _key_id(id, room)) or _keyed(id, room, Key()))


def keys_of(ledger: Ledger, id: int) -> dict[int, KeptKey]:
    """This reads the rooms of every dungeon, which is too much for a move."""
    return {each.room: _current(each) for each in ledger.all(KeptKey) if each.dungeon == id}


def whole(ledger: Ledger, dungeon: Opened) -> Dungeon:
    kept, keys = dungeon.kept, keys_of(ledger, dungeon.id)
    by_room = {room: each.key for room, each in keys.items()}
    return Dungeon(kept.name, dungeon.plan, by_room, kept.story, kept.wandering, kept.aloud)


def add(ledger: Ledger, new: Dungeon, ours: bool) -> Opened:
    """Only one that we shipped or generated is cleared for players from the start."""
    kept, plan = _cover(new_id(), new), new.plan
    if ours:
        kept = replace(kept, cleared=clearance.of(cover_texts(kept)))
        plan = Plan(plan.rooms, tuple(replace(way, obvious=bool(way.note)) for way in plan.exits))
    named = clearance.of(e.as_keyed for e in plan.rooms if ours or clearance.named_by_looks(e))
    ledger.add(kept)
    ledger.add(KeptPlan(id=kept.id, dungeon=kept.id, plan=plan, cleared=named))
    for room, key in new.keys.items():
        cleared = clearance.of(clearance.in_key(key) if ours else ())
        ledger.add(replace(_keyed(kept.id, room, key), cleared=cleared))
    ledger.add(Delve(id=kept.id, dungeon=kept.id))
    return Opened(kept, plan, delve_of(ledger, kept.id, groups.id_here(ledger)), named)


def rewrite(ledger: Ledger, old: Opened, new: Dungeon) -> Opened:
    """Put a new edition in a dungeon's place.

    What the party did is kept where it still holds, and unchanged words stay cleared.
    """
    olds, numbers = keys_of(ledger, old.id), {room.ref: room.number for room in old.plan.rooms}
    ledger.delete(*olds.values())
    progress = editing.carried_over(old.progress, old.plan, new.plan)
    for room in new.plan.rooms:
        was = olds.get(numbers.get(room.ref, 0)) or _keyed(old.id, room.number, Key())
        now = _keyed(old.id, room.number, new.keys.get(room.number, Key()))
        progress = editing.restocked(progress, room.number, was.key, now.key)
        cleared = clearance.extended(was.cleared, clearance.in_key(now.key), ())
        now = replace(now, survivors=was.survivors, wounded=was.wounded, cleared=cleared)
        put_key(ledger, now, was.key)
    obvious = {way.note for way in old.plan.exits if way.obvious}
    exits = tuple(replace(way, obvious=way.note in obvious) for way in new.plan.exits)
    by_looks = [room.as_keyed for room in new.plan.rooms if clearance.named_by_looks(room)]
    dungeon = put_plan(ledger, old, Plan(new.plan.rooms, exits), by_looks)
    same = [
        each for each in old.delve.fights if old.plan.room(each.room) == new.plan.room(each.room)
    ]
    delve = replace(old.delve, progress=progress, moves=old.delve.moves + 1, fights=tuple(same))
    kept = replace(_cover(old.id, new), cleared=old.kept.cleared)
    return clear_cover(ledger, dungeon._replace(kept=kept, delve=put_delve(ledger, delve)), ())


def put_plan(ledger: Ledger, dungeon: Opened, plan: Plan, titles: Iterable[Secret] = ()) -> Opened:
    """Store a plan, and clear the names of the rooms with these titles."""
    named = clearance.extended(dungeon.named, (room.as_keyed for room in plan.rooms), titles)
    ledger.put(KeptPlan(id=dungeon.id, dungeon=dungeon.id, plan=plan, cleared=named))
    for other in others_delves(ledger, dungeon) if plan != dungeon.plan else ():
        # The caller carries over its own delve, and with that the deeds.
        moved = editing.carried_over(other.progress, dungeon.plan, plan)
        progress = delving.with_deeds(moved, other.progress)
        put_delve(ledger, replace(other, progress=progress, moves=other.moves + 1))
    return dungeon._replace(plan=plan, named=named)


def upgrade(ledger: Ledger, dungeon: Opened) -> None:
    """Store what `opened` worked out for an earlier release's plan, which reads every room."""
    if (stored := ledger.get(KeptPlan, dungeon.id)) and stored.cleared is None:
        put_plan(ledger, dungeon, dungeon.plan)


def clear_cover(ledger: Ledger, dungeon: Opened, texts: Iterable[Secret]) -> Opened:
    cleared = clearance.extended(dungeon.kept.cleared, cover_texts(dungeon.kept), texts)
    return dungeon._replace(kept=ledger.put(replace(dungeon.kept, cleared=cleared)))


def clear_key(ledger: Ledger, kept: KeptKey, texts: Iterable[Secret]) -> None:
    cleared = clearance.extended(kept.cleared, clearance.in_key(kept.key), texts)
    put_key(ledger, replace(kept, cleared=cleared), kept.key)


def cover_texts(kept: KeptDungeon) -> list[Barred]:
    return clearance.in_cover(kept.name, kept.aloud, kept.story)


def put_key(ledger: Ledger, keyed: KeptKey, was: Key) -> None:
    if keyed.key == Key():
        ledger.delete(keyed)
    else:
        same = keyed.key.foes == was.foes
        ledger.put(keyed if same else replace(keyed, survivors="", wounded=()))


def _cover(id: int, dungeon: Dungeon) -> KeptDungeon:
    return KeptDungeon(
        id=id,
        name=dungeon.name,
        aloud=dungeon.aloud,
        story=dungeon.story,
        wandering=dungeon.wandering,
        cleared=(),
    )


def _keyed(id: int, room: int, key: Key) -> KeptKey:
    return KeptKey(id=_key_id(id, room), dungeon=id, room=room, key=key, cleared=())


def _current(kept: KeptKey) -> KeptKey:
    return old_dungeons.key(kept) if kept.cleared is None else kept


def _key_id(id: int, room: int) -> int:
    return id_from(f"{id} {room}")
