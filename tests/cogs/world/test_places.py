"""Towns, remembered ways and their map, through discord.py to the reply."""

import io
import random
from itertools import pairwise, permutations

import pytest
from PIL import Image

from cogs.maps import overland
from cogs.maps.overland_layout import laid_out
from rules import limits
from rules.ozr.ways import Way, both_ways, nearest
from tests.cogs.referee.test_split_party import split
from tests.cogs.test_places import apart  # noqa: F401
from tests.standin import File


@pytest.fixture
async def go(game, ref):
    """From the town of Ash. Each check is quiet, and all that the referee gets is returned."""
    await ref.run("/location new name:Ash description:A market town")
    await ref.press(await ref.run("/location go name:Ash"), "Put it on the party's map")

    async def travel(options):
        game.rolls(1)
        return await ref.run(f"/travel {options}")

    return travel


async def party_map(player):
    """What it shows, in words."""
    card = await player.press(await player.run("/time show"), "Map")
    return str(card.pictures)


async def test_a_way_is_remembered_in_both_directions(game, ref, ann, go):
    await go("terrain:hills to:Birch distance:5")
    await game.restart()
    await go("to:ash")
    assert "5 miles" in (text := ann.seen[-1].text) and "Hills" in text
    assert "reaches Ash" in text and "A market town" in ref.seen[-1].text
    assert "at Ash already" in (await ref.run("/travel to:Ash")).text
    assert "Ash to Birch: 5 miles." in await party_map(ann)
    lore = await ann.run("/lore show")
    assert "Ash" in lore.text and "Birch" in lore.text and "Map" in lore.buttons


async def test_a_far_place_is_reached_by_the_places_between(game, ref, ann, go):
    await go("terrain:road to:Birch distance:3")
    await go("terrain:forest to:Cedar distance:2")
    card = await ref.run("/travel")
    game.rolls(1, 1)
    await ref.pick(card, "Ash")
    assert "reaches Birch" in ann.seen[-1].text
    await ref.press(ref.seen[-1], "On to Ash")
    assert "reaches Ash" in ann.seen[-1].text and "Road" in ann.seen[-1].text


async def test_they_may_turn_back_but_no_other_distance_is_guessed(ref, ann, go):
    await go("terrain:road to:Birch distance:3")
    await go("terrain:road to:Cedar distance:60 hours:1")
    assert "add “distance”" in (await ref.run("/travel to:Ash")).text
    await go("to:Birch")
    assert "3 miles" in ann.seen[-1].text and "Cedar" not in await party_map(ann)


async def test_a_ways_checks_roll_on_the_table_that_they_did_before(game, ref, go):
    await ref.run("/location new name:Fen table:Eels; Eels too")
    await ref.run("/location go name:Fen")
    await go("terrain:road to:Birch distance:3")
    await go("to:Ash")
    game.rolls(6, 1)
    assert "Pick a location" in (card := await ref.run("/explore")).text
    assert "Ash" not in card.options
    game.rolls(6, 1, 1)
    assert "Eels" in (await ref.run("/travel to:Birch")).text


async def test_arriving_at_a_dungeon_offers_enter(game, ref, ann, go):
    await ref.run("/dungeon import", file=File("d.md", b"# Den\n## 1. Lair\n- Exits: outside"))
    assert "Den" in await ref.complete("/travel", "to")
    await go("terrain:road to:Den distance:3")
    game.rolls(1)
    await ref.press(ref.seen[-1], "Enter")
    assert "enters" in (await ref.run("/journal show")).text


async def test_a_dungeon_under_a_town_leaves_the_party_on_its_ways(game, ref, go):
    await go("terrain:road to:Birch distance:3")
    card = await ref.run(
        "/dungeon import", file=File("d.md", b"# Den\n## 1. Lair\n- Exits: outside")
    )
    game.rolls(1)
    await ref.press(card, "Enter")
    card = await ref.run("/travel")
    assert "at Birch" in card.text and "Ash" in card.options and "Enter" in card.buttons


async def test_a_name_that_was_never_told_stays_off_the_map_and_the_road(game, ref, ann):
    await ref.run("/location new name:Vampire town description:Quiet")
    await ref.run("/location go name:Vampire town")
    game.rolls(1, 1)
    await ref.run("/travel terrain:road to:Birch distance:3")
    await ref.run("/travel to:Vamp")
    assert "A place with no name to Birch" in await party_map(ann)
    await ann.run("/journal show")
    await ann.run("/lore show")
    assert not any("Vampire" in str(each.payload) for each in ann.seen)
    await ref.pick(await ref.run("/travel"), "Vampire town", menu=-2)
    assert "Vampire town to Birch" in await party_map(ann)


async def test_each_group_has_its_own_place_and_map(game, ref, ann, bob, go, apart):  # noqa: F811
    await game.give(ann)
    await game.give(bob, name="Osk")
    await split(there := ref.at(apart), "Osk")
    game.rolls(1)
    await there.run("/travel terrain:road to:Birch distance:3")
    assert "at Birch" in await party_map(bob.at(apart))
    assert "at Ash" in (said := await party_map(ann)) and "Birch" not in said


async def test_undo_and_forgetting_take_a_way_back(ref, ann, go):
    await go("terrain:road to:Birch distance:3")
    await ref.run("/undo")
    assert "Birch" not in await party_map(ann)
    await go("terrain:road to:Cedar distance:3")
    await ref.pick(await ref.run("/travel"), "Ash", menu=-1)
    assert "Ash" not in await party_map(ann)


async def test_a_journey_to_one_place_too_many_is_refused_before_it_begins(ref, go, monkeypatch):
    monkeypatch.setattr(limits, "KNOWN_PLACES", 1)
    assert "limit is 1 places" in (await ref.run("/travel terrain:road to:B distance:3")).text


async def test_a_town_is_exported_and_imported(ref, go):
    sent = await ref.press(await ref.run("/location list"), "Export yours")
    await ref.run("/location delete name:Ash")
    await ref.run("/location import", file=File(*next(iter(sent.files.items()))))
    assert "no encounters" in (await ref.run("/location show name:Ash")).text


async def test_the_starter_leaves_its_places_and_the_way_home(game, ref, ann):
    await game.give(ann)
    await ref.press(await ref.run("/dungeon list"), "Run the starter adventure")
    await ref.press(ref.seen[-2], "Begin")
    game.rolls(1, 1)
    for _ in range(2):
        await ref.press(ref.seen[-1], "Set out")
    said = await party_map(ann)
    assert "Staithe to The half-way mark: 9 miles." in said and "at The Tide House" in said
    await ref.run("/time pass hours:24 fed:true")
    await ref.run("/time pass hours:16 fed:true")
    game.rolls(1, 1)
    await ref.run("/travel to:Staithe")
    await ref.press(ref.seen[-1], "On to The village of Staithe")
    assert "Bet Ullage" in (await ref.press(ref.seen[-1], "Its page")).text


def test_the_way_back_crosses_its_lands_in_reverse():
    ways = both_ways({1: [Way(2, 9, ("road", "hills"))], 2: []})
    assert ways[2] == {1: Way(1, 9, ("hills", "road"))}


def test_the_nearest_way_is_the_shortest_of_all():
    chance = random.Random(1)
    for _ in range(30):
        kept = {a: [Way(b, chance.randint(1, 9)) for b in range(1, a)] for a in range(1, 6)}
        ways = both_ways(kept)
        for end, far, _ in nearest(ways, 1):
            between = {2, 3, 4, 5} - {end}
            paths = [(1, *via, end) for n in range(4) for via in permutations(between, n)]
            assert far == min(sum(ways[a][b].far for a, b in pairwise(e)) for e in paths)


def test_the_fullest_map_gives_each_place_a_cell_and_is_drawn():
    chance, most = random.Random(2), limits.PLACES_DRAWN
    roads = [overland.Road(n, chance.randrange(n), 9, "9 miles") for n in range(1, most)]
    assert len(set(laid_out(most, [road[:2] for road in roads]))) == most
    marks = [overland.Mark(name, False, False) for name in ["東京", *["W" * 100] * (most - 1)]]
    picture = overland.picture(marks, roads, 2, True)
    assert "#1 東京" in picture.legend and "2 farther places" in picture.legend
    assert max(Image.open(io.BytesIO(picture.paint(picture.subject))).size) <= limits.PICTURE_SIDE
