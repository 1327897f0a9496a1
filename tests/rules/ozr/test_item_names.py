"""Gear and food by what they are."""

import pytest

from rules.ozr import gear, lists
from rules.ozr.adventurer import Adventurer, Item
from rules.ozr.item_names import PROTECTING, counted, sort_of

NAMES = {
    "weapon": "Longsword; Shortbow; Sword +1; +2 War-hammer; Crossbow, light; Throwing knives; "
    "Morning star; Axes; Épée; Pair of daggers; Staff of Fire; Spear (d8, bulky); BROADSWORD",
    "armour": "Breastplate; Chain shirt; Plate; Half plate; Suit of plate; Coat of mail; Greaves; "
    "Studded leather; Leather armor +1; Father’s helm",
    "shield": "Buckler; Kite shield; Shield with a red boar",
    "food": "Iron rations; ration; Rations, iron; Hard tack; Loaves of bread; Bag of apples; "
    "7 days of food; Dried meat; Trail rations (3 uses)",
    "light": "Torch; Bundle of torches; Lantern, hooded; Tallow candles; Oil lamp",
    "gear": "Sword-shaped brooch; Bowl; Torchbearer's contract; Rainbow; Elbow grease; Lamp oil; "
    "Silver plate; Chain; Leather boots; Crossbow bolts; Scroll of shield; Toy sword; Distaff; "
    "Poisoned apple; Dog food; Bone meal; Apple of youth; Ration book; Beef, whole cow; +1; ???",
}


@pytest.mark.parametrize("sort", NAMES)
def test_an_item_is_known_by_its_name(sort):
    assert [name for name in NAMES[sort].split("; ") if sort_of(name) != sort] == []


def test_names_agree_with_the_price_list():
    assert [w.name for w in lists.WARES if w.protects != (sort_of(w.name) in PROTECTING)] == []


@pytest.mark.parametrize(
    ("typed", "name", "number"),
    [
        ("Iron rations ×7", "Iron rations", 7),
        ("Arrows x20", "Arrows", 20),
        ("Torches (6)", "Torches", 6),
        ("Rations (7 days)", "Rations", 7),
        ("Rations (iron, 7 days)", "Rations (iron)", 7),
        ("3 days' worth of food", "food", 3),
        ("A week of rations", "rations", 7),
        ("Rations (three day’s worth)", "Rations", 3),
        ("Torch (3 uses)", "Torch (3 uses)", 1),
        ("Key (13)", "Key (13)", 1),
        ("Box 2", "Box 2", 1),
        ("×7", "×7", 1),
    ],
)
def test_a_number_in_a_name(typed, name, number):
    assert counted(typed) == (name, number)


def test_rations_are_eaten_first_and_a_pack_a_day_at_a_time():
    pack = Item("Cheese", 2), Item("Iron rations (3 days)"), Item("Rations", broken=True)
    maud = Adventurer("Maud", items=pack)
    assert [gear.days_of_food(gear.eat(maud, days)) for days in range(7)] == [5, 4, 3, 2, 1, 0, 0]
    assert set(gear.eat(maud, 1).items) == {pack[0], pack[2], Item("Iron rations", 2)}
