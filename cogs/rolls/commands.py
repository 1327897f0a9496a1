"""/roll and /flip, and the buttons that settle an unclear line or roll one again."""

import dataclasses
from fractions import Fraction
from typing import Annotated

from cachetools import LRUCache
from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, Detour
from cogs.core.commands import Option, command
from cogs.core.markup import bold, chance, small
from cogs.core.table import Table
from cogs.rolls import hidden, saved
from cogs.rolls.card import roll_card
from data.records.base import new_id
from data.records.rolls import Asked, Audience, RecentRolls
from data.store.ledger import Place
from rules import limits, notation
from rules.dice import pick
from rules.refusal import Refusal

_KEPT = 3_000

# A refusal stores nothing and a button's id holds no text, so a line that needs an answer waits
# here, where only its writer finds it, with whether it is to be saved. A handler that runs twice
# leaves the same entry.
_unclear: LRUCache[tuple[Place, int], tuple[Asked, bool]] = LRUCache(_KEPT)


class Rolls(Cog):
    @command("Roll any dice, as in 2d6+1, d20+5 adv, 4d6kh3, d66 or 6x3d6")
    def roll(
        self,
        table: Table,
        dice: Annotated[
            str,
            Option("The dice, then any comment; or a saved roll", saved.names, most=limits.LINE),
        ],
        private: Annotated[bool, Option("Only you see it")] = False,
        blind: Annotated[bool, Option("Only referees see the result")] = False,
        name: Annotated[str, Option("Save it under this name, to roll it by")] = "",
    ) -> Card:
        asked = Asked(dice, "", _audience(private, blind), name)
        if kept := saved.meant(table, dice):
            asked = Asked(kept.line, kept.answers, asked.audience, name or kept.name)
        return _rolled(table, asked, table.caller.interaction, saving=bool(name))

    @command("Flip a coin, for when the group cannot decide")
    def flip(self, table: Table) -> Card:
        side = pick(table.dice, ("Heads", "Tails"))
        return Card(f"{table.caller.name}: {side}", [small(f"Chance {chance(Fraction(1, 2))}")])


@action("roll-as")
def roll_as(table: Table, asked: int, answers: str, private: bool) -> Card:
    """Roll the line of the command `asked`. Each digit of `answers` picks one of its readings."""
    if not (answers.isascii() and answers.isdecimal()) or len(answers) > limits.QUESTIONS:
        raise gone()
    if not (waiting := _unclear.get((table.caller.place, asked))):
        raise Refusal(
            "I do not have that line any more; type \v/roll again, with # before any comment."
        )
    line, saving = waiting
    line = replace(line, answers=answers, audience="roller" if private else line.audience)
    card = _rolled(table, line, asked, saving)
    table.once(asked)
    return card


@action("roll-again")
def again(table: Table, roller: int, which: str, nonce: int) -> Card:
    """Anyone may roll what was rolled openly, once from each card."""
    for asked in _recent(table, roller):
        if key(asked) == which and (asked.audience != "roller" or roller == table.user):
            card = _rolled(table, asked, table.caller.interaction)
            table.once(nonce ^ table.user)
            return dataclasses.replace(card, fresh=True)
    raise Refusal("I do not have that line any more; type it again with \v/roll.")


def _rolled(table: Table, asked: Asked, command: int, saving: bool = False) -> Card:
    try:
        rolls = notation.read_all(asked.line, [int(digit) for digit in asked.answers])
    except notation.Unclear as question:
        _unclear[table.caller.place, command] = asked, saving
        private = asked.audience == "roller"
        buttons = (
            Button(reading, roll_as.to(command, f"{asked.answers}{at}", private))
            for at, reading in enumerate(question.readings)
        )
        raise Detour(str(question), *buttons) from None
    if any(each.private for each in rolls):
        asked = replace(asked, audience=_audience(True, asked.audience == "referees"))
    heading = [saved.keep(table, asked)] if saving else [bold(asked.name)] * bool(asked.name)
    dice = table.open_dice if asked.audience == "everyone" else table.dice
    rolled = [(each, notation.roll(dice, each)) for each in rolls]
    card = roll_card(table.caller.name, rolled, asked.audience == "roller")
    card = dataclasses.replace(card, lines=[*heading, *card.lines])
    buttons_below = [_again_button(table, asked), *saved.forget_buttons(table, asked)]
    if asked.audience == "roller":
        return hidden.private(table, card, buttons_below)
    if asked.audience == "referees":
        return hidden.blind(table, card, [*heading, asked.line], buttons_below)
    table.log(card.title, *card.lines)
    return dataclasses.replace(card, rows=[buttons_below])


def _audience(private: bool, blind: bool) -> Audience:
    if private and blind:
        raise Refusal("A private roll is for you and a blind one for referees; ask for only one.")
    return "roller" if private else "referees" if blind else "everyone"


def _recent(table: Table, roller: int) -> tuple[Asked, ...]:
    return next((each.asked for each in table.owned(RecentRolls, roller)), ())


def _again_button(table: Table, asked: Asked) -> Button:
    others = [each for each in _recent(table, table.user) if each != asked]
    latest = (*others, asked)[-limits.RECENT_ROLLS :]
    table.add(RecentRolls(id=table.user, owner=table.user, asked=latest))
    return Button("Again", again.to(table.user, key(asked), new_id()))
