from fractions import Fraction
from itertools import product

import icepool
import pytest

from rules.ozr.saves import SaveRoll, can_buy, roll_save, save_chance
from tests.dice import Scripted

TABLE = {
    0: ("1/6", "11/36"),
    1: ("1/6", "11/36"),
    2: ("1/3", "5/9"),
    3: ("1/2", "3/4"),
    4: ("2/3", "8/9"),
    5: ("5/6", "35/36"),
    6: ("5/6", "35/36"),
    99: ("5/6", "35/36"),
}


@pytest.mark.parametrize("advantage", [False, True])
@pytest.mark.parametrize("luck", TABLE)
def test_every_roll_adds_up_to_the_published_table(luck, advantage):
    throws = list(product(range(1, 7), repeat=1 + advantage))
    wins = sum(roll_save(Scripted(*faces), luck, advantage).success for faces in throws)
    expected = Fraction(TABLE[luck][advantage])
    assert Fraction(wins, len(throws)) == expected == save_chance(luck, advantage)


@pytest.mark.parametrize("advantage", [False, True])
@pytest.mark.parametrize("luck", range(8))
def test_icepool_agrees(luck, advantage):
    die = icepool.d6.lowest(1 + advantage)
    wins = die.map(lambda face: face == 1 or (face != 6 and face <= luck))
    assert save_chance(luck, advantage) == wins.probability(True)


def test_advantage_keeps_the_lower_die():
    roll = roll_save(Scripted(5, 2), 2, advantage=True)
    assert (roll.faces, roll.kept, roll.success) == ((5, 2), 2, True)


@pytest.mark.parametrize(
    ("face", "then", "now", "buyable"),
    [(6, 1, 1, True), (3, 2, 1, True), (3, 0, 1, False), (3, 2, 0, False), (1, 2, 2, False)],
)
def test_buying_needs_a_failure_and_luck_both_then_and_now(face, then, now, buyable):
    assert can_buy(SaveRoll((face,), then), now) is buyable
