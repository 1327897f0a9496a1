"""Books from bytes: the shipped adventure, a server's own books, and uploads to be checked."""

import random
from collections.abc import Callable
from functools import cache
from importlib.resources import files

from msgspec import Struct

from data.formats.encoding import decode
from data.records.binding import Bound, bind
from rules import limits
from rules.book.book import Book, Fault
from rules.book.check import Checked, check, examine
from rules.book.odds import PLAYS, Odds, odds
from rules.book.published import one_story
from rules.language import tr, trn
from rules.refusal import Refusal

ADVENTURE = "adventure.twee"
_FAULTS_KEPT = 200
_WARNINGS_KEPT = 20


class Report(Struct, frozen=True):
    """Small enough to pass between processes, however large or broken the book."""

    title: str
    passages: int
    endings: int
    faults: tuple[Fault, ...]  # the first of them, in order of line
    fault_count: int
    odds: tuple[Odds, ...]  # for each class, if there is a hero and there are no faults
    warnings: tuple[Fault, ...] = ()  # the first of them, if there are no faults


def read(raw: bytes) -> tuple[Book, list[Fault]]:
    """A book and its faults. Refuses a file that is no book at all."""
    return check(_text(raw))


def examined(raw: bytes) -> Checked:
    """Like `read`, with the warnings."""
    return examine(_text(raw))


def from_archive(raw: bytes, title: str) -> bytes:
    """The file as it is, or with a title the one story of a Twine archive that has it."""
    return one_story(_text(raw), title).encode() if title else raw


def _text(raw: bytes) -> str:
    if len(raw) > limits.BOOK_FILE:
        raise Refusal(
            tr(
                "The limit is {limit} MiB for a book; split it in two.",
                limit=limits.BOOK_FILE >> 20,
            )
        )
    return decode(raw)


def load(raw: bytes) -> Book:
    """A book that is fit to play."""
    book, faults = read(raw)
    if faults:
        raise Refusal(
            trn(
                "That book has {n} fault, the first on line {line}; "
                "run “rushlight book check” on it to see what to fix.",
                "That book has {n} faults, the first on line {line}; "
                "run “rushlight book check” on it to see what to fix.",
                len(faults),
                line=str(faults[0].line),
            )
        )
    return book


def adventure_file() -> bytes:
    return files("data").joinpath("content", ADVENTURE).read_bytes()


@cache
def adventure() -> Book:
    return load(adventure_file())


def class_odds(
    book: Book,
    xp: int = 0,
    plays: int = PLAYS,
    seed: int = 0,
    progress: Callable[[float], None] = lambda share: None,
) -> tuple[Odds, ...]:
    """The same figures for the same seed. The shares told to `progress` add up to 1 a class."""
    source = random.Random(seed)

    def dice(sides: int) -> int:
        return int(source.random() * sides) + 1  # only random() is stable across Python versions

    return tuple(odds(book, hero_class, dice, xp, plays, progress) for hero_class in book.classes)


def check_upload(raw: bytes) -> Report:
    """The whole check, which can take seconds: run it in a worker process."""
    book, faults, warnings = examined(raw)
    return Report(
        book.title,
        len(book.passages),
        len(book.endings),
        tuple(faults[:_FAULTS_KEPT]),
        len(faults),
        () if faults or book.heroless else class_odds(book),
        tuple(warnings[:_WARNINGS_KEPT]),
    )


def prepare(raw: bytes, title: str) -> tuple[Report, Bound | None]:
    """The whole check, and the book if it passes. It takes seconds: run it in a worker process."""
    raw = from_archive(raw, title)
    report = check_upload(raw)
    return report, None if report.fault_count else bind(load(raw))
