"""A move as it is carried out: the changing game, and what the players will be told."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from rules.dice import Dice
from rules.ozr import gear
from rules.ozr.adventurer import Adventurer, Item
from rules.ozr.saves import SaveRoll
from rules.solo.game import Band, Deed, Game


class Rolled(NamedTuple):
    who: str
    roll: SaveRoll
    stat: str = "luck"
    helped_by: str = ""


class Aside(NamedTuple):
    """A line of small print, such as the dice behind a result."""

    text: str


News: TypeAlias = str | Rolled | Aside


class Scene:
    def __init__(self, dice: Dice, game: Game, seat: int, names: Sequence[str]) -> None:
        self.dice, self.game, self.seat = dice, game, seat
        self.names = names  # for newcomers
        self.news: list[News] = []

    @property
    def who(self) -> Adventurer:
        return self.game.party[self.seat]

    @who.setter
    def who(self, sheet: Adventurer) -> None:
        self.game = self.game.with_sheet(self.seat, sheet)

    @property
    def band(self) -> Band:
        assert self.game.band
        return self.game.band

    def say(self, *news: News) -> None:
        self.news += filter(None, news)

    def change(self, **fields: Any) -> None:
        self.game = replace(self.game, **fields)

    def change_site(self, **fields: Any) -> None:
        self.game = self.game.with_site(self.game.progress.here, replace(self.game.site, **fields))

    def change_band(self, **fields: Any) -> None:
        self.put_band(replace(self.band, **fields))

    def put_band(self, band: Band | None) -> None:
        if self.game.met:
            self.change(met=band)
        else:
            self.change_site(band=band)

    def use_up(self, seat: int, item: Item) -> None:
        self.game = self.game.with_sheet(seat, gear.use_up(self.game.party[seat], item))


class Move(NamedTuple):
    """Something that a player may do now. Nothing in it tells a secret."""

    key: str
    label: str
    do: Callable[[Scene], None]
    note: str = ""
    menu: str = ""  # the prompt that it is listed under, if it is one of many
    save: Deed | None = None  # what it is sure to call for
