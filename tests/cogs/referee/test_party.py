"""Who is in the party."""


async def test_the_dead_are_neither_shown_nor_called(game, ref, ann, bob):
    await game.give(ann)
    await game.give(bob, name="Osk")
    harm = await ann.run("/harm")
    await ann.press(harm, "Die")
    await ann.press(harm, "Confirm death")
    board = (await ref.run("/party show")).text
    assert ("Maud" in board, "Osk" in board) == (False, True)
    assert (await ref.run("/call")).pinged == {bob}
