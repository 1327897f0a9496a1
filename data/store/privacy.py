"""What is kept of one person, across every campaign of every home."""

from collections import Counter
from collections.abc import Iterator

import msgspec
from sqlalchemy import case, false, func, select

from data.records.base import KINDS, Record, decoded, id_from
from data.records.entry import RecordChange
from data.records.former_names import FormerName
from data.store import campaigns, changes
from data.store.batch import Batch
from data.store.ledger import Ledger, personal
from data.store.schema import journal, records
from data.store.slices import paged, within


def holdings(ledger: Ledger) -> tuple[int, Counter[str], int]:
    """How many campaigns the caller is in, their records by kind, and their journal entries."""
    batch, user = ledger.batch, ledger.place.user
    kinds = select(records.c.kind, func.count()).where(records.c.owner == user)
    by_kind = Counter[str](dict(batch.execute(kinds.group_by(records.c.kind)).all()))
    places = campaigns_of(batch, user)
    counts = (
        select(func.count()).where(*within(journal, *place), journal.c.author == user)
        for place in places
    )
    return len(places), by_kind, sum(batch.execute(query).scalar_one() for query in counts)


def campaigns_of(batch: Batch, user: int) -> list[tuple[int, int]]:
    """Whoever has played in a campaign owns a record there, if only their name."""
    query = select(records.c.home, records.c.campaign).where(records.c.owner == user).distinct()
    return sorted((home, campaign) for home, campaign in batch.execute(query))


def records_of(batch: Batch, user: int, home: int, campaign: int) -> Iterator[tuple[str, str]]:
    """Each one's kind and JSON. In their own home everything is theirs, secrets too."""
    own = home == personal(user)
    whose = () if own else (records.c.owner == user,)
    for kind, body in campaigns.rows(batch, home, campaign, *whose):
        if given := KINDS.get(kind, Record).for_its_owner(body, own):
            yield kind, given


def records_before(listed: str) -> Iterator[Record]:
    """From an entry's changes, the records that it keeps whole, as they were before it."""
    for change in msgspec.json.decode(listed, type=list[RecordChange]):
        whole = None if changes.is_patch(change) else change.before
        if whole and (record := decoded(KINDS[change.kind], whole)):
            yield record


def former_names(ledger: Ledger) -> list[FormerName]:
    """For an export: the names that only /undo's data still ties to their players."""
    batch, here = ledger.batch, (ledger.place.home, ledger.campaign.id)
    # An entry that ends a name never lapses.
    lasting = select(journal.c.id, journal.c.changes).where(
        *within(journal, *here), journal.c.lapses == false(), journal.c.changes != "[]"
    )
    names = {
        (record.owner, name)
        for _, listed in paged(batch, lasting, rows=16)
        for record in records_before(listed)
        for name in record.names()
        if record.owner > 0
    }
    for kind, body in campaigns.rows(batch, *here, records.c.owner > 0) if names else ():
        if KINDS[kind].exported and (record := decoded(KINDS[kind], body)):
            names -= {(record.owner, name) for name in record.names()}
    return [
        FormerName(id=id_from(f"{owner} {name}"), owner=owner, name=name)
        for owner, name in sorted(names)
    ]


def entries_of(batch: Batch, user: int, home: int, campaign: int) -> Iterator[tuple[int, str, str]]:
    """Each one's id, text and secret. What was hidden of an open roll stays with the referees."""
    blind = (journal.c.kind == "roll") & (journal.c.text != "") & (journal.c.home != personal(user))
    query = select(journal.c.id, journal.c.text, case((blind, ""), else_=journal.c.secret)).where(
        *within(journal, home, campaign),
        journal.c.author + 0 == user,  # “+ 0” keeps the planner on the key, whose order we want
    )
    return ((id, text, secret) for id, text, secret in paged(batch, query) if text or secret)
