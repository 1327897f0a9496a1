"""Reading the journal. Each query walks an index, so a long journal costs no more."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import (
    ColumnElement,
    bindparam,
    case,
    false,
    func,
    literal,
    or_,
    select,
    true,
    update,
)

from data.records.entry import Entry
from data.store.batch import Batch
from data.store.ledger import Ledger
from data.store.schema import HIGHLIGHTED, journal
from data.store.slices import paged

_END = 2**63 - 1

_HERE = journal.c.home == bindparam("in_home"), journal.c.campaign == bindparam("in_campaign")
_ENTRIES = select(*(journal.c[name] for name in Entry.__struct_fields__)).where(*_HERE)
_TOLD = _ENTRIES.with_only_columns(*list(_ENTRIES.selected_columns)[:-1], literal("[]"))
_NEWEST = _ENTRIES.order_by(journal.c.id.desc())
_NEWEST_ID = select(func.max(journal.c.id)).where(*_HERE)
_HIGHLIGHTS = _NEWEST.where(
    HIGHLIGHTED, journal.c.undone == false(), journal.c.id > bindparam("since")
).limit(bindparam("most"))


def visible(ledger: Ledger, *, secrets: bool, before: int, most: int) -> list[Entry]:
    """The latest entries that the caller may read, newest first."""
    told: ColumnElement[bool] = (journal.c.text != "") & or_(
        journal.c.private == false(), journal.c.author == ledger.place.user
    )
    if secrets:
        told |= journal.c.secret != ""
    return _run(ledger, _NEWEST.where(told, journal.c.id < (before or _END)).limit(most))


def everything(ledger: Ledger) -> Iterator[Entry]:
    """Every entry, oldest first, without what /undo needs. Few are held at a time."""
    return map(Entry.read, paged(ledger.batch, _TOLD.params(_here(ledger))))


def highlights(ledger: Ledger, *, since: int, most: int) -> list[str]:
    """The latest lines worth a recap, oldest first."""
    return [each.highlight for each in _run(ledger, _HIGHLIGHTS, since=since, most=most)[::-1]]


def undoable(ledger: Ledger, author: int, most: int) -> list[Entry]:
    """An author's latest entries that could be undone, newest first."""
    query = _NEWEST.where(journal.c.author == author, journal.c.undoable == true())
    return _run(ledger, query.limit(most))


def newest(ledger: Ledger) -> int:
    """The id of the latest entry, or 0."""
    return newest_in(ledger.batch, ledger.place.home, ledger.campaign.id)


def newest_by(ledger: Ledger, author: int) -> int:
    """The id of an author's latest entry, or 0. The index has those that can be undone apart."""
    theirs = _NEWEST_ID.where(journal.c.author == author)
    queries = (theirs.where(journal.c.undoable == each) for each in (true(), false()))
    return max(ledger.batch.execute(each, _here(ledger)).scalar() or 0 for each in queries)


def newest_in(batch: Batch, home: int, campaign: int) -> int:
    return batch.execute(_NEWEST_ID, {"in_home": home, "in_campaign": campaign}).scalar() or 0


def entry(ledger: Ledger, id: int) -> Entry | None:
    return next(iter(_run(ledger, _ENTRIES.where(journal.c.id == id))), None)


def mark_undone(ledger: Ledger, undone: Entry) -> None:
    statement = update(journal).where(*_HERE, journal.c.id == undone.id)
    spent = case((journal.c.lapses, "[]"), else_=journal.c.changes)
    statement = statement.values(undone=True, undoable=False, changes=spent)
    ledger.sweep(lambda batch: batch.execute(statement, _here(ledger)).close(), ledger.place.home)


def _here(ledger: Ledger) -> dict[str, int]:
    return {"in_home": ledger.place.home, "in_campaign": ledger.campaign.id}


def _run(ledger: Ledger, query: Any, **parameters: int) -> list[Entry]:
    return [Entry.read(row) for row in ledger.batch.execute(query, _here(ledger) | parameters)]
