from itertools import product

import pytest

from rules.deadlines import minutes_in
from rules.ozr.adventurer import Adventurer, Harm, Item, Trait
from rules.ozr.orders import Orders, answer
from rules.refusal import Refusal

READ = {"30m": 30, "24H": 1440, "2 days": 2880, "1h30m": 90, "1,5 hours": 90, "in a week": 10_080}
READ |= {"1 day, 6 hrs.": 1800, "two days and 1h": 2940, "half an hour": 30, "None": 0}
READ |= {"5 min": 5, "30d": 43_200, "an hour": 60, ".5d": 720}


@pytest.mark.parametrize("typed", READ)
def test_lengths_of_time_as_people_type_them(typed):
    assert minutes_in(typed) == READ[typed]


@pytest.mark.parametrize(
    "typed",
    [
        "24",
        "18:00",
        "friday",
        "1 month",
        "-2h",
        "1h30",
        "1,000m",
        "2h 2h",
        "2-3 days",
        "1/2 day",
        "4m",
        "31d",
        "2 days ago",
        "1 1h",
    ],
)
def test_anything_else_is_refused_with_examples(typed):
    with pytest.raises(Refusal, match="30m, 24h, 2 days"):
        minutes_in(typed)


def test_orders_leave_a_harm_only_when_nothing_that_they_allow_can_take_it():
    big, shield = Trait("Big"), Item("Shield", protects=True)
    for spending, luck, traits, items, kind in product(
        ("last", "always", "never"), (0, 1), ((), (big,)), ((), (shield,)), ("injury", "exhaustion")
    ):
        sheet = Adventurer(
            "Maud", luck=luck, traits=traits, items=(Item("Rope"), *items), harms=(Harm(1, kind),)
        )
        lucky = ["luck"] * luck
        losses = [*items, *traits] if kind == "injury" else [*traits, *items]
        order = {"last": losses + lucky, "always": lucky + losses, "never": losses}[spending]
        assert answer(Orders(spending), sheet) == next(iter(order), None)
