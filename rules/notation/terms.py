"""What a line of dice is read into, and what comes of rolling it."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

D66 = 66

COMPARISONS: dict[str, Callable[[int, int], int]] = {
    ">": operator.gt,
    "≥": operator.ge,
    "<": operator.lt,
    "≤": operator.le,
    "=": operator.eq,
    "≠": operator.ne,
}
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "×": operator.mul,
    "÷": operator.floordiv,
    "%": operator.mod,
    **COMPARISONS,
}
SUM, BRACKETS = "+", "()"

End: TypeAlias = Literal["highest", "lowest", "middle"]


@dataclass(frozen=True)
class Cut:
    """Keep or drop some dice by their rank."""

    keeps: bool
    end: End
    number: int

    @property
    def favours_high(self) -> bool:
        return self.keeps == (self.end == "highest")

    def left(self, ranks: range) -> range:
        """The ranks that remain, of dice sorted from the lowest up."""
        lost = max(len(ranks) - self.number, 0) if self.keeps else min(self.number, len(ranks))
        below = lost // 2 if self.end == "middle" else lost * self.favours_high
        return ranks[below : len(ranks) - lost + below]


@dataclass(frozen=True)
class Sieve:
    """Keep or drop dice by what they show."""

    keeps: bool
    faces: range


@dataclass(frozen=True)
class Reroll:
    faces: range
    again: bool


@dataclass(frozen=True)
class Explode:
    faces: range
    again: bool = True
    joined: bool = True  # to the die that exploded, or else each new die is one of the pool


@dataclass(frozen=True)
class Implode:
    faces: range


@dataclass(frozen=True)
class Clamp:
    raises: bool
    face: int

    def of(self, face: int) -> int:
        return max(face, self.face) if self.raises else min(face, self.face)


@dataclass(frozen=True)
class Shift:
    """A bonus to each die, before successes are counted."""

    by: int

    def of(self, face: int) -> int:
        return face + self.by


Step: TypeAlias = Cut | Sieve | Reroll | Explode | Implode | Clamp | Shift


class Score(NamedTuple):
    """What a die is worth where successes are counted. Scores that overlap add up."""

    faces: range
    kind: Literal["success", "double", "failure"] = "success"


class Term(NamedTuple):
    """Some dice, an `operator` on `parts`, or else a plain `number`. `times` carries the sign.

    Dice are thrown, and then go through the `steps` in order.
    """

    text: str
    times: int
    number: int
    sides: int = 0
    steps: tuple[Step, ...] = ()
    scores: tuple[Score, ...] = ()
    fate: bool = False
    operator: str = ""  # SUM, BRACKETS or one of OPERATIONS
    parts: tuple["Term", ...] = ()
    label: str = ""

    @property
    def faces(self) -> Sequence[int]:
        if self.sides == D66:
            return [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
        return range(-1, 2) if self.fate else range(1, self.sides + 1)

    @property
    def is_cut(self) -> bool:
        return any(isinstance(step, Cut) for step in self.steps)

    @property
    def has_bang(self) -> bool:
        """Whether its first step is a plain `!`."""
        return self.steps[:1] == (Explode(range(self.sides, self.sides + 1)),)

    @property
    def plain_cut(self) -> Cut | None:
        """A cut at the high or low end, if the dice have no other step but a plain `!`."""
        match self.steps[self.has_bang :]:
            case [Cut(end="highest" | "lowest") as cut] if self.sides:
                return cut
        return None

    def worth(self, face: int) -> int:
        """What one kept die adds."""
        if not self.scores:
            return face
        return sum(-1 if kind == "failure" else 1 for faces, kind in self.scores if face in faces)


class Notation(NamedTuple):
    """One roll: the sum of its terms."""

    text: str
    terms: tuple[Term, ...]
    repeats: int
    comment: str
    private: bool = False
    brief: bool = False  # it asks to leave out the dice or the total


class Die(NamedTuple):
    """A die, or what one of a term's parts came to."""

    faces: tuple[int, ...]  # several if it exploded
    kept: bool
    before: tuple[int, ...] = ()  # what it showed until it was rerolled or changed
    origin: Literal["thrown", "explosion", "implosion"] = "thrown"
    inner: tuple["Die", ...] = ()  # the dice of a part


class Roll(NamedTuple):
    dice: tuple[tuple[Die, ...], ...]  # for each term
    total: int


def walk(terms: Iterable[Term]) -> Iterator[Term]:
    for term in terms:
        yield term
        yield from walk(term.parts)


def pools(terms: Iterable[Term]) -> list[Term]:
    """The terms that are dice, at any depth."""
    return [term for term in walk(terms) if term.sides]


def among(faces: range, term: Term) -> range:
    """Those of `faces` from a die's lowest to its highest."""
    return range(max(faces.start, term.faces[0]), min(faces.stop, term.faces[-1] + 1))
