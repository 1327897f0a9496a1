"""What a campaign may change."""

from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.text import fold
from rules.values import Allowed, Name


class Terrain(Struct, frozen=True):
    name: Name
    distance: Annotated[int, Meta(ge=1, le=limits.STAT)]  # in one travel turn


# OZR gives no figures, so these are ours.
TERRAINS = (
    Terrain("road", 24),
    Terrain("open", 18),
    Terrain("forest", 12),
    Terrain("hills", 12),
    Terrain("desert", 12),
    Terrain("mountains", 6),
    Terrain("swamp", 6),
)


class HouseRules(Struct, frozen=True):
    only_useful_traits: bool = False  # cap the luck that rest gives
    units: Literal["miles", "km"] = "miles"
    terrains: Annotated[tuple[Terrain, ...], Meta(max_length=limits.TERRAINS)] = TERRAINS
    due: Allowed = 0  # for whatever is given no deadline of its own
    notify: bool = False  # a deadline's reminder notifies those who owe

    def fault(self) -> str:
        names = {fold(terrain.name) for terrain in self.terrains}
        return "“terrains” must each have their own name" if len(names) < len(self.terrains) else ""


def with_terrain(house: HouseRules, name: str, distance: int) -> HouseRules:
    """Add or change a terrain. With no distance it is removed."""
    terrains = {fold(terrain.name): terrain for terrain in house.terrains}
    terrains[fold(name)] = Terrain(name, distance)
    kept = tuple(terrain for terrain in terrains.values() if terrain.distance)
    limits.up_to(len(kept), limits.TERRAINS, "The limit is {limit} terrains; remove one first.")
    return replace(house, terrains=kept)
