"""What going deeper does to a dungeon: more rooms, more foes and richer treasure."""

from msgspec.structs import replace

from rules.ozr.loot_line import Haul
from rules.ozr.monsters import Monster
from rules.solo.game import Hoard

WANDERERS = 4  # bands, at any depth

_ROOMS, _MOST_ROOMS = 7, 14
_MOST_EXTRA = 3


def rooms(depth: int) -> int:
    return min(_ROOMS + depth, _MOST_ROOMS)


def hoard(found: Haul, depth: int) -> Hoard:
    items = tuple(replace(item, worth=item.worth * depth) for item in found.items)
    return Hoard(found.coins * depth, items)


def reinforced(foes: list[Monster], depth: int) -> list[Monster]:
    """Every second depth adds a foe to a band, unless it is a lone one."""
    return foes + foes[1:][-1:] * min(depth // 2, _MOST_EXTRA)
