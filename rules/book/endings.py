"""Endings that no tag names, and stories that need no hero."""

import re

from msgspec.structs import replace

from rules.book import graph
from rules.book.book import Book, Fault, Passage
from rules.gamebook.classes import CLASSES
from rules.language import tr

_AGAIN = re.compile(r"(?i)again|re-?(?:start|play|try|set)|start over|beginning|new game")


def with_endings(book: Book, unread: frozenset[str], notes: list[Fault]) -> Book:
    """A passage with no way on is an ending. So is one that only offers to start again."""
    passages = book.passages.values()
    heroless = book.classes == CLASSES and not book.dying and not any(map(_marked, passages))
    # With a hero, an empty passage is more likely unfinished than an ending.
    ends = [
        page for page in passages if not page.choices and (heroless or page.text or page.ending)
    ]
    back = [page for page in passages if _only_back(page, book.start)]
    again = [page for page in back if all(_AGAIN.search(each.label) for each in page.choices)]
    # A link back to the start may be an ordinary loop, unless the story has no other ending.
    if not ends and not any(page.ending for page in back):
        ends = again or back
    else:
        ends += [page for page in back if page.ending] + (again if heroless else [])
    ended = {}
    for page in ends:
        if page.name not in unread and not page.checkpoint:
            ended[page.name] = replace(page, choices=(), ending=page.ending or "survival")
            if not page.ending and not heroless:
                note = tr(
                    "“{name}” has no way on, so it is a Survival ending; "
                    "add a link, or tag it to say which kind.",
                    name=page.name,
                )
                notes.append(Fault(page.line, note))
    book = replace(book, passages={**book.passages, **ended}, heroless=heroless)
    return _reachable(book, notes) if heroless and not unread else book


def _marked(page: Passage) -> bool:
    tested = any(each.gates or each.must or each.targets[1:] for each in page.choices)
    return bool(tested or page.effects or page.parts or page.roll or page.ending or page.checkpoint)


def _only_back(page: Passage, start: str) -> bool:
    ways = {target for choice in page.choices for target in choice.targets}
    return ways == {start} and page.name != start and not any(c.trial for c in page.choices)


def _reachable(book: Book, notes: list[Fault]) -> Book:
    """Leave out unlinked drafts, as Twine does, unless a dead link may be meant for one."""
    links = {name: [each.target for each in page.choices] for name, page in book.passages.items()}
    missing: graph.Links = {to: [] for ways in links.values() for to in ways if to not in links}
    if book.start not in links or missing.keys() & (
        met := graph.reach(links | missing, [book.start])
    ):
        return book
    for name, page in book.passages.items():
        if name not in met:
            note = tr("No link leads a reader to “{name}”, so it is left out.", name=name)
            notes.append(Fault(page.line, note))
    return replace(book, passages={name: book.passages[name] for name in links if name in met})
