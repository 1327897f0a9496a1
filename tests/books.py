"""Books for tests."""

import re
from pathlib import Path
from textwrap import dedent

from data.records.binding import bind
from data.repositories import shelf
from rules.book.check import check

AUTHORS_PAGE = (Path(__file__).parent.parent / "docs" / "authors.md").read_text(encoding="utf-8")
CELLAR = re.search(r"```twee\n(.*?)```", AUTHORS_PAGE, re.DOTALL)[1]
"""The whole example on the author's page."""
FAIR = re.search(r"```twee\n(:: StoryTitle\nToll.*?)```", AUTHORS_PAGE, re.DOTALL)[1]
"""Its second: a shop, a returning customer, a gamble, a riddle and a fight."""


def source(story):
    """Twee with a title at its foot, so that the story's first line is line 1."""
    return dedent(story).lstrip("\n") + "\n:: StoryTitle\nA Test\n"


def sound(story):
    book, faults = check(source(story))
    assert faults == []
    return book


def faults_of(story):
    return [(fault.line, fault.text) for fault in check(source(story))[1]]


def put_book(ledger, book):
    """As `/book add replace:true` does. Returns whether there was an older edition."""
    if older := shelf.shelved(ledger, book.title):
        shelf.remove(ledger, older)
    shelf.put(ledger, bind(book))
    return older is not None
