"""A new adventurer, who can play at once and finish choosing later."""

import re

from msgspec.structs import replace

from rules import limits, text
from rules.dice import Dice, pick
from rules.language import trn
from rules.ozr import gear, growth, lists
from rules.ozr.adventurer import Adventurer, Item, Trait
from rules.ozr.item_names import sort_of
from rules.refusal import Refusal
from rules.vocabulary import and_pattern


def new_adventurer(name: str, pronouns: str = "", look: str = "") -> Adventurer:
    return Adventurer(
        name,
        pronouns,
        look,
        luck=1,
        traits=(Trait(""),),
        items=(Item(lists.called(lists.TORCHES), 6), Item(lists.called(lists.RATIONS), 7)),
        weapons_due=1,
        equipment_due=3,
    )


def take_weapon(adventurer: Adventurer, name: str) -> Adventurer:
    listed = lists.ware(name)
    weapon = Item(lists.called(listed.name) if listed else name, protects=True)
    return replace(gear.gain(adventurer, weapon), weapons_due=adventurer.weapons_due - 1)


def take_equipment(adventurer: Adventurer, name: str) -> Adventurer:
    listed = lists.ware(name)
    item = listed.item() if listed else gear.new_item(name)
    return replace(gear.gain(adventurer, item), equipment_due=adventurer.equipment_due - 1)


def take_kit(adventurer: Adventurer, line: str) -> Adventurer:
    """A weapon and equipment, typed as a list. Whatever it leaves out is still to be chosen."""
    parts = re.split(rf"(?i)[,;，、](?: ?{and_pattern(sure=True)} )?", line)
    names = [name for part in parts for name in _things(part.strip(" .")) if name]
    for name in names:
        limits.up_to(
            len(name), limits.NAME, "The limit is {limit} characters in a name; shorten it."
        )
    weapons = [name for name in names if sort_of(name) == "weapon"]
    strange = [name for name in names if _is_strange(name)]
    if weapons and adventurer.weapons_due:
        adventurer = take_weapon(adventurer, names.pop(names.index(weapons[0])))
    elif strange and adventurer.weapons_due and len(names) > adventurer.equipment_due:
        # One of them must be the weapon. Its player is asked which.
        adventurer = take_equipment(adventurer, names.pop(names.index(strange[0])))
        adventurer = _in_place_of_a_weapon(adventurer)
    if len(names) > adventurer.equipment_due:
        raise Refusal(
            trn(
                "Besides a weapon, that is {n} piece of gear ({names}); keep {most}.",
                "Besides a weapon, that is {n} pieces of gear ({names}); keep {most}.",
                len(names),
                names=text.listed(names),
                most=adventurer.equipment_due,
            )
        )
    for name in names:
        adventurer = take_equipment(adventurer, name)
    return adventurer


def unknown(adventurer: Adventurer) -> list[Item]:
    """The items whose names do not say what they are, and of which nobody has said it."""
    untold = (item for item in adventurer.items if not (item.protects or item.supply))
    return [item for item in untold if _is_strange(item.name)]


def as_weapon(adventurer: Adventurer, name: str) -> Adventurer:
    """What was taken for equipment is a weapon, so that choice is made and another is open."""
    adventurer = gear.count_as(adventurer, name, "gear", protects=True)
    return _in_place_of_a_weapon(adventurer) if adventurer.weapons_due else adventurer


def _in_place_of_a_weapon(adventurer: Adventurer) -> Adventurer:
    return replace(adventurer, weapons_due=0, equipment_due=min(adventurer.equipment_due + 1, 3))


def _is_strange(name: str) -> bool:
    return not lists.ware(name) and sort_of(name) == "gear"


def _things(part: str) -> list[str]:
    """“Rope and chalk” is two things, but “Flint and steel” is one."""
    names = re.split(f"(?i) {and_pattern(sure=True)} ", part)
    return names if any(lists.ware(name) or lists.protects(name) for name in names) else [part]


def traits_on_offer(adventurer: Adventurer) -> list[str]:
    return [name for name in lists.TRAITS if not growth.has_trait(adventurer, name)]


def roll_the_rest(dice: Dice, adventurer: Adventurer) -> Adventurer:
    """Let the dice make every choice that is still open."""
    while growth.unnamed(adventurer) and (traits := traits_on_offer(adventurer)):
        adventurer = growth.name_trait(adventurer, pick(dice, traits))
    if adventurer.weapons_due:
        adventurer = take_weapon(adventurer, pick(dice, lists.WEAPONS).name)
    while adventurer.equipment_due:
        held = {lists.ware(item.name) for item in adventurer.items}
        fresh = [ware for ware in lists.EQUIPMENT if ware not in held]
        adventurer = take_equipment(adventurer, pick(dice, fresh or lists.EQUIPMENT).name)
    return adventurer
