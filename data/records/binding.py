"""A book in leaves of a few dozen passages, so that a page costs the same in a book of any size."""

import zlib
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from data.records.base import new_id
from data.records.gamebook import Edition, Leaf
from rules.book.book import Book, Passage

_LEAF = 16_000  # bytes of JSON at which a leaf is full


class Bound(NamedTuple):
    """A book that is ready to store. It passes between processes at the cost of a copy."""

    cover: Book  # with no passages
    leaves: dict[str, bytes]  # by the name of the first passage in each
    endings: bytes
    checkpoint: str


def bind(book: Book) -> Bound:
    """This takes as long as the book is, so it belongs in a worker process."""
    leaves: list[list[Passage]] = []
    size = 0
    for name in sorted(book.passages, key=str.casefold):
        # Names that differ only in case share a leaf, as the index ignores case.
        if not leaves or (size >= _LEAF and name.casefold() != leaves[-1][-1].name.casefold()):
            leaves.append([])
            size = 0
        leaves[-1].append(book.passages[name])
        size += len(msgspec.json.encode(book.passages[name]))
    return Bound(
        replace(book, passages={}),
        {leaf[0].name: _packed(leaf) for leaf in leaves},
        _packed(book.ending_kinds),
        checkpoint.name if (checkpoint := book.first_checkpoint) else "",
    )


def as_records(id: int, bound: Bound) -> list[Edition | Leaf]:
    endings = Leaf(id=new_id(), packed=bound.endings)
    leaves = {first: Leaf(id=new_id(), packed=packed) for first, packed in bound.leaves.items()}
    edition = Edition(
        id=id,
        book=bound.cover,
        leaves=tuple((first, leaf.id) for first, leaf in leaves.items()),
        endings=endings.id,
        checkpoint=bound.checkpoint,
    )
    return [edition, endings, *leaves.values()]


def _packed(value: object) -> bytes:
    return zlib.compress(msgspec.json.encode(value))
