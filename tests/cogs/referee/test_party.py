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


@pytest.mark.parametrize(
    "line",
    ["/party join character:Pim", "/character switch character:Pim", "/character new name:Tam"],
)
async def test_one_who_makes_way_is_announced_with_a_way_back(game, ref, ann, line):
    await game.give(ann, name="Pim")
    await game.give(ann)
    await ann.run(line)
    card = ann.channel.last
    assert "Maud steps out of the party" in card.text
    await ann.press(card, "Bring Maud back")
    assert "Maud:" in (await ref.run("/xp party:true")).text
    assert "takes their place in the party" in (await ann.run("/character retire")).text


@pytest.mark.parametrize(("away", "back"), AWAY_AND_BACK)
async def test_a_call_waits_only_for_those_in_the_party(game, ref, ann, away, back):
    await game.give(ann, name="Pim")
    await game.give(ann)
    call = await ref.run("/call")
    await ann.run(away)
    assert (call.buttons, "to roll" in (await ref.run("/waiting")).text) == ([], False)
    await ann.run(back)
    assert "Maud: to roll" in call.text


async def test_one_who_sits_out_can_be_called_by_name(game, ref, ann):
    await game.give(ann)
    await ann.run("/party leave")
    assert (await ref.run("/call character:Maud")).pinged == {ann}
