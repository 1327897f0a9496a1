"""The groups of a split party. Each plays in one channel, and the rest play in every other.

What is a group's own holds its id. Once that group is gone, it is the rest's again.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Protocol, TypeVar

from msgspec.structs import replace

from data.records.base import EVERYONE
from data.records.referee import Group
from data.store.ledger import Ledger
from rules import limits

REST = 0
"""In place of a group's id or channel: those who are in no group, as all are until a split."""


class _Held(Protocol):
    @property
    def group(self) -> int: ...


H = TypeVar("H", bound=_Held)


def every(ledger: Ledger) -> list[Group]:
    return ledger.owned(Group, EVERYONE)


def here(ledger: Ledger) -> Group | None:
    return next((each for each in every(ledger) if each.channel == ledger.channel), None)


def id_here(ledger: Ledger) -> int:
    return group.id if (group := here(ledger)) else REST


def of_player(ledger: Ledger, user: int) -> Group | None:
    return next((each for each in every(ledger) if user in each.players), None)


def held_here(ledger: Ledger, things: Iterable[H]) -> list[H]:
    """Those that belong to this channel's group."""
    if group := here(ledger):
        return [each for each in things if each.group == group.id]
    apart = {each.id for each in every(ledger)}
    return [each for each in things if each.group not in apart]


def found_by_others(ledger: Ledger) -> set[int]:
    """What is on the map, and not for this channel to see."""
    own = here(ledger)
    return {id for each in every(ledger) for id in each.found} - set(own.found if own else ())


def find(ledger: Ledger, id: int, new: bool) -> None:
    """Those here have come upon a place, a way or a dungeon."""
    if not (own := here(ledger)):
        for group in (each for each in every(ledger) if id in each.found):
            ledger.put(replace(group, found=tuple(each for each in group.found if each != id)))
    elif new or id in found_by_others(ledger):
        ledger.put(with_finds(own, [id]))


def with_finds(group: Group, found: Iterable[int]) -> Group:
    return replace(group, found=tuple(dict.fromkeys((*group.found, *found)))[-limits.FOUND_APART :])


@contextmanager
def seen_from(ledger: Ledger, channel: int) -> Iterator[None]:
    """Meanwhile “the party” means whoever plays in that channel."""
    own, ledger.channel = ledger.channel, channel
    try:
        yield
    finally:
        ledger.channel = own


def in_turn(ledger: Ledger) -> Iterator[Group | None]:
    """The rest and then each group, each as `seen_from` its channel. Do not leave it early."""
    for group in None, *every(ledger):
        with seen_from(ledger, group.channel if group else REST):
            yield group
