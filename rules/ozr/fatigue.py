"""Who is tired and who is hungry: rest, time away from the party, travel and each dawn."""

from typing import NamedTuple, Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.ozr import clock, gear
from rules.ozr.adventurer import Adventurer
from rules.ozr.clock import DAY, TRAVEL_TURN

NEVER = -1


class Traveller(Protocol):
    @property
    def rested_at(self) -> int: ...
    @property
    def left_at(self) -> int: ...
    @property
    def days_unfed(self) -> int: ...


T = TypeVar("T", bound=Traveller)


def rested(traveller: T, now: int) -> T:
    return _with(traveller, rested_at=now)


def left(traveller: T, now: int) -> T:
    return _with(traveller, left_at=now)


def joined(traveller: T, now: int) -> T:
    """A newcomer is fresh. For anyone else, time away counts as time in safety."""
    if traveller.left_at == NEVER or sleeps_in(now - traveller.left_at):
        traveller = rested(traveller, now)
    if clock.dawns(traveller.left_at, now):
        traveller = ate(traveller)
    return _with(traveller, left_at=NEVER)


def ate(traveller: T) -> T:
    return _with(traveller, days_unfed=0)


def after_dawns(traveller: T, dawns: range, hungry: int) -> T:
    """Count the days since the last meal. The hungry dawns of a stretch are its last."""
    before = traveller.days_unfed if hungry == len(dawns) else 0
    return _with(traveller, days_unfed=min(before + hungry, limits.STAT))


def days_awake(traveller: Traveller, dawn: int) -> int:
    return (dawn - traveller.rested_at) // DAY


def sleeps_in(span: int) -> bool:
    """Whether time spent in safety is long enough to count as rest. It gives no luck."""
    return span >= TRAVEL_TURN


class Upkeep(NamedTuple):
    """What the dawns in a stretch of time do to an adventurer."""

    adventurer: Adventurer
    hungry: int  # days without food
    sleepless: int  # days without rest

    @property
    def saves(self) -> int:
        """One a day at most. The hungry days and the sleepless are both the last of the stretch."""
        return max(self.hungry, self.sleepless)

    @property
    def for_food_alone(self) -> int:
        """The saves that food would spare them."""
        return self.saves - self.sleepless


def sleepless_days(dawns: range, rested_at: int) -> int:
    return sum(dawn - rested_at >= DAY for dawn in dawns)


def upkeep(
    adventurer: Adventurer, dawns: range, rested_at: int, *, sleeping: bool, fed: bool
) -> Upkeep:
    """A day's food is eaten at each dawn, unless someone else feeds the party."""
    meals = 0 if fed else len(dawns)
    eaten = min(meals, gear.days_of_food(adventurer))
    sleepless = 0 if sleeping else sleepless_days(dawns, rested_at)
    return Upkeep(gear.eat(adventurer, eaten), meals - eaten, sleepless)


def _with(traveller: T, **changes: int) -> T:
    assert isinstance(traveller, Struct)
    return replace(traveller, **changes)
