"""Treasure that is on nobody's sheet, and what only referees know of an item."""

from typing import Annotated

from msgspec import Meta

from data.records.base import NOBODY, Id, Record
from rules import limits
from rules.ozr.adventurer import Items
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
