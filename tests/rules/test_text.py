import pytest

from rules.refusal import Refusal
from rules.text import clean, clean_lines, find

NAMES = ["D'Arcy", "Red", "Redcap", "Zoë Ånström", "Søren", "Mary-Ann"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("d’arcy", "D'Arcy"),
        ("DARCY", "D'Arcy"),
        ("red", "Red"),
        ("redc", "Redcap"),
        ("zoe anstrom", "Zoë Ånström"),
        ("zoe\u0308", "Zoë Ånström"),
        ("soren", "Søren"),
        ("mary ann", "Mary-Ann"),
    ],
)
def test_names_match_as_people_type_them(typed, meant):
    assert find(typed, NAMES, "missing") == meant


@pytest.mark.parametrize(
    ("typed", "said"), [("re", "Red or Redcap"), ("cap", "missing"), ("'", "missing")]
)
def test_an_unknown_or_ambiguous_name_is_refused(typed, said):
    with pytest.raises(Refusal, match=said):
        find(typed, NAMES, "missing")


def test_cleaning_leaves_nothing_that_could_be_obeyed():
    assert clean(" a\x00\x1b[1m\u202e\ud800\tb\r\nc\x02 ") == "a��[1m� b c�"
    assert clean_lines("a\r\nb\rc\u2028👩\u200d🚀") == "a\nb\nc\n👩\u200d🚀"


@pytest.mark.parametrize("typed", ["old guard 1", "guard 1"])
def test_a_number_is_not_the_start_of_a_longer_one(typed):
    assert find(typed, ["Old guard 10", "Old guard 1 (hurt)"], "missing") == "Old guard 1 (hurt)"
    with pytest.raises(Refusal, match="I find no"):
        find(typed, ["Old guard 10"], "missing; try again.")


def test_a_slip_is_pointed_out():
    with pytest.raises(Refusal, match=r"I find no .*; did you mean Redcap"):
        find("rdecap", NAMES, "missing; try again.")
