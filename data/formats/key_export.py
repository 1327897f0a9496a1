"""A dungeon's key, with the campaign's NPCs that it names."""

import re
from collections import defaultdict
from collections.abc import Sequence

from data.formats.dungeon_key import writing
from rules.dungeon.key import Dungeon, Scene
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.tables.table import RollTable
from rules.text import fold, singulars


def written(
    dungeon: Dungeon,
    npcs: Sequence[tuple[Monster, bool]],
    locations: Sequence[Location],
    tables: Sequence[RollTable],
    pages: Sequence[Scene],
) -> str:
    """With each NPC is whether it came with the dungeon, and so goes with it even if unnamed."""
    text = writing.write(dungeon, [], locations, tables, pages)
    found: defaultdict[str, set[int]] = defaultdict(set)
    for at, word in enumerate(_words(text)):
        found[word].add(at)
    for word, places in list(found.items()):
        for singular in singulars(word):
            found[singular] |= places

    def named(npc: Monster) -> bool:
        starts = [{at - n for at in found[word]} for n, word in enumerate(_words(npc.name))]
        return bool(starts and set.intersection(*starts))

    going = [npc for npc, came in npcs if came or named(npc)]
    return writing.write(dungeon, going, locations, tables, pages) if going else text


def _words(text: str) -> list[str]:
    return [fold(word) for word in re.findall(r"\w+", text)]
