"""Items and coins: gaining, using up, breaking, mending, buying and sharing."""

import itertools
import re
from collections.abc import Iterable

from msgspec.structs import replace

from rules import limits
from rules.language import tr, trn
from rules.ozr import item_names, lists, money
from rules.ozr.adventurer import Adventurer, Item, Items, Supply
from rules.refusal import Refusal
from rules.text import fold, shorten, singulars
from rules.vocabulary import known_as

_NUMBERED = re.compile(r" #\d+$")


def new_item(name: str, quantity: int = 1, protects: bool | None = None) -> Item:
    """An item as someone typed it."""
    name, each = item_names.counted(name)
    quantity *= each
    limits.up_to(quantity, limits.NUMBER, "The limit is {limit} of one item; add fewer.")
    return Item(name, quantity, lists.protects(name) if protects is None else protects)


def kind_of(name: str) -> str:
    """What stacks together: "torch" goes with "Torches"."""
    listed = lists.ware(name)
    return fold(listed.name if listed else name)


def same_thing(one: str, other: str) -> bool:
    """Whether two names differ only in number, or in the worth that tells namesakes apart."""
    return bool(_forms(money.untagged(one)) & _forms(money.untagged(other)))


def stacked(items: Items, new: Item) -> Items:
    for at, item in enumerate(items):
        alike = (item.broken, item.secret) == (new.broken, new.secret)
        if alike and kind_of(item.name) == kind_of(new.name):
            total = item.quantity + new.quantity
            limits.up_to(
                total, limits.NUMBER, "The limit is {limit} of one item; use or drop some first."
            )
            protects, supply = item.protects or new.protects, item.supply or new.supply
            notes = (note for each in (item, new) for note in each.note.split(" / ") if note)
            note = shorten(" / ".join(dict.fromkeys(notes)), limits.LINE)
            stack = replace(item, quantity=total, protects=protects, supply=supply, note=note)
            stack = replace(stack, odd_coins=min(item.odd_coins + new.odd_coins, limits.NUMBER))
            return (*items[:at], stack, *items[at + 1 :])
    return (*items, new)


def restacked(items: Iterable[Item]) -> Items:
    """Items from a list, with like ones together."""
    stacks: dict[tuple[str, bool], Items] = {}
    for item in _numbered(_told_apart(list(items))):
        key = kind_of(item.name), item.broken
        stacks[key] = stacked(stacks.get(key, ()), item)
    kinds = len({kind for kind, _ in stacks})
    limits.up_to(
        kinds, limits.ITEMS, "The limit is {limit} kinds of item on a sheet; drop something first."
    )
    return tuple(item for stack in stacks.values() for item in stack)


def _told_apart(items: list[Item]) -> list[Item]:
    """A stack has one worth, so namesakes of several become "Gem (50c)" and "Gem (200c)"."""
    worths: dict[str, int] = {}
    mixed = {
        kind
        for item in items
        if worths.setdefault(kind := kind_of(item.name), item.worth) != item.worth
    }
    if not mixed:
        return items
    named = [_priced(item) if kind_of(item.name) in mixed else item for item in items]
    return items if named == items else _told_apart(named)


def _priced(item: Item) -> Item:
    name = money.untagged(item.name) or item.name
    price = f" {money.tag(item.worth)}" if item.worth else ""
    return replace(item, name=shorten(name, limits.NAME - len(price)) + price)


def _numbered(items: list[Item]) -> list[Item]:
    """A stack has one secret or none, so a namesake with another becomes "Potion #2"."""
    if not any(item.secret for item in items):
        return items
    owners = {kind_of(item.name): (item.secret, item.worth) for item in reversed(items)}

    def renamed(item: Item) -> Item:
        bare = shorten(_NUMBERED.sub("", item.name), limits.NAME - 5)
        names = itertools.chain([item.name], (f"{bare} #{n}" for n in itertools.count(2)))
        own = item.secret, item.worth
        return replace(
            item, name=next(n for n in names if owners.setdefault(kind_of(n), own) == own)
        )

    return [renamed(item) for item in items]


def part_of(stack: Item, quantity: int) -> Item:
    """So many of a stack, with their share of its worth."""
    odd_coins = stack.odd_coins * min(quantity, stack.quantity) // stack.quantity
    return replace(stack, quantity=quantity, odd_coins=odd_coins)


def rest_of(stack: Item, quantity: int) -> Items:
    """What `part_of` leaves, if anything."""
    odd_coins = stack.odd_coins - part_of(stack, quantity).odd_coins
    left = stack.quantity - quantity
    return (replace(stack, quantity=left, odd_coins=odd_coins),) if left > 0 else ()


def without(items: Items, stack: Item, quantity: int = 1) -> Items:
    at = items.index(stack)
    return (*items[:at], *rest_of(stack, quantity), *items[at + 1 :])


def with_one_broken(items: Items, stack: Item) -> Items:
    """Of a stack, one breaks."""
    return stacked(without(items, stack), replace(part_of(stack, 1), broken=True))


def like_held(adventurer: Adventurer, item: Item) -> Item:
    """More of something on the sheet, by its singular or plural, is like it but for secrets."""
    forms = _forms(item.name)
    same = [each for each in adventurer.items if kind_of(each.name) == kind_of(item.name)]
    for held in same or (each for each in adventurer.items if forms & _forms(each.name)):
        protects = held.protects if held.supply else held.protects or item.protects
        more = replace(held, quantity=item.quantity, odd_coins=0, secret=item.secret)
        return replace(more, broken=item.broken, protects=protects)
    return item


def _forms(name: str) -> set[str]:
    return {kind_of(form) for form in (name, *singulars(name))}


def gain(adventurer: Adventurer, item: Item) -> Adventurer:
    return replace(adventurer, items=restacked((*adventurer.items, item)))


def grown(before: Adventurer, after: Adventurer) -> Item:
    """The stack that a gain went to, whose name may have been changed to tell it apart."""
    return next(item for item in reversed(after.items) if item not in before.items)


def drop(adventurer: Adventurer, stack: Item, quantity: int = 1) -> Adventurer:
    if quantity > stack.quantity:
        raise Refusal(
            tr(
                "{name} has only {quantity} of {item}; try a smaller number.",
                name=adventurer.name,
                quantity=stack.quantity,
                item=stack.name,
            )
        )
    return replace(adventurer, items=without(adventurer.items, stack, quantity))


def use_up(adventurer: Adventurer, stack: Item, quantity: int = 1) -> Adventurer:
    if stack.broken:
        raise Refusal(
            tr("{item} is broken and useless; repair it first.", item=stack.name), remedy="repair"
        )
    return drop(adventurer, stack, quantity)


def break_item(adventurer: Adventurer, stack: Item) -> Adventurer:
    if stack.broken:
        raise Refusal(
            tr("{item} is broken already; repair it or pick another item.", item=stack.name),
            remedy="repair",
        )
    return replace(adventurer, items=with_one_broken(adventurer.items, stack))


def repair(adventurer: Adventurer, stack: Item) -> Adventurer:
    if not stack.broken:
        raise Refusal(
            tr(
                "{item} is not broken; pick an item that the sheet shows as broken.",
                item=stack.name,
            ),
            remedy="sheet",
        )
    return gain(drop(adventurer, stack), replace(part_of(stack, 1), broken=False))


def mark(adventurer: Adventurer, name: str, protects: bool) -> Adventurer:
    """Any item can be marked as one that protects."""
    return _amended(adventurer, name, protects=protects)


def count_as(adventurer: Adventurer, name: str, supply: Supply, protects: bool) -> Adventurer:
    """Say what an item is, whatever its name suggests."""
    return _amended(adventurer, name, supply=supply, protects=protects)


def describe(adventurer: Adventurer, name: str, note: str | None, worth: int | None) -> Adventurer:
    """Give an item a note or a worth. What is None stays as it was."""
    odd_coins = None if worth is None else 0
    return _amended(adventurer, name, note=note, worth=worth, odd_coins=odd_coins)


def with_secret(adventurer: Adventurer, name: str, secret: int) -> Adventurer:
    return _amended(adventurer, name, secret=secret)


def with_secrets_of(copy: Adventurer, original: Adventurer) -> Adventurer:
    """A sheet's file holds no secrets, so a copy gets them from the sheet that it was made of."""
    secrets = {item.name: item.secret for item in original.items}
    items = (replace(item, secret=secrets.get(item.name, 0)) for item in copy.items)
    return replace(copy, items=tuple(items))


def _amended(adventurer: Adventurer, name: str, **changes: object) -> Adventurer:
    given = {field: value for field, value in changes.items() if value is not None}
    items = (
        replace(item, **given) if kind_of(item.name) == kind_of(name) else item
        for item in adventurer.items
    )
    return replace(adventurer, items=tuple(items))


def supply_of(item: Item) -> Supply:
    sort = item.supply or item_names.sort_of(item.name)
    return "food" if sort == "food" else "light" if sort == "light" else "gear"


def supplies(adventurer: Adventurer, supply: Supply) -> list[Item]:
    return [item for item in adventurer.items if not item.broken and supply_of(item) == supply]


def lights(adventurer: Adventurer) -> int:
    return sum(item.quantity for item in supplies(adventurer, "light"))


def days_of_food(adventurer: Adventurer) -> int:
    return sum(_unpacked(item).quantity for item in supplies(adventurer, "food"))


def eat(adventurer: Adventurer, days: int) -> Adventurer:
    """Use up food for as many of these days as it lasts, rations before anything else."""
    items = adventurer.items
    while days and (food := supplies(replace(adventurer, items=items), "food")):
        stack = min(food, key=lambda item: not _is_rations(item))
        if (loose := _unpacked(stack)) != stack:
            items = stacked(without(items, stack, stack.quantity), loose)
        else:
            eaten = min(days, stack.quantity)
            items, days = without(items, stack, eaten), days - eaten
    return replace(adventurer, items=items)


def _is_rations(food: Item) -> bool:
    return any(fold(word) in fold(food.name) for word in known_as("ration"))


def _unpacked(food: Item) -> Item:
    """An imported sheet may hold "Iron rations (7 days)". Listed rations are days already."""
    name, days = item_names.counted(food.name)
    if days == 1 or lists.ware(food.name):
        return food
    return replace(food, name=name, quantity=min(food.quantity * days, limits.NUMBER))


def usable(adventurer: Adventurer, name: str) -> Item | None:
    whole = (item for item in adventurer.items if not item.broken)
    return next((item for item in whole if kind_of(item.name) == kind_of(name)), None)


def expendables(adventurer: Adventurer) -> list[Item]:
    """What an encounter check of 4 might use up."""
    return [item for item in adventurer.items if not item.broken and not item.protects]


def add_coins(adventurer: Adventurer, amount: int) -> Adventurer:
    limits.up_to(
        adventurer.coins + amount, limits.NUMBER, "The limit is {limit} coins; spend some first."
    )
    return replace(adventurer, coins=adventurer.coins + amount)


def spend_coins(adventurer: Adventurer, amount: int) -> Adventurer:
    if amount > adventurer.coins:
        raise Refusal(
            trn(
                "That takes {n} coin and {name} has {coins}; find more first, or ask a friend.",
                "That takes {n} coins and {name} has {coins}; find more first, or ask a friend.",
                amount,
                name=adventurer.name,
                coins=adventurer.coins,
            ),
            remedy="coins",
        )
    return replace(adventurer, coins=adventurer.coins - amount)


def buy(adventurer: Adventurer, ware: lists.Ware, lots: int = 1) -> Adventurer:
    limits.up_to(
        ware.quantity * lots, limits.NUMBER, "The limit is {limit} of one item; buy fewer."
    )
    return gain(spend_coins(adventurer, ware.price * lots), ware.item(lots))


def fetches(stack: Item, quantity: int) -> int:
    """Its worth, or else half the list price (our rule). 0 if the referee must say."""
    if stack.broken:
        return 0
    if stack.total_worth or not (listed := lists.ware(_NUMBERED.sub("", stack.name))):
        return part_of(stack, quantity).total_worth
    return listed.price * quantity // (2 * listed.quantity)


def worth_of(items: Iterable[Item]) -> int:
    return sum(item.total_worth for item in items)


def bequeath(dead: Adventurer, heir: Adventurer) -> tuple[Adventurer, Adventurer]:
    heir = replace(heir, items=restacked(heir.items + dead.items))
    return replace(dead, items=(), coins=0), add_coins(heir, dead.coins)


def shares(amount: int, purses: list[int]) -> list[int]:
    """Even shares of loot. The odd coins go to those who have least."""
    each, odd = divmod(amount, len(purses))
    poorest = sorted(range(len(purses)), key=purses.__getitem__)[:odd]
    return [each + (at in poorest) for at in range(len(purses))]
