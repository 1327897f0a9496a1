"""Reading the journal. Each query walks an index, so a long journal costs no more."""

from collections.abc import Collection, Iterator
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
    tuple_,
    union_all,
    update,
)

from data.records.entry import Entry
from data.store.batch import Batch
from data.store.ledger import Ledger
from data.store.schema import HIGHLIGHTED, WORDED, journal
from data.store.slices import paged

_END = 2**63 - 1

_HERE = journal.c.home == bindparam("in_home"), journal.c.campaign == bindparam("in_campaign")
_ENTRIES = select(*(journal.c[name] for name in Entry.__struct_fields__)).where(*_HERE)
_TOLD = _ENTRIES.with_only_columns(*list(_ENTRIES.selected_columns)[:-1], literal("[]"))
_NEWEST = _ENTRIES.order_by(journal.c.id.desc())
_NEWEST_ID = select(func.max(journal.c.id)).where(*_HERE)
_HIGHLIGHTS = _NEWEST.where(
    HIGHLIGHTED,
    journal.c.undone == false(),
    journal.c.id > bindparam("since"),
    journal.c.id < bindparam("until"),
    journal.c.place.in_(bindparam("places", expanding=True)),
).limit(bindparam("most"))


def visible(ledger: Ledger, *, secrets: bool, before: int, most: int) -> list[Entry]:
    """The latest entries of every place, newest first."""
    told = (journal.c.text != "") & _not_anothers(ledger)
    if secrets:
        told |= journal.c.secret != ""
    return _run(ledger, _NEWEST.where(told, journal.c.id < (before or _END)).limit(most))


def visible_in(ledger: Ledger, places: Collection[int], *, before: int, most: int) -> list[Entry]:
    """The latest entries of some places, newest first. Each place is a walk of its own."""
    place, id = journal.c.place, journal.c.id
    walks = (
        # With `place = each`, PostgreSQL may read back through all other places' entries instead.
        _ENTRIES.where(place >= each, tuple_(place, id) < (each, before or _END), place <= each)
        .where(WORDED, _not_anothers(ledger))
        .order_by(place.desc(), id.desc())
        .limit(most)
        .subquery()
        .select()
        for each in places
    )
    found = union_all(*walks).subquery()
    return _run(ledger, select(found).order_by(found.c.id.desc()).limit(most))


def everything(ledger: Ledger) -> Iterator[Entry]:
    """Every entry, oldest first, without what /undo needs. Few are held at a time."""
    return map(Entry.read, paged(ledger.batch, _TOLD.params(_here(ledger))))


def highlights(
    ledger: Ledger, places: Collection[int], *, since: int, until: int = _END, most: int
) -> list[str]:
    """The latest lines worth a recap that were written in some places, oldest first."""
    found = _run(ledger, _HIGHLIGHTS, places=list(places), since=since, until=until, most=most)
    return [each.highlight for each in reversed(found)]


def undoable(ledger: Ledger, author: int, most: int) -> list[Entry]:
    """An author's latest entries that could be undone, newest first."""
    query = _NEWEST.where(journal.c.author == author, journal.c.undoable == true())
    return _run(ledger, query.limit(most))


def newest(ledger: Ledger) -> int:
    """The id of the latest entry, or 0."""
    return newest_in(ledger.batch, ledger.place.home, ledger.campaign.id)


def newest_by(ledger: Ledger, author: int) -> int:
    """The id of an author's latest entry, or 0. The index is split by `undoable`: ask twice."""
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


def _not_anothers(ledger: Ledger) -> ColumnElement[bool]:
    """Leaves out other people's private entries."""
    return or_(journal.c.private == false(), journal.c.author == ledger.place.user)


def _here(ledger: Ledger) -> dict[str, int]:
    return {"in_home": ledger.place.home, "in_campaign": ledger.campaign.id}


def _run(ledger: Ledger, query: Any, **parameters: object) -> list[Entry]:
    return [Entry.read(row) for row in ledger.batch.execute(query, _here(ledger) | parameters)]
