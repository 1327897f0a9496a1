"""One command's view of one campaign. Nothing it does is kept unless the command returns."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

import msgspec

from data.records.base import EVERYONE, KINDS, Record
from data.records.campaign import Campaign, Player
from data.records.characters import Character
from data.records.entry import Change, Entry
from data.store.batch import Batch, Row, Shelf

R = TypeVar("R", bound=Record)

_A_BOOK = 250_000  # characters; reading one back would hold up other players

TERMINAL = 0
"""The home of games played in the terminal."""


def personal(user: int) -> int:
    """The home of one person's own campaigns."""
    return -user


class Place(NamedTuple):
    """Who is asking, and where. A thread gives its parent as the channel."""

    home: int
    channel: int
    user: int


class Ledger:
    def __init__(self, batch: Batch, place: Place) -> None:
        self.batch = batch
        self.place = place
        self._staged: dict[Shelf, dict[int, Row | None]] = {}
        self._before: dict[tuple[Shelf, int], Row | None] = {}
        self._sweeps: list[Callable[[Batch], None]] = []
        self._entry: tuple[Entry, int | None] | None = None
        self._named: dict[str, Character | Player] = {}
        campaigns = self.campaigns()
        bound = (each for each in campaigns if place.channel in each.channels)
        self.campaign = next(bound, None) or next(each for each in campaigns if each.default)

    def campaigns(self) -> list[Campaign]:
        """This home's campaigns. The first needs no set-up, so it may not be stored yet."""
        stored = self.owned(Campaign, EVERYONE)
        return stored if any(each.default for each in stored) else [Campaign.first(), *stored]

    def get(self, kind: type[R], id: int) -> R | None:
        row = self._row(self._shelf(kind), id)
        return self._hand_out(kind, row) if row else None

    def all(self, kind: type[R]) -> list[R]:
        """Every record of a kind, oldest first. This costs a statement."""
        return [self._hand_out(kind, row) for row in self._rows(kind, self.batch.whole)]

    def count(self, kind: type[Record]) -> int:
        return len(self._rows(kind, self.batch.whole))

    def owned(self, kind: type[R], *owners: int) -> list[R]:
        """The owners' records, oldest first. The caller's and EVERYONE's cost no statement."""
        self.read_owners(*owners)
        rows, wanted = self._seen(kind, self.batch.known), set(owners)
        theirs = sorted(id for id, row in rows.items() if row and row.owner in wanted)
        return [self._hand_out(kind, row) for id in theirs if (row := rows[id])]

    def read_owners(self, *owners: int) -> None:
        self.batch.read_owners((self.place.home, owner) for owner in owners)

    def known(self, kind: type[R], id: int) -> R | None:
        """Like `get`, for a record whose owner has been read: it never costs a statement."""
        row = self._seen(kind, self.batch.known).get(id)
        return self._hand_out(kind, row) if row else None

    def put(self, record: R) -> R:
        row = Row(record.owner, msgspec.json.encode(record).decode())
        if len(row.body) < _A_BOOK:
            self.batch.decode(type(record), row)  # never store what could not be read back
        self._stage(self._shelf(type(record)), record.id, row)
        return record

    def add(self, record: R) -> R:
        """Put a record that is known to be new, which saves looking for an older one."""
        shelf = self._shelf(type(record))
        self._before.setdefault((shelf, record.id), self.batch.known(shelf).get(record.id))
        return self.put(record)

    def delete(self, *records: Record) -> None:
        for record in records:
            self._stage(self._shelf(type(record)), record.id, None)

    def discard(self, kind: type[Record], ids: Sequence[int]) -> None:
        """Delete many records unread, in one statement. /undo cannot bring them back."""
        shelf = self._shelf(kind)
        self.sweep(lambda batch: batch.discard(shelf, ids))

    def sweep(self, statements: Callable[[Batch], None]) -> None:
        """Run bulk statements once the command has succeeded."""
        self._sweeps.append(statements)

    @property
    def changed(self) -> bool:
        return bool(self._sweeps or self._changes())

    def undoable_changes(self) -> tuple[Change, ...]:
        return tuple(
            Change(shelf.kind, id, before and before.body, _digest(after))
            for shelf, id, before, after in self._changes()
            if KINDS[shelf.kind].undoable
        )

    def concerned(self, text: str) -> tuple[int, ...]:
        """The other users whose records the command changed, or read and names in this text."""
        users = {row.owner for change in self._changes() for row in change[2:] if row}
        named = [each for each in self._named.values() if each.name in text]
        # Of namesakes, the one whose owner's records changed is meant.
        claimed = {each.name for each in named if each.owner in users}
        users.update(each.owner for each in named if each.name not in claimed)
        return tuple(sorted(user for user in users if user > 0 and user != self.place.user))

    def stands(self, change: Change) -> bool:
        """Whether a record is still as that change left it."""
        return _digest(self._row(self._shelf(KINDS[change.kind]), change.id)) == change.after

    def restore(self, change: Change) -> Record | None:
        """Put a record back as it was, to the letter, so that earlier changes stand again."""
        kind = KINDS[change.kind]
        record = msgspec.json.decode(change.before, type=kind) if change.before else None
        row = Row(record.owner, change.before) if record and change.before else None
        self._stage(self._shelf(kind), change.id, row)
        return record

    def enter(self, entry: Entry, interaction: int | None) -> None:
        """Give the command its journal entry. A second one for an interaction is never kept."""
        self._entry = entry, interaction

    def keep(self) -> None:
        """Hand everything to the batch. Only the store calls this."""
        for shelf, id, _, after in self._changes():
            self.batch.write(shelf, id, after)
        if self._entry:
            entry, interaction = self._entry
            self.batch.add_entry(entry.row(self.place.home, self.campaign.id, interaction))
        for statements in self._sweeps:
            statements(self.batch)
            self.batch.forget()

    def _hand_out(self, kind: type[R], row: Row) -> R:
        record = self.batch.decode(kind, row)
        if isinstance(record, Character | Player):
            self._named[row.body] = record
        return record

    def _shelf(self, kind: type[Record]) -> Shelf:
        return Shelf(self.place.home, 0 if kind.server_wide else self.campaign.id, kind.kind)

    def _row(self, shelf: Shelf, id: int) -> Row | None:
        staged = self._staged.get(shelf, {})
        return staged[id] if id in staged else self.batch.one(shelf, id)

    def _rows(
        self, kind: type[Record], read: Callable[[Shelf], dict[int, Row | None]]
    ) -> list[Row]:
        rows = self._seen(kind, read)
        return [row for id in sorted(rows) if (row := rows[id])]

    def _seen(
        self, kind: type[Record], read: Callable[[Shelf], dict[int, Row | None]]
    ) -> dict[int, Row | None]:
        shelf = self._shelf(kind)
        return read(shelf) | self._staged[shelf] if shelf in self._staged else read(shelf)

    def _stage(self, shelf: Shelf, id: int, row: Row | None) -> None:
        if (shelf, id) not in self._before:
            self._before[shelf, id] = self.batch.one(shelf, id)
        self._staged.setdefault(shelf, {})[id] = row

    def _changes(self) -> list[tuple[Shelf, int, Row | None, Row | None]]:
        pairs: Iterable[tuple[Shelf, int, Row | None, Row | None]] = (
            (shelf, id, before, self._staged[shelf][id])
            for (shelf, id), before in self._before.items()
        )
        return [pair for pair in pairs if pair[2] != pair[3]]


def _digest(row: Row | None) -> str:
    return hashlib.blake2b(row.body.encode(), digest_size=8).hexdigest() if row else ""
