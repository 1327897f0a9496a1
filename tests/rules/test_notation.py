import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import limits, notation
from rules.notation_odds import chances_at_least
from rules.refusal import Refusal
from tests.dice import Scripted, seeded

d = icepool.d


@pytest.mark.parametrize(
    ("text", "faces", "totals", "comment"),
    [
        ("d6", [4], [4], ""),
        ("2D6 + 1", [3, 4], [8], ""),
        ("2D6KL1", [5, 2], [2], ""),
        ("4d6kh3", [1, 6, 3, 3], [12], ""),
        ("4d6 dl1", [1, 6, 3, 3], [12], ""),
        ("3d6dh1", [1, 6, 3], [4], ""),
        ("d%", [100], [100], ""),
        ("d66", [2, 5], [25], ""),
        ("2d6!", [6, 6, 1, 2], [15], ""),
        ("2x2d6", [1, 2, 3, 4], [3, 7], ""),
        ("3d6x10 gold", [1, 2, 3], [60], "gold"),
        ("d8 − d4 - 2", [3, 4], [-3], ""),
        ("1d6 khan charges", [5], [5], "khan charges"),
        ("1d6 - the goblin runs", [5], [5], "the goblin runs"),
        ("d20+2, to hit 3 rats", [5], [7], "to hit 3 rats"),
        ("d6 #door", [5], [5], "door"),
    ],
)
def test_rolls(text, faces, totals, comment):
    read, dice = notation.read(text), Scripted(*faces)
    assert [roll.total for roll in notation.roll(dice, read)] == totals
    assert (read.comment, dice.faces) == (comment, [])


@pytest.mark.parametrize(
    "text",
    [
        *(
            "",
            "d",
            "sword",
            "2d",
            "2d6+",
            "2d6x",
            "1d6 2d8",
            "2d6 3",
            "d6/2",
            "d6 / 2",
            "(2d6)",
            "1.5d6",
        ),
        *("0d6", "d0", "0x3d6", "3d1!", "2d6kh3", "2d6dl2", "d6 + d", "2d6>4", "d6+1.5", "d٦"),
        *("88888888d6", "d99999", "20x11d6", "21xd6", "d6" + "+1" * 20, "d6+" + "9" * 200),
    ],
)
def test_refusals(text):
    with pytest.raises(Refusal):
        notation.read(text)


def test_explosions_end():
    (roll,) = notation.roll(lambda sides: sides, notation.read("d2!"))
    assert roll.total == 2 * (limits.EXPLOSIONS + 1)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("2d6+1", 2 @ d(6) + 1),
        ("4d6kh3", d(6).highest(4, 3)),
        ("3d8kl2", d(8).lowest(3, 2)),
        ("d66", 10 * d(6) + d(6)),
        ("2d4!", 2 @ d(4).explode(depth=limits.EXPLOSIONS)),
        ("d8-3d4kh2*3-2", d(8) - d(4).highest(3, 2) * 3 - 2),
        ("7", icepool.Die([7])),
    ],
)
def test_chances_agree_with_icepool(text, die):
    totals = list(die.outcomes())
    expected = [die.probability(">=", total) for total in totals]
    assert chances_at_least(notation.read(text), totals) == expected


@pytest.mark.parametrize("text", ["200d10000", "200d6kh100", "d10000!", "2d6*1000000000"])
def test_the_chance_of_a_vast_roll_is_left_out(text):
    assert chances_at_least(notation.read(text), [1]) is None


@given(st.text("0123456789dDkhl!%+-x* ", max_size=14))
def test_anything_is_rolled_or_refused(text):
    try:
        read = notation.read(text)
    except Refusal:
        return
    chances = chances_at_least(read, [roll.total for roll in notation.roll(seeded(0), read)])
    assert chances is None or all(0 < chance <= 1 for chance in chances)
