"""A journey in legs of up to a travel turn, and how near they bring its goal."""

from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from rules import limits
from rules.ozr.clock import EXPLORATION_TURN, TRAVEL_TURN, Minute, Pace
from rules.ozr.ways import PlaceId
from rules.values import Blank, Name

LEGS_KEPT = 48


class Route(Struct, frozen=True):
    """How the party last travelled, and where to."""

    terrain: Name
    pace: Pace
    goal: Blank = ""
    left: Annotated[int, Meta(ge=0, le=limits.JOURNEY)] = 0  # none if it has no goal
    # The minutes left of a leg that a reminder cut short.
    unfinished: Annotated[int, Meta(ge=0, le=TRAVEL_TURN)] = 0
    to: PlaceId = 0  # its goal, if the party has been there
    bound: PlaceId = 0  # where the ways end, of which this is one
    measured: bool = False  # its distance was given at the place that it left
    keyed: bool = False  # a page of a dungeon's key began it


class Leg(Struct, frozen=True, array_like=True):
    since: Minute
    minutes: Annotated[int, Meta(ge=1, le=TRAVEL_TURN)]


class Progress(NamedTuple):
    far: int
    part: int  # of the next mile, in 480ths, so that short legs add up to what a long one covers


def minutes_for(speed: int, part: int, left: int, most: int) -> int:
    """A leg ends early at its goal. `speed` is the distance of a whole turn."""
    tens = -((part - left * TRAVEL_TURN) // (speed * EXPLORATION_TURN))
    return min(most, tens * EXPLORATION_TURN) if left else most


def progress(speed: int, part: int, left: int, minutes: int) -> Progress:
    far, part = divmod(part + speed * minutes, TRAVEL_TURN)
    return Progress(left, 0) if 0 < left <= far else Progress(far, part)


def overtaxes(legs: tuple[Leg, ...], rested_at: int, minutes: int) -> bool:
    """Whether a leg passes 8 hours of travel since a rest, or 16, or 24."""
    before = sum(leg.minutes for leg in legs if leg.since >= rested_at)
    return before > 0 and (before + minutes - 1) // TRAVEL_TURN > (before - 1) // TRAVEL_TURN


def strains(pace: Pace, legs: tuple[Leg, ...], rested_at: int, minutes: int, whole: bool) -> bool:
    """Whether a leg calls for a save. A forced march that is cut short has its one at the end."""
    return whole if pace == "forced march" else overtaxes(legs, rested_at, minutes)
