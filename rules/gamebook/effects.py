"""What a story does to a hero: gains, losses and death.

A gain or a loss is never refused, as a book must go on: it stops at 0 or at the limit.
"""

from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.gamebook.hero import (
    ITEM_OR_TAG,
    KARMA,
    PFS,
    SFKC,
    SHD,
    SINGLE_USE,
    WARD,
    Hero,
    copies,
    holds,
)
from rules.language import tr
from rules.refusal import Refusal
from rules.text import fold
from rules.values import Name, Stat

Counter: TypeAlias = Literal["Vigor", "XP", "WARD", "KARMA", "Hit", "Dex", "Wit"]

SHD_FROM = 3  # the smallest loss that SHD softens
PFS_BONUS = 2
MOST_SCORE = limits.TEST_STAT + PFS_BONUS

Score: TypeAlias = Annotated[int, Meta(ge=0, le=MOST_SCORE)]  # what a test uses, with PFS's bonus


class Change(Struct, frozen=True):
    """A counter's two values, or how many of an item or tag were held and are held."""

    what: Name
    before: Stat
    after: Stat
    kind: Literal["counter", "item", "tag", "own"] = "counter"  # "own": a book's own counter
    shielded: bool = False  # SHD took 1 off this loss

    def fault(self) -> str:
        if self.kind == "counter" and self.what not in get_args(Counter):
            return "“what” must name a counter"
        if self.shielded and (self.kind, self.what) != ("counter", "Vigor"):
            return "“shielded” is for a loss of Vigor"
        return ""


Changed: TypeAlias = tuple[Hero, tuple[Change, ...]]


def score_fault(field: str, score: int, pfs: bool) -> str:
    """For a test's `fault`: without PFS's bonus, its score must be one that a hero can have."""
    least = PFS_BONUS * pfs
    if least <= score <= least + limits.TEST_STAT:
        return ""
    return f"“{field}” must count from {least} to {least + limits.TEST_STAT}"


def most(counter: Counter) -> int:
    return limits.TEST_STAT if counter in ("Hit", "Dex", "Wit") else limits.STAT


def gain(hero: Hero, counter: Counter, amount: int = 1) -> Changed:
    """Move a counter. At Vigor 0 the hero dies."""
    before: int = getattr(hero, counter.lower())
    after = max(0, min(before + amount, most(counter)))
    hero = replace(hero, **{counter.lower(): after})
    return hero if hero.vigor else die(hero), (Change(counter, before, after),)


def lose(hero: Hero, counter: Counter, amount: int = 1) -> Changed:
    return gain(hero, counter, -amount)


def die(hero: Hero) -> Hero:
    return replace(hero, alive=False, vigor=0)


def vigor_lost(hero: Hero, amount: int, living: bool = False) -> int:
    """What a loss comes to after SHD. `living`: a living creature takes it."""
    return amount - 1 if living and amount >= SHD_FROM and holds(hero, SHD) else amount


def sfkc_would_save(hero: Hero, amount: int, living: bool = False) -> bool:
    """Whether to offer SFKC first: the loss kills, and would not after SFKC."""
    spare = copies(hero.items + hero.tags, SFKC)
    return hero.vigor <= vigor_lost(hero, amount, living) < hero.vigor + spare


def lose_vigor(hero: Hero, amount: int, living: bool = False, sfkc: bool = False) -> Changed:
    """SHD, then SFKC if it is wanted and saves the hero, then the loss, then death."""
    changes: tuple[Change, ...] = ()
    lost = vigor_lost(hero, amount, living)
    while sfkc and sfkc_would_save(hero, amount, living):
        hero, used = use_sfkc(hero)
        changes += used
    hero, (loss,) = lose(hero, "Vigor", lost)
    return hero, (*changes, replace(loss, shielded=lost < amount))


def gain_item(hero: Hero, name: str) -> Changed:
    """An item is found once, however often its passage is read; single-use ones add up."""
    wanted = name.upper() in SINGLE_USE or not copies(hero.items, name)
    return add_items(hero, name, int(wanted))


def add_items(hero: Hero, name: str, amount: int) -> Changed:
    before = copies(hero.items, name)
    added = (name,) * min(amount, limits.ITEMS - len(hero.items))
    change = Change(name, before, before + len(added), "item")
    return replace(hero, items=hero.items + added), (change,)


def gain_tag(hero: Hero, name: str) -> Changed:
    if name.upper() in (WARD, KARMA):
        return gain(hero, "WARD" if name.upper() == WARD else "KARMA")
    before = copies(hero.tags, name)
    if before or len(hero.tags) >= limits.ITEMS:
        return hero, (Change(name, before, before, "tag"),)
    return replace(hero, tags=(*hero.tags, name)), (Change(name, 0, 1, "tag"),)


def lose_item(hero: Hero, name: str, amount: int = 1) -> Changed:
    if name.upper() in ITEM_OR_TAG and copies(hero.tags, name):
        return lose_tag(hero, name)
    items = _without(hero.items, name, amount)
    change = Change(name, copies(hero.items, name), copies(items, name), "item")
    return replace(hero, items=items), (change,)


def lose_tag(hero: Hero, name: str) -> Changed:
    if name.upper() in (WARD, KARMA):
        return lose(hero, "WARD" if name.upper() == WARD else "KARMA")
    lost = replace(hero, tags=_without(hero.tags, name))
    if name.upper() in ITEM_OR_TAG:
        lost = replace(lost, items=_without(hero.items, name))
    return lost, (Change(name, int(lost != hero), 0, "tag"),)


def use_up(hero: Hero, name: str) -> Changed:
    """Cross off one of something, whether the sheet has it as an item or as a tag."""
    if not holds(hero, name):
        raise Refusal(tr("{name} holds no {thing}; go on without it.", name=hero.name, thing=name))
    return lose_item(hero, name) if copies(hero.items, name) else lose_tag(hero, name)


def use_sfkc(hero: Hero) -> Changed:
    hero, used = use_up(hero, SFKC)
    hero, vigor = gain(hero, "Vigor")
    hero, karma = lose(hero, "KARMA")
    return hero, used + vigor + karma


def can_use_pfs(hero: Hero) -> bool:
    return hero.ward > 0 and holds(hero, PFS)


def use_pfs(hero: Hero) -> Changed:
    """Pay for PFS's bonus on the test that follows."""
    hero, used = use_up(hero, PFS)
    if not hero.ward:
        raise Refusal(
            tr("PFS costs 1 WARD and {name} has none; take the test without it.", name=hero.name)
        )
    hero, ward = lose(hero, "WARD")
    return hero, used + ward


def _without(names: tuple[str, ...], name: str, amount: int = limits.ITEMS) -> tuple[str, ...]:
    lost = [place for place, held in enumerate(names) if fold(held) == fold(name)][:amount]
    return tuple(held for place, held in enumerate(names) if place not in lost)
