"""A book as a value. Every part prints as the mark that an author would write for it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Literal, TypeAlias
from zlib import crc32

from msgspec import Meta, Struct

from rules import limits, values
from rules.gamebook.creation import HeroClass
from rules.gamebook.effects import Counter
from rules.gamebook.tests import Stat
from rules.gamebook.wit import MOST_DICE
from rules.text import fold
from rules.values import Blank, Line, Name, Text

Ending: TypeAlias = Literal["victory", "survival", "death"]
ENDINGS: tuple[Ending, ...] = ("victory", "survival", "death")
Kind: TypeAlias = Literal["Item", "Tag"] | Counter
Key: TypeAlias = Annotated[int, Meta(ge=0, lt=2**32)]  # of a choice, a line or a hidden name
Moment: TypeAlias = Literal["Dying", "Round won", "Round lost"]
MOMENTS: tuple[Moment, ...] = ("Dying", "Round won", "Round lost")
MOST_SIDES = 100
_LineNumber: TypeAlias = Annotated[int, Meta(ge=0, le=limits.BOOK_FILE)]


class Fault(Struct, frozen=True, order=True):
    line: int
    text: str  # one sentence: the cause, then the next step
    hides: bool = False  # the line could not be read, so it may hold a link or a gain


@lru_cache(maxsize=4_096)
def key_of(name: str) -> int:
    return crc32(fold(name).encode())


class Throw(Struct, frozen=True, omit_defaults=True):
    """The dice of an effect, or those that a passage rolls for its [Roll] gates."""

    count: Annotated[int, Meta(ge=1, le=limits.MARK_DICE)] = 1
    sides: Annotated[int, Meta(ge=2, le=MOST_SIDES)] = 6
    hidden: bool = False

    @property
    def totals(self) -> range:
        return range(self.count, self.count * self.sides + 1)

    def __str__(self) -> str:
        return f"{self.count}d{self.sides}{' hidden' if self.hidden else ''}"


class Effect(Struct, frozen=True, omit_defaults=True):
    verb: Literal["Gain", "Lose"]
    kind: Kind | Literal["Counter"]
    name: Blank = ""  # of an item, a tag or a counter of the book's own
    amount: values.Stat = 1  # with dice, what is added to them
    living: bool = False
    line: _LineNumber = 0
    dice: Throw | None = None
    hidden: bool = False

    def fault(self) -> str:
        if self.living and not self.wounds:
            return "“living” is for a loss of Vigor"
        return _name_fault(self.kind, self.name)

    @property
    def wounds(self) -> bool:
        return self.kind == "Vigor" and self.verb == "Lose"

    @property
    def most(self) -> int:
        return self.amount + (self.dice.totals[-1] if self.dice else 0)

    @property
    def how_much(self) -> str:
        return f"{self.dice}+{self.amount}".removesuffix("+0") if self.dice else str(self.amount)

    def __str__(self) -> str:
        if self.kind in ("Item", "Tag"):
            return f"{self.verb} {self.kind} {self.name}"
        living = " living" if self.living else ""
        return f"{self.verb} {self.how_much} {self.name or self.kind}{living}"


Effects: TypeAlias = Annotated[tuple[Effect, ...], Meta(max_length=limits.EFFECTS)]


class Gate(Struct, frozen=True, omit_defaults=True):
    kind: Kind | Moment | Literal["Counter", "Class", "Roll", "Once", "Returning", "Else"]
    name: Blank = ""  # of an item, a tag, a counter of the book's own, or classes
    least: values.Stat = 1  # of a counter or a roll
    absent: bool = False
    most: values.Stat = 0  # of a roll
    key: Key = 0  # under which a [Once] is remembered
    hidden: bool = False

    def fault(self) -> str:
        return _name_fault(self.kind, self.name)

    @property
    def held(self) -> bool:
        """Whether it asks for something that a reader can see on the sheet."""
        of_the_story = (*MOMENTS, "Roll", "Once", "Returning", "Else")
        return not (self.absent or self.hidden or self.kind in of_the_story)

    def __str__(self) -> str:
        if self.kind in ("Item", "Tag", "Class"):
            return f"{'No ' if self.absent else ''}{self.kind} {self.name}"
        if self.kind == "Roll":
            return f"Roll {self.least}" + (f"-{self.most}" if self.most > self.least else "")
        if self.kind in (*MOMENTS, "Once", "Returning", "Else"):
            return f"Not {self.kind}" if self.absent else self.kind
        if self.absent and self.least == 1 and self.kind in ("WARD", "KARMA"):
            return f"No Tag {self.kind}"
        what = self.name or self.kind
        return f"{what} under {self.least}" if self.absent else f"{what} {self.least}+"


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
    # A fight: the rounds to win. One with no "else" has its own passage as `otherwise`.
    wins: Annotated[int, Meta(ge=0, le=limits.WINS)] = 0
    answers: Annotated[tuple[Name, ...], Meta(max_length=limits.ANSWERS)] = ()  # of a riddle
    wrong: Blank = ""  # where a wrong answer leads

    @property
    def targets(self) -> tuple[str, ...]:
        otherwise = self.trial.otherwise if self.trial else self.wrong
        return (self.target, otherwise) if otherwise else (self.target,)


class Part(Struct, frozen=True, omit_defaults=True):
    """A line that starts with gates, or that takes Vigor. Its effects have the same `line`."""

    line: _LineNumber
    row: Annotated[int, Meta(ge=0, le=limits.PASSAGE_TEXT)]  # of the passage's text
    worded: bool  # otherwise `row` is the one after it
    gates: Annotated[tuple[Gate, ...], Meta(max_length=limits.LINE_GATES)] = ()
    key: Key = 0
    once: bool = False  # showing it spends its [Once]
    otherwise: bool = False  # it starts with [Else]
    moment: Moment | Literal[""] = ""  # when it is read, if not on entering the passage


class Passage(Struct, frozen=True, omit_defaults=True):
    name: Name
    # The prose, without marks and with every gated line: `prose.told` has what a reader sees.
    text: Annotated[str, Meta(max_length=limits.PASSAGE_TEXT)] = ""
    effects: Effects = ()
    choices: Annotated[tuple[Choice, ...], Meta(max_length=limits.CHOICES)] = ()
    ending: Ending | None = None
    checkpoint: bool = False
    line: _LineNumber = 0
    parts: Annotated[tuple[Part, ...], Meta(max_length=limits.GATED_LINES + limits.EFFECTS)] = ()
    roll: Throw | None = None

    @property
    def gates(self) -> list[tuple[int, Gate]]:
        """Those of its lines and its choices, each with its line."""
        gated: tuple[Part | Choice, ...] = (*self.parts, *self.choices)
        return [(each.line, gate) for each in gated for gate in each.gates]


class Term(Struct, frozen=True, omit_defaults=True):
    """A name in the glossary."""

    kind: Literal["Item", "Tag", "Counter"]
    name: Name
    about: Line = ""
    hidden: bool = False
    line: _LineNumber = 0


class Book(Struct, frozen=True):
    title: Name
    start: Name
    # Every link is spelled as its passage's name is.
    passages: Annotated[Mapping[Name, Passage], Meta(max_length=limits.PASSAGES)]
    classes: Annotated[tuple[HeroClass, ...], Meta(min_length=6, max_length=6)]
    about: Text = ""  # StorySubtitle and StoryAuthor
    glossary: Annotated[tuple[Term, ...], Meta(max_length=limits.GLOSSARY)] = ()
    dying: Text = ""  # StoryDeath
    heroless: bool = False  # it is text and links alone

    # Play looks through the passages only here, so that a stored book can answer from an index.

    def find(self, name: str) -> Passage | None:
        """The passage of that name, or else one whose name differs only in case."""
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


def _name_fault(kind: str, name: str) -> str:
    named = kind in ("Item", "Tag", "Counter", "Class")
    return "" if bool(name) == named else "“name” is for items and tags alone"
