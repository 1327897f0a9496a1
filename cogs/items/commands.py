"""/item: an adventurer's belongings."""

import dataclasses
import re
from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.core.cards import Card, referee_card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import icon, quote, sections, small
from cogs.items import counts_as, followers, loot, secrets, shop
from cogs.items.gifts import Carrier, gift_card, giver_and_taker
from cogs.players import actors, words
from cogs.players.actors import Who
from data.records.characters import Character
from rules import limits
from rules.language import spoken, tr
from rules.ozr import gear, item_names, lists
from rules.ozr.adventurer import Adventurer, Item
from rules.refusal import Refusal
from rules.secrecy import Barred
from rules.text import find, singulars
from rules.vocabulary import singulars_in


def _held(ctx: Context) -> list[str]:
    owner = actors.seen(ctx, ctx.field("character"), Adventurer)
    return [item.name for item in owner.adventurer.items]


def _wares(_: Context) -> list[str]:
    return words.names_of(ware.name for ware in lists.WARES)


Held: TypeAlias = Annotated[str, Option("The item", _held)]
Anything: TypeAlias = Annotated[
    Barred, Option("The item; anything at all", _wares, most=limits.NAME + limits.LINE)
]
Quantity: TypeAlias = Annotated[
    int, Option("How many; 1 if not given", least=1, most=limits.NUMBER)
]
Protects: TypeAlias = Annotated[bool | None, Option("Whether it can be broken to take harm")]


class Items(GroupCog, name="item", description="An adventurer's belongings"):
    @command("Add an item")
    def add(
        self,
        ctx: Context,
        name: Anything,
        quantity: Quantity = 1,
        protects: Protects = None,
        character: Who = "",
    ) -> Card:
        who = actors.acting(ctx, character, Adventurer)
        shown, secret = secrets.read(ctx, name)
        if not shown:
            raise Refusal(
                tr("The whole name is between || marks; leave outside them what is seen.")
            )
        limits.up_to(
            len(shown), limits.NAME, "The limit is {limit} characters in a name; shorten it."
        )
        item = gear.like_held(who.adventurer, gear.new_item(*_counted(who, shown, quantity)))
        if secret:
            item = replace(item, secret=secrets.keep(ctx, item.name, secret))
        if protects is not None:
            item = replace(item, protects=protects)
        sheet = gear.gain(who.adventurer, item)
        title = tr("{name} gains {item}", name=who.name, item=item.name)
        return _gained(ctx, who, sheet, title, recap=True)

    @command("Leave an item behind")
    def drop(self, ctx: Context, name: Held, quantity: Quantity = 1, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        name, quantity = _counted(who, name, quantity)
        item = _stack(who, name, broken=True, at_least=quantity)
        sheet = gear.drop(who.adventurer, item, quantity)
        return _changed(ctx, who, sheet, tr("{name} drops {item}", name=who.name, item=item.name))

    @command("Use up an item, such as a torch")
    def use(self, ctx: Context, name: Held, quantity: Quantity = 1, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        name, quantity = _counted(who, name, quantity)
        item = _stack(who, name)
        sheet = gear.use_up(who.adventurer, item, quantity)
        return _changed(ctx, who, sheet, words.uses_up(who.name, item, quantity))

    @command("Hand an item to another adventurer, or to a follower")
    def give(
        self, ctx: Context, name: Held, to: Carrier, quantity: Quantity = 1, character: Who = ""
    ) -> Card:
        if follower := followers.named(ctx, to):
            giver = actors.acting(ctx, character, Adventurer)
            name, quantity = _counted(giver, name, quantity)
            return followers.load(ctx, giver, _stack(giver, name), quantity, follower)
        giver, taker = giver_and_taker(ctx, character, to)
        name, quantity = _counted(giver, name, quantity)
        item = _stack(giver, name)
        given = gear.drop(giver.adventurer, item, quantity)
        taken = gear.gain(taker.adventurer, gear.part_of(item, quantity))
        return gift_card(ctx, item.name, (giver, given), (taker, taken))

    @command("Buy from the price list, or anything at a price")
    def buy(
        self,
        ctx: Context,
        name: Annotated[str, Option("The item; leave it out to see the shop", _wares)] = "",
        quantity: Annotated[int, Option("How many lots; torches come in sixes", least=1)] = 1,
        price: Annotated[
            int | None, Option("Coins for each, if not the list price", most=limits.NUMBER)
        ] = None,
        character: Who = "",
    ) -> Card:
        who = actors.acting(ctx, character, Adventurer)
        if not name and (quantity != 1 or price is not None):
            raise Refusal(tr("That does not say what to buy; add the item's “name”."))
        if not name:
            return shop.show(ctx, who.id)
        name, quantity = _counted(who, name, quantity)
        ware = _ware(who, name, price)
        sheet = gear.buy(who.adventurer, ware, quantity)
        return _gained(ctx, who, sheet, shop.buys(who, ware.item().name, ware.price * quantity))

    @command("Sell an item for its worth, or at a price")
    def sell(
        self,
        ctx: Context,
        name: Held,
        price: Annotated[
            int | None, Option("Coins for each, if not its worth", most=limits.NUMBER)
        ] = None,
        quantity: Quantity = 1,
        character: Who = "",
    ) -> Card:
        who = actors.acting(ctx, character, Adventurer)
        name, quantity = _counted(who, name, quantity)
        item = _stack(who, name, at_least=quantity)
        sheet = gear.drop(who.adventurer, item, quantity)
        paid = gear.fetches(item, quantity) if price is None else price * quantity
        if price is None and not paid and item.odd_coins and not item.broken:
            raise Refusal(
                tr(
                    "So few of {item} fetch less than a coin; sell a larger “quantity”.",
                    item=item.name,
                )
            )
        if price is None and not paid:
            raise Refusal(
                tr("I do not know what {item} fetches; add the referee's “price”.", item=item.name)
            )
        card = shop.sold(ctx, who, sheet, replace(item, quantity=quantity), paid)
        if price is not None or item.total_worth:
            return card
        ours = small(tr("Ours: half the list price. “price” sets another."))
        return dataclasses.replace(card, lines=[*card.lines, ours])

    @command("Put an item in the party's stash")
    def stash(self, ctx: Context, name: Held, quantity: Quantity = 1, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        name, quantity = _counted(who, name, quantity)
        item = _stack(who, name, at_least=quantity)
        sheet = gear.drop(who.adventurer, item, quantity)
        loot.stow(ctx, items=[gear.part_of(item, quantity)])
        return _changed(ctx, who, sheet, tr("{name} stashes {item}", name=who.name, item=item.name))

    @command("Give an item a note or a worth")
    def note(
        self,
        ctx: Context,
        name: Held,
        text: Annotated[
            Barred, Option("The note, or - for none. Referees: ||a secret||", most=2 * limits.LINE)
        ] = "",
        worth: Annotated[int | None, Option("Coins for each", most=limits.NUMBER)] = None,
        character: Who = "",
    ) -> Card:
        who = actors.acting(ctx, character, Adventurer)
        item = _stack(who, name)
        if not text and worth is None:
            raise Refusal(tr("That changes nothing; add the note's “text”, or a “worth”."))
        told, secret = secrets.read(ctx, text)
        limits.up_to(
            len(told), limits.LINE, "The limit is {limit} characters in a note; shorten it."
        )
        sheet = gear.describe(who.adventurer, item.name, "" if told == "-" else told or None, worth)
        card = _item_card(who, _stack(who.with_sheet(sheet), item.name))
        if sheet != who.adventurer:
            ctx.log(card.title, *card.lines)
        if secret == "-":
            sheet = secrets.clear(ctx, sheet, item.name)
        elif secret:
            sheet = gear.with_secret(sheet, item.name, secrets.keep(ctx, item.name, secret))
        noted = ctx.put(who.with_sheet(sheet))
        return _private_card(ctx, noted, _stack(noted, item.name)) if secret else card

    @command("Mark an item as broken", name="break")
    def break_one(self, ctx: Context, name: Held, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        item = _stack(who, name)
        sheet = gear.break_item(who.adventurer, item)
        return _changed(ctx, who, sheet, tr("{name} breaks {item}", name=who.name, item=item.name))

    @command("Repair a broken item")
    def repair(self, ctx: Context, name: Held, character: Who = "") -> Card:
        who = actors.acting(ctx, character, Adventurer)
        item = _stack(who, name, broken=True)
        sheet = gear.repair(who.adventurer, item)
        return _changed(ctx, who, sheet, tr("{name} repairs {item}", name=who.name, item=item.name))

    @command("Say whether an item protects: whether it can be broken to take harm")
    def mark(
        self, ctx: Context, name: Held, protects: Protects = True, character: Who = ""
    ) -> Card:
        who = actors.acting(ctx, character, Adventurer)
        item = _stack(who, name)
        sheet = gear.mark(who.adventurer, item.name, bool(protects))
        title = (
            tr("{name}'s {item} protects", name=who.name, item=item.name)
            if protects
            else tr("{name}'s {item} does not protect", name=who.name, item=item.name)
        )
        return counts_as.changed(ctx, who, sheet, title, item.name)

    @command("See what an item counts as, and correct it")
    def show(self, ctx: Context, name: Held, character: Who = "") -> Card:
        who = actors.seen(ctx, character, Adventurer)
        item = _stack(who, name)
        card = _private_card(ctx, who, item)
        return counts_as.explained(card, who.id, who.adventurer, item.name)


def _item_card(who: Character, item: Item) -> Card:
    title = icon("gear", tr("{name}'s {item}", name=who.name, item=item.name))
    return Card(title, sections([words.item_text(item), quote(item.note)]), tone="loot")


def _private_card(ctx: Context, who: Character, item: Item) -> Card:
    card = _item_card(who, item)
    if not ctx.referee:
        return dataclasses.replace(card, private=True)
    return referee_card(card.title, [*card.lines, *secrets.lines(ctx, item)])


def _changed(ctx: Context, who: Character, sheet: Adventurer, title: str) -> Card:
    return words.changed(ctx, who, sheet, icon("gear", title))


def _gained(
    ctx: Context, who: Character, sheet: Adventurer, title: str, recap: bool = False
) -> Card:
    card = _changed(ctx, who, sheet, title)
    ctx.log(card.title, *card.lines, recap="won" if recap else False)
    return counts_as.explained(card, who.id, sheet, gear.grown(who.adventurer, sheet).name)


def _stack(owner: Character, typed: str, broken: bool = False, at_least: int = 1) -> Item:
    """The item that a name means. With some of it broken, `broken` says which is preferred."""
    items = owner.adventurer.items
    kind = gear.kind_of(typed)
    if all(gear.kind_of(item.name) != kind for item in items):
        missing = tr(
            "{name} has no “{typed}”; see \v/sheet for what they carry.",
            name=owner.name,
            typed=typed,
        )
        kind = gear.kind_of(find(typed, dict.fromkeys(item.name for item in items), missing))
    stacks = (item for item in items if gear.kind_of(item.name) == kind)
    return min(stacks, key=lambda item: (item.quantity < at_least, item.broken != broken))


def _ware(buyer: Character, name: str, price: int | None) -> lists.Ware:
    ware = lists.ware(name)
    if price is not None:
        item = gear.like_held(buyer.adventurer, gear.new_item(name))
        return (ware or lists.Ware(item.name, 0, item.quantity, item.protects))._replace(
            price=price
        )
    missing = tr(
        "“{name}” is not on the price list; see \v/help prices, or add the referee's “price”.",
        name=name,
    )
    return ware or find(name, lists.WARES, missing, lambda each: lists.called(each.name))


def _counted(owner: Character, typed: str, quantity: int) -> tuple[str, int]:
    """Read "3 torches" as a quantity, where the rest is a known item. "10 ft chain" is a name."""
    found = re.fullmatch(r"([1-9][0-9]{0,2}) ?[x×]? (.+)", typed)
    held = {gear.kind_of(item.name) for item in owner.adventurer.items}
    if found and quantity == 1 and gear.kind_of(typed) not in held:
        # In "10 ft lance" or "2 handed sword" the number counts nothing, and no plural follows.
        plural = singulars(found[2]) or singulars_in(spoken().table.code, found[2].split()[0])
        several = plural and item_names.sort_of(found[2]) != "gear"
        packed = item_names.counted(typed)[0] != typed
        known = lists.ware(found[2]) or gear.kind_of(found[2]) in held or (several and not packed)
        return (found[2], int(found[1])) if known else (typed, quantity)
    return typed, quantity
