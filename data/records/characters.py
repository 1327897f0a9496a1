"""Characters, and the saves that they rolled."""

from typing import Any, Self

import msgspec
from msgspec.structs import replace

from data.records.base import Id, Prose, Record
from rules import limits
from rules.gamebook.hero import Hero
from rules.language import later
from rules.ozr.adventurer import Adventurer, AnyHarm
from rules.ozr.clock import Minute
from rules.ozr.fatigue import NEVER
from rules.ozr.saves import SaveRoll
from rules.sheets import consistent
from rules.values import Blank, Line, Stat


def for_players(sheet: Any) -> Any:
    """A sheet's JSON, with nothing to tell which of its items have secrets."""
    items = sheet.get("items") if isinstance(sheet, dict) else None
    for item in items if isinstance(items, list | tuple) else ():
        if isinstance(item, dict):
            item.pop("secret", None)
    return sheet


class Character(Record, frozen=True, kw_only=True):
    """An adventurer, or the hero of a printed book."""

    kind = "character"
    most = limits.CHARACTERS
    most_each = limits.CHARACTERS_EACH
    too_many = later(
        "The limit is {limit} characters; export one and remove it with /character delete."
    )
    too_many_each = later(
        "The limit is {limit} characters each; export one and remove it with /character delete."
    )
    user_fields = ("lent_to",)

    sheet: Adventurer | Hero
    # Of a player's unretired characters of one kind, the one chosen last is active.
    chosen: Id
    retired: bool = False
    sitting_out: bool = False
    lent_to: Id = 0
    rested_at: Minute = 0  # on the campaign's clock
    left_at: Minute = NEVER  # since when they have been out of the party
    days_unfed: Stat = 0  # in a row
    party_rest_until: Minute = -1  # the latest that they gained from

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def player(self) -> int:
        """Who is asked to roll for them: a borrower, or else the owner."""
        return self.lent_to or self.owner

    @property
    def adventurer(self) -> Adventurer:
        assert isinstance(self.sheet, Adventurer)
        return self.sheet

    @property
    def hero(self) -> Hero:
        assert isinstance(self.sheet, Hero)
        return self.sheet

    def with_sheet(self, sheet: Adventurer | Hero) -> Self:
        return replace(self, sheet=sheet)

    @classmethod
    def for_its_owner(cls, body: str, in_own_space: bool) -> str:
        whole = msgspec.json.decode(body)
        return msgspec.json.encode(whole | {"sheet": for_players(whole.get("sheet"))}).decode()

    def tidied(self) -> Self:
        return self.with_sheet(consistent(self.sheet))


class Save(Record, frozen=True, kw_only=True):
    """A save that failed, or that a call or an encounter shows. Its owner is the character's."""

    kind = "save"
    most = None
    belongs_to = "character", Character

    character: Id
    roll: SaveRoll
    reason: Line = ""
    helped_by: Blank = ""  # what gave the advantage
    parent: Id = 0  # its call or encounter
    channel: Id = 0
    open: bool = False  # a failure that nobody has answered yet
    lapsed: bool = False  # never read: a rest or a death sets it, so that /undo finds a change
    harm: AnyHarm | None = None  # what it led to; the debt has this save's id
    bought: bool = False  # luck made it a success
    outcome: Prose = ""
