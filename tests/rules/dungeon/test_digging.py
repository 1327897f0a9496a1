"""New floor plans, and places for the rooms of a key that gives none."""

import msgspec
import pytest

from rules import limits
from rules.dungeon import delve, grid
from rules.dungeon.digging import dig
from rules.dungeon.layout import laid_out
from rules.dungeon.plan import OUTSIDE, STEPS, Exit, Plan, Rect, Room
from rules.refusal import Refusal
from tests.dice import seeded
from tests.plans import after, assert_joined_up, floor, unplaced, walked


def assert_sound(plan, rooms):
    assert msgspec.json.decode(msgspec.json.encode(plan), type=Plan) == plan
    assert (plan.fault(), len(plan.rooms), len(plan.depths())) == ("", rooms, rooms)
    assert_joined_up(plan.rooms, plan.exits)
    paths = [floor(grid.floor_of(way)) for way in plan.exits]
    assert len(set().union(*paths)) == sum(map(len, paths))


@pytest.mark.parametrize("rooms", [1, 2, 5, 12, 25, limits.ROOMS])
def test_every_room_is_reached_and_nothing_overlaps(rooms):
    for seed in range(8 if rooms < 100 else 1):
        assert_sound(plan := dig(seeded(seed), rooms), rooms)
        assert len(plan.depths(secret=False)) >= min(0.9 * rooms, rooms - 1)


@pytest.mark.parametrize("dice", [lambda sides: 1, lambda sides: sides, lambda n: min(n, 5)])
def test_loaded_dice_still_dig_a_dungeon(dice):
    assert_sound(dig(dice, 20), 20)


def test_a_dungeon_has_loops_secret_doors_and_varied_rooms():
    for plan in (dig(seeded(seed), 12) for seed in range(15)):
        assert sum(way.end != OUTSIDE for way in plan.exits) >= 12
        assert any(way.secret for way in plan.exits)
        assert len({room.name for room in plan.rooms}) >= 4


def test_the_dice_decide_and_the_limit_holds():
    assert dig(seeded(1), 9) == dig(seeded(1), 9) != dig(seeded(2), 9)
    with pytest.raises(Refusal, match="500 rooms"):
        dig(seeded(1), limits.ROOMS + 1)


@pytest.mark.parametrize("headings", [True, False])
def test_a_key_is_laid_out_with_every_corridor_joined(headings):
    for seed in range(5):
        plan = unplaced(dig(seeded(seed), 25), headings)
        for known in delve.whole(plan, delve.Progress()), delve.known(plan, after(plan, 15)):
            placed = laid_out(known)
            assert_joined_up(placed.rooms, placed.exits)
            assert all(way.heading in ("", way.doorways[0].heading) for way in placed.exits)


@pytest.mark.parametrize("heading", [each for each in STEPS if each])
def test_a_room_lies_where_its_exit_says(heading):
    plan = Plan((Room(1), Room(2), Room(3)), (Exit(1, 1, 2), Exit(2, 1, 3, heading=heading)))
    placed = laid_out(delve.whole(plan, delve.Progress()))
    (first,), _, (third,) = (room.floor for room in placed.rooms)
    east, south = third.x - first.x, third.y - first.y
    assert ((east > 0) - (east < 0), (south > 0) - (south < 0)) == STEPS[heading]
    assert_joined_up(placed.rooms, placed.exits)


@pytest.mark.parametrize("headings", [True, False])
def test_rooms_stay_put_as_the_map_grows(headings):
    for seed in range(3):
        plan, before = unplaced(dig(seeded(seed), 12), headings), ()
        for progress in walked(plan, secrets=False):
            rooms = laid_out(delve.known(plan, progress)).rooms
            assert rooms[: len(before)] == before
            before = rooms


def test_a_room_with_the_most_exits_and_one_with_none_are_laid_out():
    rooms = tuple(Room(number) for number in range(1, limits.ROOM_EXITS + 3))
    exits = tuple(Exit(n, 1, n + 1, heading="north") for n in range(1, limits.ROOM_EXITS + 1))
    placed = laid_out(delve.whole(Plan(rooms, exits), delve.Progress()))
    assert_joined_up(placed.rooms, placed.exits)


@pytest.mark.parametrize("seed", range(8))
def test_rooms_and_exits_added_to_a_dug_dungeon_leave_the_rest_where_it_is(seed):
    dug = dig(seeded(seed), 12)
    added = Exit(90, 4, 13, "door", "west"), Exit(91, 13, 14), Exit(92, 1, 12), Exit(93, 7, OUTSIDE)
    plan = Plan((*dug.rooms, Room(13), Room(14)), dug.exits + added)
    placed = laid_out(delve.whole(plan, delve.Progress()))
    assert placed.rooms[:12] == dug.rooms
    assert placed.rooms[12].floor[0].x < dug.rooms[3].floor[0].x
    assert_joined_up(placed.rooms, placed.exits)


def test_a_plan_too_vast_to_draw_is_faulty():
    assert "100,000 squares" in Plan((Room(1, floor=(Rect(0, 0, 400, 400),)),)).fault()
