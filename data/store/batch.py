"""Records at hand: read once, shared by the waiting commands, written together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import Connection, CursorResult, Executable, bindparam, func, select, text

from data.records.base import KINDS, Record, decoded
from data.store.engines import write_rows
from data.store.schema import journal, records

R = TypeVar("R", bound=Record)

OVERHEAD = 200  # bytes that holding anything costs
_MOST_ROWS = 300  # of one kind, for a batch on the event loop
_IN_A_LIST = 500  # values in one statement


class TooHeavy(Exception):
    """The work needs more than others should wait for. It must start again where they do not."""


class Shelf(NamedTuple):
    """Where one campaign's records of one kind are."""

    home: int
    campaign: int
    kind: str


class Stored(NamedTuple):
    owner: int
    body: str


_ON_SHELF = [records.c[name] == bindparam(name) for name in Shelf._fields]
_BY_SHELF = select(records).where(*_ON_SHELF)
_BY_ID = _BY_SHELF.where(records.c.id == bindparam("id"))
_BY_IDS = _BY_SHELF.where(records.c.id.in_(bindparam("ids", expanding=True)))
_FIRST_BY_SHELF = _BY_SHELF.limit(_MOST_ROWS + 1)
_COUNT = select(func.count()).where(*_ON_SHELF)
_BY_OWNER = select(records).where(
    records.c.owner.in_(bindparam("owners", expanding=True)),
    records.c.home.in_(bindparam("homes", expanding=True)),
    *(text(f"kind <> '{name}'") for name, kind in KINDS.items() if kind.bulky),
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

    def __init__(self, connection: Connection, on_loop: bool = False) -> None:
        self.connection = connection
        self.on_loop = on_loop  # others are waiting, so heavy work raises TooHeavy
        self.pause: Callable[[], None] = lambda: None  # in a thread, lets others have a turn
        self.fetched: Counter[int] = Counter()  # bytes by home, in this transaction
        self.erased = False
        self.size = 0  # roughly, the bytes that it holds
        self._decoded: dict[type, dict[str, Any]] = defaultdict(dict)  # by kind and body
        self._decoded_size = 0
        # None marks a record that is known not to exist.
        self._rows: dict[Shelf, dict[int, Stored | None]] = defaultdict(dict)
        self._whole_shelves: set[Shelf] = set()
        self._owners: set[tuple[int, int]] = set()
        self._unwritten: dict[tuple[Shelf, int], Stored | None] = {}
        self._replaced: list[tuple[type, str]] = []  # kinds and bodies, to forget at the flush
        self._entries: list[dict[str, Any]] = []

    def read_owners(self, homes_and_owners: Iterable[tuple[int, int]]) -> None:
        """Fetch everything that these owners have in these homes, in one statement."""
        if wanted := set(homes_and_owners) - self._owners:
            homes, owners = (list(set(column)) for column in zip(*wanted, strict=True))
            for at in range(0, len(owners), _IN_A_LIST):
                self._read(_BY_OWNER, {"homes": homes, "owners": owners[at : at + _IN_A_LIST]})
            self._owners |= wanted
            self.size += OVERHEAD * len(wanted)

    def has_read(self, home: int, owner: int) -> bool:
        return (home, owner) in self._owners

    def known(self, shelf: Shelf) -> dict[int, Stored | None]:
        """What has been read of a shelf so far."""
        return self._rows[shelf]

    def whole(self, shelf: Shelf) -> dict[int, Stored | None]:
        if shelf not in self._whole_shelves:
            if not self.on_loop:
                self._read(_BY_SHELF, shelf._asdict())
            elif self._read(_FIRST_BY_SHELF, shelf._asdict()) > _MOST_ROWS:
                raise TooHeavy
            self._whole_shelves.add(shelf)
        return self._rows[shelf]

    def one(self, shelf: Shelf, id: int) -> Stored | None:
        if id not in self._rows[shelf] and shelf not in self._whole_shelves:
            self._read(_BY_ID, {**shelf._asdict(), "id": id})
        return self._rows[shelf].setdefault(id, None)

    def some(self, shelf: Shelf, ids: Sequence[int]) -> list[Stored | None]:
        for at in range(0, len(ids), _IN_A_LIST):
            self._read(_BY_IDS, {**shelf._asdict(), "ids": ids[at : at + _IN_A_LIST]})
        return [self._rows[shelf].get(id) for id in ids]

    def count(self, shelf: Shelf, all_known: bool = False) -> int:
        if all_known or shelf in self._whole_shelves:
            return sum(row is not None for row in self._rows[shelf].values())
        return int(self.execute(_COUNT, shelf._asdict()).scalar_one())

    def decode(self, kind: type[R], row: Stored) -> R | None:
        return self._decoded[kind].get(row.body) or self._decode(kind, row.body)

    def decode_each(self, kind: type[R], bodies: Iterable[str]) -> dict[str, R | None]:
        known = self._decoded[kind].get
        return {body: known(body) or self._decode(kind, body) for body in bodies}

    def write(self, shelf: Shelf, id: int, row: Stored | None) -> None:
        if old := self._rows[shelf].get(id):
            self._replaced.append((KINDS[shelf.kind], old.body))
        self._rows[shelf][id] = self._unwritten[shelf, id] = row

    def add_entry(self, entry: dict[str, Any]) -> None:
        self._entries.append(entry)

    def execute(
        self, statement: Executable, parameters: Any = None
    ) -> CursorResult[*tuple[Any, ...]]:
        """Run any statement, with the work of the commands so far in its view."""
        self.flush()
        return self.connection.execute(statement, parameters)

    def discard(self, shelf: Shelf, ids: Sequence[int]) -> None:
        self.execute(records.delete().where(*_ON_SHELF, records.c.id.in_(ids)), shelf._asdict())

    def forget(self, home: int | None = None) -> None:
        """Drop what was read, of one home or all, after a statement that changed it directly."""
        self.flush()

        def kept(of: int) -> bool:
            return home is not None and of != home

        self._rows = defaultdict(dict, {s: rows for s, rows in self._rows.items() if kept(s.home)})
        self._whole_shelves = {shelf for shelf in self._whole_shelves if kept(shelf.home)}
        self._owners = {pair for pair in self._owners if kept(pair[0])}
        if home is None:
            self._decoded.clear()
            self.size = self._decoded_size = 0

    def forget_rows(self) -> None:
        """Another connection may have written. A row that is read again need not be decoded."""
        self._rows, self._whole_shelves, self._owners = defaultdict(dict), set(), set()
        self.size = self._decoded_size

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
        for kind, body in self._replaced:
            if self._decoded[kind].pop(body, None):
                self.size -= OVERHEAD + len(body)
                self._decoded_size -= OVERHEAD + len(body)
        self._unwritten, self._replaced, self._entries = {}, [], []

    def _decode(self, kind: type[R], body: str) -> R | None:
        self.pause()
        if record := decoded(kind, body):
            self._decoded[kind][body] = record
            self.size += OVERHEAD + len(body)
            self._decoded_size += OVERHEAD + len(body)
        return record

    def _read(self, statement: Executable, parameters: dict[str, Any]) -> int:
        self.size += OVERHEAD
        found = self.connection.execute(statement, parameters).all()
        for home, campaign, kind, id, owner, body in found:
            self.size += OVERHEAD + len(body)
            self.fetched[home] += OVERHEAD + len(body)
            self._rows[Shelf(home, campaign, kind)].setdefault(id, Stored(owner, body))
        return len(found)
