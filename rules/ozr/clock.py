"""Time, travel and encounter checks. Time is in minutes from the first day's dawn."""

from typing import Annotated, Literal, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from rules.dice import Dice
from rules.ozr import gear, lists
from rules.ozr.adventurer import Adventurer
from rules.ozr.house import Terrain
from rules.values import Face

HOUR = 60
DAY = 24 * HOUR
EXPLORATION_TURN = 10
TRAVEL_TURN = 8 * HOUR
TABLE_ENTRIES = 6
_DAWN = 6 * HOUR  # after midnight
_WATCHES = ("morning", "evening", "night")

Minute: TypeAlias = Annotated[int, Meta(ge=-1, le=2**50)]
Pace: TypeAlias = Literal["normal", "unencumbered", "known land", "forced march"]
Omen: TypeAlias = Literal["nothing", "supplies", "foreshadowing", "encounter"]
_OMENS: dict[int, Omen] = {4: "supplies", 5: "foreshadowing", 6: "encounter"}


class Check(Struct, frozen=True):
    at: Minute
    face: Face
    entry: Face | None = None  # on the location's table

    @property
    def omen(self) -> Omen:
        return _OMENS.get(self.face, "nothing")


class Moment(NamedTuple):
    day: int
    watch: str
    hour: int
    minute: int


def moment(now: int) -> Moment:
    """A day runs from dawn to dawn."""
    day, since_dawn = divmod(now, DAY)
    hour, minute = divmod((since_dawn + _DAWN) % DAY, HOUR)
    return Moment(day + 1, _WATCHES[since_dawn // TRAVEL_TURN], hour, minute)


def check(dice: Dice, at: int) -> Check:
    face = dice(6)
    return Check(at, face, dice(TABLE_ENTRIES) if face >= 5 else None)


def explore(dice: Dice, now: int, turns: int) -> list[Check]:
    """A check for each turn, stopping at the first 5 or 6."""
    checks: list[Check] = []
    while len(checks) < turns and not (checks and checks[-1].entry):
        checks.append(check(dice, now + EXPLORATION_TURN * (len(checks) + 1)))
    return checks


def distance(terrain: Terrain, pace: Pace) -> int:
    """Any reason for speed doubles the distance, and several do no more."""
    return terrain.distance * (1 if pace == "normal" else 2)


def strained(pace: Pace, rested_at: int, last_set_out: int) -> bool:
    """Whether a travel turn calls for a save: it is forced, or the second since a rest."""
    return pace == "forced march" or last_set_out >= rested_at


def sleeps_in(span: int) -> bool:
    """Whether time spent in safety is long enough to count as rest. It gives no luck."""
    return span >= TRAVEL_TURN


def dawns(since: int, until: int) -> range:
    return range(next_dawn(since), until + 1, DAY)


def next_dawn(now: int, nights: int = 1) -> int:
    return (now // DAY + nights) * DAY


class Upkeep(NamedTuple):
    """What the dawns in a stretch of time do to an adventurer."""

    adventurer: Adventurer
    hungry: int  # days without food
    sleepless: int  # days without rest

    @property
    def saves(self) -> int:
        """One a day at most. Both lacks, once begun, last to the end."""
        return max(self.hungry, self.sleepless)


def upkeep(
    adventurer: Adventurer, dawns: range, rested_at: int, *, sleeping: bool, fed: bool
) -> Upkeep:
    """A day's rations are eaten at each dawn, unless someone else feeds the party."""
    meals = 0 if fed else len(dawns)
    food = gear.usable(adventurer, lists.RATIONS)
    eaten = min(meals, food.quantity if food else 0)
    if food and eaten:
        adventurer = gear.use_up(adventurer, food, eaten)
    sleepless = 0 if sleeping else sum(dawn - rested_at >= DAY for dawn in dawns)
    return Upkeep(adventurer, meals - eaten, sleepless)
