"""An adventurer's sheet, with menus for whatever its player has yet to choose."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, Choice, Field, Form, Menu, Reply, Row
from cogs.core.context import Context
from cogs.core.markup import bold, icon, sections, small, verdict
from cogs.items import counts_as
from cogs.items.gifts import heirs_menu
from cogs.pictures import portraits
from cogs.players import actors, roster, words
from cogs.saves import saves
from cogs.saves.harm import harm_card
from data.records.base import new_id
from data.records.characters import Character, Save
from data.store.ledger import TERMINAL
from rules import limits
from rules.language import later, number, tr, trn
from rules.ozr import creation, growth, lists, rest
from rules.ozr.adventurer import Adventurer, Trait, crossed_out
from rules.refusal import Refusal
from rules.text import clean, labelled, shorten

_OTHER = "*"  # in a menu: the player will type their own
_LABELS = {"trait": later("Trait"), "weapon": later("Weapon"), "equipment": later("Equipment")}
_NOT_GIVEN = {
    "trait": later("No trait was given; pick or type one."),
    "weapon": later("No weapon was given; pick or type one."),
    "equipment": later("No equipment was given; pick or type one."),
}
_TAKE: dict[str, Callable[[Adventurer, str], Adventurer]] = {
    "trait": growth.name_trait,
    "weapon": creation.take_weapon,
    "equipment": creation.take_equipment,
}


def sheet_card(ctx: Context, character: Character, news: Sequence[str] = ()) -> Card:
    sheet = character.adventurer
    about = small(words.dotted(sheet.pronouns, sheet.look, roster.played_by(ctx, character)))
    state = [about, _scores(sheet)]
    if sheet.harms:
        owed = ", ".join(words.harm_name(each.kind) for each in sheet.harms)
        state.append(words.harm_icon(sheet.harms[0].kind, f"{bold(tr('Harm to settle'))} {owed}"))
    lines = sections(state, [words.traits_line(sheet.traits), *words.kit_lines(sheet.items)], news)
    rows: list[Row] = []
    if roster.in_play(character):
        rows = [*choice_rows(character), _buttons(character)]
    elif not sheet.alive:
        latest = roster.actives(ctx.owned(Character, character.owner), Adventurer)
        replaced = any(each.sheet.alive for each in latest.values())
        rows = [() if replaced else roster.new_adventurer(), heirs_menu(ctx, character)]
    title = character.name + roster.state_of(character)
    picture = portraits.of(ctx, character)
    return Card(title, lines, rows, "sheet", view=show.to(character.id), picture=picture)


def _scores(sheet: Adventurer) -> str:
    xp = tr("XP {has}/{needs}", has=bold(number(sheet.xp)), needs=growth.xp_needed(sheet))
    return words.dotted(
        icon("luck", tr("Luck {n}", n=bold(number(sheet.luck)))),
        icon("xp", xp),
        icon("coins", tr("Coins {n}", n=bold(number(sheet.coins)))),
    )


def due(sheet: Adventurer) -> dict[str, int]:
    """How many of each kind of choice are open."""
    counts = {
        "trait": len(growth.unnamed(sheet)),
        "weapon": sheet.weapons_due,
        "equipment": sheet.equipment_due,
        "recovery": rest.recoveries(sheet),
    }
    return {what: number for what, number in counts.items() if number and sheet.alive}


def choice_rows(character: Character, shared: bool = False) -> list[Row]:
    """On a shared card each menu names its adventurer."""
    sheet = character.adventurer
    other = Choice(tr("Something else"), _OTHER, tr("type your own"))
    menus = {
        "trait": (
            tr("Pick a trait"),
            [*words.from_the_lists(creation.traits_on_offer(sheet)), other],
        ),
        "weapon": (
            tr("Pick a weapon"),
            [*words.from_the_lists(e.name for e in lists.WEAPONS), other],
        ),
        "equipment": (
            trn("Pick {n} piece of gear", "Pick {n} pieces of gear", sheet.equipment_due),
            [*words.from_the_lists(e.name for e in lists.EQUIPMENT), other],
        ),
        "recovery": (
            tr("Pick the trait that comes back"),
            [words.option_for(each, "") for each in crossed_out(sheet.traits)],
        ),
    }
    who = labelled(shorten(character.name, 20), "") if shared else ""
    return [
        Menu(
            who + menus[what][0],
            choose.to(character.id, what, _step(sheet, what), shared),
            menus[what][1],
            number if what == "equipment" else 1,
        )
        for what, number in due(sheet).items()
    ]


@action("choices")
def party_choices(ctx: Context) -> Card:
    members = roster.everyone(ctx)
    rows = [row for each in members for row in choice_rows(each, shared=True)]
    lines = [labelled(bold(each.name), words.brief(each.adventurer)) for each in members]
    title = tr("Choices to make") if rows else tr("Everyone has chosen")
    return Card(title, lines, rows, "sheet", view=party_choices.to())


@action("sheet")
def show(ctx: Context, id: int) -> Card:
    character = ctx.get(Character, id)
    if not character or not isinstance(character.sheet, Adventurer):
        raise gone()
    return sheet_card(ctx, character)


@action("choose")
def choose(ctx: Context, id: int, what: str, step: str, shared: bool) -> Reply:
    character = actors.clicked(ctx, id, Adventurer)
    sheet, news = character.adventurer, list[str]()
    if what in due(sheet) and step == _step(sheet, what):
        if _OTHER in ctx.picked:
            return _form(ctx, what, due(sheet)[what], choose.to(id, what, step, shared))
        character, news = words.update(ctx, character, _chosen(ctx, sheet, what))
        ctx.log(tr("{name} chooses", name=character.name), *news)
        if set(creation.unknown(character.adventurer)) - set(sheet.items):
            ctx.posts.append(counts_as.question(character))
        if what == "trait" and len(sheet.traits) > 1:
            ctx.notes.highlight += [
                tr("{name} grows. {change}", name=character.name, change=line) for line in news
            ]
    return party_choices(ctx) if shared else sheet_card(ctx, character)


@action("choose-random")
def roll_the_rest(ctx: Context, id: int) -> Card:
    character = actors.clicked(ctx, id, Adventurer)
    sheet = creation.roll_the_rest(ctx.dice, character.adventurer)
    if sheet != character.adventurer:
        character, news = words.update(ctx, character, sheet)
        ctx.log(tr("The dice choose for {name}", name=character.name), *news, kind="change")
    return sheet_card(ctx, character)


@action("sheet-save")
def roll_save(ctx: Context, id: int, save: int, advantage: bool) -> Card:
    """The button carries the id that its save will have, so a second press rolls nothing."""
    character = actors.require_playable(ctx, actors.clicked(ctx, id, Adventurer))
    if save > 0 and not ctx.get(Save, save):
        ctx.posts.append(saves.unprompted(ctx, character, advantage, id=min(save, new_id())))
        character = actors.clicked(ctx, id, Adventurer)
        # In Discord the save's card takes a second request, so the sheet tells the result at once.
        if ctx.caller.place.home != TERMINAL and (rolled := ctx.get(Save, save)):
            said = f"{verdict(rolled.roll.success)}, {words.roll_line(rolled.roll)}"
            return sheet_card(ctx, character, [small(words.result(rolled.roll.success, said))])
    return sheet_card(ctx, character)


@action("sheet-harm")
def settle_harm(ctx: Context, id: int) -> Card:
    character = actors.clicked(ctx, id, Adventurer)
    if not (harms := character.adventurer.harms):
        return sheet_card(ctx, character)
    return replace(harm_card(ctx, character, harms[0].id), fresh=True)


def _buttons(character: Character) -> list[Button]:
    id, sheet, save = character.id, character.adventurer, new_id()
    return [
        *([Button(tr("Settle harm"), settle_harm.to(id), "danger")] if sheet.harms else []),
        *([Button(tr("Choose for me"), roll_the_rest.to(id))] if due(sheet).keys() & _TAKE else []),
        Button(tr("Roll a save"), roll_save.to(id, save, False), "main"),
        Button(tr("With advantage"), roll_save.to(id, save, True)),
    ]


def _step(sheet: Adventurer, what: str) -> str:
    return key(due(sheet)[what], len(sheet.traits) if what == "trait" else 0)


def _form(ctx: Context, what: str, number: int, action: str) -> Form:
    """What was picked along with "Something else" is filled in."""
    picked = [lists.called(name)[: limits.NAME] for name in ctx.picked if name != _OTHER]
    values = ["", *picked, "", ""][: number if what == "equipment" else 1]
    label = tr(_LABELS.get(what, _LABELS["trait"]))
    fields = [
        Field(
            what + str(at or ""),
            f"{label} {at + 1}" if at else label,
            value,
            required=not at,
        )
        for at, value in enumerate(values)
    ]
    return Form(tr("Something else"), action, fields)


def _chosen(ctx: Context, sheet: Adventurer, what: str) -> Adventurer:
    if what == "recovery":
        trait = words.picked_thing(ctx, crossed_out(sheet.traits))
        return rest.recover(sheet, trait) if isinstance(trait, Trait) else sheet
    typed = [ctx.field(name) for name in ctx.typed]
    names = [name for name in map(clean, ctx.picked or typed) if name]
    if not names:
        raise Refusal(tr(_NOT_GIVEN[what]))
    for name in names[: due(sheet)[what]]:
        limits.up_to(
            len(name), limits.NAME, "The limit is {limit} characters in a name; shorten it."
        )
        sheet = _TAKE[what](sheet, name)
    return sheet
