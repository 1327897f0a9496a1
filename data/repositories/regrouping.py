"""What goes with a group when it splits off, and what two groups pool when they meet.

Wherever a group is asked for, None is the rest of the party.
"""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import asdict, replace

from data.records.base import EVERYONE, new_id
from data.records.dungeons import Proposals
from data.records.referee import Clock, Group
from data.records.things import Follower, Loot
from data.repositories import dungeons, groups
from data.store.ledger import Ledger
from rules.dungeon import delve


def split_off(
    ledger: Ledger, source: Group | None, players: Sequence[int], hired: Sequence[Follower]
) -> Group:
    """A new group in this channel. It stands where its source does, and knows what that knows."""
    shared = _shared(ledger)
    if not groups.every(ledger):
        shared = ledger.put(replace(shared, moved_at=shared.now))
    if source:
        ledger.put(replace(source, players=tuple(e for e in source.players if e not in players)))
    own = _whereabouts(replace(source or shared, checks=()))  # or one encounter would meet both
    own["found"] = source.found if source else ()
    group = ledger.add(Group(id=new_id(), channel=ledger.channel, players=tuple(players), **own))
    for follower in hired:
        ledger.put(replace(follower, group=group.id))
    for each in dungeons.delves_of(ledger, _id(source)):
        if each.progress.seen or each.page:
            theirs = dungeons.delve_of(ledger, each.dungeon, _id(source))
            id = dungeons.delve_of(ledger, each.dungeon, group.id).id
            dungeons.put_delve(ledger, replace(theirs, id=id, group=group.id))
    return group


def bring(ledger: Ledger, comers: Group | None, hosts: Group | None) -> None:
    """Make one group of two, where the hosts are. If either is the rest, so is the result."""
    kept = hosts if comers else None
    ended = comers or hosts
    assert ended and comers != hosts
    _pool_maps(ledger, _id(comers), _id(hosts), _id(kept))
    for each in dungeons.delves_of(ledger, ended.id):
        ledger.delete(each, *filter(None, [ledger.get(Proposals, each.id)]))
    things: list[Loot | Follower] = [*ledger.all(Loot), *ledger.owned(Follower, EVERYONE)]
    for thing in (each for each in things if each.group == ended.id):
        ledger.put(replace(thing, group=_id(kept)))
    ledger.delete(ended)
    shared = _shared(ledger)
    if kept:
        kept = groups.with_finds(kept, ended.found)
        ledger.put(replace(kept, players=(*kept.players, *ended.players)))
    elif hosts:
        shared = replace(shared, **_whereabouts(hosts) | {"now": shared.now})
    ledger.put(shared if groups.every(ledger) else replace(shared, moved_at=-1))


def move(
    ledger: Ledger,
    source: Group | None,
    hosts: Group | None,
    players: Sequence[int],
    hired: Sequence[int],
) -> None:
    """Some of one group go over to another, and bring what they have seen."""
    if source:
        ledger.put(replace(source, players=tuple(e for e in source.players if e not in players)))
    if hosts:
        ledger.put(replace(hosts, players=(*hosts.players, *players)))
    for follower in (each for each in ledger.owned(Follower, EVERYONE) if each.id in hired):
        ledger.put(replace(follower, group=_id(hosts)))
    _pool_maps(ledger, _id(source), _id(hosts), _id(hosts))


def _pool_maps(ledger: Ledger, comers: int, hosts: int, kept: int) -> None:
    visited = (*dungeons.delves_of(ledger, comers), *dungeons.delves_of(ledger, hosts))
    for id in {each.dungeon for each in visited if each.progress.seen or each.page}:
        theirs, ours, result = (dungeons.delve_of(ledger, id, e) for e in (comers, hosts, kept))
        pooled = replace(
            ours,
            id=result.id,
            group=kept,
            progress=delve.told_by(ours.progress, theirs.progress),
            page=ours.page or theirs.page,
            moves=max(ours.moves, theirs.moves) + 1,  # so that neither's old room cards act
        )
        dungeons.put_delve(ledger, pooled)


def _shared(ledger: Ledger) -> Clock:
    return next(iter(ledger.owned(Clock, EVERYONE)), Clock())


def _whereabouts(clock: Clock) -> dict[str, Any]:
    fields = set(Clock.__struct_fields__) - {"id", "owner"}
    return {name: value for name, value in asdict(clock).items() if name in fields}


def _id(group: Group | None) -> int:
    return group.id if group else groups.REST
