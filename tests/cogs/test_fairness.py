"""/journal dice counts what everyone saw, and nothing else."""

import pytest

from rules.dice_counts import Counts


async def test_dice_are_counted_by_face_and_by_player(game, ann, bob):
    assert "None has been counted" in (await ann.run("/journal dice")).text
    game.rolls(1, 6, 6, 6, 20)
    await ann.run("/save luck:3 advantage:true")
    await bob.run("/roll dice:2d6kh1 + d20")
    card = await ann.run("/journal dice")
    for words in "in 4 throws", "Too few", "1 ×1 · 2 ×0", "6 ×3", "Ann averages 3.50 in 2":
        assert words in card.text
    assert len(card.pictures) == 1
    await ann.press(card, "d20")
    assert "Bob averages 20.00 in 1" in card.text and "Ann" not in card.text
    await bob.press(await bob.run("/privacy erase"), "Erase")
    card = await ann.run("/journal dice")
    assert "in 2 throws" in card.text and "Bob" not in card.text and not card.buttons


async def test_hidden_dice_leave_no_trace(game, ann, ref):
    for line in "6d6 private:true", "p 6d6", "6d6 blind:true":
        await ann.press(await ann.run(f"/roll dice:{line}"), "Again")
    await ann.run("/character new random:true")
    await ref.run("/explore turns:5")
    await ref.run("/encounter start foes:2d6 goblins")
    assert "None has been counted" in (await ref.run("/journal dice")).text


async def test_loaded_dice_are_called_unusual(game, ann):
    game.rolls(*[6] * 30)
    await ann.run("/roll dice:30d6")
    assert "Unusual. Fair dice fall at least this unevenly under 0.1%" in (
        (await ann.run("/journal dice")).text
    )


@pytest.mark.parametrize(
    ("sides", "critical"), [(4, 7.815), (6, 11.070), (8, 14.067), (12, 19.675), (20, 30.144)]
)
def test_the_chance_agrees_with_tables_of_chi_squared(sides, critical):
    off = round((critical * 10**8 / 2) ** 0.5)
    faces = (10**8 + off, 10**8 - off, *[10**8] * (sides - 2))
    assert Counts(faces).as_uneven() == pytest.approx(0.05, abs=1e-4)
    assert Counts((7,) * sides).as_uneven() == 1
