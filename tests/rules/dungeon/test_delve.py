import pytest
from msgspec.structs import replace

from rules.dungeon import delve
from rules.dungeon.delve import UNSEEN, Progress
from rules.dungeon.plan import OUTSIDE, Doorway, Exit, Plan, Rect, Room
from rules.refusal import Refusal

BEND = Exit(
    2,
    1,
    2,
    doorways=(Doorway(3, 1, "east", "door"), Doorway(5, 2, "south", "stairs down")),
    corridor=(Rect(4, 1, 2, 1),),
)
PLAN = Plan(
    (Room(1, "Hall", floor=(Rect(0, 0, 3, 3),)), Room(2, "Crypt"), Room(3, "Vault")),
    (Exit(1, OUTSIDE, 1, "archway", "east"), BEND, Exit(3, 3, 1, "door", "north", secret=True)),
)
INSIDE = delve.enter(PLAN, Progress())


def test_an_exit_is_described_from_the_side_that_the_party_is_on():
    assert [(each.heading, each.kind, each.end) for each in delve.ways(PLAN, INSIDE)] == [
        ("east", "door", 2),
        ("west", "archway", OUTSIDE),
    ]
    (back,) = delve.ways(PLAN, delve.go(PLAN, INSIDE, 2))
    assert (back.heading, back.kind, back.end) == ("north", "stairs up", 1)


def test_a_secret_door_is_wall_until_it_is_revealed():
    with pytest.raises(Refusal):
        delve.go(PLAN, INSIDE, 3)
    assert delve.go(PLAN, delve.reveal(INSIDE, 3), 3).seen == (1, 3)


def test_of_an_untried_exit_the_party_knows_one_doorway():
    untried, way_in = delve.known(PLAN, INSIDE).exits
    assert (untried.end, untried.doorways, untried.corridor) == (UNSEEN, BEND.doorways[:1], ())
    assert way_in.end == OUTSIDE
    tried = delve.known(PLAN, delve.go(PLAN, INSIDE, 2)).exits[-1]
    assert (tried.end, tried.corridor) == (2, BEND.corridor)


def test_what_is_unseen_leaves_no_trace_in_what_is_known():
    other = Plan(
        (replace(PLAN.rooms[0], number=7, label="7b"), Room(9, "Well")),
        (
            Exit(5, 9, 7, note="locked"),
            Exit(4, 9, 7, doorways=(Doorway(3, 1, "west", "door"),)),
            Exit(8, 7, OUTSIDE, "archway", "west"),
        ),
    )
    assert delve.known(other, delve.enter(other, Progress())) == delve.known(PLAN, INSIDE)


def test_depth_is_counted_from_the_entrance():
    assert PLAN.depths() == {1: 0, 2: 1, 3: 1}
    assert PLAN.depths(secret=False) == {1: 0, 2: 1}
