"""What the store holds, as files: a campaign, or all of one person's data."""

import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple, TypeAlias

import msgspec

from data.formats.campaigns import UNREADABLE, render_campaign
from data.formats.parts import LIST, Parts, Piece, filled
from data.records.base import KINDS, decoded, made_at, new_id
from data.records.campaign import Campaign
from data.store import blobs, campaigns, journal, privacy
from data.store.batch import Batch, Shelf
from data.store.ledger import Ledger, personal
from rules import limits
from rules.language import tr
from rules.secrecy import Secret, raw

Tell: TypeAlias = Callable[[str], None]


class Exported(NamedTuple):
    campaign: Campaign
    parts: Parts
    newest: int  # entry, to tell whether play has gone on since


def campaign(ledger: Ledger, limit: int, tell: Tell, for_host: bool = False) -> Exported:
    """All but what /undo needs and, unless for the host, other people's private rolls."""
    series = new_id()
    parts = Parts(
        counted(campaign_pieces(ledger, for_host), tell),
        lambda *part: render_campaign(ledger.campaign, series, *part),
        limit,
    )
    return Exported(ledger.campaign, parts, journal.newest(ledger))


def campaign_pieces(ledger: Ledger, for_host: bool = False) -> Iterator[Piece]:
    unreadable = []
    used = {name: blobs.in_use(ledger, kind, True) for name, kind in KINDS.items() if kind.bulky}
    for kind, body in campaigns.rows(ledger.batch, ledger.place.home, ledger.campaign.id):
        if not (record := decoded(KINDS[kind], body)):
            unreadable.append(Piece(UNREADABLE, _labelled(kind, body)))
        elif record.exported and (not record.bulky or record.id in used[kind]):
            yield Piece(kind, body.encode(), limits.RECORDS)
    for name in privacy.former_names(ledger):
        yield Piece(name.kind, msgspec.json.encode(name), limits.RECORDS)
    yield from unreadable
    for entry in journal.everything(ledger):
        readable = for_host or not entry.private or entry.author == ledger.place.user
        if (entry.text or entry.secret) and readable:
            yield Piece("", msgspec.json.encode(msgspec.structs.replace(entry, undoable=False)))


def person(ledger: Ledger, limit: int, tell: Tell) -> Parts:
    """The caller's records and entries, in every campaign."""
    user = ledger.place.user
    pieces = counted(person_pieces(ledger), tell)
    return Parts(pieces, lambda some, *_: render_person(user, some), limit)


def person_pieces(ledger: Ledger) -> Iterator[Piece]:
    batch, user = ledger.batch, ledger.place.user
    for home, id in privacy.campaigns_of(batch, user):
        where = f"{max(home, 0)} {id}"
        for kind, body in privacy.records_of(batch, user, home, id):
            yield Piece(f"{where} records", _labelled(kind, body))
        # A player's own move may have logged what only referees know, such as an encounter check.
        referees = home == personal(user) or user in _referees(batch, home, id)
        for entry, text, secret in privacy.entries_of(batch, user, home, id):
            if text or referees:
                told = {"at": made_at(entry), "text": text, "secret": secret if referees else ""}
                yield Piece(f"{where} journal", msgspec.json.encode(told))


def _referees(batch: Batch, home: int, id: int) -> tuple[int, ...]:
    row = batch.one(Shelf(home, 0, Campaign.kind), id)
    campaign = decoded(Campaign, row.body) if row else None
    return campaign.referees if campaign else ()


def render_person(user: int, pieces: Iterable[Piece]) -> Iterator[bytes]:
    found: dict[tuple[str, str], dict[str, Any]] = {}
    lists = []
    for section, some in groupby(pieces, lambda piece: piece.section):
        home, id, what = section.split()
        blank: dict[str, Any] = {
            "server": int(home) or None,
            "campaign": int(id),
            "records": [],
            "journal": [],
        }
        found.setdefault((home, id), blank)[what] = LIST
        lists.append(list(some))
    return filled({"user": user, "campaigns": list(found.values())}, lists)


def journal_line(day: str, line: Secret) -> Piece:
    """For the journal's Markdown file, which holds secrets only if a referee asked for it."""
    return Piece(sys.intern(day), raw(line).encode() + b"\n")


def counted(pieces: Iterable[Piece], tell: Tell) -> Iterator[Piece]:
    for number, piece in enumerate(pieces, 1):
        if number % 1_000 == 0:
            tell(tr("Gathered {n} entries so far.", n=number))
        yield piece


def _labelled(kind: str, body: str) -> bytes:
    return b'{"%b":%b}' % (kind.encode(), body.encode())
