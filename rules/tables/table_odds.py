"""The odds of a random table. Each row has a weight: its share of the faces of one die."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, product
from typing import NamedTuple

from rules import limits
from rules.notation import D66
from rules.refusal import Refusal

_D66_ROLLS = [10 * tens + units for tens, units in product(range(1, 7), repeat=2)]


class Span(NamedTuple):
    """The rolls that lead to one row."""

    low: int
    high: int

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


class TableDice(NamedTuple):
    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number if self.number > 1 else ''}d{self.sides}"


def spans(weights: Sequence[int]) -> list[Span]:
    pairs = zip(weights, accumulate(weights), strict=True)
    return [Span(high - weight + 1, high) for weight, high in pairs]


def row_at(weights: Sequence[int], face: int) -> int:
    return bisect_left(list(accumulate(weights)), face)


def weights_of_spans(given: Sequence[Span], dice: TableDice) -> list[int]:
    """Refuses a gap or an overlap, as either would change the odds."""
    rolls = _D66_ROLLS if dice == (1, D66) and min(given).low > 1 else _rolls(dice)
    reached, fault = 0, ""
    for low, high in sorted(given):
        if outside := [end for end in (low, high) if not rolls[0] <= end <= rolls[-1]]:
            fault = fault or f"{outside[0]} is outside that"
        elif (start := bisect_left(rolls, low)) < reached:
            fault = fault or f"{low} has two entries"
        elif start > reached:
            break
        elif (reached := bisect_right(rolls, high)) == start:
            fault = fault or f"{low} cannot be rolled"
    if fault or reached < len(rolls):
        raise Refusal(
            f"Its rolls must be {rolls[0]} to {rolls[-1]}, once each, but "
            f"{fault or f'{rolls[reached]} has no entry'}; correct them, or head them with their "
            "dice, as in 2d6."
        )
    return [bisect_right(rolls, high) - bisect_left(rolls, low) for low, high in given]


def weights_of_shares(shares: Sequence[Fraction], most: int = limits.SIDES) -> list[int]:
    """Whole numbers in the same proportions."""
    scale = math.lcm(*(share.denominator for share in shares))
    weights = [int(share * scale) for share in shares]
    if scale > 1 or sum(weights) > most:
        common = math.gcd(*weights)
        weights = [weight // common for weight in weights]
    limits.at_most(sum(weights), most, "for a table's weights in all", "round them")
    return weights


@lru_cache(16)
def _rolls(dice: TableDice) -> Sequence[int]:
    """The total of every way that the dice can fall, in order."""
    limits.at_most(dice.sides**dice.number, limits.SIDES, "ways to roll a table", "use weights")
    faces = range(1, dice.sides + 1)
    return faces if dice.number == 1 else sorted(map(sum, product(faces, repeat=dice.number)))
