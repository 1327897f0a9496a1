"""All that a game with no referee holds, and what can be read off it."""

from typing import Annotated, Literal, Self, TypeAlias, get_args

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
from rules.secrecy import public
from rules.solo.lore import DEPTHS, Crossing, Ordeal, Ploy, Power, Quest, Touch, Twist, Wonder
from rules.values import Blank, Line, Name, Number, Stat, Text

Deed: TypeAlias = Literal["cross", "sneak", "steal", "talk", "attack", "run", "touch"]
Calling: TypeAlias = Literal["confessor", "sapper", "bonesetter", "mummer", "wrestler", "tinker"]
Ending: TypeAlias = Literal["", "won over", "beaten", "lost"]
Ploys: TypeAlias = Annotated[tuple[Ploy, ...], Meta(max_length=9)]
Aloud: TypeAlias = Annotated[str, Meta(max_length=limits.READ_ALOUD)]
Crossings: TypeAlias = Annotated[tuple[Crossing, ...], Meta(max_length=5)]
Story: TypeAlias = Annotated[tuple[Text, ...], Meta(max_length=limits.SOLO_STORY)]

HOSTILE, UNFRIENDLY, WARY, CURIOUS, FRIENDLY = range(5)
SPARE_WEEKS = 2
SECRETS = 2  # how many of a master's wants can be learned beforehand
_DEEP = 3
REMEMBERED = 700  # draws, which is those of about two quests


class Nature(Struct, frozen=True):
    """What one band wants, in the order of its asking."""

    likes: Ploys
    signs: Annotated[tuple[tuple[Line, Line], ...], Meta(max_length=9)] = ()  # two for each
    joins: bool = False  # once it is won over


class Band(Struct, frozen=True):
    foes: Annotated[tuple[Foe, ...], Meta(min_length=1, max_length=limits.FOES)]  # leader first
    sign: Line
    nature: Nature
    parting: Text = ""
    master: bool = False
    aware: bool = False
    mood: Annotated[int, Meta(ge=HOSTILE, le=FRIENDLY)] = WARY
    met: bool = False
    watched: bool = False
    passed: bool = False  # the party has slipped by, unseen
    tried: Ploys = ()  # in vain, for the present want
    given: Ploys = ()  # no want comes twice
    bluffed: bool = False  # a band stands for one bluff
    indulged: bool = False  # a want has been met with wine or a crown
    known: Ploys = ()  # the wants whose second sign has been seen
    pleased: Stat = 0  # how many of its wants have been met

    @property
    def fighting(self) -> bool:
        return self.aware and self.mood == HOSTILE

    @property
    def in_the_way(self) -> bool:
        if not self.aware:
            return not self.passed
        return self.fighting or (self.mood < CURIOUS and not self.pleased)

    @property
    def last_straw(self) -> bool:
        """Whether one more misstep starts a fight."""
        return self.mood <= UNFRIENDLY

    @property
    def asks(self) -> int:
        return len(self.nature.likes)

    @property
    def want(self) -> Ploy:
        return self.nature.likes[self.pleased]

    @property
    def signs(self) -> tuple[str, ...]:
        """What the party can see of the present want."""
        return self.nature.signs[self.pleased][: 1 + (self.want in self.known)]


class Snare(Struct, frozen=True):
    trap: Trap
    safe: Crossings
    studied: bool = False
    clue: Line = ""  # its second sign. The best-made have none

    @property
    def signs(self) -> tuple[str, ...]:
        return public(self.trap.sign), *[self.clue] * self.studied


class Hoard(Struct, frozen=True):
    coins: Number = 0
    items: Items = ()
    token: bool = False  # what the quest came for
    wonder: bool = False

    def __bool__(self) -> bool:
        return bool(self.coins or self.items or self.token or self.wonder)

    @property
    def worth(self) -> int:
        return self.coins + gear.worth_of(self.items)

    def plus(self, other: "Hoard") -> "Hoard":
        items = gear.restacked(self.items + other.items)
        token, wonder = self.token or other.token, self.wonder or other.wonder
        return Hoard(self.coins + other.coins, items, token, wonder)


class Site(Struct, frozen=True, omit_defaults=True):
    """What one room still holds."""

    aloud: Aloud = ""
    band: Band | None = None
    snare: Snare | None = None
    hoard: Hoard = Hoard()
    cache: Line = ""  # the sign of a hoard that takes a search to find
    hint: Line = ""  # of a secret door
    curio: Touch | None = None


class Level(Struct, frozen=True):
    name: Name
    aloud: Aloud
    plan: Plan
    sites: Annotated[tuple[Site, ...], Meta(max_length=limits.ROOMS)]  # in the order of its rooms
    wanderers: Annotated[tuple[Band, ...], Meta(max_length=6)] = ()  # the next to come is first
    ordeal: Ordeal | None = None


class Lead(Struct, frozen=True):
    """A dungeon that the town has heard of."""

    name: Name
    pitch: Line
    twist: Twist


class Peril(Struct, frozen=True):
    """A failed save that waits for its player's choice."""

    seat: Annotated[int, Meta(ge=0, lt=limits.SOLO_PARTY)]
    deed: Deed
    roll: SaveRoll
    harm: Blank  # its kind, if failure hurts
    touch: Touch | None = None
    harms: Stat = 1  # that are still to be taken
    begun: bool = False  # one has been, so it is too late to turn the roll


class Game(Struct, frozen=True):
    party: Annotated[tuple[Adventurer, ...], Meta(min_length=1, max_length=limits.SOLO_PARTY)]
    level: Level
    depth: Annotated[int, Meta(ge=1, le=limits.SOLO_DEPTH)] = 1  # in town, that of the next
    progress: Progress = Progress()  # outside is the town
    hirelings: Annotated[tuple[Foe, ...], Meta(max_length=limits.SOLO_HIRELINGS)] = ()
    haul: Hoard = Hoard()
    met: Band | None = None  # wanderers or pursuers, who come before all else in the room
    omen: bool = False  # the next wanderers have been heard
    last_check: bool = False  # the way out has had its check
    cleared: bool = False  # the party got out with the token, so this level is done with
    peril: Peril | None = None
    drawn_quest: Quest | None = None  # a game from before quests has none until `play.resume`
    spare: Stat = SPARE_WEEKS
    ending: Ending = ""
    story: Story = ()
    callings: Annotated[tuple[Calling, ...], Meta(max_length=limits.SOLO_PARTY)] = ()  # by seat
    wonders: Annotated[tuple[Wonder, ...], Meta(max_length=len(get_args(Power)))] = ()
    spent: Annotated[tuple[Calling | Power, ...], Meta(max_length=20)] = ()  # in this delve
    at_the_door: bool = False  # of the lair, facing its ordeal
    thieves: bool = False  # something has been stolen in this delve
    leads: Annotated[tuple[Lead, ...], Meta(max_length=2)] = ()
    stall: Annotated[tuple[Name, ...], Meta(max_length=10)] = ()  # this week's tools
    rumour: bool = False  # of the next master
    introduced: bool = False  # to the next master
    visited: Annotated[tuple[Name, ...], Meta(max_length=DEPTHS + SPARE_WEEKS + 1)] = ()
    drawn: Annotated[tuple[Number, ...], Meta(max_length=REMEMBERED)] = ()  # see `Scene.draw`

    @property
    def quest(self) -> Quest:
        assert self.drawn_quest
        return self.drawn_quest

    @property
    def deep(self) -> bool:
        """Here a lair has an ordeal, and its master can be neither robbed nor easily fled."""
        return self.depth >= _DEEP

    @property
    def last_depth(self) -> bool:
        return self.depth >= DEPTHS

    @property
    def sought(self) -> str:
        """The token of this depth, or at the last the villain."""
        return self.quest.villain.name if self.last_depth else self.quest.tokens[self.depth - 1]

    @property
    def lair(self) -> tuple[int, Band] | None:
        """The master's room and band, while they rule."""
        for room, site in zip(self.plan.rooms, self.level.sites, strict=True):
            if site.band and site.band.master:
                return room.number, site.band
        return None

    def has(self, power: Power) -> bool:
        return power not in self.spent and any(each.power == power for each in self.wonders)

    def wonder(self, power: Power) -> Wonder:
        return next(each for each in self.wonders if each.power == power)

    @property
    def plan(self) -> Plan:
        return self.level.plan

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
