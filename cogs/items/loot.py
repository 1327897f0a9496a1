"""The loot card, from which the party takes things and splits coins, and the party's stash.

The stash is the same card, drawn over all that is left of every find.
"""

import dataclasses
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from cogs.core.actions import action, key
from cogs.core.cards import Button, Card, Choice, Menu, Row
from cogs.core.context import Context
from cogs.core.hooks import Undone, after_undo
from cogs.core.markup import bold, icon, sections, small
from cogs.items import secrets
from cogs.players import actors, roster, words
from data.records.base import new_id
from data.records.characters import Character
from data.records.things import Loot
from data.repositories import groups
from rules import limits
from rules.language import tr, trn
from rules.ozr import gear, loot_line
from rules.ozr.adventurer import Item
from rules.ozr.loot_line import Haul
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret
from rules.text import listed, shorten

STASH = 0  # in place of a find's id. Its later shelves are -1, -2 and so on
_SHELF = 50  # things that the stash's card shows at a time
_STOWED = 1  # the id of what the party put in the stash itself
_AT_ONCE = 5  # things in one pick; their keys must fit a menu's id


def found(ctx: Context, line: Barred, title: str = "") -> Card:
    """The public card for a line such as "30c, Silver mitre (200c), 2 torches". It is journalled.

    `loot_line.check` refuses a bad line beforehand. `title` is for players' eyes.
    """
    return laid_out(ctx, loot_line.read(ctx.dice, line), title)


def laid_out(ctx: Context, haul: Haul, title: str = "") -> Card:
    items = secrets.keep_all(ctx, haul)
    title, told = shorten(title, limits.NAME), _told(haul.coins, haul.items)
    rolls = tuple(shorten(each, limits.LINE) for each in haul.rolls[: limits.DICE])
    ctx.log(
        tr("The party finds {things}", things=told) if told else tr("The party finds nothing"),
        *rolls,
        recap="won" if told else False,
    )
    if not told:
        lines = [tr("There is nothing."), *map(small, rolls)]
        return Card(title or tr("Loot"), lines, tone="loot", fresh=True)
    loot = Loot(id=new_id(), title=title, coins=haul.coins, items=items, rolls=rolls)
    loot = replace(loot, group=groups.id_here(ctx.ledger))
    return dataclasses.replace(_draw(ctx, ctx.add(loot).id), fresh=True)


def secret_lines(haul: Haul) -> list[Secret]:
    """What a line of loot had in bars, for a referee's card."""
    kept = ((item.name, haul.secrets[item.secret - 1]) for item in haul.items if item.secret)
    return [*(secrets.line(name, text) for name, text in kept), *haul.asides]


def spoils(ctx: Context, haul: Callable[[], Haul], carried: Sequence[Item], title: str) -> Card:
    """What the fallen carried. A full stash must not refuse a death, so it is then only listed."""
    try:
        limits.up_to(
            ctx.ledger.count(Loot) + 1,
            limits.LOOT,
            "The limit is {limit} finds with something left; "
            "take, sell or leave behind what is in /party stash.",
        )
        return laid_out(ctx, haul(), title)
    except Refusal as reason:
        return Card(title, [*map(words.item_text, carried), small(str(reason))], private=True)


def stash(ctx: Context) -> list[Loot]:
    """While the party is split, the finds of this channel's group."""
    return groups.held_here(ctx.ledger, ctx.all(Loot))


def draw_coins(ctx: Context, find: Loot, amount: int) -> None:
    _keep(ctx, replace(find, coins=find.coins - amount))


def stow(ctx: Context, amount: int = 0, items: Sequence[Item] = ()) -> None:
    group = groups.id_here(ctx.ledger)
    kept = ctx.get(Loot, group or _STOWED) or Loot(id=group or _STOWED, group=group)
    limits.up_to(
        kept.coins + amount, limits.NUMBER, "The limit is {limit} coins; split some first."
    )
    ctx.put(replace(kept, coins=kept.coins + amount, items=gear.restacked((*kept.items, *items))))


def share_out(ctx: Context, amount: int) -> Card:
    party = roster.whole_party(ctx)
    shares = gear.shares(amount, [each.adventurer.coins for each in party])
    purses = [(e, gear.add_coins(e.adventurer, n)) for e, n in zip(party, shares, strict=True)]
    title = icon("coins", trn("The party shares {n} coin", "The party shares {n} coins", amount))
    lines = words.update_all(ctx, purses)
    ctx.log(title, *lines, recap=True)
    return Card(title, lines, tone="loot")


@action("loot")
def show(ctx: Context, id: int) -> Card:
    roster.require_own_channel(ctx)
    return _draw(ctx, id)


@action("loot-take")
def take(ctx: Context, id: int) -> Card:
    takers, picks = require_takers(ctx), _picks(ctx, id, ctx.picked[:_AT_ONCE])
    if not picks:
        return _draw(ctx, id, words.stale())
    if len(takers) == 1 and actors.plays(ctx, takers[0]):
        return _taken(ctx, id, takers[0], picks)
    who = [Choice(label, str(each.id)) for label, each in actors.labels(takers).items()]
    menu = Menu(
        tr("Who takes {things}?", things=_told(0, list(picks.values()))),
        hand_out.to(id, ".".join(picks)),
        who,
    )
    card = _draw(ctx, id)
    return dataclasses.replace(card, rows=[menu, *card.rows])


@action("loot-give")
def hand_out(ctx: Context, id: int, things: str) -> Card:
    if not (taker := next((e for e in require_takers(ctx) if str(e.id) in ctx.picked), None)):
        raise Refusal(tr("That is for a referee or the adventurer's player to pick; ask them."))
    picks = _picks(ctx, id, things.split("."))
    return _taken(ctx, id, taker, picks) if picks else _draw(ctx, id, words.stale())


@action("loot-split")
def split(ctx: Context, id: int, amount: int) -> Card:
    require_takers(ctx)
    finds = _finds(ctx, id)
    if not 0 < amount == sum(each.coins for each in finds):
        return _draw(ctx, id, words.stale())
    for each in finds:
        _keep(ctx, replace(each, coins=0))
    shared = share_out(ctx, amount)
    return _draw(ctx, id, shared.title, *shared.lines)


@action("loot-sell")
def sell(ctx: Context, state: str) -> Card:
    require_takers(ctx)
    finds = _finds(ctx, STASH)
    valuables = [item for item in _things(finds) if _is_valuable(item)]
    if not valuables or state != _sale(valuables):
        return _draw(ctx, STASH, words.stale())
    for find in finds:
        if (left := tuple(item for item in find.items if not _is_valuable(item))) != find.items:
            _keep(ctx, replace(find, items=left))
    stow(ctx, price := gear.worth_of(valuables))
    things, coins = _told(0, valuables), words.coins(price)
    ctx.log(news := tr("The party sells {things} for {coins}", things=things, coins=coins))
    return _draw(ctx, STASH, news)


@action("loot-leave")
def leave(ctx: Context, id: int) -> Card:
    if not ctx.referee:
        require_takers(ctx)
    if not (picks := list(_picks(ctx, id, ctx.picked).values())):
        return _draw(ctx, id, words.stale())
    _remove(ctx, id, picks)
    ctx.log(news := tr("The party leaves behind {things}", things=_told(0, picks)))
    return _draw(ctx, id, news)


@after_undo(Loot)
def _undone(ctx: Context, before: Loot | None, after: Loot | None) -> Undone | None:
    # A card that was emptied has no buttons left.
    return Undone(reopened=_draw(ctx, after.id)) if after and not before else None


def _finds(ctx: Context, id: int) -> list[Loot]:
    return stash(ctx) if id <= STASH else list(filter(None, [ctx.get(Loot, id)]))


def _one(item: Item) -> Item:
    """What stacks that are alike in every way have in common."""
    return (
        item
        if item.quantity == 1 and not item.odd_coins
        else replace(item, quantity=1, odd_coins=0)
    )


def _things(finds: Sequence[Loot]) -> list[Item]:
    """With those that are alike in every way together."""
    things: dict[Item, Item] = {}
    for item in (item for each in finds for item in each.items):
        if before := things.get(one := _one(item)):
            quantity = min(before.quantity + item.quantity, limits.NUMBER)
            item = replace(item, quantity=quantity, odd_coins=before.odd_coins + item.odd_coins)
        things[one] = item
    return list(things.values())


def _shelf(id: int, things: list[Item]) -> list[Item]:
    """The things on a card: all of one find, or a shelf of the stash."""
    return things if id > STASH else things[-id * _SHELF : (1 - id) * _SHELF]


def _is_valuable(item: Item) -> bool:
    return bool(item.total_worth) and not item.broken


def _sale(valuables: list[Item]) -> str:
    """The state that a button to sell them was drawn for. Of a great many, the sum will do."""
    more = valuables[_SHELF:]
    return key(valuables[:_SHELF], len(more), gear.worth_of(more)) if more else key(valuables)


def offers(things: Sequence[Item]) -> dict[str, Item]:
    """All of each stack, or one of it, by menu value. A changed stack has new values."""
    return {
        key(item, number): gear.part_of(item, number)
        for item in things
        for number in (item.quantity, 1)
    }


def choices(things: Sequence[Item]) -> list[Choice]:
    whole = set(things)
    return [
        Choice(words.stack_name(e) if e in whole else f"{e.name} ×1", value, words.about(e))
        for value, e in offers(things).items()
    ]


def _picks(ctx: Context, id: int, keys: Sequence[str]) -> dict[str, Item]:
    picks: dict[Item, tuple[str, Item]] = {}
    for value, item in offers(_shelf(id, _things(_finds(ctx, id)))).items():
        if value in keys:  # if both all and one of a stack are picked, all is taken
            picks.setdefault(_one(item), (value, item))
    return dict(picks.values())


def require_takers(ctx: Context) -> list[Character]:
    """One's own adventurers in the party, or for a referee who has none, anyone."""
    roster.require_in_this_group(ctx)
    party = roster.whole_party(ctx)
    if not (takers := [e for e in party if actors.plays(ctx, e)] or party * ctx.referee):
        raise Refusal(tr("Only the party or a referee shares out loot; join with \v/party join."))
    return takers


def _taken(ctx: Context, id: int, taker: Character, picks: dict[str, Item]) -> Card:
    sheet = taker.adventurer
    for item in _remove(ctx, id, list(picks.values())):
        sheet = gear.gain(sheet, item)
    _, changes = words.update(ctx, taker, sheet)
    news = tr("{name} takes {things}", name=taker.name, things=_told(0, list(picks.values())))
    ctx.log(news, *changes)
    return _draw(ctx, id, news)


def _remove(ctx: Context, id: int, picks: Sequence[Item]) -> list[Item]:
    """Take things out of the finds, oldest first, and return them."""
    wanted, taken = {_one(item): item.quantity for item in picks}, []
    for find in _finds(ctx, id):
        left: list[Item] = []
        for stack in find.items:
            if number := min(wanted.get(one := _one(stack), 0), stack.quantity):
                wanted[one] -= number
                taken.append(gear.part_of(stack, number))
            left += gear.rest_of(stack, number) if number else [stack]
        if tuple(left) != find.items:
            _keep(ctx, replace(find, items=tuple(left)))
    return taken


def _keep(ctx: Context, find: Loot) -> None:
    if find.coins or find.items:
        ctx.put(find)
    else:
        ctx.delete(find)


def _told(amount: int, items: Sequence[Item]) -> str:
    named = [words.coins(amount)] * bool(amount) + [*map(words.stack_name, items[: limits.ITEMS])]
    more = len(items) - limits.ITEMS
    return listed(named + [tr("{n} more", n=more)] * (more > 0))


def _draw(ctx: Context, id: int, *news: str) -> Card:
    finds = _finds(ctx, id)
    amount, things = sum(each.coins for each in finds), _things(finds)
    lines = [icon("coins", bold(words.coins(amount)))] if amount else []
    last = max(len(things) - 1, 0) // _SHELF
    id = max(id, -last)
    shown = _shelf(id, things)
    lines += [line for item in shown for line in words.item_lines(item)]
    offered = choices(shown)
    rows: list[Row] = [Menu(tr("Take"), take.to(id), offered, _AT_ONCE)]
    buttons = [Button(tr("Split the coins"), split.to(id, amount), "main")] if amount else []
    if id > STASH:
        title = next((each.title for each in finds), "") or tr("Loot")
        notes = [small(roll) for each in finds for roll in each.rolls]
        notes += [small(tr("What is left stays in \v/party stash."))] if finds else []
        empty = tr("Nothing is left.")
    else:
        title, notes = tr("The party's stash"), []
        empty = tr("It is empty. \v/item stash puts things in.")
        rows.append(Menu(tr("Leave behind"), leave.to(id), offered, len(offered)))
        if valuables := [item for item in things if _is_valuable(item)]:
            price = gear.worth_of(valuables)
            buttons.append(
                Button(tr("Sell valuables: {price}c", price=price), sell.to(_sale(valuables)))
            )
        if last:
            notes.append(small(tr("Shelf {n} of {all}", n=1 - id, all=last + 1)))
            buttons.append(Button(tr("Next shelf"), show.to(id - 1 if -id < last else STASH)))
        if last > 1:
            buttons.append(Button(tr("Previous shelf"), show.to(id + 1 if id else -last)))
    lines = sections(news, [*(lines or [empty]), *notes])
    return Card(icon("gear", title), lines, [*rows, buttons], "loot", view=show.to(id))
