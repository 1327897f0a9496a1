"""Xp and new traits."""

from msgspec.structs import replace

from rules import limits
from rules.language import tr
from rules.ozr import lists
from rules.ozr.adventurer import Adventurer, Trait, swap_trait
from rules.refusal import Refusal
from rules.text import fold

SESSION_XP = 1


def xp_needed(adventurer: Adventurer) -> int:
    """The next trait needs more xp than one has traits, crossed-out ones included."""
    return len(adventurer.traits) + 1


def gain_xp(adventurer: Adventurer, amount: int) -> Adventurer:
    for _ in range(amount):
        adventurer = replace(adventurer, xp=min(adventurer.xp + 1, limits.STAT))
        if adventurer.xp >= xp_needed(adventurer) and len(adventurer.traits) < limits.TRAITS:
            adventurer = replace(gain_trait(adventurer), xp=0)
    return adventurer


def gain_trait(adventurer: Adventurer, name: str = "") -> Adventurer:
    """Every new trait, however gained, brings 1 luck."""
    _check_new(adventurer, name)
    traits = (*adventurer.traits, Trait(lists.called(name)))
    limits.up_to(
        len(traits),
        limits.TRAITS,
        "The limit is {limit} traits; remove one first.",
        remedy="correct",
    )
    return replace(adventurer, traits=traits, luck=min(adventurer.luck + 1, limits.STAT))


def unnamed(adventurer: Adventurer) -> list[Trait]:
    return [trait for trait in adventurer.traits if not trait.name]


def name_trait(adventurer: Adventurer, name: str) -> Adventurer:
    _check_new(adventurer, name)
    waiting = unnamed(adventurer)[0]
    traits = swap_trait(adventurer.traits, waiting, replace(waiting, name=lists.called(name)))
    return replace(adventurer, traits=traits)


def has_trait(adventurer: Adventurer, name: str) -> bool:
    return fold(lists.trait(name)) in (fold(lists.trait(each.name)) for each in adventurer.traits)


def _check_new(adventurer: Adventurer, name: str) -> None:
    if name and has_trait(adventurer, name):
        raise Refusal(
            tr(
                "{name} has the trait {trait} already; pick another.",
                name=adventurer.name,
                trait=lists.called(name),
            )
        )
