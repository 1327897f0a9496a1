"""A campaign as a whole: all of its records at once."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from sqlalchemy import func, select

from data.store import journal
from data.store.batch import Batch
from data.store.ledger import Ledger
from data.store.schema import records
from data.store.slices import paged, within


def rows(batch: Batch, home: int, campaign: int, *which: Any) -> Iterator[tuple[str, str]]:
    """Each record's kind and JSON. Few are held at a time."""
    query = select(records.c.kind, records.c.id, records.c.body)
    found = paged(batch, query.where(*within(records, home, campaign), *which), 2, rows=100)
    return ((kind, body) for kind, _, body in found)


def bodies(ledger: Ledger) -> list[tuple[str, str]]:
    """Every record's kind and JSON."""
    return list(rows(ledger.batch, ledger.place.home, ledger.campaign.id))


def counts(batch: Batch, home: int, campaign: int) -> Counter[str]:
    """How many records it has of each kind."""
    query = select(records.c.kind, func.count()).where(*within(records, home, campaign))
    return Counter(dict(batch.execute(query.group_by(records.c.kind)).all()))


def is_untouched(ledger: Ledger) -> bool:
    here = within(records, ledger.place.home, ledger.campaign.id)
    any_record = select(records.c.id).where(*here).limit(1)
    return not journal.newest(ledger) and not ledger.batch.execute(any_record).first()
