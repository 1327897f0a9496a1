"""A server's own books, stored as they were parsed, and remembered while they are being read."""

from collections import OrderedDict

from data import books
from data.records.base import new_id
from data.records.gamebook import Edition, Shelved
from data.store.ledger import Ledger
from rules import limits
from rules.book.book import Book
from rules.refusal import Refusal
from rules.text import fold

_remembered: OrderedDict[tuple[int, int], tuple[Book, int]] = OrderedDict()
_MEMORY = 2 * limits.BOOK_FILE  # roughly, in bytes
_A_PASSAGE = 1_000  # bytes that a passage takes besides its text


def examine(raw: bytes) -> tuple[books.Report, Book | None]:
    """The whole check, and the book if it passes. It takes seconds: run it in a worker process."""
    report = books.check_upload(raw)
    return report, None if report.fault_count else books.load(raw)


def titles(ledger: Ledger) -> list[str]:
    """The shipped adventure first."""
    return [books.adventure().title, *(each.title for each in ledger.all(Shelved))]


def shelved(ledger: Ledger, title: str) -> Shelved | None:
    return next((each for each in ledger.all(Shelved) if fold(each.title) == fold(title)), None)


def is_shipped(title: str) -> bool:
    return fold(title) == fold(books.adventure().title)


def book(ledger: Ledger, title: str) -> Book | None:
    if is_shipped(title):
        return books.adventure()
    if not (entry := shelved(ledger, title)):
        return None
    key = ledger.place.home, entry.id
    if key not in _remembered:
        if not (edition := ledger.get(Edition, entry.id)):
            return None
        _remember(key, edition.book)
    _remembered.move_to_end(key)
    return _remembered[key][0]


def add(ledger: Ledger, book: Book) -> bool:
    """Returns whether it took the place of an older edition."""
    if is_shipped(book.title):
        raise Refusal(f"“{book.title}” is the shipped adventure; give yours another StoryTitle.")
    if older := shelved(ledger, book.title):
        remove(ledger, older)
    limits.at_most(ledger.count(Shelved) + 1, limits.BOOKS, "books", "use /book remove first")
    entry = ledger.add(Shelved(id=new_id(), title=book.title))
    ledger.add(Edition(id=entry.id, book=book))
    return older is not None


def remove(ledger: Ledger, entry: Shelved) -> None:
    ledger.delete(entry, Edition(id=entry.id, book=Book(entry.title, "", {}, ())))
    _remembered.pop((ledger.place.home, entry.id), None)


def _remember(key: tuple[int, int], book: Book) -> None:
    size = sum(len(passage.text) + _A_PASSAGE for passage in book.passages.values())
    while _remembered and size + sum(used for _, used in _remembered.values()) > _MEMORY:
        _remembered.popitem(last=False)
    _remembered[key] = book, size
