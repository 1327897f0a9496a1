"""The gamebook: open tests, books and their readers."""

from typing import Annotated, Self

from msgspec import Meta
from msgspec.structs import replace

from data.records.base import NOBODY, Count, Id, Record, too_far_on
from data.records.characters import Character
from rules import limits
from rules.book.book import Book
from rules.book.engine import Reading
from rules.gamebook.creation import ClassRoll, HeroClass
from rules.gamebook.hero import Hero
from rules.gamebook.hit import HitTest
from rules.gamebook.tests import AnyTest
from rules.language import later
from rules.values import Allowed, Blank, Name, Stat


class Attempt(Record, frozen=True, kw_only=True):
    """A /wit puzzle, or the latest /hit of an encounter. Its owner is the hero's."""

    kind = "attempt"
    most = None
    belongs_to = "character", Character

    step: Count = 0
    character: Id = 0  # none for typed stats
    wpn: bool | None = None  # as typed, whatever the sheet says
    test: AnyTest
    earlier: Annotated[tuple[HitTest, ...], Meta(max_length=10)] = ()  # of the same encounter

    def fault(self) -> str:
        return too_far_on(step=self.step)


class Blow(Record, frozen=True, kw_only=True):
    """A deadly loss of Vigor that waits on the answer about SFKC. Its owner is the hero's."""

    kind = "blow"
    most = None
    belongs_to = "character", Character

    character: Id
    amount: Stat
    living: bool


class PrintedBook(Record, frozen=True, kw_only=True):
    """What a player's printed book keeps from one hero to the next. Its id is their user id."""

    kind = "printed-book"
    most = None

    step: Id = 0
    roll: ClassRoll | None = None  # waiting for the choice of class
    name: Blank = ""  # for that hero
    recruit: Hero | None = None  # the new hero; upgrades are on offer until their sheet changes
    copy: Hero | None = None
    copied: Id = 0  # the character that it is a copy of
    # Those whose stats the player has typed, latest last.
    classes: Annotated[tuple[HeroClass, ...], Meta(max_length=limits.OWN_CLASSES)] = ()

    def fault(self) -> str:
        return "" if self.id == self.owner else "“id” must be the same as “owner”"


class Shelved(Record, frozen=True, kw_only=True):
    """A server's own book. Each edition has a new id, which its `Edition` shares."""

    kind = "shelved"
    most = limits.BOOKS
    too_many = later(
        "The limit is {limit} books; use /book remove first, or replace:true for a new edition."
    )
    server_wide = True
    undoable = False

    owner: Id = NOBODY
    title: Name


class Edition(Record, frozen=True, kw_only=True):
    """A book's cover, and the index of its leaves. One with no leaves holds its own passages."""

    kind = "edition"
    most = None  # one for each that is shelved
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
    most = None
    server_wide = True
    undoable = False

    owner: Id = NOBODY
    packed: Annotated[bytes, Meta(max_length=limits.BOOK_FILE)]


class Story(Record, frozen=True, kw_only=True):
    """One player's way through one book. It names the book by title, so it outlives an edition."""

    kind = "story"
    most = None
    undoable = False

    title: Name
    step: Id  # a new id for each step, so it also tells which story was read last
    roll: ClassRoll | None = None  # waiting for the choice of class
    recruit: Hero | None = None  # buying upgrades
    reading: Reading | None = None  # while either of those waits, the last hero's
    endings: Annotated[tuple[Name, ...], Meta(max_length=limits.PASSAGES)] = ()

    def __post_init__(self) -> None:
        if not (self.roll or self.recruit or self.reading):
            raise ValueError("A story needs a “roll”, a “recruit” or a “reading”")


class SharedStory(Story, frozen=True, kw_only=True):
    """A channel's way through one book. Its owner started the present hero."""

    kind = "shared-story"

    channel: Id
    due: Allowed | None = None  # from a page's first vote, if not as the campaign has it
    # The step that a deadline led to, and the reading before it, for a referee to go back to.
    overdue: tuple[Id, Reading] | None = None
    # Each vote's user, the key of their choice, and whether it uses PFS.
    votes: Annotated[tuple[tuple[Id, Id, bool], ...], Meta(max_length=limits.VOTERS)] = ()
    tied: bool = False  # the vote is closed, and waits for the tie to be broken
    riddle: Id | None = None  # the key of a choice that won the vote, and waits for its answer
    # Those who voted last time, or have joined since. A vote closes once they all have.
    players: Annotated[tuple[Id, ...], Meta(max_length=limits.VOTERS)] = ()

    def users(self) -> set[int]:
        return {*self.players, *(vote[0] for vote in self.votes)}

    def without(self, user: int) -> Self:
        votes = tuple(vote for vote in self.votes if vote[0] != user)
        return replace(self, votes=votes, players=tuple(p for p in self.players if p != user))
