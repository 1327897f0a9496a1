"""What play with no referee draws on: its own files, and the shipped names, hints and valuables."""

from functools import cache

import msgspec
from msgspec.structs import replace

from data import content
from data.records.solo import SoloGame
from data.repositories import stocking, tables
from rules.ozr import loot_line
from rules.solo import play
from rules.solo.lore import Lore


@cache
def lore() -> Lore:
    shared = {"names": content.names().names, "hints": content.dungeons().hints, "valuables": ()}
    rows = [row for name in ("valuables", "trinkets") for row in tables.shipped()[name].table.rows]
    dice = stocking.seeded(0)  # which no row needs
    valuables = tuple(item for row in rows for item in loot_line.read(dice, row.entry).items)
    return replace(msgspec.convert(content.solo() | shared, Lore), valuables=valuables)


def resumed(kept: SoloGame) -> SoloGame:
    """A game from before quests is given one: the same each time, until a move saves it."""
    if kept.game.drawn_quest:
        return kept
    return replace(kept, game=play.resume(stocking.seeded(kept.id), lore(), kept.game))
