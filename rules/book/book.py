"""A book as a value. Every part prints as the mark that an author would write for it."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from rules import limits, values
from rules.gamebook.creation import HeroClass
from rules.gamebook.effects import Counter
from rules.gamebook.tests import Stat
from rules.gamebook.wit import MOST_DICE
from rules.values import Blank, Line, Name, Text

Ending: TypeAlias = Literal["victory", "survival", "death"]
ENDINGS: tuple[Ending, ...] = ("victory", "survival", "death")
Kind: TypeAlias = Literal["Item", "Tag"] | Counter
Key: TypeAlias = Annotated[int, Meta(ge=0, lt=2**32)]  # of a choice
_LineNumber: TypeAlias = Annotated[int, Meta(ge=0, le=limits.BOOK_FILE)]


class Fault(Struct, frozen=True, order=True):
    line: int
    text: str  # one sentence: the cause, then the next step
    hides: bool = False  # the line could not be read, so it may hold a link or a gain


class Effect(Struct, frozen=True, omit_defaults=True):
    verb: Literal["Gain", "Lose"]
    kind: Kind
    name: Blank = ""  # of an item or a tag
    amount: values.Stat = 1
    living: bool = False
    line: _LineNumber = 0

    def fault(self) -> str:
        if self.living and (self.verb, self.kind) != ("Lose", "Vigor"):
            return "“living” is for a loss of Vigor"
        return _name_fault(self.kind, self.name)

    def __str__(self) -> str:
        what = f"{self.kind} {self.name}" if self.name else f"{self.amount} {self.kind}"
        return f"{self.verb} {what}{' living' if self.living else ''}"


Effects: TypeAlias = Annotated[tuple[Effect, ...], Meta(max_length=limits.EFFECTS)]


class Gate(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    name: Blank = ""  # of an item or a tag
    least: values.Stat = 1  # of a counter
    absent: bool = False

    def fault(self) -> str:
        return _name_fault(self.kind, self.name)

    def __str__(self) -> str:
        if self.name:
            return f"{'No ' if self.absent else ''}{self.kind} {self.name}"
        return f"No Tag {self.kind}" if self.absent else f"{self.kind} {self.least}+"


class Trial(Struct, frozen=True):
    """The test that a choice calls for."""

    stat: Stat
    difficulty: values.Stat
    otherwise: Name  # where a failure leads

    def fault(self) -> str:
        if self.stat == "Wit" and not 1 <= self.difficulty <= MOST_DICE:
            return f"“difficulty” must be from 1 to {MOST_DICE} for Wit"
        return ""

    def __str__(self) -> str:
        return f"{self.stat} @ {self.difficulty}"


class Choice(Struct, frozen=True, omit_defaults=True):
    label: Line
    target: Name
    gates: Annotated[tuple[Gate, ...], Meta(max_length=limits.EFFECTS)] = ()
    trial: Trial | None = None
    must: bool = False
    line: _LineNumber = 0
    # What a button carries. It outlives a new edition of the book if the choice itself does.
    key: Key = 0

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target, self.trial.otherwise) if self.trial else (self.target,)


class Passage(Struct, frozen=True, omit_defaults=True):
    name: Name
    text: Annotated[str, Meta(max_length=limits.PASSAGE_TEXT)] = ""  # the prose, without marks
    effects: Effects = ()
    choices: Annotated[tuple[Choice, ...], Meta(max_length=limits.CHOICES)] = ()
    ending: Ending | None = None
    checkpoint: bool = False
    line: _LineNumber = 0


class Book(Struct, frozen=True):
    title: Name
    start: Name
    # Every link is spelled as its passage's name is.
    passages: Annotated[Mapping[Name, Passage], Meta(max_length=limits.PASSAGES)]
    classes: Annotated[tuple[HeroClass, ...], Meta(min_length=6, max_length=6)]
    about: Text = ""  # StorySubtitle and StoryAuthor

    # Play looks through the passages only here, so that a stored book can answer from an index.

    def find(self, name: str) -> Passage | None:
        """Whatever its case."""
        same = (page for page in self.passages.values() if page.name.casefold() == name.casefold())
        return self.passages.get(name) or next(same, None)

    @property
    def first_checkpoint(self) -> Passage | None:
        return next((page for page in self.passages.values() if page.checkpoint), None)

    @property
    def ending_kinds(self) -> Mapping[str, Ending]:
        """By name, in the book's order."""
        return {page.name: page.ending for page in self.passages.values() if page.ending}

    @property
    def endings(self) -> list[Passage]:
        """Victories first, deaths last."""
        kinds = self.ending_kinds
        return [
            self.passages[name] for name in sorted(kinds, key=lambda n: ENDINGS.index(kinds[n]))
        ]


def _name_fault(kind: Kind, name: str) -> str:
    return "" if bool(name) == (kind in ("Item", "Tag")) else "“name” is for items and tags alone"
