"""A server's own books: adding them, finding them by title and removing them."""

from msgspec.structs import replace

from data.records.base import new_id
from data.records.binding import Bound, as_records
from data.records.gamebook import Edition, Leaf, Shelved
from data.repositories import books, editions
from data.store.ledger import Ledger
from rules import limits
from rules.book.book import Book
from rules.language import tr
from rules.refusal import Refusal
from rules.text import fold, shorten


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


def namesakes(ledger: Ledger, title: str) -> list[Shelved]:
    """The books with this title, whether or not it has been numbered."""
    wanted = set(map(fold, _numbered(title)))
    return [each for each in ledger.all(Shelved) if fold(each.title) in wanted]


def put(ledger: Ledger, bound: Bound) -> Shelved:
    """If another book has its title, this one's is numbered."""
    title = bound.cover.title
    if is_shipped(title):
        raise Refusal(
            tr("“{title}” is the built-in adventure's title; change your StoryTitle.", title=title)
        )
    title = next(each for each in _numbered(title) if not shelved(ledger, each))
    entry = ledger.add(Shelved(id=new_id(), title=title))
    for record in as_records(entry.id, bound._replace(cover=replace(bound.cover, title=title))):
        ledger.add(record)
    return entry


def supersede(ledger: Ledger, older: Shelved, newer: Shelved) -> None:
    """The newer book takes the older one's title, under which readers' places are kept."""
    if not (edition := ledger.get(Edition, newer.id)):
        raise Refusal(
            tr("The text of “{title}” is missing; add its file again.", title=newer.title)
        )
    remove(ledger, older)
    ledger.delete(newer)
    ledger.delete(edition)
    # Editions are cached by id, so one with another title needs another id.
    entry = ledger.add(Shelved(id=new_id(), title=older.title))
    ledger.add(replace(edition, id=entry.id, book=replace(edition.book, title=older.title)))


def _numbered(title: str) -> list[str]:
    """The title, then "Title (2)" and so on: more than a shelf can hold."""
    stem = shorten(title, limits.NAME - len(f" ({limits.BOOKS + 1})"))
    return [title, *(f"{stem} ({number})" for number in range(2, limits.BOOKS + 2))]


def remove(ledger: Ledger, entry: Shelved) -> None:
    ledger.delete(entry)
    if edition := ledger.get(Edition, entry.id):
        ledger.delete(edition)
        ledger.discard(Leaf, [edition.endings, *(id for _, id in edition.leaves)])
