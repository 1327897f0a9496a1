import pytest

from data import content
from data.repositories import stocking
from rules.dungeon.key import Key
from rules.dungeon.plan import Exit, Plan, Room
from rules.dungeon.stocking import Stores, stock
from rules.ozr import loot_line
from rules.ozr.foes_line import muster
from tests.dice import Scripted, seeded

THEMES = content.dungeons().themes


@pytest.mark.parametrize("seed", range(8))
def test_a_new_dungeon_is_fair(seed):
    dungeon = stocking.generated(seed, "", 20)
    plan, keys = dungeon.plan, dungeon.keys
    entrance = keys[plan.rooms[0].number]
    assert not (entrance.foes or entrance.traps or entrance.treasure)
    assert len({room.name for room in plan.rooms}) > 12
    for room in plan.rooms:
        key = keys[room.number]
        assert key.aloud and bool(key.foes) == bool(key.sign)
        assert all(trap.sign and trap.harm for trap in key.traps)
        assert key.treasure or room.number in plan.depths(secret=False)
        loot_line.check(key.treasure or "1")


@pytest.mark.parametrize("theme", THEMES, ids=lambda theme: theme.places[0])
def test_a_theme_names_only_what_ships_and_is_picked_by_name(theme):
    shipped = content.monsters()
    for band in (*theme.near, *theme.far, theme.master):
        assert set(muster(seeded(0), band.foes, (), shipped)) <= set(shipped)
    assert theme.wandering in [each.name for each in (*content.locations(), *content.tables())]
    assert stocking.generated(1, f"Sallow {theme.places[1]}", 2).story == theme.story


def test_the_odds_of_a_room_are_as_the_help_says():
    plan = Plan((Room(1), Room(2), Room(3)), (Exit(1, 1, 2), Exit(2, 2, 3)))
    stores = Stores(["trap"], ["dust"], ["hint"], ["cache"], lambda dice: "1c")
    hoards = {}
    for face in range(1, 7):
        for luck in range(1, 7):
            # Its contents, a pick from a list, its treasure, where that lies; then the lair.
            dice = Scripted(face, 1, luck, *[1] * 4)
            key = stock(dice, plan, {2: Key("Dark."), 3: Key("Dark.")}, THEMES[0], stores)[2]
            held = "foes" if key.foes else "trap" if key.traps else "neither"
            hoards.setdefault(held, []).append(bool(key.treasure))
    odds = {held: (len(each) // 6, 6 * sum(each) // len(each)) for held, each in hoards.items()}
    assert odds == {"foes": (2, 4), "trap": (1, 2), "neither": (3, 1)}
