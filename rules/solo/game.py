"""All that a game with no referee holds, and what can be read off it."""

from typing import Annotated, Literal, Self, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import replace

from rules import limits
from rules.dungeon.delve import Progress, trodden
from rules.dungeon.key import Trap
from rules.dungeon.plan import OUTSIDE, Plan
from rules.ozr import gear
from rules.ozr.adventurer import Adventurer, Item, Items
from rules.ozr.monsters import Foe
from rules.ozr.saves import SaveRoll
from rules.values import Blank, Line, Name, Number, Text

Ploy: TypeAlias = Literal[
    "flatter", "command", "gossip", "promise", "threaten", "food", "light", "coins", "wine"
]
Crossing: TypeAlias = Literal["edge", "crawl", "leap", "dash", "spring"]
Deed: TypeAlias = Literal["cross", "sneak", "steal", "talk", "attack", "run"]
Ploys: TypeAlias = Annotated[tuple[Ploy, ...], Meta(max_length=9)]
Aloud: TypeAlias = Annotated[str, Meta(max_length=limits.READ_ALOUD)]
Crossings: TypeAlias = Annotated[tuple[Crossing, ...], Meta(max_length=5)]

HOSTILE, UNFRIENDLY, WARY, CURIOUS, FRIENDLY = range(5)
MOODS = "hostile", "unfriendly", "wary", "curious", "friendly"
GOAL = 100  # coins' worth, for each depth


class Nature(Struct, frozen=True):
    """How a kind of foe takes to being talked to."""

    likes: Ploys
    hates: Ploys
    tell: Line  # what watching shows, from which both can be guessed
    joins: bool = False  # once it is friendly


class Band(Struct, frozen=True):
    foes: Annotated[tuple[Foe, ...], Meta(min_length=1, max_length=limits.FOES)]  # leader first
    sign: Line
    looks: Text
    nature: Nature
    master: bool = False
    aware: bool = False
    mood: Annotated[int, Meta(ge=HOSTILE, le=FRIENDLY)] = WARY
    met: bool = False
    watched: bool = False
    passed: bool = False  # the party has slipped by, unseen
    tried: Ploys = ()

    @property
    def fighting(self) -> bool:
        return self.aware and self.mood == HOSTILE

    @property
    def in_the_way(self) -> bool:
        return self.mood < CURIOUS if self.aware else not self.passed


class Snare(Struct, frozen=True):
    trap: Trap
    safe: Crossings
    studied: bool = False


class Hoard(Struct, frozen=True):
    coins: Number = 0
    items: Items = ()

    def __bool__(self) -> bool:
        return bool(self.coins or self.items)

    @property
    def worth(self) -> int:
        return self.coins + gear.worth_of(self.items)

    def plus(self, other: "Hoard") -> "Hoard":
        return Hoard(self.coins + other.coins, gear.restacked(self.items + other.items))


class Site(Struct, frozen=True, omit_defaults=True):
    """What one room still holds."""

    aloud: Aloud = ""
    band: Band | None = None
    snare: Snare | None = None
    hoard: Hoard = Hoard()
    cache: Line = ""  # the sign of a hoard that takes a search to find
    searched: bool = False


class Level(Struct, frozen=True):
    name: Name
    aloud: Aloud
    plan: Plan
    sites: Annotated[tuple[Site, ...], Meta(max_length=limits.ROOMS)]  # in the order of its rooms
    wanderers: Annotated[tuple[Band, ...], Meta(max_length=6)] = ()  # the next to come is first


class Peril(Struct, frozen=True):
    """A failed save that waits for its player's choice."""

    seat: Annotated[int, Meta(ge=0, lt=limits.SOLO_PARTY)]
    deed: Deed
    roll: SaveRoll
    harm: Blank  # its kind, if failure hurts


class Game(Struct, frozen=True):
    party: Annotated[tuple[Adventurer, ...], Meta(min_length=1, max_length=limits.SOLO_PARTY)]
    level: Level
    depth: Annotated[int, Meta(ge=1, le=limits.SOLO_DEPTH)] = 1
    progress: Progress = Progress()  # outside is the town
    hirelings: Annotated[tuple[Foe, ...], Meta(max_length=limits.SOLO_HIRELINGS)] = ()
    haul: Hoard = Hoard()
    met: Band | None = None  # wanderers or pursuers, who come before all else in the room
    omen: bool = False  # the next wanderers have been heard
    last_check: bool = False  # the way out has had its check
    cleared: bool = False  # the party got out with enough, so the next dungeon is deeper
    peril: Peril | None = None

    @property
    def plan(self) -> Plan:
        return self.level.plan

    @property
    def goal(self) -> int:
        return GOAL * self.depth

    @property
    def in_town(self) -> bool:
        return self.progress.here == OUTSIDE

    @property
    def living(self) -> list[Adventurer]:
        return [each for each in self.party if each.alive]

    @property
    def site(self) -> Site:
        return self.site_of(self.progress.here)

    @property
    def band(self) -> Band | None:
        return self.met or self.site.band

    @property
    def lit(self) -> bool:
        return any(map(gear.lights, self.living))

    def site_of(self, room: int) -> Site:
        return self.level.sites[self._place(room)]

    def with_site(self, room: int, site: Site) -> Self:
        sites = list(self.level.sites)
        sites[self._place(room)] = site
        return replace(self, level=replace(self.level, sites=tuple(sites)))

    def with_sheet(self, seat: int, sheet: Adventurer) -> Self:
        return replace(self, party=(*self.party[:seat], sheet, *self.party[seat + 1 :]))

    def carried(self, *names: str) -> tuple[int, Item] | None:
        """The first of these items that anyone carries unbroken, with its carrier's seat."""
        for name in names:
            for seat, sheet in enumerate(self.party):
                if sheet.alive and (item := gear.usable(sheet, name)):
                    return seat, item
        return None

    def clear_ways(self, start: int) -> dict[int, int]:
        """How far each room is by ways that the party has taken, past no danger that remains."""
        rooms = {start, *(room for room in self.progress.seen if self._is_clear(room))}
        plan = trodden(self.level.plan, self.progress)
        clear = tuple(way for way in plan.exits if {way.start, way.end} <= rooms)
        return Plan(plan.rooms, clear).depths(start=start)

    @property
    def behind(self) -> int:
        """The room next door on the way out, or OUTSIDE."""
        plan, here = self.level.plan, self.progress.here
        if here == plan.rooms[0].number:
            return OUTSIDE
        steps = self.clear_ways(plan.rooms[0].number)
        for way in plan.exits_of(here):
            if way.number == self.progress.came_by and way.end in steps and here not in steps:
                return way.end
        taken = (way.end for way in plan.exits_of(here) if way.number in self.progress.passed)
        return min(taken, key=lambda room: steps.get(room, limits.ROOMS), default=OUTSIDE)

    def _is_clear(self, room: int) -> bool:
        site = self.site_of(room)
        return not site.snare and not (site.band and site.band.in_the_way)

    def _place(self, room: int) -> int:
        return [each.number for each in self.level.plan.rooms].index(room)
