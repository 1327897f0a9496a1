"""Standing orders: what is chosen for a player who is away. Ours. They never choose death."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from rules.ozr import harm
from rules.ozr.adventurer import Adventurer, Item, Trait
from rules.ozr.saves import SaveRoll, can_buy
from rules.text import fold
from rules.values import Name

Spending: TypeAlias = Literal["last", "always", "never"]


class Orders(Struct, frozen=True):
    luck: Spending = "last"  # that is, when nothing else can take a harm
    first: Annotated[tuple[Name, ...], Meta(max_length=3)] = ()  # traits and items, to lose


def buys(orders: Orders, adventurer: Adventurer, roll: SaveRoll) -> bool:
    return orders.luck == "always" and can_buy(roll, adventurer.luck)


def answer(orders: Orders, adventurer: Adventurer) -> Trait | Item | Literal["luck"] | None:
    """What takes the oldest harm. None leaves it to the player, as only death is left."""
    losses = harm.can_lose(adventurer)
    if adventurer.luck and (orders.luck == "always" or (orders.luck == "last" and not losses)):
        return "luck"
    named = (each for name in orders.first for each in losses if fold(each.name) == fold(name))
    # A shield turns a blow, but is no help against hunger.
    fitting = Item if adventurer.harms[0].kind == "injury" else Trait
    return next(named, None) or min(losses, key=lambda e: not isinstance(e, fitting), default=None)
