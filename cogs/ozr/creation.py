"""A new adventurer: from options, from a form, or from the dice."""

from dataclasses import replace

from cogs import roster
from cogs.core.actions import action
from cogs.core.cards import Card, Field, Form, choices
from cogs.core.markup import small
from cogs.core.table import Table
from cogs.ozr import counts_as
from cogs.ozr.sheet import sheet_card
from data import content
from data.records.characters import Character
from data.store.ledger import TERMINAL
from rules import limits
from rules.dice import pick
from rules.ozr import creation, growth, lists
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal

WEAPON_NAMES = [ware.name for ware in lists.WEAPONS]
_PRONOUNS = ("she/her", "he/him", "they/them")
_FIRST_KIT = ("Sword", "Rope", "Tinderbox", "Backpack")
_PRIMER = small(
    "A save is one die, at or under your luck. It has advantage when a trait, an item or a friend "
    "helps. Harm costs a trait or gear that protects, and with neither it kills."
)


def make(
    table: Table,
    name: str,
    pronouns: str,
    look: str,
    trait: str,
    weapon: str,
    random: bool,
    kit: str = "",
) -> Card:
    if random:
        taken = {each.name for each in table.all(Character)}
        names = content.names().names
        name = name or pick(table.dice, [each for each in names if each not in taken] or names)
        pronouns = pronouns or pick(table.dice, _PRONOUNS)
        look = look or pick(table.dice, content.names().looks)
    sheet = creation.new_adventurer(name, pronouns, look)
    if trait:
        sheet = growth.name_trait(sheet, trait)
    if weapon:
        sheet = creation.take_weapon(sheet, weapon)
    if kit:
        sheet = creation.take_kit(sheet, kit)
    if random:
        sheet = creation.roll_the_rest(table.dice, sheet)
    table.log(f"{name} joins the party", kind="change", recap=True)
    first = not table.owned(Character, table.user)
    card = sheet_card(table, who := roster.enlist(table, sheet))
    if creation.unknown(sheet):
        table.posts.append(counts_as.question(who))
    return replace(card, lines=[*card.lines, *[_PRIMER] * first], fresh=True)


def form(
    table: Table, pronouns: str = "", look: str = "", trait: str = "", weapon: str = ""
) -> Form:
    later = "Skip it to type your own or roll one next"
    traits = [*filter(None, [trait]), *lists.TRAITS]
    kit = ", ".join([weapon or _FIRST_KIT[0], *_FIRST_KIT[1:]])
    how = "Change any, with commas between. Clear it to pick from the lists next"
    if table.caller.place.home == TERMINAL:  # where a script skips a field with a blank line
        kit, how = weapon, f"As in: {', '.join(_FIRST_KIT)}. Skip it to pick from the lists next"
    return Form(
        "A new adventurer",
        submit.to(len(table.owned(Character, table.user))),
        [
            Field("name", "Name", required=True),
            Field("pronouns", "Pronouns", pronouns),
            Field("look", "Look", look, "A few words", limit=limits.LINE),
            Field("trait", "Trait", trait, later, choices=choices(list(dict.fromkeys(traits)))),
            Field("kit", "A weapon and three pieces of gear", kit, how, limit=limits.LINE),
        ],
    )


@action("new-submit")
def submit(table: Table, owned_before: int) -> Card:
    name, mine = table.field("name", required=True), table.owned(Character, table.user)
    if len(mine) > max(owned_before, 0) and mine[-1].name == name:
        raise Refusal(f"{name} has already been created; see \v/sheet.")
    rest = table.field("pronouns"), table.field("look", limits.LINE)
    weapon = table.field("weapon")  # on a form that an earlier release opened
    kit = table.field("kit", limits.LINE)
    return make(table, name, *rest, table.field("trait"), weapon, random=False, kit=kit)


@action(roster.new_at_random)
def at_random(table: Table) -> Card:
    _require_none(table)
    return make(table, "", "", "", "", "", random=True)


@action(roster.new_by_form)
def by_form(table: Table) -> Form:
    _require_none(table)
    return form(table)


def _require_none(table: Table) -> None:
    """These buttons are for anyone who needs an adventurer, and so act once for each."""
    if (mine := roster.active(table, Adventurer)) and mine.sheet.alive:
        raise Refusal(
            f"You already play {mine.name}; for another adventurer, use \v/character new."
        )
