"""Searching the journal as it stands, newest first.

There is no index, so a save pays nothing for this, and erasure and undo have nothing more to reach.
The words never enter SQL. The database joins thousands of entries into one text, which spares
Python a row for each.
"""

from collections.abc import Collection, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Text, bindparam, case, cast, false, func, select

from data.store.ledger import Ledger
from data.store.schema import journal
from rules import limits
from rules.finding import APART, Fit, Search
from rules.secrecy import Secret

Words = TypeVar("Words", bound=Secret, covariant=True)

_MOST = 5_000  # entries at a time
_LETTERS = 300_000  # at a time, roughly: other servers wait while they are read
_STINT, _STINTS = 4_000_000, 12  # letters; after so many stints, one more reads all the rest


class Said(NamedTuple, Generic[Words]):
    fit: Fit
    id: int
    text: Words


class Reading(NamedTuple, Generic[Words]):
    """How far a search has got. It goes in short stints, so as not to queue among long jobs."""

    most: int
    best: Sequence[Said[Words]] = ()  # the closest first, then the newest, with no repeats
    before: int = 2**63 - 1  # the entries that are left. At 0 it is done
    size: int = 500  # how many to read next
    stints: int = 0


def _joined(told: ColumnElement[Any]) -> Any:
    """Of the next entries: how many, the oldest, their ids, and what they tell the asker."""
    id = journal.c.id
    earlier = (
        journal.c.home == bindparam("home"),
        journal.c.campaign == bindparam("campaign"),
        id < bindparam("before"),
    )
    last = select(id).where(*earlier).order_by(id.desc()).offset(bindparam("more")).limit(1)
    text = case((journal.c.undone == false(), func.substr(told, 1, limits.FIND_ENTRY)), else_="")
    return select(
        func.count(),
        func.min(id),
        func.aggregate_strings(cast(id, Text), " "),
        func.aggregate_strings(text, APART),
    ).where(*earlier, id >= func.coalesce(last.correlate(None).scalar_subquery(), 0))


_NOT_ANOTHERS = (journal.c.private == false()) | (journal.c.author == bindparam("user"))
_IN_PLACES = journal.c.place.in_(bindparam("places", expanding=True))
_OPEN = _joined(case((_NOT_ANOTHERS & _IN_PLACES, journal.c.text), else_=""))
_ALL = _joined(case((_NOT_ANOTHERS, journal.c.text), else_="") + "\n" + journal.c.secret)


def said_in(
    ledger: Ledger, so_far: Reading[str], words: str, places: Collection[int]
) -> Reading[str]:
    """Read on through what a player may read in these places."""
    return _read_on(ledger, _OPEN, {"places": list(places)}, words, so_far)


def said_anywhere(ledger: Ledger, so_far: Reading[Secret], words: str) -> Reading[Secret]:
    """The same for a referee."""
    return _read_on(ledger, _ALL, {}, words, so_far)


def _read_on(
    ledger: Ledger, query: Any, given: dict[str, Any], words: str, so_far: Reading[Any]
) -> Reading[Any]:
    given |= {"home": ledger.place.home, "campaign": ledger.campaign.id, "user": ledger.place.user}
    search, letters = Search(words), 0
    most, best, before, size, stints = so_far
    while before and (letters < _STINT or stints >= _STINTS):
        row = ledger.batch.execute(query, given | {"before": before, "more": size - 1}).one()
        count, before, ids, texts = row
        # Once there are enough, only a closer match could take a place.
        if fits := search.every(texts or "", Fit.START if len(best) == most else Fit.SLIP):
            ids, parts = ids.split(), texts.split(APART)
            found = sorted([*best, *(Said(e, int(ids[at]), parts[at]) for at, e in fits.items())])
            best = sorted({each.text: each for each in found}.values(), reverse=True)[:most]
        if count < size or (len(best) == most and best[-1].fit > Fit.SLIP):
            return Reading(most, best, before=0)
        letters += len(texts)
        size = min(_MOST, size * _LETTERS // (len(texts) + 1) + 1)
        ledger.batch.pause()
    return Reading(most, best, before, size, stints + 1)
