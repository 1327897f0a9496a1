"""Things and people that are on nobody's sheet."""

from typing import Annotated, Self

from msgspec import Meta

from data.records.base import EVERYONE, NOBODY, Id, Record
from rules import limits
from rules.ozr.adventurer import Items
from rules.ozr.monsters import Foe
from rules.text import fold
from rules.values import Blank, Line, Name, Number


class Loot(Record, frozen=True, kw_only=True):
    """What is left of one find. All of them together are the party's stash."""

    kind = "loot"
    communal = True
    most = limits.LOOT
    plural = "finds with something left"
    at_the_limit = "take, sell or leave behind what is in /party stash"

    owner: Id = NOBODY
    title: Blank = ""
    coins: Number = 0
    items: Items = ()
    # Its dice. Who took what is in the journal, from which erasure can take a name.
    rolls: Annotated[tuple[Line, ...], Meta(max_length=limits.DICE)] = ()


class ItemSecret(Record, frozen=True, kw_only=True):
    """It goes by the item's name and is on no sheet, so nothing that shows a sheet can leak it."""

    kind = "item-secret"
    secret = True
    most = limits.SECRETS
    plural = "secrets of items"
    at_the_limit = "clear one with /item note"

    owner: Id = NOBODY
    item: Name
    text: Line


class Follower(Record, frozen=True, kw_only=True):
    """A hireling or a mule."""

    kind = "follower"
    communal = True
    most = limits.FOLLOWERS
    at_the_limit = "let one go with /party dismiss"

    owner: Id = EVERYONE
    person: Foe
    wage: Number = 0  # for a day
    owed: Number = 0
    eats: bool = True

    @property
    def name(self) -> str:
        return self.person.name

    def fault(self) -> str:
        unhurt = self.person.fate == "standing" and not self.person.harms
        return "" if unhurt else "“person” must be standing, with no count of harms"

    def rivalry(self, other: Self) -> str:
        same = fold(self.name) == fold(other.name)
        return f"A follower is called {self.name} already; give another name." if same else ""


class Scars(Record, frozen=True, kw_only=True):
    """A named foe, as its last encounter left it."""

    kind = "scars"
    secret = True
    most = limits.SCARS
    plural = "remembered foes"

    owner: Id = NOBODY
    foe: Foe
    many: bool = False  # the referee has said that the name is a kind's, so nothing is remembered
