"""Rolls, the journal and undo."""

import pytest


async def test_a_roll_shows_its_dice_arithmetic_and_chance(game, ann):
    game.rolls(5, 2)
    card = await ann.run("/roll", dice="2D6KL1 + 1 khan charges")
    assert card.text.splitlines() == [
        "Ann rolls 3",
        "khan charges",
        "2d6kl1 (~~5~~ dropped, 2) + 1 = 3",
        "Chance of 3 or more: 69%",
    ]
    game.rolls(2)
    assert "Tails" in (await ann.run("/flip")).text


@pytest.mark.parametrize("dice", ["88888888d6", "3d1!", "fireball"])
async def test_absurd_dice_are_refused_in_private(ann, dice):
    assert (await ann.run("/roll", dice=dice)).private


async def test_the_largest_roll_loses_no_die(game, ann):
    game.seeded = lambda sides: sides
    card = await ann.run("/roll dice:200d10000!")
    assert card.files["whole-card.txt"].count(b"10000") == 200 * 21 + 1


async def test_each_entry_has_its_audience(ann, bob, ref):
    await ann.run("/note text:The bell is cracked")
    assert (await ann.run("/roll", dice="d6 my own affair", private=True)).private
    await ref.run("/npc new name:Lurker")
    for member, expected in (
        (ann, [True, True, False]),
        (bob, [True, False, False]),
        (ref, [True, False, True]),
    ):
        (exported,) = (await member.run("/journal export")).files.values()
        for text in (await member.run("/journal show")).text, exported.decode():
            assert [word in text for word in ("cracked", "affair", "Lurker")] == expected


async def test_the_journal_pages_back(ann):
    for number in range(12):
        await ann.run(f"/note text:Note {number}.")
    card = await ann.run("/journal show")
    assert ("Note 11." in card.text, "Note 1." in card.text) == (True, False)
    await ann.press(card, "Earlier")
    assert ("Note 2." in card.text, "Note 1." in card.text, card.buttons) == (
        False,
        True,
        ["Latest"],
    )


async def test_undo_walks_back_in_public(game, ann):
    await game.give(ann)
    await ann.run("/coins add amount:5")
    await ann.run("/item buy name:Dagger")
    card = await ann.run("/undo")
    assert not card.private
    assert "Coins 2 → 5" in card.text
    assert "Coins 5 → 0" in (await ann.run("/undo")).text
    await ann.run("/undo")
    assert "nothing left" in (await ann.run("/undo")).text
    assert (await ann.run("/journal show")).text.count("(undone)") == 3


async def test_undo_is_refused_once_the_record_has_changed(game, ann, bob, ref):
    await game.give(ann)
    await ann.run("/coins add amount:5")
    await ref.run("/coins add amount:1 character:Maud")
    assert "changed again since" in (await ann.run("/undo")).text
    assert "Only a referee" in (await bob.run("/undo", player=ref)).text
    await ref.run("/undo")
    await ref.run("/undo", player=ann)
    assert (await game.sheet(ann))["coins"] == 0


async def test_undo_is_all_or_nothing(game, ann, bob):
    await game.give(ann, coins=5)
    await game.give(bob, name="Osk")
    await ann.run("/coins give amount:5 to:Osk")
    await bob.run("/coins spend amount:5")
    assert (await ann.run("/undo")).private
    assert (await game.sheet(ann))["coins"] == 0


async def test_only_a_referee_undoes_a_roll_and_the_dice_stay(game, ann, ref):
    await game.give(ann)
    await ann.run("/coins add amount:5")
    game.rolls(6)
    failed = await ann.run("/save")
    refusal = await ann.run("/undo")
    assert refusal.private
    assert "only a referee" in refusal.text
    await ref.run("/undo", player=ann)
    assert "out of date" in (await ann.press(failed, "Injury")).text
    assert "rolled 6" in (await ann.run("/journal show")).text
    await ann.press(refusal, "Undo: Maud gains")
    assert (await ann.press(refusal, "Undo: Maud gains")).private
    assert (await game.sheet(ann))["coins"] == 0


async def test_a_player_cannot_forge_the_undoing_of_a_roll(game, ann):
    await ann.run("/flip")
    ((id,),) = game.query("SELECT id FROM journal")
    assert "Only a referee" in (await ann.forge(f"undo:{id}")).text


async def test_undoing_an_answer_offers_the_choice_again(game, ann):
    await game.give(ann, traits=["Big"], items=["Shield"])
    game.rolls(6)
    card = await ann.press(await ann.run("/save"), "Injury")
    await ann.pick(card, "Big")
    await ann.run("/undo")
    assert ann.channel.last.options == ["Big", "Shield"]
    await ann.run("/undo")
    assert "Luck 1 → 0" in (await ann.press(ann.channel.last, "Spend 1 luck")).text


async def test_undoing_preparation_keeps_it_secret(ann, ref):
    await ref.run("/npc new name:Lurker")
    assert (await ref.run("/undo")).private
    assert ann.channel.messages == []
    assert "Lurker" not in (await ref.run("/npc list")).text


async def test_a_former_referee_cannot_undo_what_they_ran(ann, ref):
    await ref.run("/encounter start foes:ogre")
    await ref.run("/campaign referee", member=ann)
    assert "Only a referee" in (await ref.run("/undo")).text


async def test_undo_never_loses_a_sheet(game, ann, ref):
    await game.give(ann)
    await ann.run("/flip")
    assert (await ann.run("/undo")).buttons == []
    await ref.run("/undo", player=ann)
    assert list((await ann.run("/undo")).files) == ["maud-sheet.json"]
