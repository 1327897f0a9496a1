"""Bringing a campaign in. Its rows go in unseen, and a last small commit makes it playable."""

import itertools
from collections.abc import Callable
from functools import partial
from operator import le
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace
from sqlalchemy import delete, select, text, tuple_, update

from data.formats.campaigns import CheckedPart, require_within_limit
from data.records.base import KINDS, new_id
from data.records.campaign import Campaign
from data.store import campaigns, long_changes, schema
from data.store.batch import Batch, Shelf, Stored
from data.store.engines import write_rows
from data.store.ledger import Ledger
from data.store.schema import journal, records
from data.store.slices import within
from data.store.store import Store
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.text import shorten

_COLUMNS = journal.c.keys()
_ADD_ENTRIES = text(
    f"INSERT INTO journal ({', '.join(_COLUMNS)}) VALUES (:{', :'.join(_COLUMNS)})"
    " ON CONFLICT DO NOTHING"
)
_MOVABLE = 1_000, 1_000_000  # rows and bytes that one commit may move to another campaign's id


class Arrival(msgspec.Struct):
    """How an import stands."""

    series: int  # which the parts of one export share, or 0 if it has only one
    parts: dict[int, int] = {}  # how many journal entries came in each
    last: int = 0  # its number, once it has come
    size: int = 0  # roughly, its bytes

    @property
    def missing(self) -> list[int]:
        """The parts that are known to be missing."""
        end = self.last or max(self.parts) + 1
        return [number for number in range(1, end + 1) if number not in self.parts]

    @property
    def entries(self) -> int:
        return sum(self.parts.values())


class Unseen(NamedTuple):
    """A campaign whose rows are coming in, and which no channel plays yet."""

    id: int
    arrival: Arrival


async def receive(
    store: Store, home: int, part: CheckedPart, tell: Callable[[str], None]
) -> Unseen:
    """Store one file of an export, with any others of it that came earlier, in whatever order."""
    id, dropped = await store.execute(home, partial(_begin, home, part.series))
    for other in dropped:
        await long_changes.wipe(store, home, other)
    try:
        for number, rows in enumerate(part.slices):
            tell(
                tr(
                    "Imported {percent}% of the file.",
                    percent=round(100 * number / len(part.slices)),
                )
            )
            await store.execute(home, partial(_add, home, id, rows))
        return Unseen(id, await store.execute(home, partial(_received, home, id, part)))
    except Refusal:
        await long_changes.wipe(store, home, id)
        raise


def install(ledger: Ledger, campaign: Campaign, unseen: Unseen) -> tuple[Campaign, bool]:
    """Make it one of the home's campaigns, under a free name, and say if it replaced the ledger's.

    It does so only if that one is untouched.
    """
    here, replaces = ledger.campaign, campaigns.is_untouched(ledger)
    campaign = replace(campaign, id=_keep(ledger, unseen, here.id if replaces else 0))
    others = [each for each in ledger.campaigns() if not replaces or each.id != here.id]
    limits.up_to(
        len(others) + 1,
        limits.CAMPAIGNS,
        "The limit is {limit} campaigns on a server; delete one first.",
    )
    numbered = (f"{shorten(campaign.name, limits.NAME - 4)} {n}" for n in itertools.count(2))
    named = campaign
    while any(named.rivalry(each) for each in others):
        named = replace(campaign, name=next(numbered))
    if replaces:
        ledger.delete(here)
        named = replace(named, default=here.default, channels=here.channels)
    return ledger.put(named), replaces


def _keep(ledger: Ledger, unseen: Unseen, in_place_of: int) -> int:
    """Keep the rows for good, once the command succeeds. Returns their campaign's id.

    Few rows take the id of the empty campaign that they replace, if one is given.
    """
    home = ledger.place.home
    _arrival(ledger.batch, home, unseen.id)
    counts = campaigns.counts(ledger.batch, home, unseen.id)
    for name, number in counts.items():
        require_within_limit(KINDS[name], number)
    bulk = counts.total() + unseen.arrival.entries, unseen.arrival.size
    moves = in_place_of and all(map(le, bulk, _MOVABLE))

    def statements(batch: Batch) -> None:
        _arrival(batch, home, unseen.id)  # again, as a heavy command read it from a snapshot
        batch.execute(delete(schema.chores).where(*long_changes.this(home, unseen.id)))
        if moves:
            key = records.c.kind, records.c.id
            coming = select(*key).where(*within(records, home, unseen.id))
            batch.execute(
                delete(records).where(*within(records, home, in_place_of), tuple_(*key).in_(coming))
            )
            for table in records, journal:
                batch.execute(
                    update(table)
                    .where(*within(table, home, unseen.id))
                    .values(campaign=in_place_of)
                )

    ledger.sweep(statements, home)
    return in_place_of if moves else unseen.id


def _begin(home: int, series: int, batch: Batch) -> tuple[int, list[int]]:
    """The campaign's id, and those of older imports that must make room for it."""
    table = schema.chores
    query = select(table.c.id, table.c.body).where(table.c.home == home, table.c.kind == "import")
    rows = batch.execute(query.order_by(table.c.id))
    begun = {msgspec.json.decode(body, type=Arrival).series: id for id, body in rows}
    begun.pop(0, None)
    if series in begun:
        return begun[series], []
    _note(batch, home, id := new_id(), Arrival(series))
    return id, list(begun.values())[: max(len(begun) + 1 - limits.IMPORTS, 0)] if series else []


def _add(home: int, id: int, packed: bytes, batch: Batch) -> None:
    _arrival(batch, home, id)
    stored, entries = msgspec.msgpack.decode(packed, type=tuple[list[Any], list[dict[str, Any]]])
    for kind, record, owner, body in stored:
        batch.write(Shelf(home, id, kind), record, Stored(owner, body))
    for row in entries:
        row["home"], row["campaign"] = home, id
    if entries:
        write_rows(batch.connection, _ADD_ENTRIES, entries)


def _received(home: int, id: int, part: CheckedPart, batch: Batch) -> Arrival:
    arrival = _arrival(batch, home, id)
    arrival.parts[part.number] = part.entries
    arrival.size += sum(map(len, part.slices))
    arrival.last = part.number if part.last else arrival.last
    _note(batch, home, id, arrival)
    return arrival


def _note(batch: Batch, home: int, id: int, arrival: Arrival) -> None:
    long_changes.note(batch, home, id, "import", msgspec.json.encode(arrival).decode())


def _arrival(batch: Batch, home: int, id: int) -> Arrival:
    query = select(schema.chores.c.body).where(*long_changes.this(home, id))
    if not (body := batch.execute(query).scalar()):
        raise Refusal(
            tr("That import waited too long and was dropped; import all its files again.")
        )
    return msgspec.json.decode(body, type=Arrival)
