"""The maps that players get through Discord."""

import json

from tests.data.test_one_page import NORTH, export, rect
from tests.standin import File

KEY = """# The Well
## 1. Shaft
Exits: 2 (east, door){}
## 2. Sump
Exits: 3 (north)
## 3. {}
"""


async def played(game, text):
    server = game.discord.server()
    ref, ann = server.member("Ref", manager=True), server.member("Ann")
    card = await ref.run("/dungeon import", file=File("well.md", text.encode()))
    game.rolls(1, 1)
    await ref.press(card, "Enter")
    first = ann.seen[-1]
    pictures = first.pictures
    await ref.press(first, "East")
    assert not first.files
    pictures += ann.seen[-1].pictures + (await ann.run("/dungeon map")).pictures
    whole = await ref.run("/dungeon map")
    assert whole.private
    return pictures, whole.pictures


async def test_what_is_unseen_changes_only_the_referees_map(game):
    ours, whole = await played(game, KEY.format("", "Ledge"))
    more = KEY.format(", 4 (south, secret)", "Lair\nExits: 4\n## 4. Vault")
    theirs, other = await played(game, more)
    assert ours == theirs
    assert len({each.png for each in (*ours[:2], *whole, *other)}) == 4


async def test_a_map_block_too_vast_to_draw_is_refused(game, ref):
    text = '## 1\n```map\n{"room":"1","floor":[[0,0,2000,2000]]}\n```'
    card = await ref.run("/dungeon import", file=File("vast.md", text.encode()))
    assert "100,000 squares" in card.text


async def test_like_doors_and_like_rooms_are_told_apart(game, ref, ann):
    twins = export([rect(1, -7, 3, 3), rect(-3, -7, 3, 3)], [(1, -4, NORTH, 1), (-1, -4, NORTH, 1)])
    card = await ref.run("/dungeon import", file=File("twins.json", json.dumps(twins).encode()))
    game.rolls(1, 1)
    await ref.press(card, "Enter")
    assert ann.seen[-1].buttons[:2] == ["North: door (left)", "North: door (right)"]
    await ref.press(ann.seen[-1], "North: door (left)")
    assert ann.seen[-1].text.endswith("\nSmall room 2")
    assert "The party is in: Small room 2." in ann.seen[-1].pictures[0].alt
    assert "3. Small room" in (await ref.run("/dungeon room")).text
