"""Time, travel and encounter checks. Time is in minutes from the first day's dawn."""

from typing import Annotated, Literal, NamedTuple, TypeAlias, get_args

from msgspec import Meta, Struct

from rules.dice import Dice
from rules.ozr.house import Terrain
from rules.values import Face

HOUR = 60
DAY = 24 * HOUR
EXPLORATION_TURN = 10
TRAVEL_TURN = 8 * HOUR
TABLE_ENTRIES = 6
_DAWN = 6 * HOUR  # after midnight
_PARTS_OF_DAY = ((6, "night"), (12, "morning"), (18, "afternoon"), (22, "evening"))

Minute: TypeAlias = Annotated[int, Meta(ge=-1, le=2**50)]
Pace: TypeAlias = Literal["normal", "unencumbered", "known land", "forced march"]
PACES: dict[str, Pace] = {pace: pace for pace in get_args(Pace)}
Omen: TypeAlias = Literal["nothing", "supplies", "foreshadowing", "encounter"]
_OMENS: dict[int, Omen] = {4: "supplies", 5: "foreshadowing", 6: "encounter"}


class Check(Struct, frozen=True):
    at: Minute
    face: Face
    entry: Face | None = None  # on the location's table

    def fault(self) -> str:
        return "" if bool(self.entry) == (self.face >= 5) else "“entry” goes with a 5 or 6 alone"

    @property
    def omen(self) -> Omen:
        return _OMENS.get(self.face, "nothing")


class Moment(NamedTuple):
    day: int
    hour: int
    minute: int


def moment(now: int) -> Moment:
    """A day runs from dawn to dawn."""
    day, since_dawn = divmod(now, DAY)
    hour, minute = divmod((since_dawn + _DAWN) % DAY, HOUR)
    return Moment(day + 1, hour, minute)


def part_of_day(now: int) -> str:
    """The hour in everyday words."""
    hour = moment(now).hour
    return next((part for end, part in _PARTS_OF_DAY if hour < end), "night")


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


def dawns(since: int, until: int) -> range:
    return range(next_dawn(since), until + 1, DAY)


def next_dawn(now: int, nights: int = 1) -> int:
    return (now // DAY + nights) * DAY
