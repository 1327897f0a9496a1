"""Play from a printed book, where the player names what the page gives, takes or uses."""

import re
from typing import get_args

from msgspec.structs import replace

from rules import limits
from rules.gamebook import effects
from rules.gamebook.classes import CLASSES
from rules.gamebook.creation import HeroClass
from rules.gamebook.effects import Changed, Counter
from rules.gamebook.hero import ITEM_OR_TAG, MDI, PFS, SFKC, SHD, WCF1, WPN, Hero, copies, holds
from rules.language import tr
from rules.refusal import Refusal
from rules.text import find, fold, listed, matches

COUNTERS: tuple[Counter, ...] = get_args(Counter)
MARKS = (WPN, SHD, PFS, SFKC, MDI, WCF1)

_COUNTERS: dict[str, Counter] = {fold(each): each for each in COUNTERS} | {"vigour": "Vigor"}
_OTHER_NAMES: dict[str, Counter] = {
    **dict.fromkeys(("hp", "hitpoint", "hitpoints", "health"), "Vigor"),
    **dict.fromkeys(("experience", "exp", "xps"), "XP"),
    "dexterity": "Dex",
    "hits": "Hit",
    "wits": "Wit",
    "wards": "WARD",
}
_POINTS = re.compile(r"^(?:more |extra )?(?:points? (?:of )?)?| points?$", re.IGNORECASE)
_AS_PRINTED = re.compile(r"\[?(?:(item|tag) )?(.+?)\]?", re.IGNORECASE)
_COUNTED = re.compile(r"[+−-]?([0-9]{1,3}) ?(\D+)|(\D+?) ?[+−-]?([0-9]{1,3})")
_WHOLE_MARK = re.compile(r"\[?(?:(?:gain|lose) )?(.+?)( living)?\]?", re.IGNORECASE)
_CASTERS = ("druid", "wizard")


def counter_named(typed: str) -> Counter | None:
    kind, name = _read(typed)
    if kind:  # an item may be called Health
        return _COUNTERS.get(fold(name))
    names = _COUNTERS | _OTHER_NAMES
    return names.get(fold(name)) or names.get(fold(_POINTS.sub("", name)))


def unmarked(typed: str) -> tuple[str, bool]:
    """A whole mark, as in "[Lose 2 Vigor living]": what it names, and whether it says living."""
    found = _WHOLE_MARK.fullmatch(typed)
    assert found
    return found[1], bool(found[2])


def counted(typed: str, amount: int) -> tuple[str, int]:
    """What is typed as "2 XP" or "XP 2" is that much XP, and not the name of an item."""
    found = _COUNTED.fullmatch(typed)
    if not found or not (counter := counter_named(found[2] or found[3])):
        return typed, amount
    number = int(found[1] or found[4])
    if not number or amount not in (1, number):
        raise Refusal(
            tr(
                "The amount of {counter} is unclear; give one number, of 1 or more.",
                counter=counter,
            )
        )
    return counter, number


def gain(hero: Hero, typed: str, amount: int = 1) -> Changed:
    """A name that is new to the sheet is an item, unless it is typed as "Tag X"."""
    if counter := counter_named(typed):
        total = getattr(hero, counter.lower()) + amount
        limits.up_to(
            total,
            effects.most(counter),
            "The limit is {limit} {counter}; gain less.",
            counter=counter,
        )
        return effects.gain(hero, counter, amount)
    kind, name = _read(typed)
    name = next((each for each in MARKS + hero.items + hero.tags if fold(each) == fold(name)), name)
    if kind == "tag" or (not kind and (name == WCF1 or copies(hero.tags, name))):
        if copies(hero.tags, name) or amount > 1:
            raise Refusal(
                tr(
                    "Only KARMA and WARD stack, so {name} cannot be gained twice; "
                    "carry on reading.",
                    name=name,
                )
            )
        limits.up_to(
            len(hero.tags) + 1, limits.ITEMS, "The limit is {limit} tags; drop one.", remedy="lose"
        )
        return effects.gain_tag(hero, name)
    limits.up_to(
        len(hero.items) + amount,
        limits.ITEMS,
        "The limit is {limit} items; drop some.",
        remedy="lose",
    )
    return effects.add_items(hero, name, amount)


def lose(hero: Hero, typed: str, amount: int = 1, living: bool = False) -> Changed:
    counter = counter_named(typed)
    if counter == "Vigor":
        return effects.lose_vigor(hero, amount, living)
    if counter:
        return effects.lose(hero, counter, amount)
    name = _held(hero, typed)
    as_tag = _read(typed)[0] == "tag" and copies(hero.tags, name)
    if as_tag or not copies(hero.items, name):
        return effects.lose_tag(hero, name)
    return effects.lose_item(hero, name, amount)


def use(hero: Hero, typed: str) -> Changed:
    name = _held(hero, typed)
    if name.upper() == SFKC:
        return effects.use_sfkc(hero)
    if name.upper() == PFS:
        raise Refusal(tr("PFS is used on a test; say so as you take one."), remedy="pfs")
    if name.upper() in (*ITEM_OR_TAG, WCF1):
        raise Refusal(
            tr("{name} works without being used; keep it, or cross it off.", name=name),
            remedy="lose",
        )
    return effects.use_up(hero, name)


def bookmark(hero: Hero, section: str) -> Hero:
    others = tuple(each for each in hero.bookmarks if fold(each) != fold(section))
    return replace(hero, bookmarks=(*others, section)[-limits.BOOKMARKS :])


def typed_class(name: str, stats: dict[str, int | None], own: tuple[HeroClass, ...]) -> HeroClass:
    """With every stat, a new class. Otherwise one typed before or one of ours, with any changes."""
    given = {stat: score for stat, score in stats.items() if score is not None}
    if len(given) == len(stats):
        tags = (WCF1,) if fold(name) in _CASTERS else ()
        return replace(HeroClass(name, 0, 0, 0, 0, tags), **given)
    known = known_classes(own)
    if not name or not matches(name, known, lambda each: each.name):
        missing = listed([f"“{stat}”" for stat in stats if stat not in given])
        raise Refusal(
            tr("A class from your own book needs all four stats; add {stats}.", stats=missing)
        )
    return replace(find(name, known, "", lambda each: each.name), **given)


def known_classes(own: tuple[HeroClass, ...]) -> list[HeroClass]:
    """A player's own classes, and those of ours whose names they have not taken."""
    taken = {fold(each.name) for each in own}
    return [*own, *(each for each in CLASSES if fold(each.name) not in taken)]


def with_class(own: tuple[HeroClass, ...], used: HeroClass) -> tuple[HeroClass, ...]:
    """A player's own classes, once they have made a hero of this one."""
    if not used.name:
        return own
    others = tuple(each for each in own if fold(each.name) != fold(used.name))
    return (others if used in CLASSES else (*others, used))[-limits.OWN_CLASSES :]


def typed_hero(stat: str, score: int, pfs: bool) -> Hero:
    """A stand-in for a sheet on paper. Its player answers for holding PFS and paying for it."""
    hero = Hero(tr("this hero"), items=(PFS,) if pfs else (), ward=int(pfs and stat != "Dex"))
    return replace(hero, **{stat.lower(): score})


def as_typed(hero: Hero, wpn: bool | None, ward: int | None, karma: int | None) -> Hero:
    """The hero for one test, where the player has typed what differs from the sheet."""
    if wpn is not None and wpn != holds(hero, WPN):
        hero = effects.gain_tag(hero, WPN)[0] if wpn else effects.lose_tag(hero, WPN)[0]
    return replace(
        hero, ward=hero.ward if ward is None else ward, karma=hero.karma if karma is None else karma
    )


def _read(typed: str) -> tuple[str, str]:
    """The kind, if it is said, and the name: "[Tag OATH]" is read as it is printed."""
    found = _AS_PRINTED.fullmatch(typed)
    assert found
    return (found[1] or "").lower(), found[2].strip() or typed


def _held(hero: Hero, typed: str) -> str:
    held = {fold(name): name for name in hero.items + hero.tags}.values()
    name = typed if holds(hero, typed) else _read(typed)[1]
    return find(
        name,
        held,
        tr("{name} holds no “{thing}”; see what they hold.", name=hero.name, thing=name),
        remedy="sheet",
    )
