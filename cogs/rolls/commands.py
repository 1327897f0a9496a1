"""/roll and /flip, and the buttons that settle an unclear line."""

from fractions import Fraction
from typing import Annotated

from cachetools import LRUCache
from discord.ext.commands import Cog

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Detour
from cogs.core.commands import Option, command
from cogs.core.markup import chance, small
from cogs.core.table import Table
from cogs.rolls.card import roll_card
from data.store.ledger import Place
from rules import limits, notation
from rules.dice import pick
from rules.refusal import Refusal

_KEPT = 3_000

# A refusal stores nothing and a button's id holds no text, so a line that needs an answer waits
# here, where only its writer finds it. A handler that runs twice leaves the same entry.
_unclear: LRUCache[tuple[Place, int], str] = LRUCache(_KEPT)


class Rolls(Cog):
    @command("Roll any dice, as in 2d6+1, d20+5 adv, 4d6kh3, d66 or 6x3d6")
    def roll(
        self,
        table: Table,
        dice: Annotated[str, Option("The dice, then any comment", most=limits.LINE)],
        private: Annotated[bool, Option("Only you see it")] = False,
    ) -> Card:
        return _rolled(table, dice, table.caller.interaction, "", private)

    @command("Flip a coin, for when the group cannot decide")
    def flip(self, table: Table) -> Card:
        side = pick(table.dice, ("Heads", "Tails"))
        return Card(f"{table.caller.name}: {side}", [small(f"Chance {chance(Fraction(1, 2))}")])


@action("roll-as")
def roll_as(table: Table, asked: int, answers: str, private: bool) -> Card:
    """Roll the line of the command `asked`. Each digit of `answers` picks one of its readings."""
    if not (answers.isascii() and answers.isdecimal()) or len(answers) > limits.QUESTIONS:
        raise gone()
    if not (line := _unclear.get((table.caller.place, asked))):
        raise Refusal(
            "I do not have that line any more; type /roll again, with # before any comment."
        )
    card = _rolled(table, line, asked, answers, private)
    table.once(asked)
    table.log(card.title, *card.lines, private=card.private)
    return card


def _rolled(table: Table, line: str, asked: int, answers: str, private: bool) -> Card:
    try:
        rolls = notation.read_all(line, [int(digit) for digit in answers])
    except notation.Unclear as question:
        _unclear[table.caller.place, asked] = line
        buttons = (
            Button(reading, roll_as.to(asked, f"{answers}{at}", private))
            for at, reading in enumerate(question.readings)
        )
        raise Detour(str(question), *buttons) from None
    rolled = [(each, notation.roll(table.dice, each)) for each in rolls]
    return roll_card(table.caller.name, rolled, private or any(each.private for each in rolls))
