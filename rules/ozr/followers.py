"""Hirelings and mules. They save and take harm as OZR's people do. Wages and food are our rules."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rules import limits
from rules.dice import Dice
from rules.ozr import gear, monsters
from rules.ozr.adventurer import Adventurer, Item, Trait, crossed_out, swap_trait
from rules.ozr.monsters import Foe
from rules.ozr.saves import SaveRoll

UNTOLD = (Trait(""),)  # the traits of one who was hired with none given


def pack(person: Foe) -> Adventurer:
    """What they carry, in the form that the rules of gear take."""
    return Adventurer(person.name, items=person.items)


def carrying(person: Foe, items: Sequence[Item]) -> Foe:
    # `harms` is 0 on a follower, as it would be wrong once a broken item was handed on.
    stacks = gear.restacked(items)
    limits.up_to(
        len(stacks),
        limits.GEAR,
        "The limit is {limit} kinds of item on a follower; take something back.",
    )
    return replace(person, items=stacks, harms=0)


def hurt(person: Foe, loss: monsters.Loss = None) -> Foe:
    return replace(monsters.harm_foe(person, loss), harms=0)


class Keep(NamedTuple):
    """How a follower's wages or food are found."""

    common: list[int]  # from each find in the stash, or each follower's pack
    party: list[int]  # from each adventurer
    short: int


def wages(owed: int, wage: int, dawns: int) -> int:
    return min(owed + wage * dawns, limits.NUMBER)


def keep(due: int, common: Sequence[int], party: Sequence[int]) -> Keep:
    """Draw on the common stocks in order, and then on the adventurers who have most."""
    drawn = []
    for stock in common:
        drawn.append(min(due, stock))
        due -= drawn[-1]
    levied = levy(due, party)
    return Keep(drawn, levied, due - sum(levied))


def mouths_fed(dawns: int, common: Sequence[int], party: Sequence[int]) -> int:
    """How many followers those days of food will keep, once the adventurers have eaten."""
    return (sum(common) + sum(max(days - dawns, 0) for days in party)) // dawns


def levy(amount: int, stocks: Sequence[int]) -> list[int]:
    """What each gives towards an amount, as far as they can: those who have most give first."""
    low, high = 0, max(stocks, default=0)  # to find the level that the richest come down to
    while low < high:
        level = (low + high) // 2
        if sum(max(stock - level, 0) for stock in stocks) <= amount:
            high = level
        else:
            low = level + 1
    given = [max(stock - low, 0) for stock in stocks]
    level_with = [at for at, stock in enumerate(stocks) if stock >= low > 0]
    for at in level_with[: amount - sum(given)]:
        given[at] += 1
    return given


def wear_down(dice: Dice, person: Foe, days: int) -> tuple[Foe, list[SaveRoll]]:
    """A save against exhaustion for each day without food or rest."""
    rolls: list[SaveRoll] = []
    while len(rolls) < days and person.fate == "standing":
        rolls.append(monsters.foe_saves(dice, person))
        person = person if rolls[-1].success else hurt(person)
    return person, rolls


def mended(person: Foe) -> Foe:
    """A week's rest with care restores one trait."""
    for lost in crossed_out(person.traits)[:1]:
        return replace(person, traits=swap_trait(person.traits, lost, replace(lost, lost=False)))
    return person
