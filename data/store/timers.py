"""Finding the timers that are due. Those that wait cost nothing but their rows."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import ColumnElement, case, select

from data.records import away
from data.records.away import Timer
from data.records.base import first_id_at
from data.store.ledger import TERMINAL, Ledger, Place
from data.store.schema import IS_TIMER, records
from data.store.store import Store

_PAGE = 200
_TOGETHER = 25

IN_THE_TERMINAL = records.c.home + 0 == TERMINAL  # by the timers' index, not the home's


class Due(NamedTuple):
    """The first timer that is due in a campaign's channel. Those `beside` it share its card."""

    home: int
    campaign: int
    timer: Timer


def on_shards(ids: Sequence[int], count: int) -> ColumnElement[bool]:
    """Discord sends direct messages to shard 0, so that has people's own campaigns."""
    shard = case((records.c.home < 0, 0), else_=records.c.home // 2**22 % count)
    return (records.c.home != TERMINAL) & shard.in_(ids)


async def due(store: Store, homes: ColumnElement[bool]) -> list[Due]:
    """Some of those that have waited longest."""
    woken = records.c.id < first_id_at(away.now() + 1)
    first = select(records.c.home, records.c.campaign, records.c.body).where(IS_TIMER, woken, homes)

    def look(ledger: Ledger) -> list[Due]:
        found: dict[tuple[int, ...], Due] = {}
        for home, campaign, body in ledger.batch.execute(first.order_by(records.c.id).limit(_PAGE)):
            timer = msgspec.json.decode(body, type=Timer)
            key = home, campaign, timer.channel, timer.id if timer.failures else 0
            found.setdefault(key, Due(home, campaign, timer))
        return list(found.values())

    return await store.read(Place(TERMINAL, 0, 0), look)


def beside(ledger: Ledger, timer: Timer) -> list[Timer]:
    """What is still due where this timer is. One that has failed is tried alone."""
    woken = first_id_at(away.now() + 1)
    return [
        each
        for each in ledger.all(Timer)
        if each.id < woken and each.channel == timer.channel
        if (each.id == timer.id if timer.failures else not each.failures)
    ][:_TOGETHER]
