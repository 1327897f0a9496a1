"""Injury, exhaustion and death. Adventurers and monsters take harm alike."""

from typing import Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.language import tr
from rules.ozr.adventurer import (
    Adventurer,
    Harm,
    Item,
    Items,
    Trait,
    Traits,
    spend_luck,
    swap_trait,
    useful,
)
from rules.ozr.gear import with_one_broken
from rules.refusal import Refusal


class Body(Protocol):
    @property
    def traits(self) -> Traits: ...
    @property
    def items(self) -> Items: ...


B = TypeVar("B", bound=Body)


def can_lose(body: Body) -> list[Trait | Item]:
    """What could be crossed out or broken."""
    return [*useful(body.traits), *(i for i in body.items if i.protects and not i.broken)]


def can_die(body: Body) -> bool:
    """Whether an item fits the harm is the group's call, but a useful trait always does."""
    return not useful(body.traits)


def lose(body: B, loss: Trait | Item) -> B:
    assert loss in can_lose(body) and isinstance(body, Struct)
    if isinstance(loss, Item):
        return replace(body, items=with_one_broken(body.items, loss))
    return replace(body, traits=swap_trait(body.traits, loss, replace(loss, lost=True)))


def suffer(adventurer: Adventurer, harm: Harm) -> Adventurer:
    harms = (*adventurer.harms, harm)
    limits.up_to(
        len(harms),
        limits.HARMS,
        "The limit is {limit} unsettled harms; settle some first.",
        remedy="sheet",
    )
    return replace(adventurer, harms=harms)


def dismiss(adventurer: Adventurer) -> Adventurer:
    """Strike off the oldest harm. Harm is always settled oldest first."""
    return replace(adventurer, harms=adventurer.harms[1:])


def settle(adventurer: Adventurer, loss: Trait | Item) -> Adventurer:
    if isinstance(loss, Item) and loss in last_resorts(adventurer):
        return replace(dismiss(adventurer), items=with_one_broken(adventurer.items, loss))
    return lose(dismiss(adventurer), loss)


def last_resorts(adventurer: Adventurer) -> list[Item]:
    """Before a death, the group may agree that some other item fits the harm."""
    others = [item for item in adventurer.items if not item.protects and not item.broken]
    return others if can_die(adventurer) else []


def avoid(adventurer: Adventurer) -> Adventurer:
    return spend_luck(dismiss(adventurer))


def die(adventurer: Adventurer) -> Adventurer:
    if not can_die(adventurer):
        raise Refusal(
            tr("{name} still has a trait to cross out; pick it instead.", name=adventurer.name)
        )
    return replace(adventurer, alive=False, harms=())
