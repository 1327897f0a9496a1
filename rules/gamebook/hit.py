"""Hit @ X: roll as many dice as Hit, and succeed if any shows X or more."""

from fractions import Fraction
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules.dice import Dice
from rules.gamebook.effects import MOST_SCORE, PFS_BONUS, score_fault
from rules.values import Face, Stat


def hit_chance(hit: int, difficulty: int, wpn: bool = False, wcf1: bool = False) -> Fraction:
    """`wcf1`: its reroll is at hand, and is taken whenever the roll fails."""
    missing_faces = min(max(difficulty - wpn - 1, 0), 6)
    miss = Fraction(missing_faces, 6)
    failure = miss**hit
    if wcf1 and missing_faces:
        with_a_one = failure - Fraction(missing_faces - 1, 6) ** hit
        failure -= with_a_one * (1 - miss)
    return 1 - failure


class HitTest(Struct, frozen=True, tag="hit"):
    difficulty: Stat
    rolled: Annotated[tuple[Face, ...], Meta(max_length=MOST_SCORE)]
    wpn: bool = False
    wcf1: bool = False  # its reroll was at hand when the dice were rolled
    pfs: bool = False
    reroll: Face | None = None  # what the 1 became
    accepted: bool = False  # the player kept the reroll for later

    def fault(self) -> str:
        if self.reroll and not replace(self, reroll=None).open:
            return "“reroll” needs a 1 that WCF1 could have rerolled"
        if self.accepted and not replace(self, accepted=False).open:
            return "“accepted” needs a 1 that WCF1 could have rerolled"
        return score_fault("rolled", len(self.rolled), self.pfs)

    @property
    def hit(self) -> int:
        """The hero's Hit, without PFS's bonus."""
        return len(self.rolled) - PFS_BONUS * self.pfs

    @property
    def faces(self) -> tuple[int, ...]:
        """The dice after any reroll, and before WPN."""
        if self.reroll is None:
            return self.rolled
        one = self.rolled.index(1)
        return (*self.rolled[:one], self.reroll, *self.rolled[one + 1 :])

    @property
    def raised(self) -> bool:
        """Whether WPN raises the best die, which it does only when that helps."""
        return self.wpn and self.difficulty - 1 == max(self.faces, default=None)

    @property
    def best(self) -> int:
        return max(self.faces, default=0) + self.raised

    @property
    def success(self) -> bool:
        return self.best >= self.difficulty

    @property
    def open(self) -> bool:
        """Whether the test waits on WCF1's reroll: only while that could save it."""
        unused = self.wcf1 and self.reroll is None and not self.accepted
        return unused and not self.success and 1 in self.rolled and self.reroll_chance > 0

    @property
    def chance(self) -> Fraction:
        """The chance of success before the roll."""
        return hit_chance(len(self.rolled), self.difficulty, self.wpn, self.wcf1)

    @property
    def reroll_chance(self) -> Fraction:
        return hit_chance(1, self.difficulty, self.wpn)


def reroll_one(test: HitTest, dice: Dice) -> HitTest:
    return replace(test, reroll=dice(6))
