import asyncio

import pytest


@pytest.fixture
async def pair(game, ann, bob):
    await game.give(ann, coins=10, items=[{"name": "Torches", "quantity": 6}, "Shield", "Shovel"])
    await game.give(bob, name="Osk")


async def held(game, member):
    items = (await game.sheet(member))["items"]
    return {item["name"] + "!" * item["broken"]: item["quantity"] for item in items}


async def test_two_hundred_coins_at_once_are_all_kept(game, ann):
    game.discord.deadline = 30  # a crowded test machine is not the subject here
    await game.give(ann)
    await asyncio.gather(*(ann.run("/coins add amount:1") for _ in range(200)))
    assert (await game.sheet(ann))["coins"] == 200


async def test_two_people_change_one_sheet_at_once(game, ann, ref, pair):
    await asyncio.gather(
        ann.run("/item add name:Key"), ref.run("/coins add amount:5 character:Maud")
    )
    assert ("Key" in await held(game, ann), (await game.sheet(ann))["coins"]) == (True, 15)


async def test_an_items_life(game, ann, pair):
    for line, change in [
        ("/item use name:torch", "Torches 6 → 5"),
        ("/item add name:torch quantity:2", "Torches 5 → 7"),
        ("/item buy name:torches quantity:2", "Torches 7 → 19\nCoins 10 → 8"),
        ("/item buy name:Map price:3", "Coins 8 → 5"),
        ("/item buy name:dag", "Coins 5 → 2"),
        ("/item break name:shie", "Shield is broken"),
        ("/item repair name:shield", "Shield is repaired"),
        ("/item drop name:Shovel", "Shovel 1 → 0"),
        ("/item mark name:Map", "Map protects"),
        ("/item give name:Torches to:osk quantity:4", "Torches 0 → 4"),
    ]:
        assert change in (await ann.run(line)).text
    assert await held(game, ann) == {"Torches": 15, "Map": 1, "Dagger": 1, "Shield": 1}
    assert "Map" in (await ann.run("/harm")).options


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("/item use name:Lantern", "has no “Lantern”"),
        ("/item use name:sh", "Shield or Shovel"),
        ("/item drop name:Torches quantity:7", "only 6"),
        ("/item buy name:Plate", "takes 60 coins"),
        ("/item buy name:Moon", "not on the price list"),
        ("/item repair name:Shield", "not broken"),
        ("/item give name:Shield to:Maud", "cannot take it"),
        ("/item give name:Shield to:Nobody", "No character"),
        ("/item add name:Key character:Osk", "Bob's character"),
        ("/coins spend amount:11", "has 10"),
        ("/coins give amount:11 to:Osk", "has 10"),
        ("/coins add amount:1000000000", "limit"),
        ("/coins add amount:-5", "must be from 1"),
        ("/coins add amount:9007199254740991", "must be from 1"),
    ],
)
async def test_a_refusal_is_private_and_changes_nothing(game, ann, bob, pair, line, cause):
    before = await game.sheet(ann), await game.sheet(bob)
    card = await ann.run(line, unchecked=True)
    assert card.private
    assert cause in card.text
    assert (await game.sheet(ann), await game.sheet(bob)) == before


async def test_a_gift_that_cannot_be_taken_is_not_given(game, ann, bob, pair):
    await bob.run("/coins add amount:1000000000")
    assert (await ann.run("/coins give amount:1 to:Osk")).private
    assert (await game.sheet(ann))["coins"] == 10


async def test_coins_are_given_spent_and_split(game, ann, bob, server, pair):
    await ann.run("/coins give amount:3 to:Osk")
    await ann.run("/coins spend amount:2")
    await bob.run("/coins split amount:5")
    assert [(await game.sheet(each))["coins"] for each in (ann, bob)] == [7, 6]
    assert (await server.member("Cy").run("/coins split amount:5")).private


async def test_only_a_referee_hands_out_the_goods_of_the_dead(game, ann, bob, ref, pair):
    await ann.run("/character edit alive:false")
    assert "ask a referee" in (await ann.run("/item give name:Shield to:Osk")).text
    await ref.run("/item give name:Shield to:Osk character:Maud")
    assert await held(game, bob) == {"Shield": 1}
    assert (await bob.run("/item give name:Shield to:Maud")).private


async def test_names_complete(ann, pair):
    assert await ann.complete("/item use", "name", "sh") == ["Shield", "Shovel"]
    assert await ann.complete("/item use", "name", "", character="Osk") == []
    assert await ann.complete("/item give", "to", "o") == ["Osk"]
    assert await ann.complete("/item buy", "name", "bow") == ["Bow", "Crossbow"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("/item add name:3 torches", "Torches 6 → 9"),
        ("/item add name:10 ft chain", "10 ft chain 0 → 1"),
        ("/item use name:2x torch", "Torches 6 → 4"),
        ("/item buy name:axe", "Battle axe 0 → 1"),
        ("/item buy name:sheild", "did you mean Shield?"),
        ("/coins give amount:1 to:bob", "Osk gets 1 coin"),
    ],
)
async def test_things_named_as_people_name_them(ann, pair, line, said):
    assert said in (await ann.run(line)).text


async def test_a_dead_sheet_hands_over_everything_once(game, ann, bob, ref, pair):
    await ann.run("/character edit alive:false")
    sheet = await ann.run("/sheet")
    assert (await bob.pick(sheet, "Osk")).private
    assert "Coins 0 → 10" in (await ref.pick(sheet, "Osk")).text
    assert (await ref.pick(sheet, "Osk")).private
    assert (await held(game, ann), len(await held(game, bob))) == ({}, 3)


@pytest.mark.parametrize("name", ["Longsword", "Breastplate", "Buckler", "Shortbow", "Chain shirt"])
async def test_arms_and_armour_protect_by_any_usual_name(game, ann, name):
    await game.give(ann, luck=0)
    assert "can be broken to take harm" in (await ann.run("/item add", name=name)).text
    harm = await ann.run("/harm")
    await ann.pick(harm, name)
    assert f"{name} is broken" in harm.text


async def test_before_a_death_any_item_is_offered(game, ann):
    await game.give(ann, luck=0, traits=["Big"], items=["Frying pan"])
    harm = await ann.run("/harm")
    assert harm.options == ["Big"]
    await ann.pick(harm, "Big")
    await ann.pick(await ann.run("/harm"), "Frying pan")
    assert await held(game, ann) == {"Frying pan!": 1}
    assert "nothing is left to lose" in (await ann.run("/harm")).text


async def test_one_press_corrects_what_an_item_counts_as(game, ann, bob, pair):
    card = await ann.run("/item add name:Lembas")
    assert "plain gear" in card.text
    assert "Ann's character" in (await bob.press(card, "It is food")).text
    await ann.press(card, "It is food")
    assert "Counts as food" in card.text
    assert "Counts as food" in (await ann.run("/item add name:lembas")).text
    await ann.run("/item give name:Lembas to:Osk quantity:2")
    assert "food 2 days" in (await ann.run("/party show")).text
    assert "out of date" in (await ann.press(card, "It protects")).text
    await ann.press(await ann.run("/item show name:Shield"), "It is plain gear")
    assert "plain gear" in (await ann.run("/item add name:Shield")).text


async def test_numbers_and_plurals_add_to_one_stack(game, ann):
    await game.give(ann)
    for name in "Iron ration", "Iron rations (7 days)", "2 iron rations", "2 handed sword":
        await ann.run("/item add", name=name)
    assert await held(game, ann) == {"Iron ration": 10, "2 handed sword": 1}
