"""Dex @ X: no dice; succeed if Dex + WARD - KARMA is X or more."""

from fractions import Fraction

from msgspec import Struct

from rules.gamebook.effects import Score, score_fault
from rules.values import Stat


class DexTest(Struct, frozen=True, tag="dex"):
    difficulty: Stat
    dex: Score  # with PFS's bonus
    ward: Stat = 0
    karma: Stat = 0
    pfs: bool = False

    def fault(self) -> str:
        return score_fault("dex", self.dex, self.pfs)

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
