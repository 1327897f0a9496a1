"""One Page Dungeon exports, made here from small drawings."""

import pytest

from data.formats.one_page import read_one_page
from rules import limits
from rules.dungeon.plan import OUTSIDE, Cell
from rules.refusal import Refusal
from tests.plans import after, assert_joined_up

NORTH, EAST = {"x": 0, "y": -1}, {"x": 1, "y": 0}


def rect(x, y, w=1, h=1, **more):
    return {"x": x, "y": y, "w": w, "h": h} | more


def export(rects, doors, **more):
    """It has a hall from (-1, -3) to (1, -1), entered from the south."""
    doors = [(0, 0, NORTH, 3), *doors]
    return {
        "title": "The Weir",
        "rects": [rect(-1, -3, 3, 3), *rects, *(rect(x, y) for x, y, _, _ in doors)],
        "doors": [{"x": x, "y": y, "dir": to, "type": type} for x, y, to, type in doors],
    } | more


def bend(first=1, last=2, **more):
    """East from the hall, round a corner, and north into a round room."""
    rects = [rect(3, -2, 2, 1), rect(6, -2), rect(5, -6, 3, 3, rotunda=True)]
    return export(rects, [(2, -2, EAST, first), (5, -2, EAST, 0), (6, -3, NORTH, last)], **more)


def read(value):
    dungeon = read_one_page(value, "Dungeon")
    assert_joined_up(dungeon.plan.rooms, dungeon.plan.exits)
    assert len(after(dungeon.plan).seen) == len(dungeon.plan.rooms)
    return dungeon


def ways(dungeon, room):
    return [(w.heading, w.kind, w.end, w.secret) for w in dungeon.plan.exits_of(room)]


def test_a_bent_corridor_is_one_exit_and_notes_go_to_their_rooms():
    notes = [{"text": text, "pos": {"x": 6.5, "y": -4.5}} for text in ("A bell.", "A rope.")]
    wet = [{"x": -1, "y": -1}]
    dungeon = read(bend(notes=notes, story="It floods.", water=wet, columns=[{"x": 6, "y": -5}]))
    hall, far = dungeon.plan.rooms
    assert (dungeon.name, dungeon.story, dungeon.aloud) == ("The Weir", "It floods.", "")
    assert (far.name, far.columns, hall.water) == ("Round room", (Cell(6, -5),), (Cell(-1, -1),))
    assert [(n, key.notes, key.aloud) for n, key in dungeon.keys.items()] == [
        (2, "A bell. ¶ A rope.", "")
    ]
    assert ways(dungeon, 1) == [("south", "stairs up", OUTSIDE, False), ("east", "door", 2, False)]
    assert ways(dungeon, 2) == [("south", "archway", 1, False)]


def test_each_type_of_door():
    kinds = [ways(read(bend(first=type)), 1)[1][1] for type in (1, 2, 4, 5, 7, 9)]
    assert kinds == ["door", "archway", "portcullis", "double door", "iron door", "stairs"]
    down = read(export([], [(2, -2, EAST, 8)]))
    assert ways(down, 1)[1] == ("east", "stairs down", OUTSIDE, False)


def test_a_corridor_behind_a_secret_door_is_secret_and_one_before_it_is_a_dead_end():
    assert ways(read(bend(first=6)), 1)[1] == ("east", "door", 2, True)
    dungeon = read(bend(last=6))
    assert dungeon.plan.rooms[1].name == "Passage"
    assert ways(dungeon, 2) == [("west", "door", 1, False), ("north", "door", 3, True)]


def test_a_junction_is_a_room():
    doors = [(2, -2, EAST, 1), (4, -2, EAST, 1), (3, -3, NORTH, 1)]
    dungeon = read(export([rect(3, -2), rect(5, -3, 3, 3), rect(3, -7, 2, 4)], doors))
    assert (dungeon.plan.rooms[1].name, len(ways(dungeon, 2))) == ("Junction", 3)


def test_a_corridor_that_comes_back_to_its_room_keeps_both_doors():
    dungeon = read(export([rect(3, -3, 1, 3)], [(2, -3, EAST, 1), (2, -1, EAST, 4)]))
    assert ways(dungeon, 1)[1:] == [("east", "door", 2, False), ("east", "portcullis", 2, False)]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ({"rects": [], "doors": []}, "length >= 1"),
        (export([rect(9, 9, 3, 3)], []), "No door leads to the room at 9, 9"),
        (export([], [(9, 9, EAST, 1)]), "door at 9, 9 touches no room"),
        (export([], [(2, -2, {"x": 1, "y": 1}, 1)]), "door at 2, -2 faces no side"),
        (export([], [(2, -2, EAST, 10)]), r"doors\[1\].type"),
        (export([rect(10**9, 0)], []), r"rects\[1\].x"),
        (export([rect(9, 9, 2_000, 2_000)], []), "100,000 squares"),
        (bend(notes=[{"text": "Lost", "pos": {"x": 40, "y": 0}}]), "“Lost” is at 40, 0"),
        (bend(title="x" * (limits.NAME + 1)), "characters in a title"),
    ],
)
def test_a_faulty_export_is_refused_with_its_cause(value, cause):
    with pytest.raises(Refusal, match=cause):
        read_one_page(value, "Dungeon")
