"""Hirelings and mules. They save and take harm as OZR's people do; their keep is ours."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules import limits
from rules.dice import Dice
from rules.ozr import gear, monsters
from rules.ozr.adventurer import Adventurer, Item, crossed_out, swap_trait
from rules.ozr.monsters import Foe
from rules.ozr.saves import SaveRoll


def pack(person: Foe) -> Adventurer:
    """What they carry, in the form that the rules of gear take."""
    return Adventurer(person.name, items=person.items)


def carrying(person: Foe, items: Sequence[Item]) -> Foe:
    # A count of harms would stop matching once a broken thing changed hands.
    stacks = gear.restacked(items)
    limits.at_most(len(stacks), limits.GEAR, "kinds of item on a follower", "take something back")
    return replace(person, items=stacks, harms=0)


def hurt(person: Foe, loss: monsters.Loss = None) -> Foe:
    return replace(monsters.harm_foe(person, loss), harms=0)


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


def starve(dice: Dice, person: Foe, days: int) -> tuple[Foe, list[SaveRoll]]:
    """A save against exhaustion for each day without food."""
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
