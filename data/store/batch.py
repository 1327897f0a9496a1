"""Records at hand: read once, shared by the waiting commands, written together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import msgspec
from sqlalchemy import Connection, Executable, Result, bindparam, select, text

from data.records.base import Record
from data.store.engines import write_rows
from data.store.schema import journal, records

R = TypeVar("R", bound=Record)

_OVERHEAD = 200  # bytes that holding anything costs


class Shelf(NamedTuple):
    """Where one campaign's records of one kind are."""

    home: int
    campaign: int
    kind: str


class Row(NamedTuple):
    owner: int
    body: str


_ON_SHELF = [records.c[name] == bindparam(name) for name in Shelf._fields]
_BY_SHELF = select(records).where(*_ON_SHELF)
_BY_ID = _BY_SHELF.where(records.c.id == bindparam("id"))
_BY_OWNER = select(records).where(
    records.c.owner.in_(bindparam("owners", expanding=True)),
    records.c.home.in_(bindparam("homes", expanding=True)),
)
_DELETE = text(
    "DELETE FROM records WHERE home = :home AND campaign = :campaign AND kind = :kind AND id = :id"
)
_UPSERT = text(
    "INSERT INTO records (home, campaign, kind, id, owner, body)"
    " VALUES (:home, :campaign, :kind, :id, :owner, :body)"
    " ON CONFLICT (home, campaign, kind, id)"
    " DO UPDATE SET owner = excluded.owner, body = excluded.body"
)
_INSERT_ENTRIES = text(
    f"INSERT INTO journal ({', '.join(journal.c.keys())}) VALUES (:{', :'.join(journal.c.keys())})"
)


class Batch:
    """The count of statements is the cost of a command, so each thing is asked for once."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.erased = False
        self.size = 0  # roughly, the bytes that it holds
        self._decoded: dict[str, Record] = {}
        # None marks a record that is known not to exist.
        self._rows: dict[Shelf, dict[int, Row | None]] = defaultdict(dict)
        self._whole_shelves: set[Shelf] = set()
        self._owners: set[tuple[int, int]] = set()
        self._unwritten: dict[tuple[Shelf, int], Row | None] = {}
        self._entries: list[dict[str, Any]] = []

    def read_owners(self, homes_and_owners: Iterable[tuple[int, int]]) -> None:
        """Fetch everything that these owners have in these homes, in one statement."""
        if wanted := set(homes_and_owners) - self._owners:
            homes, owners = (list(set(column)) for column in zip(*wanted, strict=True))
            self._read(_BY_OWNER, {"homes": homes, "owners": owners})
            self._owners |= wanted
            self.size += _OVERHEAD * len(wanted)

    def known(self, shelf: Shelf) -> dict[int, Row | None]:
        """What has been read of a shelf so far."""
        return self._rows[shelf]

    def whole(self, shelf: Shelf) -> dict[int, Row | None]:
        if shelf not in self._whole_shelves:
            self._read(_BY_SHELF, shelf._asdict())
            self._whole_shelves.add(shelf)
        return self._rows[shelf]

    def one(self, shelf: Shelf, id: int) -> Row | None:
        if id not in self._rows[shelf] and shelf not in self._whole_shelves:
            self._read(_BY_ID, {**shelf._asdict(), "id": id})
        return self._rows[shelf].setdefault(id, None)

    def decode(self, kind: type[R], row: Row) -> R:
        record = self._decoded.get(row.body)
        if type(record) is not kind:
            record = self._decoded[row.body] = msgspec.json.decode(row.body, type=kind)
            self.size += _OVERHEAD + len(row.body)
        return record

    def write(self, shelf: Shelf, id: int, row: Row | None) -> None:
        self._rows[shelf][id] = self._unwritten[shelf, id] = row

    def add_entry(self, entry: dict[str, Any]) -> None:
        self._entries.append(entry)

    def execute(self, statement: Executable, parameters: Any = None) -> Result[*tuple[Any, ...]]:
        """Run any statement, with the work of the commands so far in its view."""
        self.flush()
        return self.connection.execute(statement, parameters)

    def discard(self, shelf: Shelf, ids: Sequence[int]) -> None:
        self.execute(records.delete().where(*_ON_SHELF, records.c.id.in_(ids)), shelf._asdict())

    def forget(self) -> None:
        """Drop what was read, after a statement that changed records directly."""
        self._rows.clear()
        self._whole_shelves.clear()
        self._owners.clear()
        self._decoded.clear()
        self.size = 0

    def flush(self) -> None:
        kept, gone = [], []
        for (shelf, id), row in self._unwritten.items():
            key = {"home": shelf.home, "campaign": shelf.campaign, "kind": shelf.kind, "id": id}
            if row:
                kept.append(key | {"owner": row.owner, "body": row.body})
            else:
                gone.append(key)
        for statement, rows in (_INSERT_ENTRIES, self._entries), (_UPSERT, kept), (_DELETE, gone):
            if rows:
                write_rows(self.connection, statement, rows)
        for (shelf, id), row in self._unwritten.items():
            if not row:
                self._rows[shelf].pop(id, None)  # or a busy shelf would fill with such marks
        self._unwritten = {}
        self._entries = []

    def _read(self, statement: Executable, parameters: dict[str, Any]) -> None:
        self.size += _OVERHEAD
        for home, campaign, kind, id, owner, body in self.connection.execute(statement, parameters):
            self.size += _OVERHEAD + len(body)
            self._rows[Shelf(home, campaign, kind)].setdefault(id, Row(owner, body))
