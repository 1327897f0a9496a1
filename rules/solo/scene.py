"""A move as it is carried out: the changing game, and what the players will be told."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar
from zlib import crc32

from msgspec.structs import replace

from rules import limits
from rules.dice import Dice, pick
from rules.ozr import gear
from rules.ozr.adventurer import Adventurer, Item
from rules.ozr.saves import SaveRoll
from rules.solo.game import REMEMBERED, Band, Calling, Deed, Game
from rules.solo.lore import Lore, Power, Tale, Touch, headed

T = TypeVar("T")


class Rolled(NamedTuple):
    who: str
    roll: SaveRoll
    stat: str = "luck"
    helped_by: str = ""


class Aside(NamedTuple):
    """A line of small print, such as the dice behind a result."""

    text: str


class Sight(NamedTuple):
    """What is read aloud."""

    text: str


News: TypeAlias = str | Sight | Rolled | Aside


class Scene:
    def __init__(self, dice: Dice, game: Game, seat: int, lore: Lore) -> None:
        self.dice, self.game, self.seat, self.lore = dice, game, seat, lore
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

    def change_master(self, **fields: Any) -> None:
        if self.game.lair:
            room, band = self.game.lair
            site = replace(self.game.site_of(room), band=replace(band, **fields))
            self.game = self.game.with_site(room, site)

    def put_band(self, band: Band | None) -> None:
        if self.game.met:
            self.change(met=band)
        else:
            self.change_site(band=band)

    def use_up(self, seat: int, item: Item) -> None:
        self.game = self.game.with_sheet(seat, gear.use_up(self.game.party[seat], item))

    def spend(self, power: Calling | Power) -> None:
        """Until the next delve."""
        self.change(spent=(*self.game.spent, power))

    def give_up(self, power: Power) -> None:
        self.change(wonders=tuple(each for each in self.game.wonders if each.power != power))

    def draw(self, options: Sequence[T]) -> T:
        """One that the player has not met lately, in this game or those before it."""
        self.note(found := freshest(self.dice, options, self.game.drawn))
        return found

    def note(self, option: object) -> None:
        self.change(drawn=noted(self.game.drawn, option))

    def tell(self, tale: Tale, **blanks: str) -> None:
        """Add a line to the run's story. Past its limit, the earliest go."""
        given = {"who": self.who.name, "place": self.game.level.name, "token": self.game.sought}
        line = self.draw(self.lore.tales[tale]).format_map(given | blanks)
        self.change(story=(*self.game.story, headed(line))[-limits.SOLO_STORY :])

    def newcomer(self) -> str:
        taken = {each.name for each in self.game.party} | {e.name for e in self.game.hirelings}
        return pick(self.dice, [name for name in self.lore.names if name not in taken])


def freshest(dice: Dice, options: Sequence[T], drawn: Sequence[int]) -> T:
    when = {mark: at for at, mark in enumerate(drawn)}
    ages = [when.get(_mark(each), -1) for each in options]
    return pick(dice, [each for each, age in zip(options, ages, strict=True) if age == min(ages)])


def noted(drawn: tuple[int, ...], option: object) -> tuple[int, ...]:
    return (*drawn, _mark(option))[-REMEMBERED:]


def _mark(option: object) -> int:
    """A few digits that stand for it."""
    return crc32(str(getattr(option, "name", option)).encode()) % 1_000_000


class Move(NamedTuple):
    """Something that a player may do now. Nothing in it tells a secret."""

    key: str
    label: str
    do: Callable[[Scene], None]
    note: str = ""
    menu: str = ""  # the prompt that it is listed under, if it is one of many
    save: Deed | None = None  # what it is sure to call for
    only: int | None = None  # the one seat that may make it
    own: bool = False  # it is shopping, which friends do side by side
    touch: Touch | None = None  # its prize and its risk
