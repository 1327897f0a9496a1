"""A table's dice, and sets of their totals.

A set of totals is an int, whose lowest bit stands for the lowest total. With one, a roll can avoid
gaps and what a deck has dealt, at exact odds and without reading the table's rows.
"""

import math
import re
from bisect import bisect_left
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rules import limits, notation
from rules.dice import Dice
from rules.language import tr
from rules.notation import Notation
from rules.notation.odds import chances_at_least
from rules.refusal import Refusal
from rules.tables import table_odds
from rules.tables.table_odds import Span
from rules.text import shorten

_ONE_DIE = re.compile(r"1?d([1-9][0-9]{0,8})")


class Throw(NamedTuple):
    """Dice as they fell."""

    dice: str
    faces: tuple[int, ...]
    total: int


class Odds(NamedTuple):
    text: str
    low: int
    high: int
    possible: int  # the totals that can come up
    sum_of: Notation | None = None  # None for one plain die
    ways: tuple[int, ...] = ()  # to each total of a sum

    def totals(self, low: int, high: int) -> int:
        low, high = max(low, self.low), min(high, self.high)
        return ((1 << max(high - low + 1, 0)) - 1) << (low - self.low) & self.possible

    def spans(self, totals: int) -> list[Span]:
        runs = re.finditer("1+", f"{totals:b}"[::-1])
        return [Span(self.low + run.start(), self.low + run.end() - 1) for run in runs]

    def throw(self, dice: Dice) -> Throw:
        if self.sum_of:
            return throw(dice, self.sum_of)._replace(dice=self.text)
        return Throw(self.text, (face := dice(self.high),), face)

    def among(self, dice: Dice, totals: int) -> int:
        """One of these totals, with the odds of rolling again until one comes up."""
        if self.sum_of:
            weights = [ways * (totals >> at & 1) for at, ways in enumerate(self.ways)]
            return self.low + table_odds.row_at(weights, dice(sum(weights)))
        nth = dice(totals.bit_count())
        # A mask and not `%`, which is a long division on a number of 100,000 bits.
        return bisect_left(range(self.high), nth, key=lambda n: (totals & (1 << n) - 1).bit_count())


def one_die(sides: int) -> str:
    """“d66” means tens and units, so one die of 66 faces is written “1d66”."""
    return "1d66" if sides == notation.D66 else f"d{sides}"


def throw(dice: Dice, what: Notation) -> Throw:
    faces: list[int] = []

    def watched(sides: int) -> int:
        faces.append(dice(sides))
        return faces[-1]

    total = notation.roll(watched, what)[0].total
    return Throw(what.text, tuple(faces), total)


@lru_cache(256)
def odds(dice: str) -> Odds:
    if (die := _ONE_DIE.fullmatch(dice)) and dice != "d66":
        sides = int(die[1])
        limits.up_to(
            sides,
            limits.TABLE_FACES,
            "The limit is {limit} sides on a table's die; use a smaller one.",
        )
        return Odds(dice, 1, sides, (1 << sides) - 1)
    unfit = Refusal(
        tr("A table cannot be rolled on “{dice}”; use dice such as d20 or 2d6.", dice=shorten(dice))
    )
    try:
        read = notation.read(dice)
        ends = notation.roll(lambda sides: 1, read)[0], notation.roll(int, read)[0]
    except Refusal:
        raise unfit from None
    values = [
        [notation.value(term, end.dice[at]) for end in ends] for at, term in enumerate(read.terms)
    ]
    low, high = sum(map(min, values)), sum(map(max, values))
    if read.comment or read.repeats > 1 or high - low >= limits.TABLE_TOTALS:
        raise unfit
    chances = chances_at_least(read, list(range(low, high + 2)))
    if not chances or chances[0] != 1 or chances[-1] or max(-low, high) > limits.TABLE_FACES:
        raise unfit
    scale = math.lcm(*(chance.denominator for chance in chances))
    at_least = [chance.numerator * (scale // chance.denominator) for chance in chances]
    ways = tuple(this - above for this, above in pairwise(at_least))
    return Odds(dice, low, high, sum(1 << at for at, way in enumerate(ways) if way), read, ways)
