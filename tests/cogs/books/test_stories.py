import asyncio
import random

import pytest

HALL = """
    :: Start
    A hall. [Gain 3 XP]
    [Hit @ 5] [[Fight->Yard]] else [[Bitten]]
    [Wit @ 3] [[Talk->Yard]] else [[Bitten]]
    [Dex @ 4] [[Slip->Yard]] else [[Bitten]]
    [[Search->Chest]]
    [Item KEY] [[Unlock->Yard]]
    [Tag OATH] [[Swear->Yard]]

    :: Chest
    Loot. [Gain Item KEY] [Gain Item PFS] [Gain 1 WARD] [Gain Item SFKC] [Gain Tag OATH]
    [[Back->Start]]

    :: Bitten
    Teeth. [Lose 3 Vigor living]
    [[Crawl->Yard]]

    :: Yard [checkpoint]
    Air.
    [[Go on->Road]]

    :: Road
    A road. [Gain 1 XP]
    [[Home->Hearth]]
    [[Jump->Pit]]

    :: Hearth [victory]
    Warm.

    :: Pit [death]
    Deep.
"""


@pytest.fixture
async def hall(shelve):
    await shelve(HALL)


async def press(member, card, *labels):
    for label in labels:
        await member.press(card, label)
    return card


async def test_the_adventure_begins_in_two_inputs_even_in_a_dm(ann):
    card = await ann.dm().run("/book play")
    await ann.dm().press(card, card.buttons[0])
    assert "not the original book" in card.text


async def test_a_reader_who_presses_anything_always_has_a_way_on(ann):
    choose, deaths = random.Random(1).choice, 0
    card = await ann.run("/book play")
    for _ in range(250):
        answer = await ann.press(
            card, choose([b for b in card.buttons if b not in ("Hero", "Reread")])
        )
        assert answer is card and card.buttons and "Page 1" not in card.text
        deaths += card.text.startswith("Death")
    assert deaths


async def test_a_page_shows_effects_chances_and_only_the_open_choices(ann, hall, begin):
    card = await begin(ann)
    assert card.buttons == ["Fight", "Talk", "Slip", "Search", "Hero"]
    for words in "XP 0 → 3", "Wit @ 3 (85%): Talk", "Dex @ 4 (will fail)", "another way with KEY":
        assert words in card.text
    assert "OATH" not in card.text
    await press(ann, card, "Search", "Back")
    assert "With KEY: Unlock" in card.text and "With PFS: Talk" in card.buttons
    assert "Items: KEY, PFS, SFKC" in (await ann.press(card, "Hero")).text


async def test_pfs_is_offered_only_where_it_betters_the_chance(ann, shelve, begin):
    tests = "".join(f"\n[Dex @ {n}] [[At {n}->End]] else [[End]]" for n in (4, 5, 6))
    await shelve(f":: Start\n[Gain Item PFS] [Gain 1 WARD]{tests}\n:: End [victory]")
    card = await begin(ann)
    assert card.buttons == ["At 4", "At 5", "With PFS", "At 6", "Hero"]
    for words in "(will pass): At 4", "will pass with PFS): At 5", "would not help): At 6":
        assert words in card.text


async def test_a_hero_too_weak_to_copy_is_told_that_the_earlier_copy_stands(
    game, ann, shelve, begin
):
    await shelve(":: Start [checkpoint]\nAir.\n[[On]]\n:: On [death]")
    card = await press(ann, await begin(ann), "On")
    game.rolls(1, 2)
    await press(ann, card, "New hero", "Oaf")
    assert "No new photocopy" in card.text and "The earlier one stands: Druid." in card.text
    assert "Restart from checkpoint" in (await ann.press(card, "On")).buttons


async def test_resuming_gives_no_fresh_roll_and_no_second_reward(game, ann, hall, begin):
    game.rolls(1, 2)
    await ann.run("/book play", title="A Test")
    card = await ann.run("/book restart")
    assert card.buttons == ["Druid", "Oaf"]
    old = (await ann.press(card, "Druid")).copy()
    game.rolls(1, 1, 6)
    puzzle = (await ann.press(card, "Talk")).text
    await game.restart()
    assert (await ann.run("/book play")).text == puzzle
    assert (await ann.press(old, "Talk")).text == puzzle
    assert (await ann.press(old, "Search")).text == puzzle and "XP 3" in puzzle


async def test_ten_presses_turn_one_page(ann, hall, begin):
    card = await press(ann, await begin(ann), "Search")
    screen = card.copy()
    await asyncio.gather(*(ann.press(screen, "Back") for _ in range(10)))
    assert "XP 3 → 6" in card.text


async def test_tests_are_the_cards_of_hit_and_wit(game, ann, bob, hall, begin):
    card = await begin(ann)
    game.rolls(1, 2, 5)
    assert (await ann.press(card, "Fight")).buttons == ["Reroll", "Accept"]
    await ann.press(card, "Reroll")
    assert card.text.startswith("Success: Hit @ 5") and "Air." in card.text
    card = await begin(bob)
    game.rolls(2, 3, 3)
    await press(bob, card, "Talk", "Hint")
    assert "Hint: " in card.text
    await bob.press(card, "Give up")
    assert card.text.startswith("Failure: Wit @ 3") and "Vigor 8 → 5" in card.text


async def test_a_wit_test_that_cannot_be_won_turns_the_page(game, ann, hall, begin):
    card = await begin(ann, "Oaf")
    game.rolls(1, 1, 1)
    await ann.press(card, "Talk")
    assert "No run can be made in 1 action" in card.text and "Teeth." in card.text


async def test_pfs_and_sfkc_show_while_they_are_held(ann, shelve, begin):
    await shelve(HALL.replace("Dex @ 4", "Dex @ 5"))
    card = await press(ann, await begin(ann), "Search", "Use SFKC")
    assert "Vigor 8 → 9" in card.text and "Use SFKC" not in card.buttons
    await ann.press(card, "Back")
    slip_with_pfs = card.custom_ids[card.buttons.index("Slip") + 1]
    await ann.forge(slip_with_pfs, message=card)
    assert "Dex 3 + PFS 2" in card.text and "WARD 1 → 0" in card.text


@pytest.mark.parametrize(("answer", "words"), [("Use SFKC", "Vigor 4 → 1"), ("Die", "Death")])
async def test_sfkc_is_offered_before_a_deadly_loss(ann, hall, begin, answer, words):
    card = await press(ann, await begin(ann, "Oaf"), "Search", "Back", "Slip")
    assert card.buttons == ["Use SFKC", "Die"]
    assert words in (await ann.press(card, answer)).text


async def test_die_inherit_reach_the_checkpoint_die_restart_and_win(game, ann, hall, begin):
    card = await press(ann, await begin(ann, "Oaf"), "Slip")
    assert "inherits 3 XP" in card.text and card.buttons == ["New hero", "Hero", "Reread"]
    game.rolls(2, 1)
    await press(ann, card, "New hero", "Druid", "+1 Dex")
    assert card.buttons == ["+2 Vigor (1 XP)", "+1 WARD (1 XP)", "PFS (1 XP)", "Begin"]
    await press(ann, card, "Begin", "Slip")
    assert "Photocopied" in card.text
    await press(ann, card, "Go on", "Jump")
    card = await ann.run("/book restart")
    assert card.buttons == ["New hero", "Restart from checkpoint", "Hero", "Reread"]
    await ann.press(card, "Restart")
    assert "A road." in card.text and "XP 4 → 5" in card.text
    await ann.press(card, "Home")
    assert card.text.startswith("Victory: Hearth") and "2 of 2" in card.text
    assert card.buttons == ["New hero", "Replay from checkpoint", "Hero", "Reread"]
    assert "inherit" not in card.text
    assert "Hearth" in (await ann.run("/book endings")).text
    assert "choose a class" in (await ann.run("/book restart")).text


async def test_endings_keep_their_names_secret_until_they_are_found(ann, hall):
    text = (await ann.run("/book endings", title="a test")).text
    assert "Victory: 0 of 1" in text and "Hearth" not in text


async def test_abandoning_a_hero_is_confirmed_and_passes_nothing_on(game, ann, hall, begin):
    await begin(ann)
    assert "A hall." in (await ann.press(await ann.run("/book restart"), "Read on")).text
    game.rolls(2, 1)
    card = await press(ann, await ann.run("/book restart"), "Start again", "Oaf")
    assert "XP 0 → 3" in card.text


async def test_a_story_is_its_readers_alone_and_cannot_be_undone(game, ann, bob, ref, hall, begin):
    card = await press(ann, await begin(ann), "Search")
    for other in bob, ref:
        refused = await other.press(card, "Back")
        assert refused.private and "Ann's story" in refused.text
    for line in "/undo", "/hero gain what:XP":
        assert (await ann.run(line)).private
    assert (await ref.run("/undo")).private
    assert (await ann.run("/book play")).text == card.text
    elsewhere = game.discord.server().member("Ann")
    assert "out of date" in (await elsewhere.forge(card.custom_ids[0])).text


@pytest.mark.parametrize("forged", ["copy:0", "new:0", "buy:0", "class:1", "die:0", "close:0"])
async def test_a_verb_that_is_not_on_the_card_changes_nothing(ann, hall, begin, forged):
    card = await begin(ann)
    prefix = card.custom_ids[0].rsplit(":", 2)[0]
    assert (await ann.forge(f"{prefix}:{forged}")).private
    assert "Loot." in (await ann.press(card, "Search")).text


async def test_a_long_passage_is_paged_and_shown_as_typed(ann, shelve, begin):
    prose = "@everyone **ow " * 400
    await shelve(f":: Start\n{prose}\nThe end.\n[[{'Far ' * 22}->Out]]\n:: Out [survival]\nOut.")
    card = await begin(ann)
    assert "@everyone **ow" in card.text and not card.pinged
    while "Next page" in card.buttons:
        await ann.press(card, "Next page")
    assert "The end." in card.text
    assert "Survival: Out" in (await ann.press(card, "Far")).text
