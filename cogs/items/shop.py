"""The shop: several things from the price list in one pick, and ways to raise the coins."""

from cogs.core.actions import action, key
from cogs.core.cards import Button, Card, Choice, Menu, Row
from cogs.core.context import Context
from cogs.core.markup import bold, icon, sections, small
from cogs.items import loot
from cogs.players import actors, words
from data.records.characters import Character
from data.records.things import Loot
from rules.language import tr
from rules.ozr import gear, lists
from rules.ozr.adventurer import Adventurer, Item
from rules.text import bare, listed

_WARES = {ware.name: ware for ware in lists.WARES}
_FIRST_SHELF = 18  # things


@action("shop")
def show(ctx: Context, id: int) -> Card:
    return _draw(ctx, _shopper(ctx, id))


@action("shop-buy")
def buy(ctx: Context, id: int, purse: int, shelf: int) -> Card:
    who = _shopper(ctx, id)
    wares = [ware for ware in lists.WARES if key(ware.name) in ctx.picked]
    if purse != who.adventurer.coins or not wares:
        return _draw(ctx, who, small(tr("The purse had changed meanwhile, so nothing was bought.")))
    total = sum(ware.price for ware in wares)
    sheet = gear.spend_coins(who.adventurer, total)
    for ware in wares:
        sheet = gear.gain(sheet, ware.item())
    title = icon("gear", buys(who, listed([ware.item().name for ware in wares]), total))
    receipt = words.changed(ctx, who, sheet, title)
    ctx.log(receipt.title, *receipt.lines)
    ctx.posts.append(receipt)
    return _draw(ctx, who.with_sheet(sheet), receipt.title)


@action("shop-counter")
def counter(ctx: Context, id: int) -> Card:
    """What the shop would pay for the shopper's things."""
    who = _shopper(ctx, id)
    choices = [
        Choice(tr("{item}: {price}c", item=words.stack_name(part), price=paid), value)
        for value, (_, part, paid) in _bids(who).items()
    ]
    menu = Menu(tr("Sell"), sell.to(id, who.adventurer.coins), choices)
    terms = tr("Ours: a thing fetches its worth, or else half its list price.")
    rows: list[Row] = [menu, [Button(tr("Back to the shop"), show.to(id))]]
    lines = [_purse(who), small(terms)]
    return Card(tr("Sell to the shop"), lines, rows, "loot", private=True, view=counter.to(id))


@action("shop-sell")
def sell(ctx: Context, id: int, purse: int) -> Card:
    who = _shopper(ctx, id)
    bid = next((bid for value, bid in _bids(who).items() if value in ctx.picked), None)
    if purse != who.adventurer.coins or not bid:
        return _draw(ctx, who, small(tr("The sheet had changed meanwhile, so nothing was sold.")))
    stack, part, paid = bid
    receipt = sold(ctx, who, gear.drop(who.adventurer, stack, part.quantity), part, paid)
    ctx.log(receipt.title, *receipt.lines)
    ctx.posts.append(receipt)
    return _draw(ctx, _shopper(ctx, id), receipt.title)


def buys(who: Character, things: str, cost: int) -> str:
    return tr(
        "{name} buys {things} for {coins}", name=who.name, things=things, coins=words.coins(cost)
    )


def sold(ctx: Context, who: Character, without: Adventurer, item: Item, paid: int) -> Card:
    """Pay for an item, onto the sheet that no longer has it."""
    what, coins = words.stack_name(item), words.coins(paid)
    title = tr("{name} sells {item} for {coins}", name=who.name, item=what, coins=coins)
    return words.changed(ctx, who, gear.add_coins(without, paid), icon("coins", title))


def _bids(who: Character) -> dict[str, tuple[Item, Item, int]]:
    """By menu value: a stack, the part of it that is sold, and what that fetches."""
    return {
        value: (stack, part, paid)
        for stack in who.adventurer.items
        for value, part in loot.offers([stack]).items()
        if (paid := gear.fetches(stack, part.quantity))
    }


def _shopper(ctx: Context, id: int) -> Character:
    return actors.require_playable(ctx, actors.clicked(ctx, id, Adventurer))


def _purse(who: Character) -> str:
    coins = bold(words.coins(who.adventurer.coins))
    return icon("coins", tr("{name} has {coins}.", name=who.name, coins=coins))


def _shelves() -> list[tuple[str, list[lists.Ware]]]:
    wares = [_WARES[name] for name in lists.in_order(_WARES)]
    arms = sorted((e for e in wares if e.protects), key=lambda each: each not in lists.WEAPONS)
    rest = [each for each in wares if not each.protects]
    first, second = rest[:_FIRST_SHELF], rest[_FIRST_SHELF:]
    end, start = (bare(each.item().name)[0].upper() for each in (first[-1], second[0]))
    return [
        (tr("Weapons and armour"), arms),
        (tr("Gear, A to {letter}", letter=end), first),
        (tr("Gear, {letter} to Z", letter=start), second),
    ]


def _draw(ctx: Context, who: Character, *news: str) -> Card:
    purse, rows = who.adventurer.coins, list[Row]()
    for at, (shelf, wares) in enumerate(_shelves()):
        choices = [
            Choice(
                tr("{item}: {price}c", item=words.stack_name(e.item()), price=e.price), key(e.name)
            )
            for e in wares
            if e.price <= purse
        ]
        rows.append(Menu(shelf, buy.to(who.id, purse, at), choices, len(choices)))
    buttons = []
    if _bids(who):
        buttons.append(
            Button(tr("Sell something"), counter.to(who.id), "plain" if purse else "main")
        )
    if purse:
        advice = tr("Pick all that you want. \v/undo takes it back.")
    else:
        advice = tr("Coins come from loot, a sale, or \v/coins add. \v/help prices has the list.")
        if ctx.ledger.count(Loot):
            buttons.append(Button(tr("The party's stash"), loot.show.to(loot.STASH)))
    lines = sections(news, [_purse(who), small(advice)])
    return Card(tr("The shop"), lines, [*rows, buttons], "loot", private=True, view=show.to(who.id))
