"""One hero after another in a printed book: the class roll, inheritance and the photocopy."""

import dataclasses
from collections.abc import Callable

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Card
from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.heroes import words
from cogs.heroes.sheet import is_active, printed_book, sheet_card
from cogs.players import actors, roster
from data.records.base import new_id
from data.records.characters import Character
from rules import limits
from rules.gamebook import legacy, printed
from rules.gamebook.classes import CLASSES
from rules.gamebook.creation import HeroClass, roll_class
from rules.gamebook.hero import Hero
from rules.language import tr
from rules.refusal import Refusal
from rules.text import listed, shorten


def offer_classes(
    ctx: Context, name: str = "", to: Callable[[int, int, int], str] | None = None
) -> Card:
    """Asking again shows the same roll. `to` gives the buttons other ids than `choose`'s."""
    book = printed_book(ctx, ctx.user)
    if not book.roll:
        book = replace(book, step=new_id(), roll=roll_class(ctx.dice), name="")
    book = ctx.put(replace(book, name=name or book.name))
    assert book.roll
    fallen = _fallen(ctx)
    xp = legacy.inheritance(fallen.hero if fallen else None)
    card = words.class_card(
        tr("Choose a class"),
        book.roll,
        CLASSES,
        xp,
        lambda face: (to or choose.to)(book.id, book.step, face),
    )
    ctx.log(tr("{name} rolls for a class", name=ctx.caller.name), card.lines[0])
    note = tr("These classes are ours. For one from your book, give \v/hero new its stats.")
    if book.classes:
        names = listed([each.name for each in book.classes], "or")
        note = tr(
            "These classes are ours. For your book's {names}, give \v/hero new the class.",
            names=names,
        )
    return dataclasses.replace(card, lines=[*card.lines, small(note)])


def enlist_typed(ctx: Context, name: str, class_name: str, stats: dict[str, int | None]) -> Card:
    """Stats that are typed for a class serve the player's later heroes of that class too."""
    book = printed_book(ctx, ctx.user)
    hero_class = printed.typed_class(class_name, stats, book.classes)
    ctx.put(replace(book, classes=printed.with_class(book.classes, hero_class)))
    card = enlist(ctx, name, hero_class)
    if hero_class not in CLASSES:
        return card
    note = tr("These stats are ours. For your book's, give \v/hero new its stats once.")
    return dataclasses.replace(card, lines=[*card.lines, small(note)])


def enlist(ctx: Context, name: str, hero_class: HeroClass) -> Card:
    """The last hero's XP moves to the new one, so that it passes on once."""
    fallen = _fallen(ctx)
    hero = legacy.heir(
        name or shorten(_unnamed(ctx.caller.name, hero_class), limits.NAME),
        hero_class,
        fallen.hero if fallen else None,
    )
    if fallen:
        ctx.put(fallen.with_sheet(legacy.succeeded(fallen.hero)))
    ctx.put(replace(printed_book(ctx, ctx.user), roll=None, name="", recruit=hero))
    ctx.log(tr("{name} sets out", name=hero.name), words.skills(hero), words.counters(hero))
    how = small(
        tr("Test with \v/hit, \v/dex and \v/wit. Keep score with \v/hero gain and \v/hero lose.")
    )
    card = sheet_card(ctx, roster.enlist(ctx, hero))
    return card if card.rows else dataclasses.replace(card, lines=[*card.lines, how])


def _unnamed(player: str, hero_class: HeroClass) -> str:
    if hero_class.name:
        return tr("{player}'s {hero_class}", player=player, hero_class=hero_class.name)
    return tr("{player}'s hero", player=player)


def checkpoint(ctx: Context, character: Character) -> list[str]:
    hero = character.hero
    if not (copy := legacy.photocopy(hero)):
        return [words.no_photocopy(printed_book(ctx, character.owner).copy)]
    ctx.put(replace(printed_book(ctx, character.owner), copy=copy, copied=character.id))
    return [
        tr(
            "Photocopied. After a death, you may restart at {section} as this hero.",
            section=legacy.RESTART,
        )
    ]


def restart(ctx: Context, fallen: Character) -> Card:
    """Restore the photocopy onto the character that was copied. The fallen hero's XP is lost."""
    book = printed_book(ctx, fallen.owner)
    if not is_active(ctx, fallen):
        raise Refusal(tr(legacy.ONLY_THE_FALLEN))
    dead, copy = legacy.restart(fallen.hero, book.copy)
    ctx.put(fallen.with_sheet(dead))
    ctx.put(replace(book, roll=None, recruit=None))
    original = ctx.get(Character, book.copied)
    sheet = original if original and not original.sheet.alive else fallen
    character = roster.activate(ctx, sheet.with_sheet(copy))
    ctx.log(tr("{name} restarts at {section}", name=copy.name, section=legacy.RESTART))
    return sheet_card(ctx, character, [bold(tr("Turn to {section}.", section=legacy.RESTART))])


@action(action_ids.hero_next)
def next_hero(ctx: Context, fallen: int) -> Card:
    if fallen:
        _require_own(ctx, actors.clicked(ctx, fallen, Hero).owner)
    active = roster.active(ctx, Hero)
    if active and active.hero.alive:
        return dataclasses.replace(sheet_card(ctx, active), private=True, fresh=True)
    return dataclasses.replace(offer_classes(ctx), fresh=True)


@action("hero-class")
def choose(ctx: Context, owner: int, step: int, face: int) -> Card:
    _require_own(ctx, owner)
    book = printed_book(ctx, owner)
    if book.roll and step == book.step and face in book.roll.faces:
        return enlist(ctx, book.name, CLASSES[face - 1])
    if book.roll:
        return offer_classes(ctx)
    return sheet_card(ctx, actors.seen(ctx, "", Hero))


@action(action_ids.hero_buy)
def buy(ctx: Context, id: int, place: int) -> Card:
    character = actors.clicked(ctx, id, Hero)
    if place not in range(len(legacy.UPGRADES)):
        raise gone()
    book, upgrade = printed_book(ctx, character.owner), legacy.UPGRADES[place]
    if upgrade not in legacy.on_offer(character.hero, book.recruit):
        return sheet_card(ctx, character)
    hero, changes = legacy.buy(character.hero, upgrade.name)
    ctx.put(replace(book, recruit=hero))
    ctx.log(
        tr("{name} buys {upgrade}", name=hero.name, upgrade=upgrade.name),
        *words.change_lines(changes),
    )
    return sheet_card(ctx, ctx.put(character.with_sheet(hero)), words.change_lines(changes))


@action(action_ids.hero_restart)
def restart_pressed(ctx: Context, id: int) -> Card:
    character = actors.clicked(ctx, id, Hero)
    if character.hero.alive or not is_active(ctx, character):
        return sheet_card(ctx, character)
    return restart(ctx, character)


def _require_own(ctx: Context, owner: int) -> None:
    if owner != ctx.user:
        raise Refusal(
            tr(
                "That is for {player} to choose; roll your own with \v/hero new.",
                player=ctx.name_of(owner),
            )
        )


def _fallen(ctx: Context) -> Character | None:
    """Of the caller's dead heroes, the one played last."""
    heroes = (each for each in ctx.owned(Character, ctx.user) if isinstance(each.sheet, Hero))
    return max((e for e in heroes if not e.hero.alive), key=lambda e: e.chosen, default=None)
