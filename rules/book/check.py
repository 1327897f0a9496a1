"""Every fault of a book: those in reading it, and those in its structure."""

from bisect import bisect_right

from rules.book.book import Book, Fault
from rules.book.parse import parse
from rules.book.structure import structural_faults


def check(source: str) -> tuple[Book, list[Fault]]:
    """The book, and its faults in order of line. Only a book with none may be played."""
    book, faults = parse(source)
    passages = list(book.passages.values())
    starts = [passage.line for passage in passages]
    places = (bisect_right(starts, fault.line) for fault in faults if fault.hides)
    unread = frozenset(passages[place - 1].name for place in places if place)
    return book, sorted({*faults, *structural_faults(book, unread)})
