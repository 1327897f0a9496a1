"""Things and people that are on nobody's sheet."""

from typing import Annotated, Self

from msgspec import Meta

from data.records.base import EVERYONE, NOBODY, Id, Record
from rules import limits
from rules.language import later, tr
from rules.ozr.adventurer import Items
from rules.ozr.clock import Minute
from rules.ozr.monsters import Foe
from rules.text import fold
from rules.values import Blank, Line, Name, Number, SecretLine


class Loot(Record, frozen=True, kw_only=True):
    """What is left of one find. All of them together are the party's stash."""

    kind = "loot"
    communal = True
    most = limits.LOOT
    too_many = later(
        "The limit is {limit} finds with something left; "
        "take, sell or leave behind what is in /party stash."
    )

    owner: Id = NOBODY
    title: Blank = ""
    coins: Number = 0
    items: Items = ()
    # Who took what is kept in the journal alone, where erasure can reach the name.
    rolls: Annotated[tuple[Line, ...], Meta(max_length=limits.DICE)] = ()
    group: Id = 0  # that found it, in a split party


class ItemSecret(Record, frozen=True, kw_only=True):
    """The referee's part of an item's note. The item holds only its id, so no sheet can leak it.

    Stacks that were once one share it, so a change is a new record.
    """

    kind = "item-secret"
    secret = True
    most = limits.SECRETS
    too_many = later(
        "The limit is {limit} secrets of items; "
        "clear one with /item note, or leave some things behind."
    )

    owner: Id = NOBODY
    item: Name
    text: SecretLine
    by_name: bool = True  # as older releases kept it: for any item so named that has no other


class Follower(Record, frozen=True, kw_only=True):
    """A hireling or a mule."""

    kind = "follower"
    communal = True
    most = limits.FOLLOWERS
    too_many = later("The limit is {limit} followers; let one go with /party dismiss.")

    owner: Id = EVERYONE
    person: Foe
    wage: Number = 0  # for a day
    owed: Number = 0
    eats: bool = True
    hired_at: Minute = 0  # on the campaign's clock
    group: Id = 0  # that they are with, in a split party

    @property
    def name(self) -> str:
        return self.person.name

    def fault(self) -> str:
        unhurt = self.person.fate == "standing" and not self.person.harms
        return "" if unhurt else "“person” must be standing, with no count of harms"

    def rivalry(self, other: Self) -> str:
        same = fold(self.name) == fold(other.name)
        return (
            tr("A follower is called {name} already; give another name.", name=self.name)
            if same
            else ""
        )


class Scars(Record, frozen=True, kw_only=True):
    """A foe that is one of a kind, as its last encounter left it."""

    kind = "scars"
    secret = True
    most = limits.SCARS
    too_many = later("The limit is {limit} remembered foes; delete one first.")

    owner: Id = NOBODY
    foe: Foe
    many: bool = False  # the referee has said that the name is a kind's, so nothing is remembered
