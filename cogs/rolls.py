"""Dice and coins that belong to neither game."""

from fractions import Fraction
from typing import Annotated

from discord.ext.commands import Cog

from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.markup import bold, chance, small, struck
from cogs.core.table import Table
from rules import limits, notation
from rules.dice import pick
from rules.notation import Die, Notation, Roll
from rules.notation_odds import chances_at_least


class Rolls(Cog):
    @command("Roll any dice, as in 2d6+1, 4d6kh3, d66 or 6x3d6")
    def roll(
        self,
        table: Table,
        dice: Annotated[str, Option("The dice, then any comment", most=limits.LINE)],
        private: Annotated[bool, Option("Only you see it")] = False,
    ) -> Card:
        read = notation.read(dice)
        rolls = notation.roll(table.dice, read)
        odds = chances_at_least(read, [each.total for each in rolls])
        lines = [read.comment] if read.comment else []
        for at, each in enumerate(rolls):
            lines.append(f"{_arithmetic(read, each)} = {bold(f'{each.total:,}')}")
            if odds:
                lines.append(small(f"Chance of {each.total:,} or more: {chance(odds[at])}"))
        if not odds:
            lines.append(small("Too many dice to work out the chance."))
        totals = ", ".join(str(each.total) for each in rolls)
        return Card(f"{table.caller.name} rolls {totals}", lines, private=private)

    @command("Flip a coin, for when the group cannot decide")
    def flip(self, table: Table) -> Card:
        side = pick(table.dice, ("Heads", "Tails"))
        return Card(f"{table.caller.name}: {side}", [small(f"Chance {chance(Fraction(1, 2))}")])


def _arithmetic(read: Notation, roll: Roll) -> str:
    parts = []
    for term, dice in zip(read.terms, roll.dice, strict=True):
        faces = f" ({', '.join(map(_die, dice))})" if dice else ""
        parts += ["−" if term.times < 0 else "+", term.text + faces]
    return " ".join(parts).removeprefix("+ ")


def _die(die: Die) -> str:
    faces = "!+".join(map(str, die.faces))
    return faces if die.kept else f"{struck(faces)} dropped"
