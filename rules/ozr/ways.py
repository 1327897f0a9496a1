"""The ways between places, as the party has walked them, and the shortest from one to another."""

import heapq
from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.values import Blank, Name

LANDS_KEPT = 6

PlaceId: TypeAlias = Annotated[int, Meta(ge=0, le=2**63 - 1)]  # 0 is nowhere
_Lands: TypeAlias = Annotated[tuple[Name, ...], Meta(max_length=LANDS_KEPT)]


class Way(Struct, frozen=True):
    to: PlaceId
    far: Annotated[int, Meta(ge=1, le=limits.JOURNEY)]
    lands: _Lands = ()  # the terrains, as they are crossed
    through: Blank = ""  # the location that its checks roll on, which only referees know

    def back_to(self, start: int) -> "Way":
        return replace(self, to=start, lands=self.lands[::-1])


class Position(Struct, frozen=True):
    """The last place that the party was at, and its way since."""

    place: PlaceId = 0
    beyond: Annotated[int, Meta(ge=0, le=limits.JOURNEY)] = 0
    lands: _Lands = ()

    @property
    def at(self) -> int:
        """Nowhere, once it has set out."""
        return 0 if self.beyond else self.place

    def moved(self, far: int, land: str) -> "Position":
        lands = self.lands if self.lands[-1:] == (land,) else (*self.lands, land)
        return Position(self.place, min(self.beyond + far, limits.JOURNEY), lands[:LANDS_KEPT])


Ways: TypeAlias = Mapping[int, Mapping[int, Way]]
"""By where each starts, and then by where it ends."""


def both_ways(kept: Mapping[int, Iterable[Way]]) -> Ways:
    """A way is kept at one end. Any that leads to a forgotten place is left out."""
    every: dict[int, dict[int, Way]] = {start: {} for start in kept}
    for start, ways in kept.items():
        for way in ways:
            if way.to in every and way.to != start:
                every[start][way.to], every[way.to][start] = way, way.back_to(start)
    return every


def nearest(ways: Ways, start: int) -> Iterator[tuple[int, int, Way]]:
    """Each place that can be reached, nearest first, with how far it is and the first way to it."""
    seen, waiting = {start}, [(way.far, end, end) for end, way in ways.get(start, {}).items()]
    heapq.heapify(waiting)
    while waiting:
        far, place, first = heapq.heappop(waiting)
        if place not in seen:
            seen.add(place)
            yield place, far, ways[start][first]
            for end, way in ways[place].items():
                heapq.heappush(waiting, (far + way.far, end, first))
