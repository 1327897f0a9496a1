"""A new adventurer: from options, from a form, or from the dice."""

from dataclasses import replace

from cogs.adventurers.sheet import sheet_card
from cogs.core import action_ids
from cogs.core.actions import action
from cogs.core.cards import Card, Field, Form, choices
from cogs.core.context import Context
from cogs.core.markup import small
from cogs.items import counts_as
from cogs.players import roster, words
from data import content
from data.records.characters import Character
from data.store.ledger import TERMINAL
from rules import limits
from rules.dice import pick
from rules.language import later, tr
from rules.ozr import creation, growth, lists
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal

WEAPON_NAMES = [ware.name for ware in lists.WEAPONS]
_PRONOUNS = later("she/her"), later("he/him"), later("they/them")
_FIRST_KIT = ("Sword", "Rope (50 ft)", "Tinderbox", "Backpack")


def make(
    ctx: Context,
    name: str,
    pronouns: str,
    look: str,
    trait: str,
    weapon: str,
    random: bool,
    kit: str = "",
) -> Card:
    if random:
        taken = {each.name for each in ctx.all(Character)}
        names = content.names().names
        name = name or pick(ctx.dice, [each for each in names if each not in taken] or names)
        pronouns = pronouns or tr(pick(ctx.dice, _PRONOUNS))
        look = look or tr(pick(ctx.dice, content.names().looks))
    sheet = creation.new_adventurer(name, pronouns, look)
    if trait:
        sheet = growth.name_trait(sheet, trait)
    if weapon:
        sheet = creation.take_weapon(sheet, weapon)
    if kit:
        sheet = creation.take_kit(sheet, kit)
    if random:
        sheet = creation.roll_the_rest(ctx.dice, sheet)
    ctx.log(tr("{name} joins the party", name=name), kind="change", recap=True)
    first = not ctx.owned(Character, ctx.user)
    card = sheet_card(ctx, who := roster.enlist(ctx, sheet), [small(_primer())] if first else [])
    if creation.unknown(sheet):
        ctx.posts.append(counts_as.question(who))
    return replace(card, fresh=True)


def _primer() -> str:
    return tr(
        "A save is one die, at or under your luck. It has advantage when a trait, an item or a "
        "friend helps. Harm costs a trait or gear that protects, and with neither it kills."
    )


def form(
    ctx: Context, pronouns: str = "", look: str = "", trait: str = "", weapon: str = ""
) -> Form:
    hint = tr("Skip it to type your own or roll one next")
    traits = [*filter(None, [trait]), *words.names_of(lists.in_order(lists.TRAITS))]
    usual = [name.partition(" (")[0] for name in words.names_of(_FIRST_KIT)]
    kit = ", ".join([weapon or usual[0], *usual[1:]])
    how = tr("Change any, with commas between. Clear it to pick from the lists next")
    if ctx.caller.place.home == TERMINAL:  # where a script skips a field with a blank line
        kit = weapon
        how = tr("As in: {kit}. Skip it to pick from the lists next", kit=", ".join(usual))
    return Form(
        tr("A new adventurer"),
        submit.to(len(ctx.owned(Character, ctx.user))),
        [
            Field("name", tr("Name"), required=True),
            Field("pronouns", tr("Pronouns"), pronouns),
            Field("look", tr("Look"), look, tr("A few words"), limit=limits.LINE),
            Field("trait", tr("Trait"), trait, hint, choices=choices(list(dict.fromkeys(traits)))),
            Field("kit", tr("A weapon and three pieces of gear"), kit, how, limit=limits.LINE),
        ],
    )


@action("new-submit")
def submit(ctx: Context, owned_before: int) -> Card:
    name, mine = ctx.field("name", required=True), ctx.owned(Character, ctx.user)
    if len(mine) > max(owned_before, 0) and mine[-1].name == name:
        raise Refusal(tr("{name} has already been created; see \v/sheet.", name=name))
    rest = ctx.field("pronouns"), ctx.field("look", limits.LINE)
    weapon = ctx.field("weapon")  # on a form that an earlier release opened
    kit = ctx.field("kit", limits.LINE)
    return make(ctx, name, *rest, ctx.field("trait"), weapon, random=False, kit=kit)


@action(action_ids.new_random)
def at_random(ctx: Context) -> Card:
    _require_none(ctx)
    return make(ctx, "", "", "", "", "", random=True)


@action(action_ids.new_form)
def by_form(ctx: Context) -> Form:
    _require_none(ctx)
    return form(ctx)


def _require_none(ctx: Context) -> None:
    """These buttons are for anyone who needs an adventurer, and so act once for each."""
    if (mine := roster.active(ctx, Adventurer)) and mine.sheet.alive:
        raise Refusal(
            tr(
                "You already play {name}; for another adventurer, use \v/character new.",
                name=mine.name,
            )
        )
