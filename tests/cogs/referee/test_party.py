"""Who is in the party."""

import pytest


async def test_the_dead_are_neither_shown_nor_called(game, ref, ann, bob):
    await game.give(ann)
    await game.give(bob, name="Osk")
    harm = await ann.run("/harm")
    await ann.press(harm, "Die")
    await ann.press(harm, "Confirm death")
    board = (await ref.run("/party show")).text
    assert ("Maud" in board, "Osk" in board) == (False, True)
    assert (await ref.run("/call")).pinged == {bob}


AWAY_AND_BACK = [
    ("/party leave", "/party join"),
    ("/character switch character:Pim", "/character switch character:Maud"),
    ("/party join character:Pim", "/party join character:Maud"),
    ("/character retire", "/character switch character:Maud"),
    ("/character new name:Tam", "/character retire"),
    ("/character edit alive:false", "/character edit alive:true"),
]


@pytest.mark.parametrize(("away", "back"), AWAY_AND_BACK)
async def test_only_eight_hours_out_of_the_party_are_a_rest(game, ref, ann, away, back):
    await game.give(ann, name="Pim")
    await game.give(ann, items=["Rations"])
    game.rolls(1, 1)
    await ref.run("/travel terrain:road")
    for hours, due in (0, True), (7, True), (8, False):
        await ann.run(away)
        if hours:
            await ref.run("/time pass", hours=hours, fed=True)
        await ann.run(back)
        assert ("a save from Maud" in (await ref.run("/travel terrain:road")).text) == due


async def test_a_newcomer_is_fresh(game, ref, ann, bob):
    await game.give(ann)
    game.rolls(1)
    await ref.run("/travel terrain:road")
    await game.give(bob, name="Osk")
    assert "a save from Maud." in (await ref.run("/travel terrain:road")).text
