"""What a rule is handed in place of randomness."""

from collections.abc import Callable, Sequence
from typing import TypeAlias, TypeVar

T = TypeVar("T")

Dice: TypeAlias = Callable[[int], int]
"""Rolls one die with the given number of sides and returns its face, from 1 up."""

USUAL_DICE = 4, 6, 8, 10, 12, 20, 100


def d6s(dice: Dice, count: int) -> tuple[int, ...]:
    return tuple(dice(6) for _ in range(count))


def pick(dice: Dice, options: Sequence[T]) -> T:
    return options[dice(len(options)) - 1]
