"""A book as a value. Every part prints as the mark that an author would write for it."""

from typing import Literal, TypeAlias

from msgspec import Struct

from rules.gamebook.creation import HeroClass
from rules.gamebook.effects import Counter
from rules.gamebook.tests import Stat

Ending: TypeAlias = Literal["victory", "survival", "death"]
ENDINGS: tuple[Ending, ...] = ("victory", "survival", "death")
Kind: TypeAlias = Literal["Item", "Tag"] | Counter


class Fault(Struct, frozen=True, order=True):
    line: int
    text: str  # one sentence: the cause, then the next step
    hides: bool = False  # the line could not be read, so it may hold a link or a gain


class Effect(Struct, frozen=True, omit_defaults=True):
    verb: Literal["Gain", "Lose"]
    kind: Kind
    name: str = ""  # of an item or a tag
    amount: int = 1
    living: bool = False
    line: int = 0

    def __str__(self) -> str:
        what = f"{self.kind} {self.name}" if self.name else f"{self.amount} {self.kind}"
        return f"{self.verb} {what}{' living' if self.living else ''}"


class Gate(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    name: str = ""  # of an item or a tag
    least: int = 1  # of a counter
    absent: bool = False

    def __str__(self) -> str:
        if self.name:
            return f"{'No ' if self.absent else ''}{self.kind} {self.name}"
        return f"No Tag {self.kind}" if self.absent else f"{self.kind} {self.least}+"


class Trial(Struct, frozen=True):
    """The test that a choice calls for."""

    stat: Stat
    difficulty: int
    otherwise: str  # where a failure leads

    def __str__(self) -> str:
        return f"{self.stat} @ {self.difficulty}"


class Choice(Struct, frozen=True, omit_defaults=True):
    label: str
    target: str
    gates: tuple[Gate, ...] = ()
    trial: Trial | None = None
    must: bool = False
    line: int = 0
    # What a button carries. It outlives a new edition of the book if the choice itself does.
    key: int = 0

    @property
    def targets(self) -> tuple[str, ...]:
        return (self.target, self.trial.otherwise) if self.trial else (self.target,)


class Passage(Struct, frozen=True, omit_defaults=True):
    name: str
    text: str = ""  # the prose alone, without marks
    effects: tuple[Effect, ...] = ()
    choices: tuple[Choice, ...] = ()
    ending: Ending | None = None
    checkpoint: bool = False
    line: int = 0


class Book(Struct, frozen=True):
    title: str
    start: str
    passages: dict[str, Passage]  # every link is spelled as its passage's name is
    classes: tuple[HeroClass, ...]
    about: str = ""  # StorySubtitle and StoryAuthor

    @property
    def endings(self) -> list[Passage]:
        """Victories first, deaths last."""
        return [page for kind in ENDINGS for page in self.passages.values() if page.ending == kind]
