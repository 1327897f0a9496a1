"""Searching the journal as it stands, newest first.

There is no index, so a save pays nothing for this, and erasure and undo have nothing more to reach.
The words never enter SQL. The database joins thousands of entries into one text, which spares
Python a row for each.
"""

from collections.abc import Collection
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Text, bindparam, case, cast, false, func, select

from data.store.ledger import Ledger
from data.store.schema import journal
from rules import limits
from rules.finding import APART, Fit, Search
from rules.secrecy import Secret

Words = TypeVar("Words", bound=Secret, covariant=True)

_FIRST, _MOST = 500, 5_000  # entries at a time
_LETTERS = 400_000  # at a time, roughly: other servers wait while they are read


class Said(NamedTuple, Generic[Words]):
    fit: Fit
    id: int
    text: Words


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


def said_in(ledger: Ledger, places: Collection[int], words: str, most: int) -> list[Said[str]]:
    """What a player reads in the journal of these places. The best come first, then the newest."""
    return _search(ledger, _OPEN, {"places": list(places)}, words, most)


def said_anywhere(ledger: Ledger, words: str, most: int) -> list[Said[Secret]]:
    """The same for a referee."""
    return list(_search(ledger, _ALL, {}, words, most))


def _search(
    ledger: Ledger, query: Any, given: dict[str, Any], words: str, most: int
) -> list[Said[str]]:
    given |= {"home": ledger.place.home, "campaign": ledger.campaign.id, "user": ledger.place.user}
    search, found = Search(words), dict[str, Said[str]]()  # by text, so a repeat counts once
    before, size, least = 2**63 - 1, _FIRST, Fit.SLIP
    while True:
        row = ledger.batch.execute(query, given | {"before": before, "more": size - 1}).one()
        count, before, ids, texts = row
        if fits := search.every(texts or "", least):
            ids, parts = ids.split(), texts.split(APART)
            for said in sorted(Said(fit, int(ids[at]), parts[at]) for at, fit in fits.items()):
                found[said.text] = max(said, found.get(said.text, said))
        best = sorted(found.values(), reverse=True)[:most]
        if len(best) == most:  # only a closer match could now take a place
            found, least = {each.text: each for each in best}, Fit.START
        if count < size or (len(best) == most and best[-1].fit > Fit.SLIP):
            return best
        size = min(_MOST, size * _LETTERS // (len(texts) + 1) + 1)
        ledger.batch.pause()
