"""What the party knows: people, places, factions, quests and rumours."""

from typing import Annotated, Literal, Self, TypeAlias

from msgspec import Meta, Struct

from data.records.base import NOBODY, Count, Id, Record
from rules import limits
from rules.language import later, tr
from rules.ozr.clock import Minute
from rules.text import fold
from rules.values import Blank, Name, SecretText, Text

Sort: TypeAlias = Literal["quest", "person", "place", "faction", "rumour", "other"]


class Heard(Struct, frozen=True, kw_only=True):
    """How something first came up in one channel or private thread."""

    place: Id
    session: Count = 1
    at: Minute = 0  # on the campaign's clock
    where: Blank = ""  # in the game, as players know it
    words: Text = ""  # what was said or read there
    whole: bool = True  # the entry's `text` is known there too
    met: bool = False  # face to face, so their portrait is known there


class Lore(Record, frozen=True, kw_only=True):
    """Players know of it only where it was heard. An NPC or location of its name has the rest."""

    kind = "lore"
    most = limits.LORE
    too_many = later("The limit is {limit} entries of lore; delete one from /lore show first.")

    owner: Id = NOBODY
    sort: Sort
    name: Name
    text: Text = ""
    notes: SecretText = ""
    heard: Annotated[tuple[Heard, ...], Meta(max_length=limits.PLACES)] = ()
    finished: Count = 0  # the session in which a quest was done
    finished_by: Id = 0  # a group that was apart, whose news it is until they rejoin

    def rivalry(self, other: Self) -> str:
        if (self.sort, fold(self.name)) != (other.sort, fold(other.name)):
            return ""
        return tr("The lore has {name} already; rename or delete that one first.", name=self.name)


class Jotting(Record, frozen=True, kw_only=True):
    """A player's own words, on an entry of lore or as one. They go if the player erases theirs."""

    kind = "jotting"
    most = limits.LORE
    most_each = limits.JOTTINGS
    too_many = later(
        "The limit is {limit} players' notes in the lore; delete one from /lore show first."
    )
    too_many_each = later(
        "The limit is {limit} players' notes in the lore each; delete one from /lore show first."
    )
    belongs_to = "entry", Lore

    entry: Id = 0
    sort: Sort = "other"
    name: Blank = ""  # if it is on no entry
    heard: Heard
    finished: Count = 0

    def fault(self) -> str:
        return "" if self.entry or self.name else "“name” is needed where there is no “entry”"
