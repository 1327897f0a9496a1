"""One command's view of one campaign. Nothing it does is kept unless the command returns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

import msgspec

from data.records.base import EVERYONE, KINDS, Record, decoded
from data.records.campaign import Campaign
from data.records.entry import Entry, RecordChange
from data.store import changes, undo_limit
from data.store.allowance import Allowance
from data.store.batch import Batch, Shelf, Stored
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Secret

R = TypeVar("R", bound=Record)

_TOO_LONG_TO_CHECK = 250_000  # characters; reading such a record back would hold up other players
_shelf = lru_cache(1_024)(Shelf)  # a command names dozens, and making one is slow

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


class _Changed(NamedTuple):
    shelf: Shelf
    id: int
    before: Stored | None
    after: Stored | None


class Ledger:
    def __init__(self, batch: Batch, place: Place) -> None:
        self.batch = batch
        self.place = place
        self.channel = place.channel  # or the thread, once `Context` says: it decides the group
        self.allowance = Allowance(batch, place.home)
        self._staged: dict[Shelf, dict[int, Stored | None]] = {}
        self._before: dict[tuple[Shelf, int], Stored | None] = {}
        self._changed: list[_Changed] | None = None
        self._sweeps: list[tuple[Callable[[Batch], None], int | None]] = []
        self._entry: tuple[Entry, int | None] | None = None
        self._handed_out: dict[type, dict[str, Any]] = defaultdict(dict)  # by kind and body
        self._met_others = False  # whether another player's record may be among those
        self._lists: dict[Shelf, list[Any]] = {}
        campaigns = self.campaigns()
        bound = (each for each in campaigns if place.channel in each.channels)
        self.campaign = next(bound, None) or next(each for each in campaigns if each.default)

    # Reading

    def campaigns(self) -> list[Campaign]:
        """This home's campaigns. The first needs no set-up, so it may not be stored yet."""
        stored = self.owned(Campaign, EVERYONE)
        return stored if any(each.default for each in stored) else [Campaign.first(), *stored]

    def get(self, kind: type[R], id: int) -> R | None:
        row = self._row(self._shelf(kind), id)
        return self._hand_out(kind, row) if row else None

    def all(self, kind: type[R]) -> list[R]:
        """Every record of a kind, oldest first. This costs a statement."""
        if (shelf := self._shelf(kind)) not in self._lists:
            rows, self._met_others = self._seen(kind, self.batch.whole), True
            self._lists[shelf] = self._hand_out_each(kind, map(rows.get, sorted(rows)))
        self.allowance.spend(rereads=len(self._lists[shelf]))
        return list(self._lists[shelf])

    def count(self, kind: type[Record]) -> int:
        shelf = self._shelf(kind)
        stored = self.batch.count(shelf, all_known=kind.shared_owner() == EVERYONE)
        return stored + sum(_growth(each) for each in self._changes() if each.shelf == shelf)

    def owned(self, kind: type[R], *owners: int) -> list[R]:
        """The owners' records, oldest first. The caller's and EVERYONE's cost no statement."""
        self.read_owners(*owners)
        if not (rows := self._seen(kind, self.batch.known)):
            return []
        wanted = set(owners)
        self._met_others |= not wanted <= {EVERYONE, self.place.user}
        theirs = sorted([id for id, row in rows.items() if row and row.owner in wanted])
        return self._hand_out_each(kind, map(rows.get, theirs))

    def read_owners(self, *owners: int) -> None:
        home = self.place.home
        for owner in owners:
            if not self.batch.has_read(home, owner):
                self.allowance.spend(rereads=len(owners))
                self.batch.read_owners((home, each) for each in owners)
                break

    def known(self, kind: type[R], id: int) -> R | None:
        """Like `get`, for a record whose owner has been read: it never costs a statement."""
        shelf = self._shelf(kind)
        row = self._staged.get(shelf, {}).get(id, self.batch.known(shelf).get(id))
        return self._hand_out(kind, row) if row else None

    def children(self, parent: Record) -> list[Record]:
        """The records that belong to this one."""
        return [
            child
            for kind in KINDS.values()
            if kind.belongs_to and kind.belongs_to[1] is type(parent)
            for child in (self.owned(kind, parent.owner) if parent.owner > 0 else self.all(kind))
            if getattr(child, kind.belongs_to[0]) == parent.id
        ]

    # Changing

    def put(self, record: R) -> R:
        row = Stored(record.owner, msgspec.json.encode(record).decode())
        self.allowance.spend(rows=1, text=len(row.body))
        if len(row.body) < _TOO_LONG_TO_CHECK and not self.batch.decode(type(record), row):
            raise msgspec.ValidationError(f"That {record.kind} could not be read back")
        self._stage(self._shelf(type(record)), record.id, row)
        return record

    def add(self, record: R) -> R:
        """Put a record that is known to be new, which saves looking for an older one."""
        shelf = self._shelf(type(record))
        self._before.setdefault((shelf, record.id), self.batch.known(shelf).get(record.id))
        self.put(record)
        assert not self._is_orphan(record), f"a {record.kind} needs its parent, and its owner"
        return record

    def delete(self, *records: Record) -> None:
        """What belongs to them goes too."""
        for record in records:
            self._stage(self._shelf(type(record)), record.id, None)
            self.delete(*self.children(record))

    def discard(self, kind: type[Record], ids: Sequence[int]) -> None:
        """Delete many records unread, in one statement. /undo cannot bring them back."""
        shelf = self._shelf(kind)
        self.sweep(lambda batch: batch.discard(shelf, ids), shelf.home)

    def sweep(self, statements: Callable[[Batch], None], home: int | None = None) -> None:
        """Run bulk statements once the command has succeeded. Name their home if it is one."""
        self._sweeps.append((statements, home))

    @property
    def changed(self) -> bool:
        return bool(self._sweeps or self._changes())

    def check(self) -> None:
        """Refuse a command that takes any kind past its limits. Only the store calls this."""
        grown: dict[str, Counter[int]] = defaultdict(Counter)
        for shelf, _, before, after in self._changes():
            for row, change in (before, -1), (after, 1):
                if row:
                    grown[shelf.kind][row.owner] += change
        for name, by_owner in grown.items():
            kind = KINDS[name]

            if kind.most_each is not None:
                for owner in +by_owner:
                    held = len(self.owned(kind, owner))
                    limits.up_to(held, kind.most_each, kind.too_many_each, kind=name)
            if kind.most is not None and by_owner.total() > 0 and self.count(kind) > kind.most:
                # The count takes in unreadable records too, which nobody could remove.
                limits.up_to(len(self.all(kind)), kind.most, kind.too_many, kind=name)

    # The journal, and undo

    def undoable_changes(self) -> tuple[RecordChange, ...]:
        return _ways_back(self._changes())

    def retiring_changes(self) -> tuple[RecordChange, ...]:
        """Those that end a name, which erasure must find even in an entry that cannot be undone."""
        return _ways_back(filter(self._retires_a_name, self._changes()))

    def changes_a_secret(self) -> bool:
        return any(KINDS[each.shelf.kind].secret for each in self._changes())

    def concerned(self, text: Secret) -> tuple[int, ...]:
        """The other users whose records the command changed, or read and names in this text."""
        users = {row.owner for change in self._changes() for row in change[2:] if row}
        given = self._handed_out.values() if self._met_others else ()
        read = [e for kind in given for e in kind.values() if e and e.owner > 0]
        if {each.owner for each in read} <= {self.place.user}:
            read = []  # which spares looking for every name
        named = [(name, each.owner) for each in read for name in each.names() if name in text]
        # Of namesakes, the one whose owner's records changed is meant.
        claimed = {name for name, owner in named if owner in users}
        users.update(owner for name, owner in named if name not in claimed)
        return tuple(sorted(user for user in users if user > 0 and user != self.place.user))

    def stands(self, change: RecordChange) -> bool:
        """Whether a record is still as that change left it."""
        row = self._row(self._shelf(KINDS[change.kind]), change.id)
        return changes.digest(row and row.body) == change.after

    def restore(self, change: RecordChange) -> Record | None:
        """Put a record back as it was, to the letter, so that earlier changes stand again."""
        shelf = self._shelf(kind := KINDS[change.kind])
        row = self._row(shelf, change.id)
        body = changes.body_before(change, row and row.body)
        record = decoded(kind, body) if body else None
        self._stage(shelf, change.id, Stored(record.owner, body) if record and body else None)
        return record

    def take_back(
        self, undone: Sequence[RecordChange]
    ) -> list[tuple[Record | None, Record | None]]:
        """Each record before and after. Refuses what later play has made impossible."""
        pairs = [(self.get(KINDS[each.kind], each.id), self.restore(each)) for each in undone]
        for before, after in pairs:
            if after:
                self._require_room_for(after, before)
            elif before:
                if any(each.undoable for each in self.children(before)):
                    raise Refusal(tr("Something later belongs to it; undo that first."))
                self.delete(before)
        return pairs

    def enter(self, entry: Entry, interaction: int | None) -> None:
        """Give the command its journal entry. A second one for an interaction is never kept."""
        self._entry = entry, interaction

    @property
    def entered(self) -> bool:
        return self._entry is not None

    # For the store

    def stands_in(self, batch: Batch) -> bool:
        """Whether all that the command changes is, in that batch, as the command found it."""
        for shelf, staged in self._staged.items():
            if batch.some(shelf, list(staged)) != [self._before[shelf, id] for id in staged]:
                return False
        return True

    def keep(self, batch: Batch | None = None) -> None:
        """Hand everything to a batch, or else to the one that was read from."""
        batch = batch or self.batch
        for shelf, id, _, after in self._changes():
            batch.write(shelf, id, after)
        if self._entry:
            entry, interaction = self._entry
            row = entry.row(self.place.home, self.campaign.id, interaction)
            batch.add_entry(row | {"lapses": not any(map(self._retires_a_name, self._changes()))})
            undo_limit.now_and_then(batch, self.place.home, self.campaign.id, entry)
        for statements, home in self._sweeps:
            statements(batch)
            batch.forget(home)

    def _retires_a_name(self, change: _Changed) -> bool:
        """Erasure finds old names in such an entry's changes, so those are kept for good."""
        shelf, _, before, after = change
        if not before or before.owner <= 0:
            return False
        kind = KINDS[shelf.kind]
        was, now = self.batch.decode(kind, before), after and self.batch.decode(kind, after)
        return was is not None and was.names() != (now.names() if now else ())

    def _require_room_for(self, record: Record, replaced: Record | None) -> None:
        kind = type(record)
        if kind.belongs_to and not replaced and self._is_orphan(record):
            raise Refusal(tr("What it belongs to is gone; undo that deletion first."))
        if kind.rivalry is Record.rivalry:
            return
        for other in self.all(kind):
            clash = other.id != record.id and record.rivalry(other)
            if clash and not (replaced and replaced.rivalry(other)):
                raise Refusal(clash)

    def _is_orphan(self, record: Record) -> bool:
        if not record.belongs_to or not (id := getattr(record, record.belongs_to[0])):
            return False
        parent = self.get(record.belongs_to[1], id)
        return not parent or 0 < parent.owner != record.owner

    def _hand_out(self, kind: type[R], row: Stored) -> R | None:
        given = self._handed_out[kind]
        self._met_others |= row.owner != self.place.user and row.owner > 0
        if row.body in given:
            self.allowance.spend(rereads=1)
        else:
            self.allowance.spend(rows=1, text=len(row.body))
        given[row.body] = record = self.batch.decode(kind, row)
        return record

    def _hand_out_each(self, kind: type[R], rows: Iterable[Stored | None]) -> list[R]:
        bodies, given = [row.body for row in rows if row], self._handed_out[kind]
        new = [body for body in bodies if body not in given] if given else bodies
        rereads = len(bodies) - len(new) + 1  # or a search that finds nothing would be free
        self.allowance.spend(rows=len(new), text=sum(map(len, new)), rereads=rereads)
        if new:
            given |= self.batch.decode_each(kind, new)
        return list(filter(None, map(given.get, bodies)))

    def _shelf(self, kind: type[Record]) -> Shelf:
        return _shelf(self.place.home, 0 if kind.server_wide else self.campaign.id, kind.kind)

    def _row(self, shelf: Shelf, id: int) -> Stored | None:
        staged = self._staged.get(shelf, {})
        return staged[id] if id in staged else self.batch.one(shelf, id)

    def _seen(
        self, kind: type[Record], read: Callable[[Shelf], dict[int, Stored | None]]
    ) -> dict[int, Stored | None]:
        shelf = self._shelf(kind)
        return read(shelf) | self._staged[shelf] if shelf in self._staged else read(shelf)

    def _stage(self, shelf: Shelf, id: int, row: Stored | None) -> None:
        if (shelf, id) not in self._before:
            self._before[shelf, id] = self.batch.one(shelf, id)
        self._staged.setdefault(shelf, {})[id] = row
        self._lists.pop(shelf, None)
        self._changed = None

    def _changes(self) -> list[_Changed]:
        if self._changed is None:
            self._changed = [
                _Changed(shelf, id, before, after)
                for (shelf, id), before in self._before.items()
                if before != (after := self._staged[shelf][id])
            ]
        return self._changed


def _growth(change: _Changed) -> int:
    return (change.after is not None) - (change.before is not None)


def _ways_back(changed: Iterable[_Changed]) -> tuple[RecordChange, ...]:
    return tuple(
        changes.between(kind, id, before and before.body, after and after.body)
        for shelf, id, before, after in changed
        if (kind := KINDS[shelf.kind]).undoable
    )
