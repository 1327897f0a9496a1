"""/coins: an adventurer's purse."""

from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog

from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.items import loot
from cogs.items.gifts import To, gift_card, giver_and_taker
from cogs.players import actors, words
from cogs.players.actors import Who
from rules import limits
from rules.ozr import gear
from rules.ozr.adventurer import Adventurer
from rules.text import count

Amount: TypeAlias = Annotated[int, Option("How many coins", least=1, most=limits.NUMBER)]


class Coins(GroupCog, name="coins", description="An adventurer's purse"):
    @command("Gain coins")
    def add(self, ctx: Context, amount: Amount, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        sheet = gear.add_coins(who.adventurer, amount)
        return words.change_card(ctx, who, sheet, f"gains {count(amount, 'coin')}")

    @command("Spend coins")
    def spend(self, ctx: Context, amount: Amount, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        sheet = gear.spend_coins(who.adventurer, amount)
        return words.change_card(ctx, who, sheet, f"spends {count(amount, 'coin')}")

    @command("Hand coins to another adventurer")
    def give(self, ctx: Context, amount: Amount, to: To, character: Who = "") -> Card:
        giver, taker = giver_and_taker(ctx, character, to)
        given = gear.spend_coins(giver.adventurer, amount)
        taken = gear.add_coins(taker.adventurer, amount)
        return gift_card(ctx, count(amount, "coin"), (giver, given), (taker, taken))

    @command("Share newly found coins among the party; odd ones go to the poorest")
    def split(self, ctx: Context, amount: Amount) -> Card:
        loot.require_takers(ctx)
        return loot.share_out(ctx, amount)

    @command("Put coins in the party's stash")
    def stash(self, ctx: Context, amount: Amount, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        sheet = gear.spend_coins(who.adventurer, amount)
        loot.stow(ctx, amount)
        return words.change_card(ctx, who, sheet, f"stashes {count(amount, 'coin')}")
