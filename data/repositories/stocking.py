"""New and restocked dungeons, from shipped content. Each depends on its seed alone."""

import random
import re

from msgspec.structs import replace

from data import content
from data.repositories import tables
from rules.dice import Dice, pick
from rules.dungeon import stocking
from rules.dungeon.digging import dig
from rules.dungeon.key import Dungeon, Key, read_trap
from rules.dungeon.plan import Plan
from rules.dungeon.stocking import Stores, Theme
from rules.secrecy import Barred, public
from rules.tables.rolling import Roller
from rules.tables.table import RollTable, parts
from rules.text import fold

SEEDS = 2**31
BRIEF_ROOMS = 60  # the most that are dug and stocked in about a tenth of a second


def generated(seed: int, name: str, rooms: int) -> Dungeon:
    dice = seeded(seed)
    theme = _theme(dice, name)
    plan, bare = stocking.furnish(dice, dig(dice, rooms), theme)
    keys = stocking.stock(dice, plan, bare, theme, stores())
    name = name or stocking.named(dice, theme)
    return Dungeon(name, plan, keys, theme.story, theme.wandering, theme.aloud)


def stocked(seed: int, name: str, plan: Plan, empty: tuple[int, ...]) -> tuple[dict[int, Key], str]:
    """Keys for the empty rooms, and a location or table whose encounters suit them."""
    dice = seeded(seed)
    theme = _theme(dice, name)
    return stocking.stock(dice, plan, dict.fromkeys(empty, Key()), theme, stores()), theme.wandering


def seeded(seed: int) -> Dice:
    source = random.Random(seed)
    return lambda sides: int(source.random() * sides) + 1


def _theme(dice: Dice, name: str) -> Theme:
    """One that suits the name, if any does."""
    words, themes = {fold(word) for word in re.findall(r"\w+", name)}, content.dungeons().themes
    return pick(dice, [each for each in themes if words & set(map(fold, each.places))] or themes)


def stores() -> Stores:
    traps = (parts(row.entry) for row in _table("Traps").rows)
    return Stores(
        [replace(read_trap(each.text), sign=each.sign) for each in traps],
        [public(row.entry) for row in _table("Room dressing").rows],
        content.dungeons().hints,
        content.dungeons().caches,
        lambda dice: _hoard(Roller(dice, _table)),
    )


def _hoard(roller: Roller) -> Barred:
    result = roller.roll(_table("Treasure"))
    return result.loot or result.text


def _table(name: str) -> RollTable:
    return tables.shipped()[fold(name)].table
