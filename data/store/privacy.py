"""One person's data, across every campaign of every home."""

import re
from collections import Counter

import msgspec
from msgspec.structs import replace
from sqlalchemy import ColumnElement, delete, func, select, update

from data.records.base import KINDS, Record, made_at
from data.records.campaign import Campaign
from data.records.characters import Character
from data.records.entry import Change
from data.records.gamebook import SharedStory
from data.store.batch import Batch
from data.store.engines import lock
from data.store.ledger import Ledger, personal
from data.store.schema import journal, records

ERASED = "(erased)"
_TEXTS = journal.c.text, journal.c.secret, journal.c.highlight


def holdings(ledger: Ledger) -> tuple[int, Counter[str], int]:
    """How many campaigns the caller is in, their records by kind, and their journal entries."""
    batch, user = ledger.batch, ledger.place.user
    kinds = Counter(batch.execute(select(records.c.kind).where(records.c.owner == user)).scalars())
    places = _campaigns(batch, user)
    counts = (
        select(func.count()).where(*_in(*place), journal.c.author == user) for place in places
    )
    return len(places), kinds, sum(batch.execute(query).scalar_one() for query in counts)


def everything(ledger: Ledger) -> bytes:
    """The caller's records and entries, as JSON."""
    batch, user = ledger.batch, ledger.place.user
    found = []
    for home, campaign in _campaigns(batch, user):
        here = records.c.home == home, records.c.campaign == campaign
        owned = select(records.c.kind, records.c.body).where(*here)
        if home != personal(user):
            owned = owned.where(records.c.owner == user)
        told = select(journal.c.id, *_TEXTS[:2]).where(
            *_in(home, campaign), journal.c.author == user
        )
        entries = batch.execute(told.order_by(journal.c.id))
        found.append(
            {
                "server": home if home > 0 else None,
                "campaign": campaign,
                "records": [
                    {kind: msgspec.Raw(body.encode())} for kind, body in batch.execute(owned)
                ],
                "journal": [
                    {"at": made_at(id), "text": t, "secret": s} for id, t, s in entries if t or s
                ],
            }
        )
    return msgspec.json.format(msgspec.json.encode({"user": user, "campaigns": found}))


def erase(ledger: Ledger) -> None:
    user = ledger.place.user

    def statements(batch: Batch) -> None:
        places = _campaigns(batch, user)
        lock(batch.connection, personal(user), *(home for home, _ in places))
        for home, campaign in places:
            _erase_in(batch, user, home, campaign)
        batch.execute(delete(records).where(records.c.owner == user))
        for table in records, journal:
            batch.execute(delete(table).where(table.c.home == personal(user)))
        batch.erased = True

    ledger.sweep(statements)


def _campaigns(batch: Batch, user: int) -> list[tuple[int, int]]:
    """Whoever has a journal entry in a campaign has a Player record there."""
    query = select(records.c.home, records.c.campaign).where(records.c.owner == user).distinct()
    return sorted((home, campaign) for home, campaign in batch.execute(query))


def _in(home: int, campaign: int) -> tuple[ColumnElement[bool], ...]:
    return journal.c.home == home, journal.c.campaign == campaign


def _erase_in(batch: Batch, user: int, home: int, campaign: int) -> None:
    """Drop their entries, and take them out of other people's entries about them."""
    here = records.c.home == home, records.c.campaign == campaign
    owned = select(records.c.body).where(*here, records.c.owner == user)
    bodies = list(batch.execute(owned).scalars())
    theirs, about = journal.c.author == user, journal.c.about.contains(f" {user} ")
    changed = select(journal.c.changes).where(*_in(home, campaign), theirs | about)
    for changes in batch.execute(changed).scalars():
        bodies += (each.before or "" for each in msgspec.json.decode(changes, type=list[Change]))
    batch.execute(delete(journal).where(*_in(home, campaign), theirs))
    names = sorted(_names(bodies, user), key=len, reverse=True)
    pattern = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, names)) or '(?!)'})(?!\w)")
    entries = select(journal.c.id, journal.c.about, *_TEXTS).where(*_in(home, campaign), about)
    for id, users, *texts in batch.execute(entries).all():
        this = *_in(home, campaign), journal.c.id == id
        others = users.replace(f" {user} ", "")
        if not others and pattern.match(texts[0]):  # it tells only of them
            batch.execute(delete(journal).where(*this))
            continue
        left = {c.name: _blanked(text, pattern) for c, text in zip(_TEXTS, texts, strict=True)}
        final = {"about": others, "changes": "[]", "undoable": False}
        batch.execute(update(journal).where(*this).values(left | final))
    _release(batch, user, home, campaign)


def _blanked(text: str, names: re.Pattern[str]) -> str:
    """A line that starts with a name tells of that character, and goes whole."""
    lines = (line for line in text.split("\n") if not names.match(line))
    return "\n".join(names.sub(ERASED, line) for line in lines)


def _names(bodies: list[str], user: int) -> set[str]:
    """Their own name, and every name that their characters have had."""
    names = set()
    for body in set(filter(None, bodies)):
        record = msgspec.json.decode(body)
        named = record.get("sheet") or (record if record["id"] == user else {})
        if record["owner"] == user and "name" in named:
            names.add(named["name"])
    return names


def _release(batch: Batch, user: int, home: int, campaign: int) -> None:
    """Take their id off what was lent to them, the list of referees and any open vote."""
    inside = records.c.kind.in_([Character.kind, SharedStory.kind]) & (
        records.c.campaign == campaign
    )
    itself = (records.c.kind == Campaign.kind) & (records.c.id == campaign)
    naming = records.c.home == home, inside | itself, records.c.body.contains(str(user))
    for row in batch.execute(select(records).where(*naming)).all():
        record = _without(user, msgspec.json.decode(row.body, type=KINDS[row.kind]))
        key = [column == row._mapping[column] for column in records.primary_key]
        batch.execute(update(records).where(*key).values(body=msgspec.json.encode(record).decode()))


def _without(user: int, record: Record) -> Record:
    match record:
        case Character() if record.lent_to == user:
            return replace(record, lent_to=0)
        case Campaign():
            return replace(record, referees=tuple(id for id in record.referees if id != user))
        case SharedStory():
            return replace(record, votes=tuple(vote for vote in record.votes if vote[0] != user))
    return record
