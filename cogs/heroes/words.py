"""Heroes in words: what they are, what they hold and what has just happened to them."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence

from cogs.core.cards import Button, Card
from cogs.core.markup import arrow, bold, icon, sections, small
from rules.gamebook import legacy
from rules.gamebook.classes import about
from rules.gamebook.creation import ClassRoll, HeroClass
from rules.gamebook.effects import Change
from rules.gamebook.hero import Hero, holds
from rules.language import later, tr, trn
from rules.text import labelled

MEANINGS = {
    "WPN": later("adds 1 to a die in Hit tests"),
    "SHD": later("takes 1 off a creature's blow of 3 or more"),
    "WCF1": later("rerolls a 1 in Hit tests, once an encounter"),
    "PFS": later("once, spend 1 WARD for +2 on a test"),
    "SFKC": later("once, +1 Vigor and −1 KARMA"),
    "MDI": later("opens choices that ask for it"),
}
_UPGRADES = {
    "+2 Vigor": later("lasts longer"),
    "+1 WARD": later("adds to Dex tests, and pays for PFS"),
    "+1 Hit": later("one more die"),
    "+1 Dex": later("passes harder Dex tests"),
    "+1 Wit": later("one more action"),
} | MEANINGS


def explained(name: str) -> str:
    meaning = MEANINGS.get(name.upper())
    return f"{name} ({tr(meaning)})" if meaning else name


def skills(hero: Hero | HeroClass) -> str:
    return f"Hit {hero.hit} · Dex {hero.dex} · Wit {hero.wit}"


def counters(hero: Hero) -> str:
    stacks = ("WARD", hero.ward), ("KARMA", hero.karma)
    held = "".join(f" · {tag} {stack}" for tag, stack in stacks if stack)
    return f"Vigor {hero.vigor} · XP {hero.xp}{held}"


def no_photocopy(earlier: Hero | None) -> str:
    needed = legacy.PHOTOCOPY_AT
    if not earlier:
        return tr("No photocopy to restart from: it takes XP {n} or Vigor {n}.", n=needed)
    return tr(
        "No new photocopy: it takes XP {n} or Vigor {n}. The earlier one stands: {name}.",
        n=needed,
        name=earlier.name,
    )


def score_lines(hero: Hero) -> list[str]:
    return [bold(counters(hero)), skills(hero)]


def held_lines(hero: Hero, tags_told_below: Container[str] = ()) -> list[str]:
    lines = []
    tags = [name for name in hero.tags if name not in tags_told_below]
    for heading, names in (icon("gear", tr("Items")), hero.items), (tr("Tags"), tags):
        held = [name if n == 1 else f"{name} ×{n}" for name, n in Counter(names).items()]
        lines += [labelled(bold(heading), ", ".join(held))] if held else []
    if hero.ward or hero.karma:
        lines.append(small(tr("WARD adds to Dex tests, and KARMA takes away")))
    return lines + [
        small(labelled(name, tr(use))) for name, use in MEANINGS.items() if holds(hero, name)
    ]


def change_lines(changes: Iterable[Change]) -> list[str]:
    return [_change(change) for change in changes if change.before != change.after]


def _change(change: Change) -> str:
    if change.kind in ("counter", "own") or max(change.before, change.after) > 1:
        said = arrow(change.what, change.before, change.after)
        return tr("{change} (SHD saved 1)", change=said) if change.shielded else said
    if change.kind == "item":
        if change.after:
            return tr("New item: {item}", item=explained(change.what))
        return tr("Item gone: {item}", item=change.what)
    if change.after:
        return tr("New tag: {tag}", tag=explained(change.what))
    return tr("Tag gone: {tag}", tag=change.what)


def class_card(
    title: str, roll: ClassRoll, classes: Sequence[HeroClass], xp: int, to: Callable[[int], str]
) -> Card:
    """`to` gives the action that takes the class of a die's face."""
    one, other = roll.faces
    thrown = tr("The dice show {one} and {other}.", one=one, other=other)
    if roll.doubles:
        thrown = trn(
            "The dice show {one} and {other}, after rerolling {n} double.",
            "The dice show {one} and {other}, after rerolling {n} doubles.",
            roll.doubles,
            one=one,
            other=other,
        )
    offered = list(zip(roll.faces, roll.offered(classes), strict=True))
    described = [
        [
            f"{bold(each.name)} ({face}){each.about and f': {about(each)}'}",
            f"{skills(each)} · Vigor {each.vigor}",
            *(small(tr("Has {thing}", thing=explained(name))) for name in each.items + each.tags),
        ]
        for face, each in offered
    ]
    opening = [
        thrown,
        icon("xp", tr("You inherit {n} XP to spend next.", n=xp)) if xp else "",
        small(tr("Hit fights, Dex dodges, Wit solves. At Vigor 0 you die.")),
    ]
    buttons = [Button(each.name, to(face)) for face, each in offered]
    return Card(title, sections(opening, *described), [buttons], "sheet")


def upgrade_lines(hero: Hero) -> list[str]:
    return [small(labelled(up.name, tr(_UPGRADES[up.name]))) for up in legacy.affordable(hero)]


def upgrade_buttons(hero: Hero, to: Callable[[int], str]) -> list[Button]:
    """`to` gives the action that buys the upgrade at a place in `legacy.UPGRADES`."""
    return [
        Button(tr("{name} ({cost} XP)", name=up.name, cost=up.cost), to(legacy.UPGRADES.index(up)))
        for up in legacy.affordable(hero)
    ]


def sfkc_offer(hero: Hero, lost: int) -> str:
    return tr(
        "Losing {lost} Vigor is death at Vigor {vigor}, but SFKC gives +1 Vigor first.",
        lost=lost,
        vigor=hero.vigor,
    )


def after_death(hero: Hero, copy: Hero | None) -> list[str]:
    xp = legacy.inheritance(hero)
    lines = [tr("A new hero inherits {n} XP to spend on upgrades.", n=xp)] if xp else []
    if copy:
        who = f"{copy.name} · {counters(copy)}"
        lines.append(tr("You may restart instead as the photocopy: {hero}.", hero=who))
    return lines
