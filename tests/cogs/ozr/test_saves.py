import asyncio

import pytest

from rules import limits

FAILED = ["Spend 1 luck", "Injury", "Exhaustion", "Other"]


@pytest.fixture
async def maud(game, ann):
    await game.give(ann, luck=2, traits=["Big", "Quick"], items=["Shield", "Rope"])


async def fail(game, member, line="/save"):
    game.rolls(6)
    return await member.run(line)


async def test_a_typed_luck_needs_no_sheet_and_shows_its_working(game, ann):
    game.rolls(5, 3)
    card = await ann.run("/save luck:3 advantage:true")
    assert not card.private
    for part in "Success", "Rolled 5 and 3, kept 3", "Luck 3", "chance 3/4":
        assert part in card.text
    assert card.buttons == ["Roll me an adventurer", "Make my own"]


async def test_a_typed_luck_touches_no_sheet(game, ann, maud):
    card = await fail(game, ann, "/save luck:7")
    assert "Failure" in card.text
    assert "A 6 always fails" in card.text
    assert card.buttons == []
    assert (await ann.run("/save luck:1 character:Maud")).private


async def test_a_newcomer_rolls_a_first_save_in_three_inputs(game, ann):
    offer = await ann.run("/save")
    sheet = await ann.press(offer, "Roll me an adventurer")
    game.rolls(1)
    card = await ann.press(sheet, "Roll a save")
    assert (offer.private, card.private, game.discord.inputs) == (True, False, 3)
    assert "Success" in card.text
    assert "already play" in (await ann.press(offer, "Roll me an adventurer")).text


async def test_the_sheets_button_rolls_once_for_each_drawing(game, ann, maud):
    sheet = await ann.run("/sheet")
    stale = sheet.copy()
    game.rolls(1, 6)
    await ann.press(sheet, "With advantage")
    await ann.press(stale, "Roll a save")
    assert ann.channel.last.text.startswith("Maud\nSuccess\nRolled 1 and 6")
    game.rolls(6)
    assert "Failure" in (await ann.press(sheet, "Roll a save")).text


async def test_twenty_presses_spend_one_luck(game, ann, maud):
    card = await fail(game, ann)
    assert card.buttons == FAILED
    stale = card.copy()
    await asyncio.gather(*(ann.press(stale, "Spend 1 luck") for _ in range(20)))
    assert "Success" in card.text
    assert "Failure" not in card.text
    assert "Luck 2 → 1" in card.text
    assert (card.buttons, (await game.sheet(ann))["luck"]) == ([], 1)


async def test_an_injury_is_settled_in_two_clicks_even_across_restarts(game, ann, maud):
    card = await fail(game, ann)
    await game.restart()
    await ann.press(card, "Injury")
    assert card.options == ["Big", "Quick", "Shield"]
    await game.restart()
    await ann.pick(card, "Shield")
    assert "Injury: Shield is broken" in card.text
    assert (await game.sheet(ann))["items"][-1]["broken"]


async def test_another_consequence_changes_nothing(game, ann, maud):
    before = await game.sheet(ann)
    card = await fail(game, ann)
    stale = card.copy()
    await ann.press(card, "Other")
    await ann.press(stale, "Injury")
    assert (card.buttons, await game.sheet(ann)) == ([], before)


async def test_luck_is_needed_at_the_roll_and_at_the_press(game, ann):
    await game.give(ann, luck=1)
    first, second = await fail(game, ann), await fail(game, ann)
    await ann.press(first, "Spend 1 luck")
    refusal = await ann.press(second, "Spend 1 luck")
    assert refusal.private
    assert "no luck" in refusal.text
    luckless = await fail(game, ann)
    assert luckless.buttons == FAILED[1:]
    await ann.run("/character edit luck:3")
    forged = luckless.custom_ids[-1].replace("save-other", "save-luck")
    assert "no luck" in (await ann.forge(forged)).text


async def test_an_offer_lapses_at_the_next_rest(game, ann, maud):
    card = await fail(game, ann)
    await ann.run("/rest")
    await ann.press(card, "Spend 1 luck")
    assert (card.buttons, (await game.sheet(ann))["luck"]) == ([], 2)


async def test_one_adventurers_rest_leaves_anothers_offer(game, ann, maud):
    card = await fail(game, ann)
    await game.give(ann, name="Osk")
    await ann.run("/rest")
    assert "Luck 2 → 1" in (await ann.press(card, "Spend 1 luck")).text


async def test_only_the_owner_or_a_referee_answers(game, ann, bob, ref, maud):
    card = await fail(game, ann)
    refusal = await bob.press(card, "Spend 1 luck")
    assert refusal.private
    assert "Ann's" in refusal.text
    assert card.buttons == FAILED
    assert "Luck 2 → 1" in (await ref.press(card, "Spend 1 luck")).text


async def test_old_offers_outlast_many_rolls_up_to_the_limit(game, ann, maud):
    cards = [await fail(game, ann) for _ in range(limits.OFFERS + 1)]
    assert "out of date" in (await ann.press(cards[0], "Spend 1 luck")).text
    assert "Luck 2 → 1" in (await ann.press(cards[1], "Spend 1 luck")).text


async def test_harm_is_a_debt_settled_oldest_first_and_once(game, ann, maud):
    first = await ann.run("/harm")
    second = await ann.run("/harm kind:exhaustion")
    assert "injury, exhaustion" in (await ann.run("/sheet")).text
    assert "harm to settle" in (await ann.run("/rest")).text
    await ann.pick(second, "Big")
    assert "Injury: Big is crossed out" in second.text
    assert second.options == ["Quick", "Shield"]
    await ann.press(first, "Spend 1 luck")  # drawn for the debt that is now settled
    assert (await game.sheet(ann))["luck"] == 2
    await ann.press(first, "Spend 1 luck")
    assert "Luck 2 → 1" in first.text
    assert not (await ann.run("/rest")).private


async def test_harm_is_settled_against_the_sheet_as_it_is_now(game, ann, maud):
    card = await ann.run("/harm")
    await ann.run("/item drop name:Shield")
    await ann.pick(card, "Shield")
    assert card.options == ["Big", "Quick"]
    again = await ann.press(await ann.run("/sheet"), "Settle harm")
    assert "Quick is crossed out" in (await ann.pick(again, "Quick")).text


async def test_luck_spent_on_a_saves_harm_makes_it_a_success(game, ann, maud):
    card = await ann.press(await fail(game, ann), "Exhaustion")
    assert (await ann.press(card, "Spend 1 luck")).text.startswith("Maud\nSuccess")


async def test_only_a_referee_dismisses_harm(game, ann, ref, maud):
    card = await ann.run("/harm")
    assert (await ann.press(card, "Dismiss")).private
    assert "dismissed" in (await ref.press(card, "Dismiss")).text
    assert (await game.sheet(ann))["harms"] == []


async def test_death_is_confirmed_cancels_everything_and_offers_a_new_start(game, ann):
    await game.give(ann, luck=1, traits=[{"name": "Big", "lost": True}], items=["Shield"])
    offer = await fail(game, ann)
    card = await ann.run("/harm")
    await ann.run("/harm")
    await ann.press(card, "Nothing fits")
    await ann.press(card, "Go back")
    await ann.press(card, "Nothing fits")
    assert (await game.sheet(ann))["alive"]
    await ann.press(card, "Confirm death")
    assert "Maud dies" in card.text
    await ann.press(offer, "Spend 1 luck")
    sheet = await game.sheet(ann)
    assert (sheet["alive"], sheet["harms"], sheet["luck"]) == (False, [], 1)
    for line in "/save", "/rest", "/xp", "/coins add amount:1":
        assert "Maud is dead" in (await ann.run(line)).text
    await ann.submit(await ann.press(card, "Make my own"), name="Osk")
    assert (await game.sheet(ann))["name"] == "Osk"


async def test_nobody_dies_with_a_trait_left(game, ann, maud):
    card = await ann.run("/harm")
    assert card.buttons == ["Spend 1 luck", "Dismiss (referee)"]
    forged = card.custom_ids[1].replace("harm-luck", "harm-die")
    assert "still has a trait" in (await ann.forge(forged)).text


async def test_rest_and_recovery(game, ann):
    await game.give(ann, luck=0, traits=[{"name": n, "lost": True} for n in ("Big", "Quick")])
    assert "Luck 0 → 1" in (await ann.run("/rest")).text
    assert (await ann.run("/rest length:week care:false")).options == []
    card = await ann.run("/rest length:week")
    stale = card.copy()
    await ann.pick(card, "Quick")
    await ann.pick(stale, "Big")
    assert [each["lost"] for each in (await game.sheet(ann))["traits"]] == [True, False]


async def test_a_nights_rest_offers_the_week_that_heals_once(game, ann, bob):
    await game.give(ann, traits=[{"name": n, "lost": True} for n in ("Big", "Quick")])
    night = await ann.run("/rest")
    assert "Ann's character" in (await bob.press(night, "Rest for a week")).text
    week = await ann.press(night, "Rest for a week")
    assert "out of date" in (await ann.press(night, "Rest for a week")).text
    await ann.pick(week, "Quick")
    await ann.press(await ann.run("/rest"), "Rest for a week")
    assert [each["lost"] for each in (await game.sheet(ann))["traits"]] == [False, False]
    assert (await ann.run("/rest")).buttons == []


async def test_the_partys_card_says_why_xp_fell(game, ann, ref):
    await game.give(ann, traits=["Big"])
    assert "xp starts again" not in (await ref.run("/xp party:true")).text
    assert "xp starts again" in (await ref.run("/xp party:true")).text


async def test_new_traits_are_picked_or_typed(game, ann):
    await game.give(ann, traits=["Big"])
    card = await ann.run("/xp amount:5")
    assert "Luck 1 → 3" in card.text and "xp starts again" in card.text
    assert "Big" not in card.options
    stale = card.copy()
    await ann.pick(card, "Alert")
    await ann.pick(stale, "Clever")
    await ann.submit(await ann.pick(card, "Something else"), trait="Left-handed")
    assert "Luck 3 → 4" in (await ann.run("/character trait name:Cursed")).text
    names = [each["name"] for each in (await game.sheet(ann))["traits"]]
    assert names == ["Big", "Alert", "Left-handed", "Cursed"]


async def test_xp_goes_to_the_hero_only_when_there_is_no_adventurer(game, ann):
    await game.give(ann, "hero", name="Ash")
    assert "Ash gains" in (await ann.run("/xp")).text
    await game.give(ann, traits=["Big"])
    assert (await ann.run("/xp")).text.endswith("Maud gains 1 xp\nXP 0 → 1")
    assert "XP 1 → 2" in (await ann.run("/xp character:Ash")).text


async def test_odds(game, ann):
    assert "Luck 5 or more 5/6 · 97%" in (await ann.run("/odds")).text
    assert "8/9" in (await ann.run("/odds luck:4")).text
    await game.give(ann, luck=2)
    assert "Save 1/3\nWith advantage 5/9" in (await ann.run("/odds")).text


async def test_a_save_that_a_harm_points_to_outlasts_another_characters_saves(game, ann):
    await game.give(ann, luck=1, traits=["Big", "Quick"])
    game.rolls(6)
    card = await ann.run("/save reason:the falling beam")
    await ann.press(card, "Injury")
    await game.give(ann, name="Pim")
    for _ in range(8):
        game.rolls(6)
        await ann.press(await ann.run("/save"), "Other")
    await ann.pick(card, "Big")
    assert "the falling beam" in card.text


async def test_a_newcomer_is_told_what_harm_costs_and_how_it_mends(game, ann):
    assert "with neither it kills" in (await ann.run("/character new random:true")).text
    assert "it kills" not in (await ann.run("/character new name:Maud trait:Big")).text
    assert "takes a week" not in (await ann.run("/rest")).text
    card = await ann.run("/harm")
    assert "until a week's rest" in str(card.parts)
    await ann.pick(card, "Big")
    assert "takes a week" in (await ann.run("/rest")).text


async def test_what_a_failure_offers_is_explained_once(game, ann, maud):
    first, second = await fail(game, ann), await fail(game, ann)
    assert "or take what the referee named" in first.text
    assert "referee" not in second.text
    assert first.buttons == second.buttons == FAILED


async def test_the_longest_stakes_are_shown_whole(game, ann, maud):
    stakes = "x" * limits.LINE
    assert stakes in (await ann.run("/save", reason=stakes)).text


async def test_the_sheet_itself_tells_the_result_of_its_button(game, ann, maud):
    sheet = await ann.run("/sheet")
    game.rolls(2)
    await ann.press(sheet, "Roll a save")
    assert "Success, rolled 2 against luck 2, chance 1/3" in sheet.text


async def test_the_sheet_parts_what_protects_from_gear_and_keeps_names_apart(game, ann):
    await game.give(ann, items=["Crossbow, light", "Shield", "Rope", "Mirror"])
    assert "Protects Crossbow, light; Shield\nGear Rope, Mirror" in (await ann.run("/sheet")).text
