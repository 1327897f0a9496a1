"""The exact chance of a total, where it can be had in a few milliseconds.

The ways to roll each total are the coefficients of a polynomial. To add dice, each polynomial is
packed into one integer, so that Python's multiplication does the convolving. Every step is paid
for beforehand out of one allowance, so that no line keeps other players waiting.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, product
from math import comb, gcd, pow, prod
from typing import TypeAlias

from rules import limits
from rules.notation.terms import (
    OPERATIONS,
    Clamp,
    Cut,
    Explode,
    Implode,
    Notation,
    Reroll,
    Shift,
    Sieve,
    Step,
    Term,
)

_Ways: TypeAlias = dict[int, int]
_Worth: TypeAlias = Callable[[int], int]

_ALLOWANCE = 42_000  # in steps, each about as long as one turn of a short loop


class _Unknown(Exception):
    """There is no quick way to the exact chance."""


def chances_at_least(notation: Notation, totals: list[int]) -> list[Fraction] | None:
    """The chance of each total or more, or None if there are too many dice to work it out."""
    return Odds().at_least(notation, totals)


class Odds:
    """The rolls of one line share one of these, and so one allowance."""

    def __init__(self) -> None:
        self._left = _ALLOWANCE

    def at_least(self, notation: Notation, totals: Sequence[int]) -> list[Fraction] | None:
        try:
            ways = self._sum(map(self._term, notation.terms))
        except (_Unknown, ZeroDivisionError):
            return None
        order = sorted(ways)
        below = [0, *accumulate(ways[total] for total in order)]
        return [1 - Fraction(below[bisect_left(order, total)], below[-1]) for total in totals]

    def _pay(self, steps: float) -> None:
        if steps > self._left:
            raise _Unknown
        self._left -= int(steps)

    def _tally(self, size: int, pairs: Iterable[tuple[int, int]]) -> _Ways:
        self._pay(size)
        ways: _Ways = defaultdict(int)
        for total, count in pairs:
            ways[total] += count
        return ways

    def _mapped(self, ways: _Ways, worth: _Worth, cost: int = 1) -> _Ways:
        return self._tally(len(ways) * cost, ((worth(face), n) for face, n in ways.items()))

    def _term(self, term: Term) -> _Ways:
        parts = [self._term(part) for part in term.parts]
        if term.sides:
            ways = self._dice(term)
        elif term.operator in OPERATIONS:
            ways = self._paired(parts[0], parts[1], OPERATIONS[term.operator])
        elif term.steps:
            ways = self._set(term, parts)
        else:
            ways = self._sum(parts) if parts else {term.number: 1}
        return ways if term.times == 1 else self._mapped(ways, term.times.__mul__)

    def _paired(self, left: _Ways, right: _Ways, operation: Callable[[int, int], int]) -> _Ways:
        pairs = ((operation(a, b), m * n) for a, m in left.items() for b, n in right.items())
        return self._tally(_pairing(left, right), pairs)

    def _sum(self, parts: Iterable[_Ways]) -> _Ways:
        ways, *others = parts
        for other in others:
            stride = gcd(_stride(ways), _stride(other)) or 1
            width = _width(sum(ways.values()) * sum(other.values()))
            size = (_span(ways) + _span(other)) // stride + 1
            if _pairing(ways, other) <= _packing(size, width):
                ways = self._paired(ways, other, int.__add__)
            else:
                self._pay(_packing(size, width))
                packed = _pack(ways, stride, width) * _pack(other, stride, width)
                ways = _unpack(packed, min(ways) + min(other), stride, width)
        return ways

    def _several(self, die: _Ways, number: int) -> _Ways:
        if number == 1:
            return die
        stride, width = _stride(die) or 1, _width(sum(die.values()) ** number)
        self._pay(_packing(_span(die) // stride * number + 1, width))
        return _unpack(_pack(die, stride, width) ** number, min(die) * number, stride, width)

    def _dice(self, term: Term) -> _Ways:
        self._pay(term.sides // 2)
        die, steps = dict.fromkeys(term.faces, 1), list(term.steps)
        number, cost = term.number, 4 if term.scores else 1
        while steps and isinstance(step := steps[0], Reroll | Clamp | Shift | Explode | Cut):
            if isinstance(step, Reroll):
                die = self._rerolled(term, die, step)
            elif isinstance(step, Clamp | Shift):
                die = self._mapped(die, step.of, 2)
            elif isinstance(step, Explode) and step.joined and Implode not in map(type, steps):
                die = self._exploded(term, die, step, None, int)
            elif isinstance(step, Cut) and len(ranks := step.left(range(number))) == 1:
                die, number = self._ranked(die, number, ranks, int), 1
            else:
                break
            steps.pop(0)
        explode = next((step for step in steps[:2] if isinstance(step, Explode)), None)
        implode = next((step for step in steps[:2] if isinstance(step, Implode)), None)
        if explode or implode:
            if steps[bool(explode) + bool(implode) :] or (explode and explode.joined and cost > 1):
                raise _Unknown  # how many dice there are to choose from is itself left to chance
            return self._several(self._exploded(term, die, explode, implode, term.worth), number)
        ranks, worth = _choice(term, number, steps)
        if len(ranks) == number:
            return self._several(self._mapped(die, worth, cost + len(steps)), number)
        return self._ranked(die, number, ranks, worth)

    def _rerolled(self, term: Term, die: _Ways, reroll: Reroll) -> _Ways:
        self._pay(term.sides * 2)
        fresh = [face for face in term.faces if not (reroll.again and face in reroll.faces)]
        lost = sum(n for face, n in die.items() if face in reroll.faces)
        stay = [(face, n * len(fresh)) for face, n in die.items() if face not in reroll.faces]
        return self._tally(len(die) * 2, [*stay, *((face, lost) for face in fresh if lost)])

    def _exploded(
        self,
        term: Term,
        die: _Ways,
        explode: Explode | None,
        implode: Implode | None,
        worth: _Worth,
    ) -> _Ways:
        """What one die comes to, with all that it sets off."""
        fresh = dict.fromkeys(term.faces, 1)
        sequels: list[tuple[range, _Ways]] = []
        if explode:
            more = self._mapped(fresh, worth, 3)
            for _ in range(limits.EXPLOSIONS - 1 if explode.again else 0):
                more = self._followed(fresh, worth, [(explode.faces, more)])
            sequels.append((explode.faces, more))
        if implode:
            sequels.append((implode.faces, self._mapped(fresh, int.__neg__)))
        return self._followed(die, worth, sequels)

    def _followed(self, die: _Ways, worth: _Worth, sequels: list[tuple[range, _Ways]]) -> _Ways:
        """A die's worth, plus the extra dice that its exploding or imploding faces bring."""
        self._pay(len(die) * 5)
        groups: dict[tuple[bool, ...], _Ways] = defaultdict(lambda: defaultdict(int))
        for face, count in die.items():
            groups[tuple(face in faces for faces, _ in sequels)][worth(face)] += count
        sizes = [sum(ways.values()) for _, ways in sequels]
        whole, ways = prod(sizes), defaultdict[int, int](int)
        for called, group in groups.items():
            due = [at for at in range(len(sequels)) if called[at]]
            first = {face: n * whole // prod(sizes[at] for at in due) for face, n in group.items()}
            for at in due:
                first = self._paired(first, sequels[at][1], int.__add__)
            if len(first) > len(ways):
                first, ways = ways, defaultdict(int, first)
            for total, count in first.items():
                ways[total] += count
        return ways

    def _ranked(self, die: _Ways, number: int, ranks: range, worth: _Worth) -> _Ways:
        """The worth of the dice of some ranks, counted from the lowest."""
        if len(ranks) == 1 and ranks[0] in (0, number - 1):
            self._pay(len(die) * (4 + _width(sum(die.values())) * number // 16))
            order = sorted(die, reverse=ranks[0] == 0)
            within = [0, *(count**number for count in accumulate(die[face] for face in order))]
            gains = zip(order, within[:-1], within[1:], strict=True)
            return self._tally(len(die), ((worth(face), high - low) for face, low, high in gains))
        self._pay(len(die) * 4)
        worths = {face: worth(face) for face in die}
        lowest, width = min(worths.values()), _width(sum(die.values()) ** number)
        size = (max(worths.values()) - lowest) * len(ranks) + 1
        self._pay(
            size * 2 + len(die) * comb(number + 1, 2) * (3 + size * width * (40 + width) / 50_000)
        )
        # Deal out the faces, lowest first. `dealt[n]` is the polynomial with n dice dealt so far.
        dealt = [1] + [0] * number
        for face in sorted(die):
            shift = 8 * width * (worths[face] - lowest)
            for done in reversed(range(number)):
                for more in range(1, number - done + 1):
                    kept = max(min(done + more, ranks.stop) - max(done, ranks.start), 0)
                    choices = comb(number - done, more) * die[face] ** more
                    dealt[done + more] += dealt[done] * choices << shift * kept
        return _unpack(dealt[-1], lowest * len(ranks), 1, width)

    def _set(self, term: Term, parts: list[_Ways]) -> _Ways:
        ranks, worth = _choice(term, len(parts), term.steps)
        pairs = (
            (
                sum(map(worth, sorted(totals)[ranks.start : ranks.stop])),
                prod(map(dict.__getitem__, parts, totals)),
            )
            for totals in product(*parts)
        )
        bits = sum(_width(sum(part.values())) for part in parts)
        return self._tally(prod(map(len, parts)) * (6 + 3 * len(parts) + bits // 16), pairs)


def _choice(term: Term, number: int, steps: Sequence[Step]) -> tuple[range, _Worth]:
    """The ranks that are kept, and what a die among them is worth."""
    ranks = range(number)
    sieves: list[Sieve] = []
    for step in steps:
        if isinstance(step, Sieve):
            sieves.append(step)
        elif isinstance(step, Cut) and not sieves:
            ranks = step.left(ranks)
        else:
            raise _Unknown
    if not sieves:
        return ranks, term.worth if term.scores else int
    return ranks, lambda face: term.worth(face) * all(s.keeps == (face in s.faces) for s in sieves)


def _span(ways: _Ways) -> int:
    return max(ways) - min(ways)


def _stride(ways: _Ways) -> int:
    lowest = min(ways)
    return gcd(*(total - lowest for total in ways))


def _width(all_ways: int) -> int:
    """The bytes that hold any one coefficient."""
    return all_ways.bit_length() // 8 + 1


def _pairing(left: _Ways, right: _Ways) -> int:
    bytes_multiplied = _width(sum(left.values())) * _width(sum(right.values()))
    return len(left) * len(right) * (8 + bytes_multiplied // 250) // 6


def _packing(size: int, width: int) -> float:
    """Python multiplies long numbers by Karatsuba's method."""
    return size * 3 + pow(min(size * width, 10**9), 1.585) / 900


def _pack(ways: _Ways, stride: int, width: int) -> int:
    totals = range(min(ways), max(ways) + 1, stride)
    return int.from_bytes(
        b"".join(ways.get(t, 0).to_bytes(width, "little") for t in totals), "little"
    )


def _unpack(packed: int, lowest: int, stride: int, width: int) -> _Ways:
    raw = packed.to_bytes(_width(packed), "little")
    counts = (int.from_bytes(raw[at : at + width], "little") for at in range(0, len(raw), width))
    return {lowest + at * stride: count for at, count in enumerate(counts) if count}
