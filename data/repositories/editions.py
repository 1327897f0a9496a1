"""A stored book, read a leaf at a time."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from threading import Lock
from typing import Any, NamedTuple

import msgspec
from cachetools import LRUCache, cached
from msgspec.structs import asdict

from data.records.gamebook import Edition, Leaf
from data.store.ledger import Ledger
from rules.book.book import Book, Ending, Passage
from rules.language import tr
from rules.refusal import Refusal

_MEMORY = 2_000_000  # bytes of JSON at hand, for all servers; decoded, it is a few times that


def opened(ledger: Ledger, id: int) -> Book | None:
    """The book, for as long as the ledger lasts. A leaf is read only when it is needed."""
    try:
        edition: Edition = _read(ledger, id, Edition).value
    except Refusal:
        return None
    cover = edition.book
    if not edition.leaves:
        return cover
    fields: dict[str, Any] = {**asdict(cover), "passages": _Passages(ledger, edition)}
    return _Opened(**fields)


class _Passages(Mapping[str, Passage]):
    def __init__(self, ledger: Ledger, edition: Edition) -> None:
        self.ledger = ledger
        self.edition = edition

    def find(self, name: str) -> Passage | None:
        wanted, leaves = name.casefold(), self.edition.leaves
        at = max(bisect_right(leaves, wanted, key=lambda leaf: leaf[0].casefold()) - 1, 0)
        alike = {p.name: p for p in self._leaf(leaves[at][1]) if p.name.casefold() == wanted}
        return alike.get(name) or next(iter(alike.values()), None)

    def __getitem__(self, name: str) -> Passage:
        if (passage := self.find(name)) and passage.name == name:
            return passage
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return (passage.name for _, id in self.edition.leaves for passage in self._leaf(id))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _leaf(self, id: int) -> list[Passage]:
        passages: list[Passage] = _read(self.ledger, id, list[Passage]).value
        return passages


class _Opened(Book, frozen=True):
    """A stored book. It uses its index where a `Book` would search every passage."""

    passages: _Passages

    def find(self, name: str) -> Passage | None:
        return self.passages.find(name)

    @property
    def first_checkpoint(self) -> Passage | None:
        return self.passages.get(self.passages.edition.checkpoint)

    @property
    def ending_kinds(self) -> Mapping[str, Ending]:
        ledger, id = self.passages.ledger, self.passages.edition.endings
        kinds: dict[str, Ending] = _read(ledger, id, dict[str, Ending]).value
        return kinds


class _Sized(NamedTuple):
    value: Any
    size: int


@cached(
    LRUCache(_MEMORY, getsizeof=lambda sized: sized.size),
    key=lambda ledger, id, kind: (ledger.place.home, id),
    lock=Lock(),
)
def _read(ledger: Ledger, id: int, kind: Any) -> _Sized:
    """An edition, or what a leaf holds. Neither ever changes, so no copy can go stale."""
    if kind is Edition and (edition := ledger.get(Edition, id)):
        return _Sized(edition, len(msgspec.json.encode(edition)))
    if not (leaf := ledger.get(Leaf, id)):
        raise Refusal(tr("Part of that book is missing; ask a referee to /book add it again."))
    text = zlib.decompress(leaf.packed)
    return _Sized(msgspec.json.decode(text, type=kind), len(text))
