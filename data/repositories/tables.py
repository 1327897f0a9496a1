"""Random tables in the store and as shipped: found by name, and read a leaf at a time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import astuple, replace

from data import content
from data.records.base import id_from, new_id
from data.records.tables import Deck, KeptTable, TableLeaf
from data.store.ledger import Ledger
from rules import secrecy
from rules.language import tr
from rules.refusal import Refusal
from rules.tables.table import RollTable, TableRow, row_among
from rules.text import fold

_SHIPPED = 1 << 48  # added to a shipped table's id, as a campaign's own may have its name
_LEAF = 16_000  # characters
_ROW = 32  # what a row takes besides its text


class Found(NamedTuple):
    id: int
    table: RollTable  # a kept one has no `rows`: see `whole`
    kept: KeptTable | None  # None for a shipped one

    @property
    def name(self) -> str:
        """As it is shown: a name that was stored by an earlier release may hold bars."""
        return secrecy.public(self.table.name) or tr("A table")

    @property
    def shared(self) -> bool:
        return bool(self.kept and self.kept.shared)

    @property
    def public(self) -> bool:
        return not self.kept or self.shared


class _Opened(RollTable, frozen=True, kw_only=True):
    ledger: Ledger
    kept: KeptTable

    def row_at(self, total: int) -> TableRow | None:
        at = bisect_right(self.kept.leaves, total, key=lambda leaf: leaf[0])
        return row_among(_rows(self.ledger, self.kept, at - 1), total) if at else None


def id_of(name: str) -> int:
    """A table's id comes from its name, so finding one reads no other."""
    return id_from(fold(name))


def by_id(ledger: Ledger, id: int) -> Found | None:
    if id in _shipped():
        return _shipped()[id]
    kept = ledger.get(KeptTable, id)
    return _opened(ledger, kept) if kept else None


def named(ledger: Ledger, name: str) -> Found | None:
    """By its whole name. The campaign's own comes before a shipped one."""
    found = by_id(ledger, id_of(name))
    if found and fold(found.table.name) == fold(name):
        return found
    # An export may have been renamed by hand.
    return shipped().get(fold(name)) or every(ledger).get(fold(name))


def every(ledger: Ledger) -> dict[str, Found]:
    """By folded name, the campaign's own first."""
    kept = sorted(ledger.all(KeptTable), key=lambda each: fold(each.cover.name))
    own = {fold(each.cover.name): _opened(ledger, each) for each in kept}
    return own | {name: each for name, each in shipped().items() if name not in own}


@cache
def shipped() -> dict[str, Found]:
    tables = content.tables()
    return {fold(each.name): Found(_SHIPPED + id_of(each.name), each, None) for each in tables}


def rows_from(ledger: Ledger, found: Found, low: int) -> Iterator[TableRow]:
    """Its rows from a roll on. Leaves are read only as they are reached."""
    if not (kept := found.kept):
        yield from (row for row in found.table.rows if row.low >= low)
        return
    first = max(bisect_right(kept.leaves, low, key=lambda leaf: leaf[0]) - 1, 0)
    for at in range(first, len(kept.leaves)):
        yield from (row for row in _rows(ledger, kept, at) if row.low >= low)


def whole(ledger: Ledger, found: Found) -> RollTable:
    if not (kept := found.kept):
        return found.table
    leaves = (_rows(ledger, kept, at) for at in range(len(kept.leaves)))
    return replace(kept.cover, rows=tuple(row for rows in leaves for row in rows))


def put(ledger: Ledger, table: RollTable, old: KeptTable | None, shared: bool) -> Found:
    """Keep a table in place of any `old` one. Its deck starts afresh."""
    if old:
        remove(ledger, old)
    again = table.again or bool(old and old.cover.again)
    id = new_id() if ledger.get(KeptTable, id_of(table.name)) else id_of(table.name)
    leaves = [TableLeaf(id=new_id(), table=id, rows=rows) for rows in _leaves(table.rows)]
    index = tuple((leaf.rows[0].low, leaf.id) for leaf in leaves)
    kept = ledger.put(
        KeptTable(id=id, cover=replace(table, rows=(), again=again), leaves=index, shared=shared)
    )
    for leaf in leaves:
        ledger.add(leaf)
    return _opened(ledger, kept)


def remove(ledger: Ledger, kept: KeptTable) -> None:
    ledger.delete(kept, *filter(None, [ledger.get(Deck, kept.id)]))


@cache
def _shipped() -> dict[int, Found]:
    return {each.id: each for each in shipped().values()}


def _opened(ledger: Ledger, kept: KeptTable) -> Found:
    return Found(kept.id, _Opened(*astuple(kept.cover), ledger=ledger, kept=kept), kept)


def _rows(ledger: Ledger, kept: KeptTable, at: int) -> Sequence[TableRow]:
    leaf = ledger.get(TableLeaf, kept.leaves[at][1])
    if not leaf or leaf.table != kept.id:
        raise Refusal(tr("Part of that table is missing; a referee can import it again."))
    return leaf.rows


def _leaves(rows: Sequence[TableRow]) -> Iterator[tuple[TableRow, ...]]:
    start = size = 0
    for at, row in enumerate(rows):
        if (size := size + _ROW + len(row.text)) > _LEAF:
            yield tuple(rows[start:at])
            start, size = at, _ROW + len(row.text)
    yield tuple(rows[start:])
