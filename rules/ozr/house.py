"""What a campaign may change."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rules import limits
from rules.values import Name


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
