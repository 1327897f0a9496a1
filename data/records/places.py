"""The places that the party has been to, and the ways between them."""

from typing import Annotated, Self

from msgspec import Meta

from data.records.base import NOBODY, Id, Record
from rules import limits
from rules.language import later, tr
from rules.ozr.ways import Way
from rules.text import fold
from rules.values import Blank, Name


class Reached(Record, frozen=True, kw_only=True):
    """What there is to say of it is in the location, the dungeon and the lore of its name."""

    kind = "place"
    most = limits.KNOWN_PLACES
    too_many = later("The limit is {limit} places; forget one from /travel first.")

    owner: Id = NOBODY
    name: Name
    known: bool = False  # the party has been told its name
    ways: Annotated[tuple[Way, ...], Meta(max_length=limits.KNOWN_PLACES)] = ()
    dungeon: Id = 0  # that is here, or whose key has a page on it
    page: Blank = ""  # the `key` of that page's name

    @property
    def told(self) -> str:
        return self.name if self.known else ""

    def names(self) -> tuple[str, ...]:
        return (self.name,) * self.known

    def rivalry(self, other: Self) -> str:
        same = fold(self.name) == fold(other.name)
        return tr("Another place has that name now; forget that one first.") if same else ""
