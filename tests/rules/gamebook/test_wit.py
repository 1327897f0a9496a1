from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, product

import pytest
from msgspec import json

from rules import limits
from rules.gamebook import solver
from rules.gamebook.hero import Hero
from rules.gamebook.tests import AUTO, STOP, Move, begin, play
from rules.gamebook.wit import WitTest, hint
from rules.refusal import Refusal
from tests.dice import Scripted, seeded

ASH = Hero("Ash", wit=2)


def puzzle(*faces):
    return begin(ASH, "Wit", len(faces), Scripted(*faces))[1]


def after(test, verb, face=1, *rolls):
    return play(ASH, test, Move(verb, face), Scripted(*rolls))[1]


@pytest.mark.parametrize(
    ("faces", "run"),
    [((4, 2, 3), True), ((5,), True), ((2, 3, 3), False), ((5, 6, 1), False), ((1, 2, 4), False)],
)
def test_a_run_is_in_any_order_with_no_repeat_gap_or_wrap(faces, run):
    assert (puzzle(*faces).success, puzzle(*faces).open) == (run, not run)


def test_an_action_rerolls_flips_or_raises_one_die():
    start = puzzle(2, 2, 6)
    assert after(start, "reroll", 2, 4).faces == (2, 4, 6)
    assert after(start, "flip", 2).faces == (2, 5, 6)
    assert after(start, "raise", 2).faces == (2, 3, 6)


@pytest.mark.parametrize(("verb", "face"), [("raise", 6), ("flip", 3)])
def test_a_6_cannot_be_raised_nor_a_missing_die_moved(verb, face):
    with pytest.raises(Refusal):
        after(puzzle(2, 2, 6), verb, face)


def test_success_comes_as_soon_as_there_is_a_run():
    test = after(puzzle(2, 3, 3), "raise", 3)
    assert (test.success, test.open, test.actions_left) == (True, False, 1)


def test_there_are_as_many_actions_as_wit():
    test = after(after(puzzle(1, 2, 2), "reroll", 2, 2), "reroll", 2, 2)
    assert (test.success, test.open, test.given_up) == (False, False, False)


@pytest.mark.parametrize("wit", [1, 2])
def test_a_puzzle_stays_open_only_while_it_can_be_won(wit):
    for faces in combinations_with_replacement(range(1, 7), 4):
        test = begin(Hero("Ash", wit=wit), "Wit", 4, Scripted(*faces))[1]
        later = [after(test, *each, 6) for each in solver.legal_actions(faces) if test.open]
        for each in test, *later:
            assert each.open == (not each.success and searched(each.faces, each.actions_left) > 0)
            assert each.fault() == ""


@pytest.mark.parametrize("move", [AUTO, STOP, Move("flip", 1)])
def test_a_lost_puzzle_that_was_stored_open_ends_at_its_next_move(move):
    stored = """{"type": "wit", "wit": 3, "rolled": [1, 1, 1, 1, 1, 1], "pfs": false,
        "steps": [{"verb": "flip", "before": 1, "after": 6}], "given_up": false}"""
    test = json.decode(stored, type=WitTest)
    assert (test.fault(), test.open, test.chance_now) == ("", True, 0)
    test = play(ASH, test, move, seeded(0))[1]
    assert (test.fault(), test.open, test.success) == ("", False, False)


def test_giving_up_fails():
    test = play(ASH, puzzle(2, 3, 3), STOP, Scripted())[1]
    assert (test.success, test.open) == (False, False)


@pytest.mark.parametrize("difficulty", [0, 7])
def test_wit_rolls_1_to_6_dice(difficulty):
    with pytest.raises(Refusal, match="1 to 6"):
        begin(ASH, "Wit", difficulty, Scripted())


@pytest.mark.parametrize(
    ("dice", "exact", "with_three"),
    [
        (2, ["5/18", "59/72", "641/648"], "100.0%"),
        (3, ["1/9", "13/24", "6619/7776"], "97.7%"),
        (4, ["1/18", "31/108", "7099/11664"], "82.3%"),
    ],
)
def test_the_table_of_best_play(dice, exact, with_three):
    assert [str(solver.wit_chance(wit, dice)) for wit in range(3)] == exact
    assert f"{float(solver.wit_chance(3, dice)):.1%}" == with_three


@cache
def searched(faces, actions):
    """The rule as it is written, by trying everything."""
    if faces == tuple(range(faces[0], faces[0] + len(faces))):
        return Fraction(1)
    if not actions:
        return Fraction(0)
    options = []
    for die, face in enumerate(faces):
        rest = faces[:die] + faces[die + 1 :]
        value = {new: searched(tuple(sorted((*rest, new))), actions - 1) for new in range(1, 7)}
        options += [sum(value.values()) / 6, value[7 - face], value[min(face + 1, 6)]]
    return max(options)


@pytest.mark.parametrize(("dice", "actions"), list(product(range(1, 7), range(1, 5))))
def test_the_solver_and_its_hints_agree_with_a_naive_search(dice, actions):
    for faces in combinations_with_replacement(range(1, 7), dice):
        test = WitTest(actions, faces)
        assert test.chance_now == searched(faces, actions)
        if test.open:
            verb, face = hint(test)
            rolls = range(1, 7) if verb == "reroll" else [1]
            values = [searched(after(test, verb, face, roll).faces, actions - 1) for roll in rolls]
            assert sum(values) / len(values) == test.chance_now


def test_a_hint_takes_the_short_way_when_every_way_is_sure():
    assert hint(WitTest(limits.TEST_STAT, (2, 3, 3))) in [("raise", 3), ("flip", 3)]


def test_auto_solves_every_worst_puzzle_with_actions_to_spare():
    dice = seeded(1)
    for faces in combinations_with_replacement(range(1, 7), 6):
        test = WitTest(limits.TEST_STAT + 2, faces)
        assert test.chance_now == 1
        if test.open:
            test = play(ASH, test, AUTO, dice)[1]
        assert test.success
        assert len(test.steps) <= 13
