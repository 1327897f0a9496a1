"""The save: a d6 at or under luck."""

from fractions import Fraction
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from rules.dice import Dice, d6s
from rules.values import Face, Stat


class SaveRoll(Struct, frozen=True):
    faces: Annotated[tuple[Face, ...], Meta(min_length=1, max_length=2)]
    luck: Stat  # at the roll; for a monster, its useful traits

    @property
    def advantage(self) -> bool:
        return len(self.faces) > 1

    @property
    def kept(self) -> int:
        return min(self.faces)

    @property
    def success(self) -> bool:
        return self.kept <= highest_success(self.luck)


def highest_success(luck: int) -> int:
    """A 1 always succeeds and a 6 always fails."""
    return min(max(luck, 1), 5)


def roll_save(dice: Dice, luck: int, advantage: bool = False) -> SaveRoll:
    return SaveRoll(d6s(dice, 2 if advantage else 1), luck)


@lru_cache  # every save shows it, and fractions are slow
def save_chance(luck: int, advantage: bool = False) -> Fraction:
    miss = 1 - Fraction(highest_success(luck), 6)
    return 1 - (miss * miss if advantage else miss)


def can_buy(roll: SaveRoll, luck_now: int) -> bool:
    """Luck turns any failure, a 6 too, if there was luck at the roll and there is now."""
    return not roll.success and roll.luck > 0 and luck_now > 0
