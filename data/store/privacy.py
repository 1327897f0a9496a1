"""What is kept of one person, across every campaign of every home."""

from collections import Counter
from collections.abc import Iterator

from sqlalchemy import case, func, select

from data.records.base import KINDS, Record
from data.store import campaigns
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


def entries_of(batch: Batch, user: int, home: int, campaign: int) -> Iterator[tuple[int, str, str]]:
    """Each one's id, text and secret. What was hidden of an open roll stays with the referees."""
    blind = (journal.c.kind == "roll") & (journal.c.text != "") & (journal.c.home != personal(user))
    query = select(journal.c.id, journal.c.text, case((blind, ""), else_=journal.c.secret)).where(
        *within(journal, home, campaign),
        journal.c.author + 0 == user,  # by id, not by author's index
    )
    return ((id, text, secret) for id, text, secret in paged(batch, query) if text or secret)
