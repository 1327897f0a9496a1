"""A campaign as a whole: all of its records and its journal at once."""

from collections.abc import Sequence

from sqlalchemy import delete, select

from data.records.entry import Entry
from data.store.batch import Batch
from data.store.ledger import Ledger
from data.store.schema import journal, records


def bodies(ledger: Ledger) -> list[tuple[str, str]]:
    """Every record's kind and JSON."""
    here = records.c.home == ledger.place.home, records.c.campaign == ledger.campaign.id
    query = (
        select(records.c.kind, records.c.body).where(*here).order_by(records.c.kind, records.c.id)
    )
    return [(kind, body) for kind, body in ledger.batch.execute(query)]


def add_entries(ledger: Ledger, entries: Sequence[Entry]) -> None:
    home, campaign = ledger.place.home, ledger.campaign.id

    def insert(batch: Batch) -> None:
        for at in range(0, len(entries), 2_000):
            rows = [entry.row(home, campaign, None) for entry in entries[at : at + 2_000]]
            batch.execute(journal.insert(), rows)

    ledger.sweep(insert)


def wipe(ledger: Ledger) -> None:
    home, campaign = ledger.place.home, ledger.campaign.id

    def remove(batch: Batch) -> None:
        for table in records, journal:
            batch.execute(delete(table).where(table.c.home == home, table.c.campaign == campaign))

    ledger.sweep(remove)
