"""Heroes in words: what they are, what they hold and what has just happened to them."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence

from cogs.core.cards import Button, Card
from cogs.core.markup import arrow, bold, small
from rules.gamebook import legacy
from rules.gamebook.creation import ClassRoll, HeroClass
from rules.gamebook.effects import Change
from rules.gamebook.hero import Hero, holds
from rules.text import count

MEANINGS = {
    "WPN": "adds 1 to a die in Hit tests",
    "SHD": "takes 1 off a creature's blow of 3 or more",
    "WCF1": "rerolls a 1 in Hit tests, once an encounter",
    "PFS": "once, spend 1 WARD for +2 on a test",
    "SFKC": "once, +1 Vigor and −1 KARMA",
    "MDI": "opens choices that ask for it",
}
_PHOTOCOPY_TAKES = f"it takes XP {legacy.PHOTOCOPY_AT} or Vigor {legacy.PHOTOCOPY_AT}"
NO_PHOTOCOPY = f"No photocopy to restart from: {_PHOTOCOPY_TAKES}."
_UPGRADES = {
    "+2 Vigor": "lasts longer",
    "+1 WARD": "adds to Dex tests, and pays for PFS",
    "+1 Hit": "one more die",
    "+1 Dex": "passes harder Dex tests",
    "+1 Wit": "one more action",
} | MEANINGS


def explained(name: str) -> str:
    meaning = MEANINGS.get(name.upper())
    return f"{name} ({meaning})" if meaning else name


def skills(hero: Hero | HeroClass) -> str:
    return f"Hit {hero.hit} · Dex {hero.dex} · Wit {hero.wit}"


def counters(hero: Hero) -> str:
    stacks = ("WARD", hero.ward), ("KARMA", hero.karma)
    held = "".join(f" · {tag} {stack}" for tag, stack in stacks if stack)
    return f"Vigor {hero.vigor} · XP {hero.xp}{held}"


def no_photocopy(earlier: Hero | None) -> str:
    if not earlier:
        return NO_PHOTOCOPY
    return f"No new photocopy: {_PHOTOCOPY_TAKES}. The earlier one stands: {earlier.name}."


def sheet_lines(hero: Hero, tags_told_below: Container[str] = ()) -> list[str]:
    lines = [bold(counters(hero)), skills(hero)]
    tags = [name for name in hero.tags if name not in tags_told_below]
    for heading, names in ("Items", hero.items), ("Tags", tags):
        held = [name if n == 1 else f"{name} ×{n}" for name, n in Counter(names).items()]
        lines += [f"{bold(heading)}: {', '.join(held)}"] if held else []
    if hero.ward or hero.karma:
        lines.append(small("WARD adds to Dex tests, and KARMA takes away"))
    return lines + [small(f"{name}: {use}") for name, use in MEANINGS.items() if holds(hero, name)]


def change_lines(changes: Iterable[Change]) -> list[str]:
    return [_change(change) for change in changes if change.before != change.after]


def _change(change: Change) -> str:
    if change.kind in ("counter", "own") or max(change.before, change.after) > 1:
        shield = " (SHD saved 1)" if change.shielded else ""
        return arrow(change.what, change.before, change.after) + shield
    if change.after:
        return f"New {change.kind}: {explained(change.what)}"
    return f"{change.kind.capitalize()} gone: {change.what}"


def class_card(
    title: str, roll: ClassRoll, classes: Sequence[HeroClass], xp: int, to: Callable[[int], str]
) -> Card:
    """`to` gives the action that takes the class of a die's face."""
    doubles = f", after rerolling {count(roll.doubles, 'double')}" if roll.doubles else ""
    lines = [f"The dice show {roll.faces[0]} and {roll.faces[1]}{doubles}."]
    offered = list(zip(roll.faces, roll.offered(classes), strict=True))
    for face, each in offered:
        lines += ["", f"{bold(each.name)} ({face}){each.about and f': {each.about}'}"]
        lines += [f"{skills(each)} · Vigor {each.vigor}"]
        lines += [small(f"Has {explained(name)}") for name in each.items + each.tags]
    lines += ["", f"You inherit {xp} XP to spend next."] if xp else [""]
    lines += [small("Hit fights, Dex dodges, Wit solves. At Vigor 0 you die.")]
    return Card(title, lines, [[Button(each.name, to(face), "main") for face, each in offered]])


def upgrade_lines(hero: Hero) -> list[str]:
    return [small(f"{up.name}: {_UPGRADES[up.name]}") for up in legacy.affordable(hero)]


def upgrade_buttons(hero: Hero, to: Callable[[int], str]) -> list[Button]:
    """`to` gives the action that buys the upgrade at a place in `legacy.UPGRADES`."""
    return [
        Button(f"{up.name} ({up.cost} XP)", to(legacy.UPGRADES.index(up)))
        for up in legacy.affordable(hero)
    ]


def sfkc_offer(hero: Hero, lost: int) -> str:
    return f"Losing {lost} Vigor is death at Vigor {hero.vigor}, but SFKC gives +1 Vigor first."


def after_death(hero: Hero, copy: Hero | None) -> list[str]:
    xp = legacy.inheritance(hero)
    lines = [f"A new hero inherits {xp} XP to spend on upgrades."] if xp else []
    if copy:
        lines.append(f"You may restart instead as the photocopy: {copy.name} · {counters(copy)}.")
    return lines
