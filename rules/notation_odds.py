"""The exact chance of a total.

The ways to roll each total are the coefficients of a polynomial. Each polynomial is packed into
one integer, `width` bits to a coefficient, so that Python's multiplication does the convolving.
"""

from fractions import Fraction
from math import comb, prod

from rules import limits
from rules.notation import D66, Notation, Term

# Past these, the sums would keep other players waiting.
_MOST_BITS = 400_000
_MOST_STEPS = 12_000


def chances_at_least(notation: Notation, totals: list[int]) -> list[Fraction] | None:
    """The chance of each total or more, or None if there are too many dice to work it out."""
    terms = [term for term in notation.terms if term.sides]
    if sum(map(_steps, terms)) > _MOST_STEPS:
        return None
    dice = [_ways(term) for term in terms]
    pairs = list(zip(terms, dice, strict=True))
    all_ways = prod(sum(die.values()) ** term.number for term, die in pairs)
    width = all_ways.bit_length() + 1
    if width * sum(term.keep * (max(die) - min(die)) for term, die in pairs) > _MOST_BITS:
        return None
    packed = prod(_packed(term, die, width) for term, die in pairs)
    lowest = sum(term.keep * min(die) for term, die in pairs)
    lowest += sum(term.times * term.number for term in notation.terms if not term.sides)
    # Like casting out nines, the remainder is the sum of the coefficients that are left.
    return [
        Fraction((packed >> width * max(total - lowest, 0)) % (2**width - 1), all_ways)
        for total in totals
    ]


def _steps(term: Term) -> int:
    faces = term.sides * (limits.EXPLOSIONS + 1 if term.explodes else 1)
    return faces * (1 if term.keep == term.number else term.number**2)


def _ways(term: Term) -> dict[int, int]:
    """The ways for one die to add each value, with those that would be kept first."""
    if term.sides == D66:
        ways = {10 * tens + units: 1 for tens in range(1, 7) for units in range(1, 7)}
    else:
        most = limits.EXPLOSIONS if term.explodes else 0
        ways = {
            blasts * term.sides + face: term.sides ** (most - blasts)
            for blasts in range(most + 1)
            for face in range(1, term.sides + (blasts == most))
        }
    return {face * term.times: ways[face] for face in sorted(ways, reverse=term.highest)}


def _packed(term: Term, die: dict[int, int], width: int) -> int:
    lowest = min(die)
    if term.keep == term.number:
        return int(
            sum(ways << width * (face - lowest) for face, ways in die.items()) ** term.number
        )
    # Deal out the faces, best first. `dealt[n]` is the polynomial with n dice showing one so far.
    dealt = [1] + [0] * term.number
    for face, ways in die.items():
        for done in reversed(range(term.number)):
            for more in range(1, term.number - done + 1):
                kept = min(more, max(term.keep - done, 0))
                choices = comb(term.number - done, more) * ways**more
                dealt[done + more] += dealt[done] * choices << width * kept * (face - lowest)
    return dealt[-1]
