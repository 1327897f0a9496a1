"""Changing a dungeon that a party may already be in."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from rules import limits
from rules.dungeon.delve import Progress
from rules.dungeon.key import Key
from rules.dungeon.plan import OUTSIDE, Exit, Plan, Room
from rules.language import tr
from rules.refusal import Refusal


def along(way: Exit, drawn: Exit) -> Exit:
    """An exit with the squares of an older one between the same rooms, if their headings agree."""
    drawn = drawn.seen_from(way.start)
    if not drawn.doorways or way.heading not in ("", drawn.heading):
        return way
    doorways = drawn.doorways
    if way.kind != drawn.kind:
        rest = (replace(each, kind="passage") for each in doorways[1:-1])
        far = [replace(doorways[-1], kind=way.kind)] if doorways[1:] else []
        doorways = replace(doorways[0], kind=way.kind), *rest, *far
    return replace(way, doorways=doorways, corridor=drawn.corridor)


def with_exits(plan: Plan, room: int, ways: Sequence[Exit]) -> Plan:
    """Give a room these exits and no others. One to the same place as before is the same exit."""
    olds = defaultdict(list)
    for old in plan.exits_of(room):
        olds[old.end].append(old)
    exits = {each.number: each for each in plan.exits if room not in (each.start, each.end)}
    last = max((each.number for each in plan.exits), default=0)
    for way in ways:
        if olds[way.end]:
            old = olds[way.end].pop(0)
            obvious = old.obvious and way.note == old.note
            exits[old.number] = along(replace(way, number=old.number, obvious=obvious), old)
        else:
            last = _after(last)
            exits[last] = replace(way, number=last)
    limits.up_to(
        len(exits), limits.EXITS, "The limit is {limit} exits in a dungeon; remove some first."
    )
    ends = Counter(end for each in exits.values() for end in (each.start, each.end))
    busiest = max((ends[end] for way in ways for end in (room, way.end) if end), default=0)
    limits.up_to(
        busiest, limits.ROOM_EXITS, "The limit is {limit} exits of one room; remove some first."
    )
    return Plan(plan.rooms, tuple(exits[number] for number in sorted(exits)))


def with_room(plan: Plan, room: Room) -> Plan:
    """In place of the room with its number, or else as the last."""
    rooms = {each.number: each for each in plan.rooms} | {room.number: room}
    limits.up_to(
        len(rooms), limits.ROOMS, "The limit is {limit} rooms in a dungeon; begin another."
    )
    return Plan(tuple(rooms.values()), plan.exits)


def next_room(plan: Plan) -> Room:
    return Room(_after(max(room.number for room in plan.rooms)))


def without_room(plan: Plan, room: int) -> Plan:
    if len(plan.rooms) == 1:
        raise Refusal(tr("That is the dungeon's only room; delete the dungeon instead."))
    rooms = tuple(each for each in plan.rooms if each.number != room)
    return Plan(rooms, with_exits(plan, room, ()).exits)


def carried_over(progress: Progress, old: Plan, new: Plan) -> Progress:
    """What the party did, as far as it holds in a new plan. Rooms go by what the key calls them."""
    by_ref = {room.ref: room.number for room in new.rooms}
    rooms = {room.number: by_ref[room.ref] for room in old.rooms if room.ref in by_ref}
    ends, between = rooms | {OUTSIDE: OUTSIDE}, defaultdict(list)
    for way in new.exits:
        between[frozenset((way.start, way.end))].append(way.number)
    exits = {}
    for way in old.exits:
        if same := between[frozenset((ends.get(way.start, -1), ends.get(way.end, -1)))]:
            exits[way.number] = same.pop(0)

    def kept(some: Sequence[int], now: dict[int, int]) -> tuple[int, ...]:
        return tuple(now[each] for each in some if each in now)

    return Progress(
        rooms.get(progress.here, OUTSIDE),
        kept(progress.seen, rooms),
        kept(progress.passed, exits),
        kept(progress.revealed, exits),
        tuple((rooms[room], trap) for room, trap in progress.sprung if room in rooms),
        kept(progress.slain, rooms),
        kept(progress.taken, rooms),
        exits.get(progress.came_by, 0),
    )


def restocked(progress: Progress, room: int, old: Key, new: Key) -> Progress:
    """A trap, foes or treasure that is written anew has not been met yet."""
    done = {trap.stakes for at, trap in enumerate(old.traps) if (room, at) in progress.sprung}
    sprung = [(room, at) for at, trap in enumerate(new.traps) if trap.stakes in done]
    return replace(
        progress,
        sprung=(*(each for each in progress.sprung if each[0] != room), *sprung),
        slain=tuple(each for each in progress.slain if each != room or old.foes == new.foes),
        taken=tuple(e for e in progress.taken if e != room or old.treasure == new.treasure),
    )


def _after(number: int) -> int:
    limits.up_to(
        number + 1,
        limits.NUMBER,
        "The limit is {limit} for a room's or exit's number; import it afresh.",
    )
    return number + 1
