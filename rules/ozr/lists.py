"""OZR's example traits, weapons and equipment. Any others are allowed too."""

from collections.abc import Iterable
from typing import NamedTuple

from rules.language import spoken
from rules.ozr.adventurer import Item
from rules.ozr.item_names import PROTECTING, sort_of
from rules.text import bare, fold, singulars
from rules.vocabulary import for_each_table, in_each

TRAITS = (
    *("Alert", "Big", "Charming", "Clever", "Cunning", "Daring", "Deceptive", "Devout"),
    *("Fierce", "Friendly", "Nimble", "Precise", "Quick", "Resolute", "Scary", "Small"),
    *("Sneaky", "Strong", "Tough", "Weird"),
)
TORCHES, RATIONS = "Torches", "Rations"


class Ware(NamedTuple):
    name: str  # in English; see `called`
    price: int
    quantity: int = 1  # what the price buys
    protects: bool = False

    def item(self, lots: int = 1) -> Item:
        return Item(called(self.name), self.quantity * lots, self.protects)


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
_WARE_NAMES = tuple(ware.name for ware in WARES)

_SPELLINGS = {
    fold(spelling): ware
    for ware in WARES
    for name in (ware.name, ware.name.partition(" (")[0], ware.name.replace("our", "or"))
    for spelling in (name, f"{name}s", *singulars(name))
} | {fold("Rations (7 days)"): Ware(RATIONS, 5, 7), fold("Torches (6)"): Ware(TORCHES, 1, 6)}


_TRAITS = {fold(name): name for name in TRAITS}


def called(name: str) -> str:
    """A listed ware's or trait's name in the campaign's language. Any other stays as it is."""
    return spoken().table.name(name)


def in_order(names: Iterable[str]) -> list[str]:
    """By the alphabet, as the campaign calls them."""
    return sorted(names, key=lambda name: bare(called(name)))


def ware(name: str) -> Ware | None:
    """The listed ware that a name means, in the singular or the plural, in any language."""
    return _SPELLINGS.get(fold(name)) or _foreign_ware(name)[0]


def as_listed(name: str) -> str:
    """A ware's own name, in the language that it was typed in."""
    english = _SPELLINGS.get(fold(name))
    return english.name if english else _foreign_ware(name)[1] or name


def trait(name: str) -> str:
    """The listed trait that a name means in any language, or else that name."""
    return _TRAITS.get(fold(name)) or _foreign(TRAITS).get(fold(name), (name,))[0]


@for_each_table
def _foreign_ware(name: str) -> tuple[Ware | None, str]:
    source, theirs = _foreign(_WARE_NAMES).get(fold(name), ("", ""))
    found = _SPELLINGS.get(fold(source))
    # Portuguese "Maçã" is an apple, though it folds as a mace does.
    mistaken = found and found.protects and sort_of(name) not in PROTECTING
    return (None, "") if mistaken else (found, theirs)


@for_each_table
def _foreign(sources: tuple[str, ...]) -> dict[str, tuple[str, str]]:
    """By each folded spelling: the English name, and that language's own."""
    found: dict[str, tuple[str, str]] = {}
    lists = [(code, e, words) for e in sources for code, words in in_each(e, "name").items()]
    for _, source, words in sorted(lists, key=lambda each: each[0] != spoken().table.code):
        for text in (each.text for each in words if not each.doubtful):
            for spelling in text, text.partition(" (")[0]:
                found.setdefault(fold(spelling), (source, words[0].text))
    return found


def protects(name: str) -> bool:
    """Whether a name is that of a weapon, armour, shield or helmet, as "Rusty sword" is."""
    if listed := ware(name):
        return listed.protects
    return sort_of(name) in PROTECTING
