import asyncio

import pytest

from rules import limits


@pytest.fixture
async def druid(game, ann):
    await game.give(ann, "hero", name="Ash", hit=2, dex=3, wit=2, tags=["WCF1"])


async def test_a_typed_hit_shows_its_dice_and_chance_and_offers_a_hero(game, ann):
    game.rolls(2, 4, 1, 1)
    card = await ann.run("/hit difficulty:5 hit:2 wpn:true")
    assert not card.private
    for words in "Success", "Rolled 2, 4", "WPN raises a die: 4 → 5", "3/4":
        assert words in card.text
    await ann.press(card, "Again")
    assert "Failure: Hit @ 5" in card.text and "Before: 2, 4 (Success)" in card.text
    assert "Choose a class" in (await ann.press(card, "Roll me a hero")).text


async def test_the_offer_of_a_hero_never_takes_the_place_of_a_roll(game, ann, bob, druid):
    card = await bob.run("/dex difficulty:3 dex:3")
    assert (await ann.press(card, "Roll me a hero")).private
    assert "Success: Dex @ 3" in card.text


@pytest.mark.parametrize("command", ["hit", "dex", "wit"])
async def test_with_no_hero_and_no_stat_a_hero_is_offered(game, ann, command):
    await game.give(ann)
    card = await ann.run(f"/{command} difficulty:3")
    assert card.private and f"{command}:2" in card.text
    assert card.buttons == ["Roll me a hero"]


@pytest.mark.parametrize("stat", ["Hit", "Dex", "Wit"])
async def test_the_new_hero_takes_the_test_that_was_asked_for(game, ann, bob, stat):
    offer = await ann.run(f"/{stat.lower()} difficulty:4")
    card = await ann.press(offer, "Roll me a hero")
    await ann.press(card, card.buttons[0])
    assert card.buttons == [f"{stat} @ 4"]
    await game.restart()
    assert "Ann's character" in (await bob.press(card, f"{stat} @ 4")).text
    await ann.press(card, f"{stat} @ 4")
    assert card.buttons == [] and "Vigor" in card.text
    assert (await ann.run("/journal show")).text.count(f"{stat} @ 4") == 1


async def test_a_test_with_options_is_not_offered_without_them(ann):
    card = await ann.press(await ann.run("/dex difficulty:4 ward:0"), "Roll me a hero")
    await ann.press(card, card.buttons[0])
    assert "Vigor" in card.text and card.buttons == []


@pytest.mark.parametrize("asked", ["Luck:4", "Hit:0", "Wit:99"])
async def test_no_button_asks_for_a_test_that_no_command_could(ann, asked):
    assert "out of date" in (await ann.forge(f"test-hero:{asked}")).text


async def test_a_typed_stat_and_a_character_are_refused_together(ann, druid):
    card = await ann.run("/hit difficulty:3 hit:2 character:Ash")
    assert card.private and "not both" in card.text


async def test_wcf1_rerolls_once_an_encounter_even_across_a_restart(game, ann, druid):
    game.rolls(1, 3)
    card = await ann.run("/hit difficulty:5")
    assert card.buttons == ["Reroll", "Accept"]
    await game.restart()
    game.rolls(2, 1, 1, 1, 1, 1, 1)
    await ann.press(card, "Reroll")
    assert "Failure: Hit @ 5" in card.text and "1 → 2" in card.text
    assert (await ann.press(card, "Again")).buttons == ["Again"]
    assert (await ann.run("/hit difficulty:4 again:true")).buttons == ["Again"]
    assert "Reroll" in (await ann.run("/hit difficulty:4")).buttons


async def test_an_accepted_failure_keeps_the_reroll(game, ann, druid):
    game.rolls(1, 3, 1, 3)
    card = await ann.press(await ann.run("/hit difficulty:5"), "Accept")
    assert "Reroll" in (await ann.press(card, "Again")).buttons


async def test_a_reroll_does_not_outlive_its_encounter(game, ann, druid):
    game.rolls(1, 3, 2, 2)
    old = await ann.run("/hit difficulty:5")
    await ann.run("/hit difficulty:5")
    assert "A later test" in (await ann.press(old, "Reroll")).text


async def test_ten_presses_of_again_roll_once(game, ann, druid):
    game.rolls(2, 3, 6, 6)
    card = await ann.run("/hit difficulty:5")
    screen = card.copy()
    await asyncio.gather(*(ann.press(screen, "Again") for _ in range(10)))
    assert "Rolled 6, 6" in card.text and card.text.count("Before") == 1


@pytest.mark.parametrize("stat", ["", " wit:2"])
async def test_a_puzzle_answers_to_its_player_and_referees(game, ann, bob, ref, druid, stat):
    game.rolls(2, 3, 3)
    card = await ann.run(f"/wit difficulty:3{stat}")
    refused = await bob.press(card, "Give up")
    assert refused.private and "Ann" in refused.text
    assert "Failure" in (await ref.press(card, "Give up")).text


async def test_dex_shows_its_sum_and_typed_tags_stay_off_the_sheet(game, ann, druid):
    card = await ann.run("/dex difficulty:4 ward:2 karma:1")
    assert "Success" in card.text and "Dex 3 + WARD 2 − KARMA 1 = 4 ≥ 4" in card.text
    assert "Failure" in (await ann.run("/dex difficulty:4")).text


async def test_pfs_is_spent_with_1_ward(game, ann):
    await game.give(ann, "hero", dex=3, ward=1, items=["PFS"])
    card = await ann.run("/dex difficulty:5 pfs:true")
    assert "Dex 3 + PFS 2 + WARD 0 − KARMA 0 = 5" in card.text and "WARD 1 → 0" in card.text
    assert (await game.sheet(ann))["items"] == []
    refused = await ann.run("/hit difficulty:5 pfs:true")
    assert refused.private and "no PFS" in refused.text


async def test_again_rolls_without_the_pfs_that_is_gone(game, ann):
    game.rolls(1, 2, 3, 4)
    card = await ann.run("/hit difficulty:6 hit:1 pfs:true")
    assert "Hit 1 + PFS 2" in card.text
    assert "Rolled 4\n" in (await ann.press(card, "Again")).text


async def test_wpn_false_sets_aside_the_sheets_weapon_for_one_roll(game, ann):
    await game.give(ann, "hero", hit=1, items=["WPN"])
    game.rolls(4, 4)
    assert "Failure" in (await ann.run("/hit difficulty:5 wpn:false")).text
    assert "Success" in (await ann.run("/hit difficulty:5")).text


async def test_a_puzzle_takes_one_click_an_action_and_ignores_old_ones(game, ann, druid):
    game.rolls(1, 3, 6, 2)
    card = await ann.run("/wit difficulty:3")
    assert "2 actions left" in card.text and not any("Raise 6" in b for b in card.buttons)
    screen = card.copy()
    await ann.press(card, "Reroll 6")
    assert "Success: Wit @ 3" in card.text and "Reroll 6→2" in card.text
    await ann.press(screen, "Flip 1→6")
    assert "Success: Wit @ 3" in card.text and card.buttons == []


async def test_a_hint_costs_no_action_and_auto_plays_to_the_end(game, ann, druid):
    game.rolls(1, 1, 2, 4)
    card = await ann.press(await ann.run("/wit difficulty:4"), "Hint")
    assert "2 actions left" in card.text and "Hint: " in card.text
    await game.restart()
    assert "A run: 1, 2, 3, 4" in (await ann.press(card, "Auto")).text


async def test_the_largest_puzzle_fits_one_card(game, ann):
    game.rolls(1, 1, 2, 3, 4, 5)
    card = await ann.run(f"/wit difficulty:6 wit:{limits.TEST_STAT} pfs:true")
    assert len(card.buttons) == 5 * 3 + 3
    assert "Success" in (await ann.press(card, "Flip 1→6")).text


async def test_open_puzzles_last_until_there_are_too_many(game, ann):
    game.rolls(*[1, 1] * (limits.OFFERS + 1))
    cards = [await ann.run("/wit difficulty:2 wit:1") for _ in range(limits.OFFERS + 1)]
    assert (await ann.press(cards[0], "Auto")).private
    assert "Success" in (await ann.press(cards[1], "Auto")).text


@pytest.mark.parametrize("move", ["again:1", "raise:6", "flip:4", "flip:9", "win:1"])
async def test_a_forged_move_changes_nothing(game, ann, druid, move):
    game.rolls(1, 6)
    card = await ann.run("/wit difficulty:2")
    prefix = card.custom_ids[0].rsplit(":", 2)[0]
    assert (await ann.forge(f"{prefix}:{move}")).private
    assert "2 actions left" in (await ann.press(card, "Hint")).text


async def test_odds_count_what_the_hero_holds(ann, druid):
    text = (await ann.run("/odds")).text
    for words in "Hit @ 4: 82%", "Passes Dex @ 3 or lower", "Wit @ 3: 85%":
        assert words in text


async def test_a_puzzle_that_cannot_be_won_ends_at_once(game, ann, druid):
    game.rolls(1, 1, 1, 1)
    card = await ann.run("/wit difficulty:4")
    assert "Failure" in card.text and "No run can be made in 2 actions" in card.text
    assert card.buttons == []
    game.rolls(2, 2, 2, 3)
    card = await ann.press(await ann.run("/wit difficulty:4"), "Raise 2→3")
    assert "Failure" in card.text and "No run can be made in 1 action" in card.text
