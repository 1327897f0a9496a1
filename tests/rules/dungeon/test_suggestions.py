import pytest

from data.languages import language_for
from rules.book.emphasis import starred
from rules.dungeon import suggestions
from rules.dungeon.key import Trap, joined
from rules.dungeon.passages import pages, passages
from rules.dungeon.plan import Plan, Room
from rules.language import speaking
from rules.secrecy import revealed

PLAN = Plan(tuple(Room(number) for number in range(1, 6)))


def notes(text):
    return joined([starred(text)])


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Here 4 goblins (AC 6, HD 1-1) play dice.", "4 goblins 1hd"),
        ("## Wight\nAC 5, HD 3, hp 12", "Wight 3hd"),
        ("The door (AC 7, 10hp) is stuck.", ""),
        ("**Creatures:** 2 rats, a ghoul.", "2 rats; a ghoul"),
        ("Creatures: None, but something scratches", ""),
        ("Three hungry **wolves** sleep. Two wolves wake.", "three hungry wolves"),
        ("Three chairs stand here. ||2 wolves||", ""),
    ],
)
def test_foes(text, line):
    assert suggestions.foes(notes(text), {"wolf"}) == line


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("**Treasure:** The satchel also holds 12 gp, and a hatchet.", "12 gp"),
        ("She wears a jade ring worth 1,200 gp, and has 2d6 sp.", "jade ring (1,200 gp), 2d6 sp"),
        ("A gold idol, 10 feet tall.", ""),
    ],
)
def test_treasure(text, line):
    assert suggestions.treasure(notes(text)) == line


@pytest.mark.parametrize(
    ("text", "trap"),
    [
        ("Dust. The lid is trapped. It deals 2 damage.", Trap("It deals 2 damage.", "injury")),
        ("A gas trap: save or sleep.", Trap("A gas trap: save or sleep.")),
        ("There is no trap. A fall does 1d6 damage.", None),
    ],
)
def test_a_trap(text, trap):
    assert suggestions.trap(notes(text)) == trap


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("A stuck door to the north leads to area 2.", [(2, "door", "north", False)]),
        ("Hidden stairs descend to room 4.", [(4, "stairs down", "", True)]),
        ("Connections: 3 (east), 9, 1", [(3, "passage", "east", False)]),
        ("He flees by the door to room 2. It deals 1 to 4 damage.", []),
    ],
)
def test_exits(text, ways):
    found = suggestions.exits(PLAN, 1, notes(text))
    assert [(way.end, way.kind, way.heading, way.secret) for way in found] == ways


def test_a_bare_number_means_a_room_of_the_same_level():
    plan = Plan((Room(1), Room(2), Room(3, label="2-1"), Room(4, label="2-2")))
    assert [way.end for way in suggestions.exits(plan, 3, "A door leads to room 2.")] == [4]


def test_bars_that_span_paragraphs_hide_each_of_them():
    found = passages(notes("Open ||one\ntwo\n> three|| shut"))
    assert [revealed(each.text) for each in found] == ["Open", "", "shut"]


def test_pages_lose_nothing_and_end_on_no_heading():
    every = passages(notes("\n".join(f"## {n}\n{'Dust. ' * n}" for n in range(1, 300, 7))))
    found = pages(every)
    assert [each for page in found for each in page] == every and len(found) > 9
    assert {page[-1].kind for page in found} == {"paragraph"}


def test_a_module_in_another_language_has_suggestions_too():
    text = notes("Ici dorment 3 squelettes et 2 chaises. Voici une amulette valant 20 po, et 9 po.")
    with speaking(language_for("en")):
        assert suggestions.foes(text, ()) == "3 squelettes"
        assert suggestions.treasure(text) == "amulette (20 po), 9 po"
