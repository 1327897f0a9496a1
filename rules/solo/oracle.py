"""Yes or no on two d6: the first answers, and the second may add an "and" or a "but"."""

from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias

from rules.dice import Dice

Odds: TypeAlias = Literal["almost certain", "likely", "even", "unlikely", "remote"]
Twist: TypeAlias = Literal["", "and", "but"]

HIGHEST_YES: dict[Odds, int] = {
    "almost certain": 5,
    "likely": 4,
    "even": 3,
    "unlikely": 2,
    "remote": 1,
}
_TWISTS: dict[int, Twist] = {1: "and", 6: "but"}


class Answer(NamedTuple):
    odds: Odds
    face: int
    second: int

    @property
    def yes(self) -> bool:
        return self.face <= HIGHEST_YES[self.odds]

    @property
    def twist(self) -> Twist:
        return _TWISTS.get(self.second, "")


def ask(dice: Dice, odds: Odds) -> Answer:
    return Answer(odds, dice(6), dice(6))


def chance_of_yes(odds: Odds) -> Fraction:
    return Fraction(HIGHEST_YES[odds], 6)
