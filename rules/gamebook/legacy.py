"""What outlives a hero: XP for the next one's upgrades, and the photocopy."""

from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.gamebook.creation import HeroClass, new_hero
from rules.gamebook.effects import Changed, Counter, gain, gain_item, lose
from rules.gamebook.hero import MDI, PFS, SFKC, Hero
from rules.language import later, tr
from rules.refusal import Refusal
from rules.text import fold, listed

_Copy = TypeVar("_Copy")

CHECKPOINT, RESTART = "E100", "E101"  # sections of the printed book
PHOTOCOPY_AT = 6  # XP or Vigor
ONLY_THE_FALLEN = later(
    "A restart is for the hero who has just died; carry on with your living hero."
)


class Upgrade(Struct, frozen=True):
    name: str
    cost: int
    counter: Counter | None = None  # without one, the upgrade is the item that it names
    amount: int = 1


UPGRADES = (
    Upgrade("+2 Vigor", 1, "Vigor", 2),
    Upgrade("+1 WARD", 1, "WARD"),
    Upgrade(PFS, 1),
    Upgrade("+1 Hit", 2, "Hit"),
    Upgrade("+1 Dex", 2, "Dex"),
    Upgrade("+1 Wit", 2, "Wit"),
    Upgrade(SFKC, 4),
    Upgrade(MDI, 4),
)


def inheritance(last: Hero | None) -> int:
    """The XP that a player's next hero starts with. Only death passes it on."""
    return last.xp if last and not last.alive else 0


def heir(name: str, hero_class: HeroClass, last: Hero | None) -> Hero:
    return new_hero(name, hero_class, inheritance(last))


def succeeded(fallen: Hero) -> Hero:
    """A dead hero once the next has begun. Their XP passes on once, and never beside a copy."""
    return replace(fallen, xp=0)


def affordable(hero: Hero) -> tuple[Upgrade, ...]:
    return tuple(up for up in UPGRADES if up.cost <= hero.xp and up.name not in hero.upgrades)


def on_offer(hero: Hero, recruit: Hero | None) -> tuple[Upgrade, ...]:
    """Upgrades come before the story, so only while the sheet is still the recruit's."""
    return affordable(hero) if hero == recruit else ()


def buy(hero: Hero, name: str) -> Changed:
    upgrade = next((up for up in affordable(hero) if up.name == name), None)
    if upgrade is None:
        if left := listed([up.name for up in affordable(hero)], "or"):
            raise Refusal(
                tr(
                    "{name} already has {upgrade} or cannot afford it; choose {others}.",
                    name=hero.name,
                    upgrade=name,
                    others=left,
                )
            )
        raise Refusal(
            tr(
                "{name} already has {upgrade} or cannot afford it; begin the story.",
                name=hero.name,
                upgrade=name,
            )
        )
    hero, paid = lose(replace(hero, upgrades=(*hero.upgrades, name)), "XP", upgrade.cost)
    hero, got = (
        gain(hero, upgrade.counter, upgrade.amount) if upgrade.counter else gain_item(hero, name)
    )
    return hero, got + paid


def is_checkpoint(section: str) -> bool:
    return fold(section) == fold(CHECKPOINT)


def photocopy(hero: Hero) -> Hero | None:
    """The copy that the checkpoint makes, if this hero earns one. A restart is that copy."""
    return hero if hero.alive and max(hero.xp, hero.vigor) >= PHOTOCOPY_AT else None


def second_chance(hero: Hero, copy: _Copy | None) -> _Copy | None:
    """The photocopy, if the player may restart from it: only a death allows that."""
    return None if hero.alive else copy


def restart(latest: Hero, copy: Hero | None) -> tuple[Hero, Hero]:
    """The player's latest hero, whose XP is lost, and the one who goes on."""
    if again := second_chance(latest, copy):
        return succeeded(latest), again
    if latest.alive:
        raise Refusal(tr(ONLY_THE_FALLEN))
    raise Refusal(
        tr("There is no photocopy to restart from; go on with a new hero."), remedy="new hero"
    )
