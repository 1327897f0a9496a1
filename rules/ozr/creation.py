"""A new adventurer, who can play at once and finish choosing later."""

from msgspec.structs import replace

from rules.dice import Dice, pick
from rules.ozr import gear, growth, lists
from rules.ozr.adventurer import Adventurer, Item, Trait


def new_adventurer(name: str, pronouns: str = "", look: str = "") -> Adventurer:
    return Adventurer(
        name,
        pronouns,
        look,
        luck=1,
        traits=(Trait(""),),
        items=(Item(lists.TORCHES, 6), Item(lists.RATIONS, 7)),
        weapons_due=1,
        equipment_due=3,
    )


def take_weapon(adventurer: Adventurer, name: str) -> Adventurer:
    listed = lists.ware(name)
    weapon = Item(listed.name if listed else name, protects=True)
    return replace(gear.gain(adventurer, weapon), weapons_due=adventurer.weapons_due - 1)


def take_equipment(adventurer: Adventurer, name: str) -> Adventurer:
    listed = lists.ware(name)
    item = listed.item() if listed else gear.new_item(name)
    return replace(gear.gain(adventurer, item), equipment_due=adventurer.equipment_due - 1)


def traits_on_offer(adventurer: Adventurer) -> list[str]:
    return [name for name in lists.TRAITS if not growth.has_trait(adventurer, name)]


def roll_the_rest(dice: Dice, adventurer: Adventurer) -> Adventurer:
    """Let the dice make every choice that is still open."""
    while growth.unnamed(adventurer) and (traits := traits_on_offer(adventurer)):
        adventurer = growth.name_trait(adventurer, pick(dice, traits))
    if adventurer.weapons_due:
        adventurer = take_weapon(adventurer, pick(dice, lists.WEAPONS).name)
    while adventurer.equipment_due:
        held = {item.name for item in adventurer.items}
        fresh = [ware for ware in lists.EQUIPMENT if ware.name not in held]
        adventurer = take_equipment(adventurer, pick(dice, fresh or lists.EQUIPMENT).name)
    return adventurer
