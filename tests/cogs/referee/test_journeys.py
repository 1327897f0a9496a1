"""Light, reminders on the game's clock, and journeys."""


async def test_the_last_light_goes_out_with_a_warning(game, ref, ann, bob):
    assert "light" not in (await ann.run("/time show")).text.lower()
    await game.give(ann, items=["Torch", {"name": "Lantern", "broken": True}])
    await game.give(bob, name="Osk", items=["Rope"])
    assert "Light: Maud ×1\n" in (await bob.run("/time show")).text
    game.rolls(4)
    check = await ref.run("/explore")
    assert "Nobody has a light" not in check.text
    await ref.pick(check, "Maud: Torch")
    for card in check, ref.channel.last, await bob.run("/time show"):
        assert "Nobody has a light" in card.text
