"""OZR's example traits, weapons and equipment. Any others are allowed too."""

from typing import NamedTuple

from rules.ozr.adventurer import Item
from rules.ozr.item_names import PROTECTING, sort_of
from rules.text import fold, singulars

TRAITS = (
    *("Alert", "Big", "Charming", "Clever", "Cunning", "Daring", "Deceptive", "Devout"),
    *("Fierce", "Friendly", "Nimble", "Precise", "Quick", "Resolute", "Scary", "Small"),
    *("Sneaky", "Strong", "Tough", "Weird"),
)
TORCHES, RATIONS = "Torches", "Rations"


class Ware(NamedTuple):
    name: str
    price: int
    quantity: int = 1  # what the price buys
    protects: bool = False

    def item(self, lots: int = 1) -> Item:
        return Item(self.name, self.quantity * lots, self.protects)


WEAPONS = (
    Ware("Battle axe", 7, protects=True),
    Ware("Bow", 25, protects=True),
    Ware("Crossbow", 30, protects=True),
    Ware("Dagger", 3, protects=True),
    Ware("Mace", 5, protects=True),
    Ware("Polearm", 7, protects=True),
    Ware("Spear", 4, protects=True),
    Ware("Staff", 2, protects=True),
    Ware("Sword", 7, protects=True),
    Ware("War hammer", 5, protects=True),
)
EQUIPMENT = (
    Ware("Ammunition", 5, 20),
    Ware("Backpack", 5),
    Ware("Bedroll", 2),
    Ware("Book", 3),
    Ware("Bottle or vial", 1),
    Ware("Caltrops", 4),
    Ware("Candles", 1, 4),
    Ware("Canvas sheet", 1),
    Ware("Chainmail", 40, protects=True),
    Ware("Chalk", 1, 12),
    Ware("Crowbar", 10),
    Ware("Grappling hook", 25),
    Ware("Helmet", 10, protects=True),
    Ware("Ink", 5),
    Ware("Iron spikes", 3, 12),
    Ware("Lantern", 10),
    Ware("Leather armour", 20, protects=True),
    Ware("Mallet", 2),
    Ware("Medicinal herbs", 10),
    Ware("Mirror", 5),
    Ware("Oil flask", 2),
    Ware("Plate mail", 60, protects=True),
    Ware("Pole (10 ft)", 1),
    Ware(RATIONS, 5, 7),
    Ware("Rope (50 ft)", 1),
    Ware("Sack", 1),
    Ware("Shield", 10, protects=True),
    Ware("Shovel", 5),
    Ware("Tent", 7),
    Ware("Thieves' tools", 25),
    Ware("Tinderbox", 1),
    Ware(TORCHES, 1, 6),
    Ware("Waterskin", 1),
    Ware("Wine", 1),
    Ware("Winter clothing", 5),
    Ware("Wooden stakes", 1, 12),
)
WARES = WEAPONS + EQUIPMENT

_SPELLINGS = {
    fold(spelling): ware
    for ware in WARES
    for name in (ware.name, ware.name.partition(" (")[0], ware.name.replace("our", "or"))
    for spelling in (name, f"{name}s", *singulars(name))
} | {fold("Rations (7 days)"): Ware(RATIONS, 5, 7), fold("Torches (6)"): Ware(TORCHES, 1, 6)}


def ware(name: str) -> Ware | None:
    """The listed ware that a name means, in the singular or the plural."""
    return _SPELLINGS.get(fold(name))


def protects(name: str) -> bool:
    """Whether a name is that of a weapon, armour, shield or helmet, as "Rusty sword" is."""
    if listed := ware(name):
        return listed.protects
    return sort_of(name) in PROTECTING
