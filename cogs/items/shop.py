"""The shop: several things from the price list in one pick."""

from cogs.core.actions import action, key
from cogs.core.cards import Card, Choice, Menu
from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.players import actors, words
from data.records.characters import Character
from rules.ozr import gear, lists
from rules.ozr.adventurer import Adventurer
from rules.text import count, listed

_ARMS = [ware for ware in lists.WARES if ware.protects]
_GEAR = [ware for ware in lists.WARES if not ware.protects]
_SHELVES = {
    "Weapons and armour": _ARMS,
    "Gear, A to O": [ware for ware in _GEAR if ware.name < "P"],
    "Gear, P to Z": [ware for ware in _GEAR if ware.name >= "P"],
}


@action("shop")
def show(ctx: Context, id: int) -> Card:
    return _draw(_shopper(ctx, id))


@action("shop-buy")
def buy(ctx: Context, id: int, purse: int, shelf: int) -> Card:
    who = _shopper(ctx, id)
    wares = [ware for ware in lists.WARES if key(ware.name) in ctx.picked]
    if purse != who.adventurer.coins or not wares:
        return _draw(who, small("The purse had changed meanwhile, so nothing was bought."))
    total = sum(ware.price for ware in wares)
    sheet = gear.spend_coins(who.adventurer, total)
    for ware in wares:
        sheet = gear.gain(sheet, ware.item())
    did = f"buys {listed([ware.name for ware in wares])} for {count(total, 'coin')}"
    receipt = words.change_card(ctx, who, sheet, did)
    ctx.log(receipt.title, *receipt.lines)
    ctx.posts.append(receipt)
    return _draw(who.with_sheet(sheet))


def _shopper(ctx: Context, id: int) -> Character:
    return actors.require_playable(ctx, actors.clicked(ctx, id, Adventurer))


def _draw(who: Character, *news: str) -> Card:
    purse, menus = who.adventurer.coins, []
    for at, (shelf, wares) in enumerate(_SHELVES.items()):
        choices = [
            Choice(f"{words.stack_name(ware.item())}: {ware.price}c", key(ware.name))
            for ware in wares
            if ware.price <= purse
        ]
        menus.append(Menu(shelf, buy.to(who.id, purse, at), choices, len(choices)))
    advice = (
        "Pick all that you want. \v/undo takes it back." if purse else "\v/item sell raises some."
    )
    lines = [f"{who.name} has {bold(count(purse, 'coin'))}.", *news, small(advice)]
    return Card("The shop", lines, menus, private=True, view=show.to(who.id))
