"""The gamebook: open tests, books and their readers."""

from typing import Annotated

from msgspec import Meta

from data.records.base import NOBODY, Id, Record
from rules import limits
from rules.book.book import Book
from rules.book.engine import Reading
from rules.gamebook.creation import ClassRoll
from rules.gamebook.hero import Hero
from rules.gamebook.hit import HitTest
from rules.gamebook.tests import AnyTest
from rules.values import Blank, Name, Stat


class Attempt(Record, frozen=True, kw_only=True):
    """A /wit puzzle, or the latest /hit of an encounter. Its owner is the hero's."""

    kind = "attempt"

    step: int = 0
    character: Id = 0  # none for typed stats
    wpn: bool | None = None  # as typed, whatever the sheet says
    test: AnyTest
    earlier: tuple[HitTest, ...] = ()  # the last few of the same encounter


class Blow(Record, frozen=True, kw_only=True):
    """A deadly loss of Vigor that waits on the answer about SFKC. Its owner is the hero's."""

    kind = "blow"

    character: Id
    amount: Stat
    living: bool


class PrintedBook(Record, frozen=True, kw_only=True):
    """What a player's printed book keeps from one hero to the next. Its id is their user id."""

    kind = "printed-book"

    step: Id = 0
    roll: ClassRoll | None = None  # waiting for the choice of class
    name: Blank = ""  # for that hero
    recruit: Hero | None = None  # upgrades are on offer while a sheet is still this
    copy: Hero | None = None
    copied: Id = 0  # the character that it is a copy of


class Shelved(Record, frozen=True, kw_only=True):
    """A server's own book. Each edition has a new id, which its `Edition` shares."""

    kind = "shelved"
    server_wide = True
    undoable = False

    owner: Id = NOBODY
    title: Name


class Edition(Record, frozen=True, kw_only=True):
    """A book's cover, and the index of its leaves. One with no leaves holds its own passages."""

    kind = "edition"
    server_wide = True
    undoable = False

    owner: Id = NOBODY
    book: Book
    # The first passage and the id of each leaf, in the order of names without their case.
    leaves: Annotated[tuple[tuple[Name, Id], ...], Meta(max_length=limits.PASSAGES)] = ()
    endings: Id = 0  # the leaf that lists them
    checkpoint: Blank = ""  # the first


class Leaf(Record, frozen=True, kw_only=True):
    """Some of an edition's passages, or the list of its endings, as compressed JSON."""

    kind = "leaf"
    server_wide = True
    undoable = False

    owner: Id = NOBODY
    packed: Annotated[bytes, Meta(max_length=limits.BOOK_FILE)]


class Story(Record, frozen=True, kw_only=True):
    """One player's way through one book. It names the book by title, so it outlives an edition."""

    kind = "story"
    undoable = False

    title: Name
    step: Id  # a new id for each step, so it also tells which story was read last
    roll: ClassRoll | None = None  # waiting for the choice of class
    recruit: Hero | None = None  # buying upgrades
    reading: Reading | None = None  # while either of those waits, the last hero's
    endings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (self.roll or self.recruit or self.reading):
            raise ValueError("A story needs a class roll, a recruit or a reading")


class SharedStory(Story, frozen=True, kw_only=True):
    """A channel's way through one book. Its owner started the present hero."""

    kind = "shared-story"

    channel: Id
    votes: tuple[tuple[Id, int, bool], ...] = ()  # who, for which choice's key, with PFS or not
    tied: bool = False  # the vote is closed, and waits for the tie to be broken
