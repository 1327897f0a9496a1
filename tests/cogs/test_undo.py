"""What /undo tells a referee."""


async def test_a_referee_takes_back_a_private_roll_without_reading_it(game, ann, ref):
    game.rolls(17)
    await ann.run("/roll", dice="d20 my own affair", private=True)
    card = await ref.run("/undo", player=ann)
    assert card.private
    assert card.text.splitlines() == ["Taken back: a private roll", "The dice stay in the journal."]
