"""A server's own books: adding them, finding them by title and removing them."""

from data import books, editions
from data.records.base import new_id
from data.records.binding import Bound, as_records, bind
from data.records.gamebook import Edition, Leaf, Shelved
from data.store.ledger import Ledger
from rules.book.book import Book
from rules.refusal import Refusal
from rules.text import fold


def examine(raw: bytes) -> tuple[books.Report, Book | None]:
    """The whole check, and the book if it passes. It takes seconds: run it in a worker process."""
    report = books.check_upload(raw)
    return report, None if report.fault_count else books.load(raw)


def prepare(raw: bytes, title: str = "") -> tuple[books.Report, Bound | None]:
    """Like `examine`, with the book ready for `put`."""
    report, book = examine(books.from_archive(raw, title))
    return report, bind(book) if book else None


def titles(ledger: Ledger) -> list[str]:
    """The shipped adventure first."""
    return [books.adventure().title, *(each.title for each in ledger.all(Shelved))]


def shelved(ledger: Ledger, title: str) -> Shelved | None:
    return next((each for each in ledger.all(Shelved) if fold(each.title) == fold(title)), None)


def is_shipped(title: str) -> bool:
    return fold(title) == fold(books.adventure().title)


def book(ledger: Ledger, title: str) -> Book | None:
    """A server's own book reads from the ledger, so it is good only while that is."""
    if is_shipped(title):
        return books.adventure()
    entry = shelved(ledger, title)
    return editions.opened(ledger, entry.id) if entry else None


def add(ledger: Ledger, book: Book) -> bool:
    """Like `put`, for a book that is small enough to bind while other commands wait."""
    return put(ledger, bind(book))


def put(ledger: Ledger, bound: Bound) -> bool:
    """Returns whether it took the place of an older edition."""
    title = bound.cover.title
    if is_shipped(title):
        raise Refusal(f"“{title}” is the built-in adventure's title; change your StoryTitle.")
    if older := shelved(ledger, title):
        remove(ledger, older)
    entry = ledger.add(Shelved(id=new_id(), title=title))
    for record in as_records(entry.id, bound):
        ledger.add(record)
    return older is not None


def remove(ledger: Ledger, entry: Shelved) -> None:
    ledger.delete(entry)
    if edition := ledger.get(Edition, entry.id):
        ledger.delete(edition)
        ledger.discard(Leaf, [edition.endings, *(id for _, id in edition.leaves)])
