"""Reading and changing any number of rows, a few at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from sqlalchemy import ColumnElement, Select, Table, delete, func, select, tuple_

from data.formats.parts import sliced
from data.store.batch import Batch
from data.store.schema import journal, records

Commit: TypeAlias = Callable[[int, Callable[[Batch], Any]], Any]
"""Runs a few statements on one home, commits them, and returns what they return."""

_ROWS = 300
_LETTERS = 200_000  # in a page, roughly: players wait while the driver decodes them
_KEYS = {records: (records.c.kind, records.c.id), journal: (journal.c.id,)}
_TEXTS = {
    records: (records.c.body,),
    journal: (journal.c.changes, journal.c.text, journal.c.secret),
}


def within(table: Table, home: int, campaign: int) -> tuple[ColumnElement[bool], ...]:
    return table.c.home == home, table.c.campaign == campaign


def paged(
    batch: Batch, query: Select[*tuple[Any, ...]], keys: int = 1, rows: int = _ROWS
) -> Iterator[Any]:
    """A query's rows, in the order of its first columns, which must tell them apart."""
    order = list(query.selected_columns)[:keys]
    rest = ordered = query.order_by(*order)
    most = rows
    while True:
        found = batch.execute(rest.limit(most)).all()
        yield from found
        if len(found) < most:
            return
        rest = ordered.where(tuple_(*order) > tuple(found[-1][:keys]))
        letters = sum(len(each) for row in found for each in row if isinstance(each, str))
        most = min(rows, most * _LETTERS // (letters + 1) + 1)


def remove(
    batch: Batch, commit: Commit, table: Table, home: int, campaign: int, *which: Any
) -> Iterator[int]:
    """Delete those of a campaign's rows that match. Yields how many went in each commit."""
    keys, here = _KEYS[table], (*within(table, home, campaign), *which)
    listing = select(*keys, *map(func.length, _TEXTS[table])).where(*here)
    rows = paged(batch, listing, len(keys))
    for some in sliced((tuple(row[: len(keys)]), sum(row[len(keys) :])) for row in rows):
        span = tuple_(*keys) >= some[0], tuple_(*keys) <= some[-1]
        commit(home, running(delete(table).where(*here, *span)))
        yield len(some)


def running(statement: Any, parameters: Sequence[Any] | None = None) -> Callable[[Batch], None]:
    return lambda batch: batch.execute(statement, parameters).close()


def campaigns_in(batch: Batch, home: int) -> list[int]:
    """Every campaign that has a row in a home, and 0 if the whole home shares any."""
    each = (select(t.c.campaign).where(t.c.home == home).distinct() for t in (records, journal))
    return sorted({id for query in each for id in batch.execute(query).scalars()})


def remove_campaigns(batch: Batch, commit: Commit, home: int, ids: Iterable[int]) -> Iterator[int]:
    for id in ids:
        for table in journal, records:
            yield from remove(batch, commit, table, home, id)
