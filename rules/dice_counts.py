"""How a die has fallen, beside what chance predicts."""

import math
from collections.abc import Iterable
from typing import NamedTuple

COUNTED = (4, 6, 8, 10, 12, 20)  # sides of the dice that are counted

_EACH_FACE = 5  # throws expected of each face before Pearson's test can be trusted
_SPREADS = 1.96  # standard deviations either way that hold 19 results in 20


class Counts(NamedTuple):
    faces: tuple[int, ...]  # how often each has come up, from 1

    @classmethod
    def of(cls, sides: int, several: Iterable[tuple[int, ...]]) -> "Counts":
        return cls(tuple(map(sum, zip((0,) * sides, *several, strict=True))))

    @property
    def sides(self) -> int:
        return len(self.faces)

    @property
    def throws(self) -> int:
        return sum(self.faces)

    @property
    def expected(self) -> float:
        """How often each face would come up."""
        return self.throws / self.sides

    @property
    def average(self) -> float:
        return sum(face * times for face, times in enumerate(self.faces, 1)) / self.throws

    @property
    def fair_average(self) -> float:
        return (self.sides + 1) / 2

    @property
    def enough(self) -> int:
        """The throws that `as_uneven` needs."""
        return _EACH_FACE * self.sides

    def usual_averages(self) -> tuple[float, float]:
        """Between which a fair die's average of so many throws lies, about 19 times in 20."""
        reach = _SPREADS * math.sqrt((self.sides**2 - 1) / 12 / self.throws)
        return max(self.fair_average - reach, 1), min(self.fair_average + reach, self.sides)

    def as_uneven(self) -> float:
        """The chance that a fair die falls at least so unevenly, by Pearson's chi-squared test."""
        half = sum((times - self.expected) ** 2 for times in self.faces) / self.expected / 2
        # The tail has a closed form for odd degrees of freedom, which every counted die has.
        tail, term = math.erfc(math.sqrt(half)), 2 * math.sqrt(half / math.pi) * math.exp(-half)
        for step in range(1, self.sides // 2):
            tail += term
            term *= half / (step + 0.5)
        return min(tail, 1)


def with_throws(
    counted: tuple[tuple[int, ...], ...], throws: Iterable[tuple[int, int]]
) -> tuple[tuple[int, ...], ...]:
    """The counts of each die's faces, after more throws of (sides, face)."""
    dice = {len(faces): list(faces) for faces in counted}
    for sides, face in throws:
        if sides in COUNTED:
            dice.setdefault(sides, [0] * sides)[face - 1] += 1
    return tuple(map(tuple, dice.values()))
