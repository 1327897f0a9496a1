"""Servers that the bot has left: noting when, and removing their data in time."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import delete, func, select, union

from data.records.base import made_at
from data.store import slices
from data.store.batch import Batch
from data.store.ledger import TERMINAL, Ledger, Place
from data.store.schema import chores, journal, records, removals
from data.store.slices import Commit
from data.store.store import Store

NOT_YET = 2**62
"""The time of removal of a server that has the bot. One that never had it has no time at all."""

_NOWHERE = Place(TERMINAL, 0, 0)


async def stored_servers(store: Store) -> dict[int, int | None]:
    """Every server that has data or a time of removal, with that time."""
    homes = (select(t.c.home).where(t.c.home > 0).distinct() for t in (records, journal))
    query = union(*homes)

    def look(ledger: Ledger) -> dict[int, int | None]:
        stored = dict.fromkeys(ledger.batch.execute(query).scalars())
        noted: Iterable[Any] = ledger.batch.execute(select(removals))
        return stored | {row.home: row.at for row in noted}

    return await store.long_read(_NOWHERE, look)


async def note(store: Store, server: int, removed_at: int | None) -> None:
    """Set a server's time of removal, or with None forget it."""

    def statements(batch: Batch) -> None:
        batch.execute(delete(removals).where(removals.c.home == server))
        if removed_at is not None:
            batch.execute(removals.insert().values(home=server, at=removed_at))

    await store.execute(server, statements)


async def remove(store: Store, server: int, before: int) -> bool:
    """Remove a server's data if it was both left and last played in before this time."""
    left = select(removals).where(removals.c.home == server, removals.c.at <= before)
    latest = select(func.max(journal.c.id)).where(journal.c.home == server)

    def end(batch: Batch) -> None:
        for table in records, journal, chores, removals:
            batch.execute(delete(table).where(table.c.home == server))
        batch.erased = True

    def work(batch: Batch, commit: Commit) -> bool:
        # A server may keep the commands without the bot as a member, and go on playing.
        played = made_at(batch.execute(latest).scalar() or 0).timestamp()
        if played > before or not batch.execute(left).first():
            return False
        for _ in slices.remove_campaigns(batch, commit, server, slices.campaigns_in(batch, server)):
            if not batch.execute(left).first():  # the bot is back
                return False
        commit(server, end)
        return True

    return await store.in_slices(work)
