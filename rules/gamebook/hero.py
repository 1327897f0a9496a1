"""A hero's sheet, and what it holds."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct, field

from rules import limits
from rules.text import fold
from rules.values import Blank, Name, Stat

# The items and tags that the rules give a meaning to.
WPN, SHD, PFS, SFKC, MDI, WCF1 = "WPN", "SHD", "PFS", "SFKC", "MDI", "WCF1"
WARD, KARMA = "WARD", "KARMA"
ITEM_OR_TAG = (WPN, SHD)
SINGLE_USE = (PFS, SFKC)

Names = Annotated[tuple[Name, ...], Meta(max_length=limits.ITEMS)]
Skill = Annotated[int, Meta(ge=0, le=limits.TEST_STAT)]


class Hero(Struct, frozen=True, tag="hero", tag_field="kind"):
    name: Name
    hero_class: Blank = field(default="", name="class")
    alive: bool = True
    hit: Skill = 2
    dex: Skill = 2
    wit: Skill = 2
    vigor: Stat = 8
    xp: Stat = 0
    ward: Stat = 0
    karma: Stat = 0
    items: Names = ()  # an item that is held twice is listed twice
    tags: Names = ()
    upgrades: Names = ()  # the names of those bought
    bookmarks: Annotated[tuple[Name, ...], Meta(max_length=limits.BOOKMARKS)] = ()  # latest last
    wcf1_spent: bool = False  # in the present encounter

    def fault(self) -> str:
        return "" if self.alive == bool(self.vigor) else "“vigor” must be 0 for the dead alone"


def copies(names: tuple[str, ...], name: str) -> int:
    return _folded(names).count(fold(name))


@lru_cache(maxsize=64)  # a page asks about the same names many times
def _folded(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(map(fold, names))


def holds(hero: Hero, name: str) -> bool:
    """Whether the hero has this, as an item or as a tag."""
    return copies(hero.items + hero.tags, name) > 0


def has_item(hero: Hero, name: str) -> bool:
    """Whether an [Item X] gate is open."""
    return holds(hero, name) if name.upper() in ITEM_OR_TAG else copies(hero.items, name) > 0


def has_tag(hero: Hero, name: str) -> bool:
    """Whether a [Tag X] gate is open."""
    if name.upper() in (WARD, KARMA):
        return (hero.ward if name.upper() == WARD else hero.karma) > 0
    return holds(hero, name) if name.upper() in ITEM_OR_TAG else copies(hero.tags, name) > 0
