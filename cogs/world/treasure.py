"""/loot: putting treasure before the party."""

from typing import Annotated

from discord.ext.commands import Cog

from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.discreet import unsigned
from cogs.core.table import Table
from cogs.ozr import loot, secrets
from rules import limits
from rules.ozr import loot_line


class Treasure(Cog):
    @command("Put treasure before the party, to take and split", referee=True)
    def loot(
        self,
        table: Table,
        what: Annotated[
            str, Option("As in: 30c, Silver mitre (200c), 2 torches", most=limits.TEXT)
        ],
    ) -> Card:
        haul = loot_line.read(table.dice, what)
        card = loot.laid_out(table, haul)
        if not haul.secrets:
            return card
        unsigned(table, card)
        return Card("The loot is posted", secrets.lines(table, haul.items), private=True)
