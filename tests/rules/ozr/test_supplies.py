"""What an encounter check of 4 may use up."""

from rules.ozr import gear
from rules.ozr.adventurer import Adventurer, Item


def test_broken_and_protecting_items_are_not_expendable():
    torches = Item("Torches", 5)
    items = Item("Lantern", broken=True), torches, Item("Shield", protects=True)
    assert gear.expendables(Adventurer("Maud", items=items)) == [torches]
