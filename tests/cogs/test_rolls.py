"""/roll says how it understood a line, and asks when it cannot tell."""

import pytest

from cogs.dice import commands


@pytest.mark.parametrize(
    ("dice", "faces", "lines"),
    [
        (
            "1d20+5 adv",
            [4, 17],
            "Ann rolls 22|2d20kh1 (~~4~~ dropped, 17) + 5 = 22|Chance of 22 or more: 36%",
        ),
        (
            "(1d8 slashing + 1d6 fire) / 2",
            [8, 5],
            "Ann rolls 6|Each division rounds down.|[1d8 (8) slashing + 1d6 (5) fire] ÷ 2 = 6"
            "|Chance of 6 or more: 1/8",
        ),
        (
            "hit: d20+5 >= 15; harm: d8",
            [10, 8],
            "Ann rolls 15 (Success), 8|hit|d20 (10) + 5 = 15, needing ≥ 15: Success"
            "|Chance of success: 55%|harm|d8 (8) = 8|Chance of 8 or more: 1/8",
        ),
        (
            "3d10>7",
            [7, 8, 1],
            "Ann rolls 1 success|Counts dice that show 8 or more.|3d10>7 (7, 8, 1) = 1 success"
            "|Chance of 1 or more: 66%",
        ),
        (
            "d6r1",
            [1, 6],
            "Ann rolls 6|Rerolls 1, once.|d6r1 (1→6) = 6|Chance of 6 or more: 19%",
        ),
        (
            "d% + 2 * 3",
            [50],
            "Ann rolls 56|A d% runs from 1 to 100.|Multiplying and dividing come before adding."
            "|d% (50) + 2×3 = 56|Chance of 56 or more: 51%",
        ),
        ("2df", [1, 3], "Ann rolls 0|2dF (−, +) = 0|Chance of 0 or more: 2/3"),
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


async def test_a_saved_roll_is_suggested_rolled_replaced_and_forgotten(game, ann, bob):
    asked = await ann.run("/roll dice:2d6>4 name:Great axe")
    assert await ann.complete("/roll", "dice") == []
    assert "Saved as “Great axe”" in (await ann.press(asked, "Count the dice")).text
    assert await ann.complete("/roll", "dice", "ax") == ["Great axe"]
    assert await bob.complete("/roll", "dice") == []
    game.rolls(5, 6)
    card = await ann.run("/roll dice:great")
    assert card.text.splitlines()[:2] == ["Ann rolls 2 successes", "Great axe"]
    for extra in "+2", " adv":
        assert "nothing after its name" in (await ann.run(f"/roll dice:Great axe{extra}")).text
    assert "in place of" in (await ann.run("/roll dice:d12 name:great AXE")).text
    assert "is Ann's" in (await bob.press(card, "Forget")).text
    await ann.press(card, "Forget")
    assert await ann.complete("/roll", "dice") == []
    await ann.run("/undo")
    assert "d12 (" in (await ann.run("/roll dice:great axe")).text


async def test_no_name_hides_dice(ann):
    assert "reads as dice" in (await ann.run("/roll dice:d4 name:d20")).text
    assert "only one" in (await ann.run("/roll dice:p d4 blind:true")).text


async def test_again_outlives_a_restart_and_acts_once_for_each_player(game, ann, bob):
    card = await ann.run("/roll dice:d20+1")
    await game.restart()
    game.rolls(4, 9)
    assert "Ann rolls 5" in (await ann.press(card, "Again")).text
    assert "Bob rolls 10" in (await bob.press(card, "Again")).text
    assert "already done" in (await ann.press(card, "Again")).text


async def test_a_private_roll_is_its_rollers_to_repeat_and_reveal(game, ann, ref):
    game.rolls(777)
    card = await ann.run("/roll dice:d1000 pilfer private:true")
    assert (await ann.press(card, "Again")).private
    for id in card.custom_ids:
        assert "pilfer" not in (await ref.forge(id)).text
    shown = await ann.press(card, "Reveal")
    assert not shown.private and shown.text.startswith("Ann rolls 777\npilfer")
    assert "already done" in (await ann.press(card, "Reveal")).text
    assert "777" in (await ref.run("/journal show")).text


async def test_a_blind_roll_reaches_its_roller_only_when_a_referee_reveals_it(game, ann, ref):
    game.rolls(7777)
    card = await ann.run("/roll dice:d10000 blind:true")
    seen = await ref.press(card, "Look")
    assert seen.private and "Ann rolls 7777" in seen.text and not card.private
    await ann.press(card, "Look")
    await ann.forge(seen.custom_ids[0])
    for line in "/journal show", "/journal export", "/privacy export", "/catchup", "/undo":
        await ann.run(line)
    assert not [each for each in ann.seen if "rolls 7777" in f"{each.text} {each.files}"]
    assert not (await ref.press(seen, "Reveal")).private
    assert "Ann rolls 7777" in (await ann.run("/journal show")).text
    await ann.press(await ann.run("/privacy erase"), "Erase")
    assert "7777" not in (await ref.run("/journal show")).text
