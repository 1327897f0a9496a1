"""/loot: putting treasure before the party."""

from typing import Annotated

from discord.ext.commands import Cog

from cogs.core.cards import Card, referee_card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import small
from cogs.core.typed_secrets import post_apart
from cogs.items import loot
from cogs.prepared import tables
from rules import limits
from rules.language import tr
from rules.ozr import loot_line
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, hidden, public
from rules.tables.table import tables_named


class Treasure(Cog):
    @command("Put treasure before the party, to take and split", referee=True)
    def loot(
        self,
        ctx: Context,
        what: Annotated[
            Barred,
            Option(
                "As in: 30c, Silver mitre (200c), 2 torches; or a table",
                tables.names,
                most=limits.TEXT,
            ),
        ],
    ) -> Card:
        line, rolled = _from_tables(ctx, what)
        haul = loot_line.read(ctx.dice, line)
        card = loot.laid_out(ctx, haul)
        if not (rolled or haul.secrets or haul.asides):
            return card
        post_apart(ctx, card)
        return referee_card(tr("The loot is posted"), [*rolled, *loot.secret_lines(haul)])


def _from_tables(ctx: Context, what: Barred) -> tuple[Barred, list[Secret]]:
    """The line of loot, and for the referee how any tables led to it."""
    if found := not hidden(what) and tables.named(ctx, public(what)):
        result = tables.roll(ctx, found)[0]
    elif tables_named(what):
        result = tables.fill(ctx, what)
    else:
        return what, []
    if not (line := result.loot or result.text):
        raise Refusal(tr("That table gave nothing to take; if it is a deck, it may have run out."))
    aside = [result.text] if result.loot and result.text else []
    rolled: list[Secret] = [*aside, small(tables.outcome(result).dice or tr("It has one entry."))]
    ctx.log_secret(*rolled)
    return line, rolled
