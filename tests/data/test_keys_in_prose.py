"""Keys and bestiaries that were written with no thought of our format."""

import pytest

from rules.book.emphasis import ITALIC
from rules.dungeon import delve
from rules.dungeon.key import Key
from rules.dungeon.layout import laid_out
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


def test_sentences_add_nothing_to_a_key_whose_exits_reach_every_room():
    whole = read("## 1\nExits: 2, 3\n## 2\nA tunnel once led to 3.\n## 3")
    assert (len(whole.dungeon.plan.exits), whole.notes) == (2, [])


@pytest.mark.parametrize(
    ("text", "foes"),
    [
        ("Foes: 2 skeletons (AC 7, HD 1, hp 4, 5), rat", "2 skeletons (1hd), rat"),
        ("Foes: Wight, AC 5, HD 3, hp 14", "Wight 3hd"),
        ("**4 Goblins** (AC 6 [13], HD 1-1, hp 3, Att 1 x spear (1d6)) dice.", ""),
        ("Ogre: AC 5, HD 4\nFoes: none", ""),
    ],
)
def test_only_a_labelled_stat_line_gives_foes_and_the_referee_keeps_it(text, foes):
    key, _ = first(text)
    assert key.foes == foes and "AC" in key.notes


@pytest.mark.parametrize("line", ["Animated armor 2hd, rat", "ogre 4hd, rat with 3 hp"])
def test_a_line_of_foes_is_not_taken_for_a_stat_line(line):
    assert first(f"Foes: {line}")[0] == Key(foes=line)


def test_no_foe_is_lost_behind_a_stat_line():
    assert first("Foes: Wight AC 5 HD 3; 2 rats")[0].foes == "Wight 3hd; 2 rats"
    found = read("## 1\nFoes: Wight AC 5 HD 3, Ghoul AC 6 HD 2")
    assert "Line 2: I cannot tell" in found.notes[0] and "Ghoul" in found.dungeon.keys[1].notes


def test_rooms_with_no_exits_are_mapped_in_rows():
    plan = read("".join(f"## {n}\n" for n in range(1, 21))).dungeon.plan
    floors = [room.floor[0] for room in laid_out(delve.whole(plan, delve.Progress())).rooms]
    assert (len({e.x for e in floors}), len({e.y for e in floors}), len(set(floors))) == (5, 4, 20)


def test_a_key_in_another_manner_is_read_and_nothing_is_assumed():
    dungeon, more, notes, *_ = read(BARROW)
    assert [room.title for room in dungeon.plan.rooms] == ["1. Stair", "2. Guard room"]
    assert [key.aloud for key in dungeon.keys.values()] == ["", ""]
    assert dungeon.keys[1].notes.startswith(f"{ITALIC}Worn steps.")
    assert (dungeon.keys[2].foes, dungeon.plan.exits, notes) == ("", (), [])
    tables = [each.table for each in more.tables]
    assert [each.name for each in tables] == ["Rumours (The Barrow)", dungeon.wandering]
    assert "inn. ¶ Roll: Rumours (The Barrow) ¶ ## Running notes ¶ 1. Check" in dungeon.story
    assert again(dungeon, (), (), tables).notes == []


def test_a_paragraph_in_italics_is_not_read_aloud():
    assert first("*The chest is a mimic.*")[0] == Key(
        notes=f"{ITALIC}The chest is a mimic.{ITALIC}"
    )
    assert not read("## 1\n*GM: a mimic*\n## 2\n*GM: a pit*").dungeon.keys[1].aloud


def test_a_table_that_cannot_be_read_stays_a_page():
    dungeon, more, notes, *_ = read("# A\n## Finds (d4)\n1-3: a\n3-4: b\n## 1. Hall")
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
    assert found.notes == []  # its own heading is no monster, so it is not missed
