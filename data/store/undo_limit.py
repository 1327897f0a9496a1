"""Dropping what /undo needs from entries that are past its reach. Their text stays."""

from sqlalchemy import bindparam, select, true, update

from data.records.entry import Entry
from data.store.batch import Batch
from data.store.schema import journal
from rules import limits

_ONE_IN = 256  # entries, so that the statement costs a command next to nothing

_HERE = journal.c.home == bindparam("in_home"), journal.c.campaign == bindparam("in_campaign")
_PAST_REACH = (
    select(journal.c.id)
    .where(*_HERE, journal.c.author == bindparam("by"), journal.c.undoable == true())
    .order_by(journal.c.id.desc())
    .offset(bindparam("reach"))
    .limit(5 * _ONE_IN)
)
_LAPSE = (
    update(journal)
    .where(*_HERE, journal.c.id.in_(_PAST_REACH), journal.c.lapses == true())
    .values(undoable=False, changes="[]")
)


def now_and_then(batch: Batch, home: int, campaign: int, entry: Entry) -> None:
    """Trim the history of a new entry's author, if that entry's id picks it."""
    if entry.undoable and entry.id % _ONE_IN == 0:
        theirs = {"in_home": home, "in_campaign": campaign, "by": entry.author}
        batch.execute(_LAPSE, theirs | {"reach": limits.UNDO})
