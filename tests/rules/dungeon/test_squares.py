"""The lettered grid."""

import pytest

from rules.dungeon import grid, squares
from rules.dungeon.plan import Rect
from rules.refusal import Refusal


def test_every_square_has_a_name_that_reads_back():
    every = [Rect(x, y) for x, y in grid.squares(Rect(0, 0, 50, 50))]
    assert all(squares.read(squares.written([each]), 50, 50) == (each,) for each in every)
    assert [squares.name(x, 0) for x in (0, 25, 26, 49)] == ["A1", "Z1", "AA1", "AX1"]


@pytest.mark.parametrize("typed", ["C3-E5, F4", "c3 – e5 f4", "E5:C3; F4", "C5-E3,F4-F4,"])
def test_a_range_is_any_two_corners(typed):
    assert squares.read(typed, 6, 5) == (Rect(2, 2, 3, 3), Rect(5, 3))


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        *(
            (each, "C3 D3 E3 C4 E4 C5 D5 E5")
            for each in ("C3-E5, -D4", "c3 - e5 −d4", "-D4 C3:E5", "C3-E5, - D4", "C3-E5 -D4 D4")
        ),
        ("C3-E5, F4 -E4-F5", "C3 D3 E3 C4 D4 C5 D5"),
        ("A1-C2, -A1, -C2", "B1 C1 A2 B2"),
    ],
)
def test_a_minus_takes_squares_out(typed, left):
    ranges = squares.read(typed, 6, 5)
    assert {squares.name(*e) for each in ranges for e in grid.squares(each)} == set(left.split())
    assert squares.read(squares.written(ranges), 6, 5) == ranges


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((each, "is no square") for each in ("3C", "C3-", "C3-E5-F6", "C", "C3-5", "С3", "A1 -B")),
        *((each, "from A1 to F5") for each in ("G1", "A6", "A0", "A1-ZZ999")),
        *((each, "is no square") for each in ("C3-E5, -", "C3-E5, --D4", "C3-E5 - D4")),
        *((each, "A minus covers") for each in ("-D4", "C3 -E5", "C3-E5, -A1", "D4, -C3-E5")),
        ("A1-F5 " * 8 + "-C3", "The limit is 30"),
        ("A1 " * 31, "The limit is 30"),
    ],
)
def test_anything_else_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        squares.read(typed, 6, 5)
