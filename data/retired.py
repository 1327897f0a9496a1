"""Released functions that do in one step what Rushlight does in slices. See `rules.old_names`."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import delete

from data import exports
from data.files.campaigns import render_campaign
from data.records.entry import Entry
from data.store import erasure, schema
from data.store.batch import Batch
from data.store.engines import lock
from data.store.journal import newest
from data.store.ledger import Ledger, personal
from data.store.slices import running, within
from rules import limits


class Export(NamedTuple):
    content: bytes
    newest: int
    entries_left_out: int  # the oldest, so that the file can be imported again


def write_campaign(ledger: Ledger) -> Export:
    pieces = list(exports.campaign_pieces(ledger))
    entries = deque(piece for piece in pieces if not piece.section)
    over = sum(len(piece.text) + 2 for piece in pieces) - limits.CAMPAIGN_FILE + 100_000
    left_out = 0
    while entries and (over > 0 or len(entries) > limits.JOURNAL):
        over -= len(entries.popleft().text) + 2
        left_out += 1
    kept = [*(piece for piece in pieces if piece.section), *entries]
    return Export(b"".join(render_campaign(ledger.campaign, 0, kept)), newest(ledger), left_out)


def add_entries(ledger: Ledger, entries: Sequence[Entry]) -> None:
    if rows := [each.row(ledger.place.home, ledger.campaign.id, None) for each in entries]:
        ledger.sweep(running(schema.journal.insert(), rows))


def wipe(ledger: Ledger) -> None:
    for table in schema.records, schema.journal:
        here = within(table, ledger.place.home, ledger.campaign.id)
        ledger.sweep(running(delete(table).where(*here)))


def everything(ledger: Ledger) -> bytes:
    return b"".join(exports.render_person(ledger.place.user, exports.person_pieces(ledger)))


def erase(ledger: Ledger) -> None:
    user = ledger.place.user

    def statements(batch: Batch) -> None:
        places = erasure.traces(batch, user)
        lock(batch.connection, personal(user), *places)
        deque(erasure.erase(batch, lambda _, step: step(batch), user, places), maxlen=0)
        batch.erased = True

    ledger.sweep(statements)
