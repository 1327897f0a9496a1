"""Lines of dice that a player will want again."""

from typing import Annotated, Literal, Self, TypeAlias

from msgspec import Meta, Struct

from data.records.base import Record
from rules import limits
from rules.language import later, tr
from rules.text import fold
from rules.values import Blank, Line, Name

Answers: TypeAlias = Annotated[str, Meta(max_length=limits.QUESTIONS, pattern=r"^[0-9]*\Z")]
"""A digit for each place where a line can be read in two ways: the reading that was meant."""
Audience: TypeAlias = Literal["everyone", "roller", "referees"]


class SavedRoll(Record, frozen=True, kw_only=True):
    kind = "saved-roll"
    most_each = limits.SAVED_ROLLS
    too_many = later(
        "The limit is {limit} saved rolls; roll one that you can spare, and press Forget."
    )
    too_many_each = later(
        "The limit is {limit} saved rolls each; roll one that you can spare, and press Forget."
    )

    name: Name
    line: Line
    answers: Answers = ""

    def names(self) -> tuple[str, ...]:
        return ()  # erasure must not take “attack” for a person

    def rivalry(self, other: Self) -> str:
        same = self.owner == other.owner and fold(self.name) == fold(other.name)
        return (
            tr("Another roll is saved as {name}; forget that one first.", name=self.name)
            if same
            else ""
        )


class Asked(Struct, frozen=True, omit_defaults=True):
    """All that it takes to roll a line again."""

    line: Line
    answers: Answers = ""
    audience: Audience = "everyone"
    name: Blank = ""  # if it is a saved roll


class RecentRolls(Record, frozen=True, kw_only=True):
    """What a player's Again buttons roll, oldest first. Its id is their user id.

    It is one record, as all of a player's are read with each of their commands.
    """

    kind = "recent-rolls"
    undoable = False
    exported = False
    most = None

    asked: Annotated[tuple[Asked, ...], Meta(max_length=limits.RECENT_ROLLS)] = ()
