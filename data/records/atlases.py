"""A dungeon's uploaded pictures: the module's own maps, and its rooms' illustrations."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct, field

from data.records.base import NOBODY, Blob, Id, Record
from data.records.dungeons import KeptDungeon
from rules import limits
from rules.dungeon.plan import Numbered, Rect
from rules.language import later
from rules.values import Blank, Line

TILE = 8
"""Squares across a tile. A move decodes only the tiles that it shows."""

_Side: TypeAlias = Annotated[int, Meta(ge=1, le=limits.MAP_SQUARES)]
_TileSize: TypeAlias = Annotated[int, Meta(ge=1, le=2**19)]


class OwnMap(Struct, frozen=True):
    tiles: Blob  # JPEGs, end to end and row by row
    sizes: Annotated[tuple[_TileSize, ...], Meta(max_length=(limits.MAP_SQUARES // TILE + 1) ** 2)]
    lettered: Blob  # the whole under its grid, for the referee
    square: Annotated[int, Meta(ge=1, le=limits.PICTURE_SIDE // limits.MAP_SQUARES)]  # pixels
    across: _Side
    down: _Side

    @property
    def id(self) -> int:
        return self.tiles.id


class Placed(Struct, frozen=True, array_like=True):
    """A room's squares. The party's marker goes in the first range."""

    map: Id
    ranges: Annotated[tuple[Rect, ...], Meta(min_length=1, max_length=limits.ROOM_RANGES)]

    def fault(self) -> str:
        ends = (end for e in self.ranges for end in (e.x, e.y, e.x + e.w, e.y + e.h))
        return "" if all(0 <= end <= limits.MAP_SQUARES for end in ends) else "“ranges” is too wide"


class Illustration(Struct, frozen=True):
    picture: Blob
    caption: Line = ""


class Atlas(Record, frozen=True, kw_only=True):
    """It shares its dungeon's id. Rooms go by their `ref`, which a new edition keeps."""

    kind = "atlas"
    secret = True
    most = limits.DUNGEONS
    too_many = later("The limit is {limit} dungeons; delete one first.")
    belongs_to = "dungeon", KeptDungeon

    owner: Id = NOBODY
    dungeon: Id
    maps: Annotated[tuple[OwnMap, ...], Meta(max_length=limits.OWN_MAPS)] = ()
    placed: Annotated[dict[Blank, Placed], Meta(max_length=limits.ROOMS)] = field(
        default_factory=dict
    )
    illustrations: Annotated[dict[Blank, Illustration], Meta(max_length=limits.ROOMS)] = field(
        default_factory=dict
    )

    def map(self, id: int) -> OwnMap | None:
        return next((each for each in self.maps if each.id == id), None)

    def blobs(self) -> tuple[Blob, ...]:
        maps = (blob for each in self.maps for blob in (each.tiles, each.lettered))
        return *maps, *(each.picture for each in self.illustrations.values())


class Previewed(Record, frozen=True, kw_only=True):
    """Squares that wait for the referee to look them over. It shares its dungeon's id."""

    kind = "squares-previewed"
    secret = True
    most = limits.DUNGEONS
    too_many = later("The limit is {limit} dungeons; delete one first.")
    undoable = False
    exported = False
    belongs_to = "dungeon", KeptDungeon

    owner: Id = NOBODY
    dungeon: Id
    room: Numbered
    placed: Placed
