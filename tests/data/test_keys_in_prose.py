"""Keys and bestiaries that were written with no thought of our format."""

import pytest
from msgspec.structs import replace

from data.formats.dungeon_key.exits import Index, written
from rules.dungeon import delve
from rules.dungeon.key import Dungeon, Key, Trap
from rules.dungeon.layout import laid_out
from rules.dungeon.plan import INFERRED, Plan
from rules.refusal import Refusal
from tests.data.test_dungeon_key import again, first, read
from tests.reading import import_monsters

BARROW = """# The Barrow
## Rumours (d4)
Heard at the inn.

1. Warts
2. Hounds
3. A well
4. Nobody returns
## Running notes
1. Check every turn.
2. Doors stick.
## Wandering Monsters
| d6 | Encounter |
|---|---|
| 1-6 | 1d4 goblins |
### Area 1: Stair
*Worn steps.*

A stuck door to the north leads to area 2.
### Area 2: Guard room
_Bedrolls, and
a cold fire._

#### 3 Goblins
AC 6, HD 1-1, hp 3
"""


@pytest.mark.parametrize(
    ("text", "exits"),
    [
        ("A stuck oak door to the north leads to area 2.", ['2 (north, door, "stuck")']),
        ("The iron door (room 4) is locked.", ['4 (iron door, "locked")']),
        (
            "Secret doors lead east to 2 and west to #4.",
            ["2 (east, door)", "4 (west, door)"],
        ),
        ("A door opens to 2, and a hidden tunnel to 4.", ["2 (door)", "4"]),
        ("Behind the arras is an arch. It leads to 3a.", ["3a (archway)"]),
        ("A chute drops one-way to Area 4.", ['4 ("one-way")']),
        (
            "Steps descend to 2. A rope goes up to the surface.",
            ["2 (stairs down)", "outside (stairs up)"],
        ),
        ("Doors: south to 2", ["2 (south, door)"]),
        ("The rats flee by the tunnel to 2. Here is the key to the door to room 4.", []),
        ("The door opens on a 1 to 2. The tunnel narrows to 2 feet. It is close to 4.", []),
        ("A door leads to room 9.", []),
        ("A door leads to 2.\nExits: 4", ["4"]),
    ],
)
def test_exits_are_read_from_sentences(text, exits):
    _, plan = first(text)
    assert all(way.needs_revealing == (":" not in text) for way in plan.exits)
    plain = (replace(way, note=way.note.removesuffix(INFERRED).strip(", ")) for way in plan.exits)
    assert [written(way, Index(plan.rooms)) for way in plain] == exits


def test_sentences_add_nothing_to_a_key_whose_exits_reach_every_room():
    whole = read("## 1\nExits: 2, 3\n## 2\nA tunnel once led to 3.\n## 3")
    assert (len(whole.dungeon.plan.exits), whole.notes) == (2, [])


@pytest.mark.parametrize(
    ("text", "foes"),
    [
        ("**4 Goblins** (AC 6 [13], HD 1-1, hp 3, Att 1 x spear (1d6)) dice.", "4 Goblins 1hd"),
        (
            "Two orcs sit here (AC 6, HD 1), with a cave bear (AC 5, HD 4).",
            "Two orcs 1hd; a cave bear 4hd",
        ),
        ("On the throne sits Grik the Bold (AC 15, hp 22 (5d8))", "Grik the Bold 5hd"),
        (
            "Wight: AC 5, HD 3*, hp 14\nBarrow hounds (2): AC 7 HD 2 hp 9",
            "Wight 3hd; Barrow hounds (2) 2hd",
        ),
        ("### Marsh King\n9 HP 2 Armor 11 STR, sword (d10)", "Marsh King 3hd"),
        ("Foes: 2 skeletons (AC 7, HD 1, hp 4, 5), rat", "2 skeletons (1hd), rat"),
        ("Foes: Wight, AC 5, HD 3, hp 14", "Wight 3hd"),
        ("The iron door (AC 15, hp 30) is shut. The well heals 3 hp.", ""),
        ("Hounds 2): AC 7, HD 2", ""),
        ("Ogre: AC 5, HD 4\nFoes: none", ""),
    ],
)
def test_foes_are_read_from_stat_lines_which_the_referee_keeps(text, foes):
    key, _ = first(text)
    assert key.foes == foes
    assert "AC" in key.notes or "Armor" in key.notes


@pytest.mark.parametrize("line", ["Animated armor 2hd, rat", "ogre 4hd, rat with 3 hp"])
def test_a_line_of_foes_is_not_taken_for_a_stat_line(line):
    assert first(f"Foes: {line}")[0] == Key(foes=line)


def test_no_foe_is_lost_behind_a_stat_line():
    assert first("Foes: Wight AC 5 HD 3; 2 rats")[0].foes == "Wight 3hd; 2 rats"
    with pytest.raises(Refusal, match="Line 2: I cannot tell"):
        first("Foes: Wight AC 5 HD 3, Ghoul AC 6 HD 2")


def test_a_sentence_that_names_a_trap_and_its_cost_is_one():
    said = "Pit trap in the centre (1d6 damage, save vs. Paralysis avoids)."
    key, plan = first(f"Wet. {said} The urn is not trapped, so no save. It looks like a trap.")
    assert key.traps == (Trap(said, "injury"),)
    again(Dungeon("A", plan, {1: replace(key, traps=())}))


def test_rooms_with_no_exits_are_mapped_in_rows():
    plan = read("".join(f"## {n}\n" for n in range(1, 21))).dungeon.plan
    floors = [room.floor[0] for room in laid_out(delve.whole(plan, delve.Progress())).rooms]
    assert (len({e.x for e in floors}), len({e.y for e in floors}), len(set(floors))) == (5, 4, 20)


def test_a_key_in_another_manner_is_read_and_says_what_was_assumed():
    dungeon, more, notes, _ = read(BARROW)
    assert [room.title for room in dungeon.plan.rooms] == ["1. Stair", "2. Guard room"]
    assert [key.aloud for key in dungeon.keys.values()] == ["", ""]
    assert dungeon.keys[1].notes.startswith("Worn steps.")
    assert dungeon.keys[2].foes == "3 Goblins 1hd"
    tables = [each.table for each in more.tables]
    assert [each.name for each in tables] == ["Rumours (The Barrow)", dungeon.wandering]
    assert "inn. ¶ Roll: Rumours (The Barrow) ¶ ## Running notes ¶ 1. Check" in dungeon.story
    assert [note.split()[0] for note in notes] == ["Foes", "Exits"]
    assert again(dungeon, (), (), tables).notes == []


def test_what_the_referee_took_out_stays_out_of_an_export():
    dungeon = read(BARROW).dungeon
    keys = dungeon.keys | {2: replace(dungeon.keys[2], foes="")}
    again(replace(dungeon, plan=Plan(dungeon.plan.rooms), keys=keys))


def test_a_paragraph_in_italics_is_not_read_aloud():
    assert first("*The chest is a mimic.*")[0] == Key(notes="The chest is a mimic.")
    assert not read("## 1\n*GM: a mimic*\n## 2\n*GM: a pit*").dungeon.keys[1].aloud


def test_a_table_that_cannot_be_read_stays_a_page():
    dungeon, more, notes, _ = read("# A\n## Finds (d4)\n1-3: a\n3-4: b\n## 1. Hall")
    assert not more.tables and "3-4: b" in dungeon.story and "only a page" in notes[0]


def test_a_bestiary_may_be_a_heading_for_each_monster():
    found = import_monsters(
        b"# Mine\nAll homemade.\n## Wight\n**AC** 5 **HD** 3* **ML** 12\n\nCold.\n### Touch\n"
        b"Drains.\n## Marsh rat\n- 2 HP, 6 STR\n## Ogre\n- **Armor Class** 11\n"
        b"- **Hit Points** 30 (4d10 + 8)\n"
    )
    assert [(e.name, len(e.traits)) for e in found.entries] == [
        ("Wight", 3),
        ("Marsh rat", 1),
        ("Ogre", 4),
    ]
    assert found.entries[0].description == "AC 5 HD 3* ML 12 Cold. Touch: Drains."
    assert found.notes == ["Skipped, with no stat line: Mine"]
