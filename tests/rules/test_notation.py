from collections import Counter
from fractions import Fraction
from itertools import accumulate

import icepool
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import limits, notation
from rules.notation.odds import chances_at_least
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
        ("d6/2", [5], [2], ""),
        ("d6 / 2", [5], [2], ""),
        ("(2d6)", [5, 1], [6], ""),
        ("d٦", [5], [5], ""),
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
            "d6/",
            "(2d6",
            "1.5d6",
        ),
        *("0d6", "d0", "0x3d6", "3d1!", "2d6kh3", "2d6dl2", "d6 + d", "2d6>4", "d6+1.5", "d6²"),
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
        ("2d6*1000000000", (2 @ d(6)) * 10**9),
        ("40d6 + 30d8", 40 @ d(6) + 30 @ d(8)),
        ("3d4!kh2", d(4).explode(depth=limits.EXPLOSIONS).highest(3, 2)),
        ("d20+5 adv", d(20).highest(2) + 5),
        ("d20 dis", d(20).lowest(2)),
        ("3d6 dis2", d(6).lowest(5, 3)),
        ("5d6km3", d(6).middle(5, 3)),
        ("5d6dh1dl2", d(6).pool(5)[2:4].sum()),
        ("4dF+1", 4 @ (d(3) - 2) + 1),
        ("(1d6+2)*3", (d(6) + 2) * 3),
        ("(d6-4)/2 + d20 % d4", (d(6) - 4) // 2 + d(20) % d(4)),
        ("d6*d8 - 60/d4", d(6) * d(8) - 60 // d(4)),
        ("2d6*1.5", (2 @ d(6)) * 3 // 2),
        ("(d6, d8, 2d4)kh2", icepool.Pool([d(6), d(8), 2 @ d(4)]).highest(2).sum()),
        ("d20+5 >= 2d10", (d(20) + 5 >= 2 @ d(10)).map({True: 1, False: 0})),
        ("5d10>7", 5 @ (d(10) > 7).map({True: 1, False: 0})),
        ("5d6 k3 t5", d(6).pool(5).highest(3).keep_outcomes([5, 6]).size()),
        ("4d6+1 t4", 4 @ (d(6) >= 3).map({True: 1, False: 0})),
        ("4d10 t7ds10 f1", 4 @ icepool.Die([-1, 0, 0, 0, 0, 0, 1, 1, 1, 2])),
        ("3d6! t6", 3 @ (d(6).explode(depth=limits.EXPLOSIONS) // 6)),
        ("4d6r1", 4 @ d(6).reroll([1], depth=1)),
        ("4d6rr<3kh3", icepool.Die([3, 4, 5, 6]).highest(4, 3)),
        ("d20ro1 adv", d(20).reroll([1], depth=1).highest(2)),
        ("3d6mi2ma5", 3 @ d(6).clip(2, 5)),
        ("3d6p1", 3 @ d(6).map({1: 0})),
        ("2d6 e5", 2 @ d(6).explode([5, 6], depth=1)),
        ("2d6 ie5", 2 @ d(6).explode([5, 6], depth=limits.EXPLOSIONS)),
        ("d10 i1 e10", d(10).map({1: 1 - d(10), 10: 10 + d(10)})),
        ("d6 e6 adv1", d(6).highest(2).map({6: 6 + d(6)})),
    ],
)
def test_chances_agree_with_icepool(text, die):
    totals = list(die.outcomes())
    expected = [die.probability(">=", total) for total in totals]
    assert chances_at_least(notation.read(text), totals) == expected


@pytest.mark.parametrize("text", ["200d10000", "200d6kh100", "d10000!", "d1000*d1000"])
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


def every_total(read):
    """The chance of each total, by rolling every way that the dice can fall."""

    class Branch(Exception):
        pass

    chances, paths = Counter(), [((), Fraction(1))]
    while paths:
        path, chance = paths.pop()
        faces = list(path)

        def dice(sides, faces=faces):
            if not faces:
                raise Branch(sides)
            return faces.pop(0)

        try:
            chances[notation.roll(dice, read)[0].total] += chance
        except Branch as branch:
            (sides,) = branch.args
            paths += [((*path, face), chance / sides) for face in range(1, sides + 1)]
    return chances


@pytest.mark.parametrize(
    "text",
    [
        *("d4rr<3", "d5rr3", "d4rr>2", "dFrr0", "2d3ro1kh1", "2d3kh1ro1", "d3!", "d3e3", "d3!mi2"),
        *("4d3km2", "4d3km1", "3d3kh2p1", "3d3k>1", "2d3 i1 e3", "2d3 e3 t2 f1", "d3!! t5"),
        *("2d3 dis1 t2", "d3 r1 e3", "2d3-1 t2", "(d2,d3,2)kl2p1", "-(d3-d4)/2", "2d3ma2*d2"),
    ],
)
def test_the_chance_is_that_of_the_dice_as_they_are_rolled(text):
    read = notation.read(text)
    chances = every_total(read)
    totals = sorted(chances, reverse=True)
    assert chances_at_least(read, totals) == list(accumulate(chances[each] for each in totals))


@pytest.mark.parametrize("text", ["4d6e6kh3", "2d6 ie6 r1", "d6/(d2-1)"])
def test_no_chance_is_guessed(text):
    assert chances_at_least(notation.read(text), [1]) is None
