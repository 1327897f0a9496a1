"""What a referee prepares and runs."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Literal, Self, TypeAlias

from msgspec import Meta, Struct, field

from data.records.base import EVERYONE, NOBODY, Count, Id, Prose, Record, too_far_on
from data.records.characters import Save
from data.records.tables import Outcome
from rules import limits
from rules.language import later, tr
from rules.ozr.adventurer import AnyHarm
from rules.ozr.clock import TRAVEL_TURN, Check, Minute
from rules.ozr.journey import LEGS_KEPT, Leg, Route
from rules.ozr.locations import Location
from rules.ozr.monsters import Foe, Monster
from rules.ozr.rest import Camp
from rules.ozr.ways import Position
from rules.text import fold
from rules.values import Allowed, Blank, Line, SecretLine, Stat

_Only: TypeAlias = Annotated[int, Meta(ge=1, le=1)]  # the id of what a campaign has one of


class Npc(Record, frozen=True, kw_only=True):
    kind = "npc"
    secret = True
    most = limits.NPCS
    too_many = later("The limit is {limit} NPCs; delete one first.")

    owner: Id = NOBODY
    entry: Monster

    def rivalry(self, other: Self) -> str:
        return _namesakes(self.entry.name, other.entry.name)


class Site(Record, frozen=True, kw_only=True):
    kind = "location"
    secret = True
    most = limits.LOCATIONS
    too_many = later("The limit is {limit} locations; delete one first.")

    owner: Id = NOBODY
    entry: Location

    def rivalry(self, other: Self) -> str:
        return _namesakes(self.entry.name, other.entry.name)


def _namesakes(one: str, other: str) -> str:
    return (
        tr("Another is called {name} now; rename that one first.", name=one)
        if fold(one) == fold(other)
        else ""
    )


class Checked(Struct, frozen=True):
    check: Check
    location: Blank  # whose table it rolls on
    told: bool = False  # its sign has been posted
    done: bool = False  # its supply is used up, or its encounter has begun
    # A table that is not rolled on a d6 has its own die, in place of the check's second.
    sides: Annotated[int, Meta(ge=2, le=limits.SIDES)] = 6
    face: Annotated[int, Meta(ge=0, le=limits.SIDES)] = 0
    met: Outcome | None = None  # what came up, where the location rolls on a random table
    looted: bool = False  # its loot has been shown

    def fault(self) -> str:
        return "“face” is more than “sides”" if self.face > self.sides else ""

    @property
    def rolled(self) -> int | None:
        """On the location's table."""
        return self.check.entry and (self.face or self.check.entry)


class Pause(Struct, frozen=True):
    """A rest that a reminder stopped. It can go on for as long as the clock stands there."""

    camp: Camp
    at: Minute
    safe: bool


class Clock(Record, frozen=True, kw_only=True):
    """A campaign has one."""

    kind = "clock"
    most = 1

    id: _Only = 1
    owner: Id = EVERYONE
    now: Minute = 0
    last_set_out: Minute = -1  # when the latest travel turn began
    travelled: Count = 0
    location: Blank = ""
    checks: Annotated[tuple[Checked, ...], Meta(max_length=limits.TURNS)] = ()  # the latest
    camp: Camp | None = None  # the latest rest that an encounter broke into
    pause: Pause | None = None
    route: Route | None = None
    position: Position = Position()
    legs: Annotated[tuple[Leg, ...], Meta(max_length=LEGS_KEPT)] = ()  # the latest
    part_travelled: Annotated[int, Meta(ge=0, lt=TRAVEL_TURN)] = 0
    moved_at: Minute = -1  # while the party is split: when those here last moved the clock

    def fault(self) -> str:
        return too_far_on(now=self.now, travelled=self.travelled)

    @property
    def own_time(self) -> int:
        """The time but for what other groups have spent since."""
        return self.moved_at if 0 <= self.moved_at < self.now else self.now

    @property
    def broken_rest(self) -> Camp | None:
        """A rest that may still go on, as its first night is not over."""
        return self.camp if self.camp and self.camp.since <= self.now < self.camp.morning else None

    @property
    def paused_rest(self) -> Pause | None:
        return self.pause if self.pause and self.pause.at == self.own_time else None

    @property
    def marched(self) -> tuple[Leg, ...]:
        """A clock that was stored with no legs knows only of whole turns."""
        return self.legs or (Leg(self.last_set_out, TRAVEL_TURN),)


class Group(Clock, frozen=True, kw_only=True):
    """Some of the party who play apart. All of a clock is their own but `now`: see `roster`."""

    kind = "group"
    most = limits.GROUPS
    too_many = later(
        "The limit is {limit} groups apart from the rest of the party; "
        "rejoin some from /party show first."
    )
    user_fields = ("players",)

    id: Annotated[int, Meta(ge=1, le=2**63 - 1)] = 1
    channel: Annotated[int, Meta(ge=1, le=2**63 - 1)]
    # Not their adventurers, so that one who dies is followed by another in the same group.
    players: Annotated[tuple[Id, ...], Meta(max_length=limits.PARTY)]
    # The places, ways and dungeons that it has put on the map, and the rest have yet to find.
    found: Annotated[tuple[Id, ...], Meta(max_length=limits.FOUND_APART)] = ()

    def rivalry(self, other: Self) -> str:
        clash = self.channel == other.channel or not set(self.players).isdisjoint(other.players)
        return tr("The party has split again since; rejoin it first.") if clash else ""


class Reminder(Record, frozen=True, kw_only=True):
    kind = "reminder"
    secret = True
    most = limits.REMINDERS
    too_many = later("The limit is {limit} reminders; drop one from /time show first.")

    owner: Id = NOBODY
    text: SecretLine
    at: Minute
    every: Count = 0  # minutes, if it repeats

    def fault(self) -> str:
        return too_far_on(at=self.at, every=self.every)


class Session(Record, frozen=True, kw_only=True):
    """The session of play that is under way, or else the last. A campaign has one."""

    kind = "session"
    most = 1

    id: _Only = 1
    owner: Id = NOBODY
    number: Count = 0
    open: bool = False
    since: Id = 0  # its recap starts after this entry

    def fault(self) -> str:
        return too_far_on(number=self.number)


class Call(Record, frozen=True, kw_only=True):
    kind = "call"
    most = limits.CALLS
    too_many = later("The limit is {limit} calls; close one first.")

    owner: Id = EVERYONE
    channel: Id
    stakes: Line = ""
    harm: AnyHarm | None = None
    called: Annotated[dict[Id, Stat], Meta(max_length=limits.PARTY)]  # saves, by character
    closed: bool = False
    # Those called by name from outside the party.
    guests: Annotated[tuple[Id, ...], Meta(max_length=limits.PARTY)] = ()
    # Of each one's saves, how many a day's food would lift.
    unfed: Annotated[dict[Id, Stat], Meta(max_length=limits.PARTY)] = field(default_factory=dict)
    due: Allowed = 0  # for the roll, and as long again for what a failure leaves to choose

    def owed(self, saves: Iterable[Save]) -> Counter[int]:
        """How many saves each character has yet to roll."""
        rolled = Counter(save.character for save in saves if save.parent == self.id)
        return Counter() if self.closed else Counter(self.called) - rolled


class Encounter(Record, frozen=True, kw_only=True):
    """Its other side is whoever is in the party."""

    kind = "encounter"
    most = limits.ENCOUNTERS
    too_many = later("The limit is {limit} encounters at once; end another first.")

    owner: Id = EVERYONE
    channel: Id
    foes: Annotated[tuple[Foe, ...], Meta(max_length=limits.FOES)]
    present: Annotated[tuple[Id, ...], Meta(max_length=limits.PARTY)] = ()  # at its start
    moves: Count = 0  # by the referee; the step of the panel's buttons
    latest: Annotated[tuple[Prose, ...], Meta(max_length=10)] = ()  # moves, as players read them

    def fault(self) -> str:
        return too_far_on(moves=self.moves)

    def rivalry(self, other: Self) -> str:
        same = self.channel == other.channel
        return tr("Another encounter has begun in that channel; end it first.") if same else ""


class Topic(Record, frozen=True, kw_only=True):
    """A line or a veil. Nothing says who added it."""

    kind = "topic"
    most = limits.SAFETY
    too_many = later("The limit is {limit} lines and veils; remove one first.")
    undoable = False

    owner: Id = NOBODY
    treatment: Literal["line", "veil"]
    text: Blank
