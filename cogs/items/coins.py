"""/coins: an adventurer's purse."""

from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog

from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import icon
from cogs.items import loot
from cogs.items.gifts import To, gift_card, giver_and_taker
from cogs.players import actors, words
from cogs.players.actors import Who
from rules import limits
from rules.language import trn
from rules.ozr import gear
from rules.ozr.adventurer import Adventurer

Amount: TypeAlias = Annotated[int, Option("How many coins", least=1, most=limits.NUMBER)]


class Coins(GroupCog, name="coins", description="An adventurer's purse"):
    @command("Gain coins")
    def add(self, ctx: Context, amount: Amount, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        sheet = gear.add_coins(who.adventurer, amount)
        title = trn("{name} gains {n} coin", "{name} gains {n} coins", amount, name=who.name)
        return words.changed(ctx, who, sheet, icon("coins", title))

    @command("Spend coins")
    def spend(self, ctx: Context, amount: Amount, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        sheet = gear.spend_coins(who.adventurer, amount)
        title = trn("{name} spends {n} coin", "{name} spends {n} coins", amount, name=who.name)
        return words.changed(ctx, who, sheet, icon("coins", title))

    @command("Hand coins to another adventurer")
    def give(self, ctx: Context, amount: Amount, to: To, character: Who = "") -> Card:
        giver, taker = giver_and_taker(ctx, character, to)
        given = gear.spend_coins(giver.adventurer, amount)
        taken = gear.add_coins(taker.adventurer, amount)
        return gift_card(ctx, words.coins(amount), (giver, given), (taker, taken))

    @command("Share newly found coins among the party; odd ones go to the poorest")
    def split(self, ctx: Context, amount: Amount) -> Card:
        loot.require_takers(ctx)
        return loot.share_out(ctx, amount)

    @command("Put coins in the party's stash")
    def stash(self, ctx: Context, amount: Amount, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        sheet = gear.spend_coins(who.adventurer, amount)
        loot.stow(ctx, amount)
        title = trn("{name} stashes {n} coin", "{name} stashes {n} coins", amount, name=who.name)
        return words.changed(ctx, who, sheet, icon("coins", title))
