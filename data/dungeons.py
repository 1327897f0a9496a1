"""Dungeons in the store: opened for play a room at a time, and whole for a file."""

from typing import NamedTuple

from msgspec.structs import replace

from data.records.base import id_from, new_id
from data.records.dungeons import Delve, KeptDungeon, KeptKey, KeptPlan
from data.store.ledger import Ledger
from rules.dungeon import editing
from rules.dungeon.delve import Progress
from rules.dungeon.key import Dungeon, Key
from rules.dungeon.plan import Plan
from rules.refusal import Refusal


class Opened(NamedTuple):
    kept: KeptDungeon
    plan: Plan
    delve: Delve

    @property
    def id(self) -> int:
        return self.kept.id

    @property
    def progress(self) -> Progress:
        return self.delve.progress


def opened(ledger: Ledger, id: int) -> Opened | None:
    if not (kept := ledger.get(KeptDungeon, id)):
        return None
    if not (drawn := ledger.get(KeptPlan, id)):
        raise Refusal("That dungeon has lost its rooms; a referee can delete it.")
    delve = ledger.get(Delve, id) or Delve(id=id, dungeon=id)
    if not {room.number for room in drawn.plan.rooms}.issuperset(delve.progress.seen):
        # An edited export may have lost a room.
        delve = replace(delve, progress=editing.carried_over(delve.progress, *[drawn.plan] * 2))
    return Opened(kept, drawn.plan, delve)


def occupied(ledger: Ledger) -> Opened | None:
    """The one that the party is in."""
    inside = (opened(ledger, each.id) for each in ledger.all(Delve) if each.progress.here)
    return next((each for each in inside if each and each.progress.here), None)


def key_of(ledger: Ledger, id: int, room: int) -> KeptKey:
    return ledger.get(KeptKey, _key_id(id, room)) or _keyed(id, room, Key())


def keys_of(ledger: Ledger, id: int) -> dict[int, KeptKey]:
    """This reads the rooms of every dungeon, so no move may."""
    return {each.room: each for each in ledger.all(KeptKey) if each.dungeon == id}


def whole(ledger: Ledger, dungeon: Opened) -> Dungeon:
    kept, keys = dungeon.kept, keys_of(ledger, dungeon.id)
    by_room = {room: each.key for room, each in keys.items()}
    return Dungeon(kept.name, dungeon.plan, by_room, kept.story, kept.wandering, kept.aloud)


def add(ledger: Ledger, new: Dungeon) -> Opened:
    kept = ledger.add(_cover(new_id(), new))
    ledger.add(KeptPlan(id=kept.id, dungeon=kept.id, plan=new.plan))
    for room, key in new.keys.items():
        ledger.add(_keyed(kept.id, room, key))
    return Opened(kept, new.plan, ledger.add(Delve(id=kept.id, dungeon=kept.id)))


def rewrite(ledger: Ledger, old: Opened, new: Dungeon) -> Opened:
    """Put a new edition in a dungeon's place. What the party did is kept where it still holds."""
    olds, numbers = keys_of(ledger, old.id), {room.ref: room.number for room in old.plan.rooms}
    ledger.delete(*olds.values())
    progress = editing.carried_over(old.progress, old.plan, new.plan)
    for room in new.plan.rooms:
        was = olds.get(numbers.get(room.ref, 0)) or _keyed(old.id, room.number, Key())
        now = _keyed(old.id, room.number, new.keys.get(room.number, Key()))
        progress = editing.restocked(progress, room.number, was.key, now.key)
        put_key(ledger, replace(now, survivors=was.survivors, wounded=was.wounded), was.key)
    ledger.put(KeptPlan(id=old.id, dungeon=old.id, plan=new.plan))
    same = [
        each for each in old.delve.fights if old.plan.room(each.room) == new.plan.room(each.room)
    ]
    delve = replace(old.delve, progress=progress, moves=old.delve.moves + 1, fights=tuple(same))
    return Opened(ledger.put(_cover(old.id, new)), new.plan, ledger.put(delve))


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
    )


def _keyed(id: int, room: int, key: Key) -> KeptKey:
    return KeptKey(id=_key_id(id, room), dungeon=id, room=room, key=key)


def _key_id(id: int, room: int) -> int:
    return id_from(f"{id} {room}")
