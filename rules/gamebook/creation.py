"""A new hero: the class roll, and the sheet that a class gives."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from rules import limits
from rules.dice import Dice
from rules.gamebook.hero import Hero, Names, Skill
from rules.values import Blank, Face, Line, Stat


class HeroClass(Struct, frozen=True):
    name: Blank
    hit: Skill
    dex: Skill
    wit: Skill
    vigor: Annotated[int, Meta(ge=1, le=limits.STAT)]
    tags: Names = ()
    items: Names = ()
    about: Line = ""  # one line, for the player who is choosing


class ClassRoll(Struct, frozen=True):
    faces: tuple[Face, Face]
    doubles: Stat = 0  # how often the second die matched the first and was rerolled

    def fault(self) -> str:
        return "“faces” must differ" if self.faces[0] == self.faces[1] else ""

    def offered(self, classes: Sequence[HeroClass]) -> tuple[HeroClass, HeroClass]:
        return classes[self.faces[0] - 1], classes[self.faces[1] - 1]


def roll_class(dice: Dice) -> ClassRoll:
    first, doubles = dice(6), 0
    while (second := dice(6)) == first:
        doubles += 1
    return ClassRoll((first, second), doubles)


def new_hero(name: str, hero_class: HeroClass, xp: int = 0) -> Hero:
    """`xp` is what the player's last hero left."""
    return Hero(
        name,
        hero_class.name,
        hit=hero_class.hit,
        dex=hero_class.dex,
        wit=hero_class.wit,
        vigor=hero_class.vigor,
        xp=xp,
        items=hero_class.items,
        tags=hero_class.tags,
    )
