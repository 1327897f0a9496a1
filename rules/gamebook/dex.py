"""Dex @ X: no dice; succeed if Dex + WARD - KARMA is X or more."""

from fractions import Fraction

from msgspec import Struct


class DexTest(Struct, frozen=True, tag="dex"):
    difficulty: int
    dex: int  # with PFS's bonus
    ward: int = 0
    karma: int = 0
    pfs: bool = False

    @property
    def total(self) -> int:
        return self.dex + self.ward - self.karma

    @property
    def success(self) -> bool:
        return self.total >= self.difficulty

    @property
    def open(self) -> bool:
        return False

    @property
    def chance(self) -> Fraction:
        return Fraction(self.success)
