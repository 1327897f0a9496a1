"""A game with no referee. It holds its own sheets, so it changes nothing else in a campaign."""

from typing import Annotated, Literal, Self

from msgspec import Meta, json
from msgspec.structs import replace

from data.records.base import Count, Id, Record
from rules import limits
from rules.language import later
from rules.solo.game import Calling, Game
from rules.values import Name, Number, Stat


class SoloGame(Record, frozen=True, kw_only=True):
    """Its owner started it. It is in no campaign's file, where a referee could read its secrets."""

    kind = "solo"
    secret = True
    undoable = False
    exported = False
    server_wide = True  # or deleting a campaign would end it, with no copy
    most = limits.SOLO_GAMES
    too_many = later(
        "The limit is {limit} games with no referee; play in a direct message instead."
    )
    user_fields = ("friends",)

    game: Game
    # Who has each later seat. A friend's adventurer is rolled, so it holds no text of theirs.
    friends: Annotated[tuple[Id, ...], Meta(max_length=limits.SOLO_PARTY - 1)] = ()
    step: Count = 0

    @classmethod
    def for_its_owner(cls, body: str, in_own_space: bool) -> str:
        """Their adventurer alone: the dungeon is a secret from them too."""
        return json.encode({"sheet": json.decode(body)["game"]["party"][0]}).decode()

    @property
    def players(self) -> tuple[int, ...]:
        return self.owner, *self.friends

    def without(self, user: int) -> Self:
        """Their seat stays, for whoever joins next."""
        return replace(self, friends=tuple(0 if each == user else each for each in self.friends))


class SoloRun(Record, frozen=True, kw_only=True):
    """One adventurer in a player's record, which outlives their games. It is never journalled."""

    kind = "solo-run"
    undoable = False
    exported = False
    server_wide = True
    most = None  # each player's oldest makes room

    adventurer: Name
    calling: Calling
    quest: Name
    depth: Stat
    coins: Number
    fate: Literal["won", "lost", "died"]
    place: Name  # where they died, or last were
