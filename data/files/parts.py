"""An export in as many files as it needs, each packed with gzip if it has to be."""

import gzip
from collections.abc import Callable, Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import NamedTuple, TypeAlias, TypeVar

from rules import limits
from rules.refusal import Refusal

_UNPACKED = limits.CAMPAIGN_FILE - 2**21  # bytes in one file, with room for its head
_ROWS, _BYTES = 300, 500_000  # in one commit

T = TypeVar("T")


class TooLarge(Refusal):
    """One piece fits in no file."""


class Piece(NamedTuple):
    """What is never cut in two: a record, an entry or a line."""

    section: str
    text: bytes
    most: int = limits.JOURNAL  # of its sort in one file


Render: TypeAlias = Callable[[list[Piece], int, bool], bytes]
"""Makes a file of some pieces, given its number and whether it is the last."""


class Parts:
    """They wait on the disk, in a file that has no name and so cannot be left behind."""

    def __init__(self, pieces: Iterable[Piece], render: Render, limit: int) -> None:
        self._render, self._limit = render, limit
        self._spool = SpooledTemporaryFile(2**20)  # noqa: SIM115
        self._spans: list[tuple[int, int, bool]] = []
        held: list[Piece] = []
        size = 0
        for piece in pieces:
            weight = max(len(piece.text) + 2, _UNPACKED // piece.most + 1)
            if held and size + weight > _UNPACKED:
                self._add(held, last=False)
                held, size = [], 0
            held.append(piece)
            size += weight
        self._add(held, last=True)

    def __len__(self) -> int:
        return len(self._spans)

    def file(self, number: int, name: str) -> tuple[str, bytes]:
        """A part's name and content, counting from 1."""
        start, length, packed = self._spans[number - 1]
        if len(self) > 1:
            stem, _, suffix = name.rpartition(".")
            name = f"{stem}-{number}-of-{len(self)}.{suffix}"
        self._spool.seek(start)
        return name + ".gz" * packed, self._spool.read(length)

    def close(self) -> None:
        self._spool.close()

    def _add(self, pieces: list[Piece], last: bool) -> None:
        content = self._render(pieces, len(self) + 1, last)
        if packed := len(content) > self._limit:
            content = gzip.compress(content, compresslevel=6)
        if len(content) <= self._limit:
            self._spans.append((self._spool.tell(), len(content), packed))
            self._spool.write(content)
        elif half := len(pieces) // 2:
            self._add(pieces[:half], last=False)
            self._add(pieces[half:], last)
        else:
            raise TooLarge(
                "One entry of that is too large for a file here; ask whoever hosts the bot for it."
            )


def sliced(weighed: Iterable[tuple[T, int]]) -> Iterator[list[T]]:
    """Things with their sizes, in lists that are each small enough for one commit."""
    some: list[T] = []
    size = 0
    for thing, weight in weighed:
        some.append(thing)
        size += weight
        if len(some) >= _ROWS or size >= _BYTES:
            yield some
            some, size = [], 0
    if some:
        yield some
