"""Filling empty rooms. Every danger has a sign, and the farther in, the worse and the richer."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import Dice, pick
from rules.dungeon.key import Key, Trap, joined
from rules.dungeon.plan import Plan, Room
from rules.secrecy import Barred, public, rejoined

T = TypeVar("T")

# In six, the chance of treasure with foes, with a trap, and with neither.
_GUARDED, _BAITED, _FORGOTTEN = 4, 2, 1


class Chamber(Struct, frozen=True):
    name: str
    aloud: str


class Band(Struct, frozen=True):
    foes: str
    sign: str  # what the party notices as it comes in
    doing: str


class Theme(Struct, frozen=True):
    places: tuple[str, ...]  # what such a dungeon is called, as in “Crypt”
    of: tuple[str, ...]
    story: str
    aloud: str
    wandering: str
    entrance: Chamber
    lair: Chamber
    chambers: tuple[Chamber, ...]
    near: tuple[Band, ...]
    far: tuple[Band, ...]
    master: Band


class Stores(NamedTuple):
    traps: Sequence[Trap]
    dressing: Sequence[str]
    hints: Sequence[str]  # of a secret door
    caches: Sequence[str]  # where unguarded treasure is hidden
    hoard: Callable[[Dice], Barred]


def furnish(dice: Dice, plan: Plan, theme: Theme) -> tuple[Plan, dict[int, Key]]:
    """Name and describe the rooms of a new plan. Those beyond the theme's keep their names."""
    lair, chambers = _lair(plan, [room.number for room in plan.rooms]), list(theme.chambers)
    rooms, keys = [], {}
    for at, room in enumerate(plan.rooms):
        chamber = theme.entrance if not at else theme.lair if room.number == lair else None
        if not chamber and chambers and not _is_passage(room):
            chamber = chambers.pop(dice(len(chambers)) - 1)
        rooms.append(replace(room, name=chamber.name) if chamber else room)
        keys[room.number] = Key(chamber.aloud if chamber else "")
    return Plan(tuple(rooms), plan.exits), keys


def stock(
    dice: Dice, plan: Plan, empty: dict[int, Key], theme: Theme, stores: Stores
) -> dict[int, Key]:
    """Keys for the empty rooms, which may have their descriptions. The entrance is safe."""
    depths, in_the_open = plan.depths(), plan.depths(secret=False)
    lair, deepest = _lair(plan, empty), max(depths.values())
    hinted = {
        min(way.start, way.end, key=lambda end: depths.get(end, deepest + 1))
        for way in plan.exits
        if way.secret
    }
    traps, dressing = _hat(dice, stores.traps), _hat(dice, stores.dressing)
    hints, caches = _hat(dice, stores.hints), _hat(dice, stores.caches)
    near, far = _hat(dice, theme.near), _hat(dice, theme.far)
    keys = {}
    for room in (each for each in plan.rooms if each.number in empty):
        number, key, face = room.number, empty[room.number], dice(6)
        said, notes, chance, hoards = [public(key.aloud) or next(dressing)], [], _FORGOTTEN, 1
        if room is plan.rooms[0]:
            chance = 0
        elif number == lair or (face <= 2 and not _is_passage(room)):
            deep = 2 * depths.get(number, deepest) > deepest
            band = theme.master if number == lair else next(far if deep else near)
            key, chance = replace(key, foes=band.foes, sign=band.sign), _GUARDED
            notes.append(band.doing)
        elif face == 3:
            key, chance = replace(key, traps=(next(traps),)), _BAITED
        elif key.aloud:
            said.append(next(dressing))
        if number == lair or number not in in_the_open:
            chance, hoards = 6, 3 if number == lair else 1
        if dice(6) <= chance:
            key = replace(key, treasure=rejoined(", ", [stores.hoard(dice) for _ in range(hoards)]))
            notes += [] if key.foes else [next(caches)]
        said += [next(hints)] if number in hinted else []
        keys[number] = replace(key, aloud=joined(said), notes=joined(notes))
    return keys


def named(dice: Dice, theme: Theme) -> str:
    return f"The {pick(dice, theme.places)} of {pick(dice, theme.of)}"


def _lair(plan: Plan, among: Collection[int]) -> int | None:
    """The farthest chamber that needs no secret door."""
    chambers = {room.number for room in plan.rooms[1:] if not _is_passage(room)} & set(among)
    return next((room for room in reversed(plan.depths(secret=False)) if room in chambers), None)


def _is_passage(room: Room) -> bool:
    return bool(room.floor) and all(min(each.w, each.h) == 1 for each in room.floor)


def _hat(dice: Dice, slips: Sequence[T]) -> Iterator[T]:
    """Draws without end, as from a hat: none comes twice until all have come."""
    while True:
        left = list(slips)
        while left:
            yield left.pop(dice(len(left)) - 1)
