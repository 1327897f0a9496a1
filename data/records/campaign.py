"""A campaign, its players, and the cards that keep themselves up to date."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self, TypeAlias

from msgspec import Meta
from msgspec.structs import replace

from data.records.base import EVERYONE, Count, Id, Record, too_far_on
from rules import limits
from rules.dice_counts import COUNTED
from rules.language import later, tr
from rules.ozr.house import HouseRules
from rules.text import fold
from rules.values import Blank, Name

Played: TypeAlias = Literal["adventurer", "hero", "book"]
_Faces: TypeAlias = Annotated[tuple[Count, ...], Meta(max_length=max(COUNTED))]


FIRST_NAME = later("Main")


class Campaign(Record, frozen=True, kw_only=True):
    kind = "campaign"
    server_wide = True
    most = limits.CAMPAIGNS
    too_many = later("The limit is {limit} campaigns; delete one first.")
    user_fields = ("referees", "preparers")

    owner: Id = EVERYONE
    name: Name
    default: bool = False  # played in every channel that no other campaign has
    channels: Annotated[tuple[Id, ...], Meta(max_length=limits.CHANNELS)] = ()
    referees: Annotated[tuple[Id, ...], Meta(max_length=limits.REFEREES)] = ()
    rules: HouseRules = HouseRules()
    language: Name = "en"  # of its shared cards and its journal
    # It may hold secrets but has no referee, so a manager must take over before reading them.
    vacant: bool = False
    # Who prepared its secrets under an older release. While it is vacant, they need not take over.
    preparers: Annotated[tuple[Id, ...], Meta(max_length=limits.REFEREES)] = ()

    @classmethod
    def first(cls) -> Self:
        return cls(id=1, name=FIRST_NAME, default=True)

    def with_referees(self, referees: Iterable[int]) -> Self:
        named = tuple(dict.fromkeys(referees))
        return replace(self, referees=named, vacant=not named, preparers=())

    def without(self, user: int) -> Self:
        left = super().without(user)
        return replace(left, vacant=not left.referees)

    def rivalry(self, other: Self) -> str:
        same = fold(self.name) == fold(other.name)
        return (
            tr("A campaign here is called {name} already; rename that one.", name=self.name)
            if same
            else ""
        )


class Player(Record, frozen=True, kw_only=True):
    """Someone who has acted in a campaign. Its id and owner are their user id."""

    kind = "player"
    undoable = False
    most = None

    name: Name
    last: Played = "adventurer"
    quiet: bool = False  # reminders never notify them
    # Other people's entries may call them so, and erasure must know what to look for.
    former: Annotated[tuple[Name, ...], Meta(max_length=limits.FORMER_NAMES)] = ()
    # For each die that they have thrown openly, how often each face came up.
    thrown: Annotated[tuple[_Faces, ...], Meta(max_length=len(COUNTED))] = ()
    # Where they have acted, the latest first. They may read the entries made there.
    places: Annotated[tuple[Id, ...], Meta(max_length=limits.PLACES)] = ()

    def names(self) -> tuple[str, ...]:
        return self.name, *self.former

    def renamed(self, name: str) -> Self:
        former = tuple(each for each in self.names() if each != name)
        return replace(self, name=name, former=former[: limits.FORMER_NAMES])

    def acting_in(self, places: Iterable[int]) -> Self:
        latest = tuple(dict.fromkeys((*places, *self.places)))
        return replace(self, places=latest[: limits.PLACES])

    def fault(self) -> str:
        sides = [len(faces) for faces in self.thrown]
        if sorted(sides) != [each for each in COUNTED if each in sides]:
            return "“thrown” must count each face of a common die, once"
        if fault := too_far_on(thrown=sum(map(sum, self.thrown))):
            return fault
        return "" if self.id == self.owner else "“id” must be the same as “owner”"


class Posted(Record, frozen=True, kw_only=True):
    """Where a card that keeps itself up to date was posted."""

    kind = "posted"
    undoable = False
    exported = False
    most = None  # one for each board, call and encounter in a channel

    owner: Id = EVERYONE
    view: Blank  # the action that draws it
    channel: Id
    message: Id = 0  # known once it is sent
    digest: Blank  # of what it shows
    has_controls: bool = False
    asleep: bool = False  # its thread is archived, or the bot is shut out of its channel
