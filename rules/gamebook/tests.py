"""A hero takes a Hit, Dex or Wit test.

A test is a value that can be stored. `begin` makes one, and while it is `open` it takes moves
through `play`. Then `success` is final.
"""

from fractions import Fraction
from typing import Literal, TypeAlias, get_args

from msgspec import Struct
from msgspec.structs import replace

from rules.dice import Dice, d6s
from rules.gamebook import wit
from rules.gamebook.dex import DexTest
from rules.gamebook.effects import PFS_BONUS, Changed, use_pfs
from rules.gamebook.hero import WCF1, WPN, Hero, holds
from rules.gamebook.hit import HitTest, hit_chance, reroll_one
from rules.gamebook.solver import FACES, Verb, wit_chance
from rules.gamebook.wit import WitTest
from rules.language import tr
from rules.refusal import Refusal

Stat: TypeAlias = Literal["Hit", "Dex", "Wit"]
AnyTest: TypeAlias = HitTest | DexTest | WitTest


class Move(Struct, frozen=True):
    """In a Hit test, "reroll" and "auto" take WCF1's reroll and "stop" keeps it for later."""

    verb: Literal["flip", "raise", "reroll", "auto", "stop"]
    face: int = 1  # of the die to act on


AUTO, STOP = Move("auto"), Move("stop")
MOVES: dict[tuple[str, int], Move] = {
    (move.verb, move.face): move
    for move in (AUTO, STOP, *(Move(verb, face) for verb in get_args(Verb) for face in FACES))
}


def stat_of(test: AnyTest) -> Stat:
    return "Hit" if isinstance(test, HitTest) else "Dex" if isinstance(test, DexTest) else "Wit"


def end_encounter(hero: Hero) -> Hero:
    return replace(hero, wcf1_spent=False) if hero.wcf1_spent else hero


def wcf1_ready(hero: Hero) -> bool:
    return not hero.wcf1_spent and holds(hero, WCF1)


def chance(hero: Hero, stat: Stat, difficulty: int, pfs: bool = False) -> Fraction:
    """The exact chance with best play, in the hero's present encounter."""
    hero, score = _prepare(hero, stat, difficulty, pfs)
    if stat == "Hit":
        return hit_chance(score, difficulty, holds(hero, WPN), wcf1_ready(hero))
    if stat == "Dex":
        return DexTest(difficulty, score, hero.ward, hero.karma).chance
    return wit_chance(score, difficulty)


def begin(
    hero: Hero, stat: Stat, difficulty: int, dice: Dice, pfs: bool = False
) -> tuple[Hero, AnyTest]:
    """Pay for PFS, and roll. The encounter goes on unless `end_encounter` came first."""
    hero, score = _prepare(hero, stat, difficulty, pfs)
    if stat == "Hit":
        return hero, HitTest(difficulty, d6s(dice, score), holds(hero, WPN), wcf1_ready(hero), pfs)
    if stat == "Dex":
        return hero, DexTest(difficulty, score, hero.ward, hero.karma, pfs)
    return hero, wit.settled(WitTest(score, d6s(dice, difficulty), pfs))


def take(
    hero: Hero,
    stat: Stat,
    difficulty: int,
    dice: Dice,
    pfs: bool = False,
    typed: Hero | None = None,
) -> tuple[Changed, AnyTest]:
    """Like `begin`, with what was paid. `typed` takes the test in place of the hero, who pays."""
    _, test = begin(typed or hero, stat, difficulty, dice, pfs)
    return pay(hero, pfs), test


def pay(hero: Hero, pfs: bool) -> Changed:
    return use_pfs(hero) if pfs else (hero, ())


def play(hero: Hero, test: AnyTest, move: Move, dice: Dice) -> tuple[Hero, AnyTest]:
    if isinstance(test, DexTest) or not test.open:
        raise Refusal(tr("That test is over; go on with the story."))
    if isinstance(test, HitTest):
        return _play_hit(hero, test, move, dice)
    if move.verb == "auto":
        return hero, wit.auto(test, dice)
    if move.verb == "stop":
        return hero, replace(test, given_up=True)
    return hero, wit.act(test, move.verb, move.face, dice)


def _play_hit(hero: Hero, test: HitTest, move: Move, dice: Dice) -> tuple[Hero, HitTest]:
    if move.verb == "stop":
        return hero, replace(test, accepted=True)
    if move not in (AUTO, Move("reroll")):
        raise Refusal(tr("WCF1 only rerolls a die that shows 1; reroll it or accept the failure."))
    if not wcf1_ready(hero):
        raise Refusal(
            tr("{name} has no WCF1 reroll left in this encounter; the roll stands.", name=hero.name)
        )
    return replace(hero, wcf1_spent=True), reroll_one(test, dice)


def _prepare(hero: Hero, stat: Stat, difficulty: int, pfs: bool) -> tuple[Hero, int]:
    """The hero once PFS is paid for, and the score that the test uses."""
    if stat == "Wit" and not 1 <= difficulty <= wit.MOST_DICE:
        raise Refusal(
            tr(
                "A Wit test rolls 1 to {most_dice} dice; give a difficulty in that range.",
                most_dice=wit.MOST_DICE,
            )
        )
    score: int = getattr(hero, stat.lower())
    return pay(hero, pfs)[0], score + PFS_BONUS * pfs
