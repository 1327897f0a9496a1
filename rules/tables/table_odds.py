"""The odds of a random table. Each row has a weight: its share of the faces of one die."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from rules import limits


class Span(NamedTuple):
    """The rolls that lead to one row."""

    low: int
    high: int

    def __str__(self) -> str:
        return str(self.low) if self.low == self.high else f"{self.low}–{self.high}"


def spans(weights: Sequence[int]) -> list[Span]:
    pairs = zip(weights, accumulate(weights), strict=True)
    return [Span(high - weight + 1, high) for weight, high in pairs]


def row_at(weights: Sequence[int], face: int) -> int:
    return bisect_left(list(accumulate(weights)), face)


def weights_of_shares(shares: Sequence[Fraction], most: int) -> list[int]:
    """Whole numbers in the same proportions."""
    scale = math.lcm(*(share.denominator for share in shares))
    weights = [int(share * scale) for share in shares]
    if scale > 1 or sum(weights) > most:
        common = math.gcd(*weights)
        weights = [weight // common for weight in weights]
    limits.up_to(
        sum(weights), most, "The limit is {limit} for a table's weights in all; round them."
    )
    return weights
