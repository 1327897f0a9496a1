"""A party's way through a dungeon: where it stands, what it has done, and what it knows."""

from collections import Counter
from typing import Annotated, NamedTuple, TypeAlias, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.dungeon import clearance
from rules.dungeon.clearance import Cleared
from rules.dungeon.key import Key, Trap
from rules.dungeon.plan import OUTSIDE, STEPS, Exit, Numbered, Plan, Room, Whither
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Barred, public

T = TypeVar("T")

UNSEEN = -1
"""In a `Known` map, where an exit leads that has not been tried."""

_Rooms: TypeAlias = Annotated[tuple[Numbered, ...], Meta(max_length=limits.ROOMS)]
_Exits: TypeAlias = Annotated[tuple[Numbered, ...], Meta(max_length=limits.EXITS)]
_Sprung: TypeAlias = tuple[Numbered, Annotated[int, Meta(ge=0, lt=limits.TRAPS)]]


class Progress(Struct, frozen=True):
    here: Whither = OUTSIDE
    seen: _Rooms = ()  # in the order of their finding
    passed: _Exits = ()
    revealed: _Exits = ()
    # Each is a room, and which of its traps.
    sprung: Annotated[tuple[_Sprung, ...], Meta(max_length=limits.ROOMS * limits.TRAPS)] = ()
    slain: _Rooms = ()  # whose foes are dealt with
    taken: _Rooms = ()  # whose treasure is found
    came_by: Whither = 0  # the last exit taken, if any

    def fault(self) -> str:
        return "“here” is not among “seen”" if self.here and self.here not in self.seen else ""


class Known(NamedTuple):
    """A map to draw. For the party's, nothing in it depends on what is unseen.

    So its rooms and exits are numbered afresh from 1, in the order of their finding. Each exit
    starts at a room, and ends at a room, OUTSIDE or UNSEEN.
    """

    rooms: tuple[Room, ...]
    exits: tuple[Exit, ...]
    here: int  # a room of this map, or OUTSIDE


def arrive(progress: Progress, room: int, by: int = 0) -> Progress:
    """Put the party in a room, or OUTSIDE, by an exit or by the referee's word."""
    return replace(
        progress,
        here=room,
        seen=_with(progress.seen, room) if room else progress.seen,
        passed=_with(progress.passed, by) if by else progress.passed,
        came_by=by,
    )


def enter(plan: Plan, progress: Progress) -> Progress:
    """Come in at the entrance. A party that is inside stays where it is."""
    if progress.here:
        return progress
    first = plan.rooms[0].number
    ways_in = (each for each in plan.exits_of(first) if each.end == OUTSIDE)
    way_in = next((each for each in ways_in if not each.needs_revealing), None)
    return arrive(progress, first, way_in.number if way_in else 0)


def ways(plan: Plan, progress: Progress) -> list[Exit]:
    """The exits that the party knows of where it stands: clockwise, then revealed ones in turn."""
    exits = plan.exits_of(progress.here) if progress.here else []
    found = {exit: at for at, exit in enumerate(progress.revealed, 1)}
    return sorted(
        (each for each in exits if not _is_hidden(each, progress)),
        key=lambda way: (
            (way.secret or way.number in found, found.get(way.number, 0)),
            list(STEPS).index(way.heading),
            [(each.x, each.y) for each in way.doorways[:1]],
        ),
    )


def as_told(plan: Plan, progress: Progress, cleared: Cleared | None) -> Plan:
    """The plan with only those names that the party has both come to and been told."""
    seen, rooms = set(progress.seen), []
    for room in plan.rooms:
        told = room.number in seen and clearance.allows(cleared, room.as_keyed)
        rooms.append(room if told else replace(room, name=""))
    return Plan(tuple(rooms), plan.exits)


def names(plan: Plan, progress: Progress) -> dict[int, str]:
    """What the party calls each room that it has seen. Namesakes are counted as they are found."""
    given, so_far, called = {room.number: room.name for room in plan.rooms}, Counter[str](), {}
    for at, room in enumerate(progress.seen, 1):
        name = public(given[room]) or tr("Room {number}", number=at)
        so_far[name] += 1
        called[room] = name if so_far[name] == 1 else f"{name} {so_far[name]}"
    return called


def hidden(plan: Plan, progress: Progress, room: int) -> list[Exit]:
    return [each for each in plan.exits_of(room) if _is_hidden(each, progress)]


def go(plan: Plan, progress: Progress, exit: int) -> Progress:
    way = next((each for each in ways(plan, progress) if each.number == exit), None)
    if not way:
        raise Refusal(tr("The party knows no such way from here; pick one of this room's exits."))
    return arrive(progress, way.end, exit)


def trodden(plan: Plan, progress: Progress) -> Plan:
    """With only the exits that the party has taken."""
    passed = set(progress.passed)
    return Plan(plan.rooms, tuple(each for each in plan.exits if each.number in passed))


def retraceable(plan: Plan, progress: Progress) -> list[int]:
    """The other rooms that the party can reach by exits that it has taken, nearest first."""
    return list(trodden(plan, progress).depths(start=progress.here))[1:] if progress.here else []


def reveal(progress: Progress, exit: int) -> Progress:
    return replace(progress, revealed=_with(progress.revealed, exit))


def spring(progress: Progress, room: int, trap: int) -> Progress:
    return replace(progress, sprung=_with(progress.sprung, (room, trap)))


def slay(progress: Progress, room: int) -> Progress:
    return replace(progress, slain=_with(progress.slain, room))


def revive(progress: Progress, room: int) -> Progress:
    return replace(progress, slain=tuple(each for each in progress.slain if each != room))


def take(progress: Progress, room: int) -> Progress:
    return replace(progress, taken=_with(progress.taken, room))


def with_deeds(progress: Progress, done: Progress) -> Progress:
    """What one group has sprung, slain or taken is so for every group."""
    return replace(progress, sprung=done.sprung, slain=done.slain, taken=done.taken)


def told_by(progress: Progress, theirs: Progress) -> Progress:
    """Two groups meet where the first stands, and compare maps."""
    return replace(
        progress,
        seen=tuple(dict.fromkeys((*progress.seen, *theirs.seen))),
        passed=tuple(dict.fromkeys((*progress.passed, *theirs.passed))),
        revealed=tuple(dict.fromkeys((*progress.revealed, *theirs.revealed))),
    )


def armed(key: Key, progress: Progress, room: int) -> dict[int, Trap]:
    """A room's traps that have not been sprung, by their place in its key."""
    return {at: trap for at, trap in enumerate(key.traps) if (room, at) not in progress.sprung}


def signs(key: Key, progress: Progress, room: int) -> list[Barred]:
    """What there is to notice of the dangers that remain in a room."""
    foes = key.sign if key.foes and room not in progress.slain else ""
    return [*filter(None, (foes, *(trap.sign for trap in armed(key, progress, room).values())))]


def known(plan: Plan, progress: Progress) -> Known:
    """The dungeon as the party knows it. An untried exit has only its nearest doorway."""
    order = {room: at for at, room in enumerate(progress.seen, 1)}
    passed, revealed = set(progress.passed), set(progress.revealed)
    taken: dict[int, Exit] = {}
    exits: list[Exit] = []
    for each in plan.exits:
        ends = sorted(
            (end for end in (each.start, each.end) if end in order), key=order.__getitem__
        )
        if ends and each.number in passed:
            way = each.seen_from(ends[0])
            taken[way.number] = replace(way, start=order[ends[0]], end=order.get(way.end, OUTSIDE))
        elif not each.needs_revealing or each.number in revealed:
            for end in ends:
                way = each.seen_from(end)
                near = way.doorways[:1]
                exits.append(replace(way, start=order[end], end=UNSEEN, doorways=near, corridor=()))
    exits.sort(key=_by_looks)
    exits += (taken[each] for each in progress.passed if each in taken)
    called = names(plan, progress)
    rooms = sorted(
        (
            replace(room, number=order[room.number], name=called[room.number], label="")
            for room in plan.rooms
            if room.number in order
        ),
        key=lambda room: room.number,
    )
    renumbered = tuple(
        replace(each, number=at, note="", obvious=False) for at, each in enumerate(exits, 1)
    )
    return Known(tuple(rooms), renumbered, order.get(progress.here, OUTSIDE))


def whole(plan: Plan, progress: Progress) -> Known:
    """The referee's map, with the key's own numbers."""
    exits = tuple(each.seen_from(each.start or each.end) for each in plan.exits)
    return Known(plan.rooms, exits, progress.here)


def _by_looks(way: Exit) -> tuple[object, ...]:
    """An order that the key's own does not show through."""
    squares = [(each.x, each.y) for each in way.doorways]
    return way.start, way.end, way.heading, way.kind, way.secret, squares


def _is_hidden(way: Exit, progress: Progress) -> bool:
    return way.needs_revealing and way.number not in (*progress.revealed, *progress.passed)


def _with(some: tuple[T, ...], one: T) -> tuple[T, ...]:
    return some if one in some else (*some, one)
