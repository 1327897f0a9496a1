"""Who pays and feeds a follower."""

from itertools import product

import pytest

from rules import limits
from rules.ozr.followers import keep, levy, mouths_fed, wages


def test_a_levy_is_met_as_far_as_it_can_be_and_evens_the_purses():
    for amount, *purses in product(range(9), range(4), range(4), range(4)):
        given = levy(amount, purses)
        left = [purse - share for purse, share in zip(purses, given, strict=True)]
        assert sum(given) == min(amount, sum(purses)) and min(left + given) >= 0
        assert all(each >= max(left) - 1 for each, share in zip(left, given, strict=True) if share)


@pytest.mark.parametrize(
    ("due", "found"),
    [
        (0, ([0, 0], [0, 0], 0)),
        (3, ([2, 1], [0, 0], 0)),
        (7, ([2, 3], [0, 2], 0)),
        (12, ([2, 3], [1, 4], 2)),
    ],
)
def test_common_stocks_give_in_turn_and_then_the_party(due, found):
    assert keep(due, common=[2, 3], party=[1, 4]) == found


def test_wages_add_to_what_is_owed_up_to_the_limit():
    assert wages(owed=4, wage=3, dawns=2) == 10
    assert wages(owed=limits.NUMBER, wage=3, dawns=2) == limits.NUMBER


def test_followers_eat_only_what_each_adventurer_can_spare():
    assert mouths_fed(2, common=[1], party=[0, 2, 4]) == 1
    assert mouths_fed(2, common=[2], party=[0, 2, 4]) == 2
