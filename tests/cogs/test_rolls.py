"""/roll says how it understood a line, and asks when it cannot tell."""

import pytest

from cogs.rolls import commands


@pytest.mark.parametrize(
    ("dice", "faces", "lines"),
    [
        (
            "1d20+5 adv",
            [4, 17],
            "Ann rolls 22|2d20kh1 (~~4~~ dropped, 17) + 5 = 22|Chance of 22 or more: 9/25 (36%)",
        ),
        (
            "(1d8 slashing + 1d6 fire) / 2",
            [8, 5],
            "Ann rolls 6|Each division rounds down.|[1d8 (8) slashing + 1d6 (5) fire] ÷ 2 = 6"
            "|Chance of 6 or more: 1/8 (12%)",
        ),
        (
            "hit: d20+5 >= 15; harm: d8",
            [10, 8],
            "Ann rolls 15 (Success), 8|hit|d20 (10) + 5 = 15, needing ≥ 15: Success"
            "|Chance of success: 11/20 (55%)|harm|d8 (8) = 8|Chance of 8 or more: 1/8 (12%)",
        ),
        (
            "3d10>7",
            [7, 8, 1],
            "Ann rolls 1 success|Counts dice that show 8 or more.|3d10>7 (7, 8, 1) = 1 success"
            "|Chance of 1 or more: 657/1000 (66%)",
        ),
        (
            "d6r1",
            [1, 6],
            "Ann rolls 6|Rerolls 1, once.|d6r1 (1→6) = 6|Chance of 6 or more: 7/36 (19%)",
        ),
        (
            "d% + 2 * 3",
            [50],
            "Ann rolls 56|A d% runs from 1 to 100.|Multiplying and dividing come before adding."
            "|d% (50) + 2×3 = 56|Chance of 56 or more: 51/100 (51%)",
        ),
        ("2df", [1, 3], "Ann rolls 0|2dF (−, +) = 0|Chance of 0 or more: 2/3 (67%)"),
        (
            "2d6e6kh1",
            [6, 2, 3],
            "Ann rolls 6|Adds a die for 6, every time.|Keeps the highest 1."
            "|2d6e6kh1 (6, ~~+2~~ dropped, ~~3~~ dropped) = 6"
            "|The exact chance would take too long to work out.",
        ),
    ],
)
async def test_the_card_shows_the_reading(game, ann, dice, faces, lines):
    game.rolls(*faces)
    assert (await ann.run("/roll", dice=dice)).text.splitlines() == lines.split("|")


async def test_stray_notation_is_refused_and_one_press_rolls_it_as_a_comment(game, ann):
    refused = await ann.run("/roll", dice="d20 to hit 1d8 damage")
    assert refused.private and "“1d8 damage”" in refused.text
    assert not game.query("SELECT id FROM journal")
    game.rolls(12)
    card = await ann.press(refused, "Roll it as a comment")
    assert not card.private
    assert card.text.splitlines()[:3] == ["Ann rolls 12", "to hit 1d8 damage", "d20 (12) = 12"]
    assert "already done" in (await ann.press(refused, "Roll it as a comment")).text
    assert (await ann.run("/journal show")).text.count("Ann rolls") == 1


@pytest.mark.parametrize("given", [{"dice": "2 d6>4", "private": True}, {"dice": "p 2 d6>4"}])
async def test_questions_follow_one_another_and_a_private_roll_stays_so(game, ann, bob, given):
    asked = await ann.press(await ann.run("/roll", **given), "Add up 2 dice")
    game.rolls(5, 6)
    card = await ann.press(asked, "Count the dice that pass")
    assert card.private and "2 successes" in card.text
    assert "successes" not in (await bob.run("/journal show")).text


async def test_a_line_lost_in_a_restart_is_asked_for_again(ann):
    refused = await ann.run("/roll", dice="d20 1d8")
    commands._unclear.clear()
    assert "type /roll again" in (await ann.press(refused, "Roll it as a comment")).text


async def test_nobody_else_can_roll_or_read_a_waiting_line(ann, bob):
    await ann.run("/roll", dice="d20 1d8 my own affair", private=True)
    _, asked = max(commands._unclear, key=lambda key: key[1])
    answer = await bob.forge(commands.roll_as.to(asked, "0", False))
    assert answer.private and "type /roll again" in answer.text
