"""What a dungeon holds, room by room."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct, field

from rules import limits
from rules.dungeon.plan import Plan
from rules.ozr.adventurer import AnyHarm
from rules.values import Blank, Line, Name, Text

Aloud: TypeAlias = Annotated[str, Meta(max_length=limits.READ_ALOUD)]
Notes: TypeAlias = Annotated[str, Meta(max_length=limits.ROOM_NOTES)]
Story: TypeAlias = Annotated[str, Meta(max_length=limits.DUNGEON_NOTES)]


class Trap(Struct, frozen=True, omit_defaults=True):
    stakes: Line
    harm: AnyHarm | None = None
    sign: Line = ""  # what the party notices beforehand


class Key(Struct, frozen=True, omit_defaults=True):
    """One room's. All but `aloud` and its traps' signs is the referee's."""

    aloud: Aloud = ""
    notes: Notes = ""
    traps: Annotated[tuple[Trap, ...], Meta(max_length=limits.TRAPS)] = ()
    foes: Text = ""  # a line of foes
    treasure: Text = ""  # a line of loot


class Dungeon(Struct, frozen=True):
    """The whole of one, as it is read, stocked or exported. A move needs only its plan."""

    name: Name
    plan: Plan
    keys: dict[int, Key] = field(default_factory=dict)  # by room; an empty room needs none
    story: Story = ""  # the referee's
    wandering: Blank = ""  # the location or table that its encounters come from
    aloud: Aloud = ""  # read at the entrance
