import random
import re
import textwrap

import pytest
from msgspec.structs import replace

from data.formats.dungeon_file import read_dungeon
from data.formats.dungeon_key import rooms
from data.formats.dungeon_key.writing import write
from data.repositories import stocking
from rules import limits
from rules.dungeon.key import Dungeon, Key, Trap, joined, paragraphs, quotations, scenes
from rules.dungeon.plan import Exit, Plan, Room
from rules.refusal import Refusal
from rules.text import clean
from tests.keys import MILL


def read(text):
    return read_dungeon(text.encode(), "file")


def ways(dungeon):
    """Each room's exits as it shows them, whichever end they are stored from."""
    plan = dungeon.plan
    return {
        room.ref: sorted(
            (repr(replace(way, number=1)) for way in plan.exits_of(room.number)),
        )
        for room in plan.rooms
    }


def again(dungeon, *more):
    back = read(write(dungeon, *more))
    assert ways(back.dungeon) == ways(dungeon)
    assert back.dungeon.plan.rooms == dungeon.plan.rooms
    assert replace(back.dungeon, plan=dungeon.plan) == dungeon
    return back


def first(body):
    """Room 1 of a key, with three others."""
    dungeon = read(f"## 1. Hall\n{body}\n## 2. Old Crypt\n## 3a. Stairs\n## 4. Cell 9").dungeon
    return dungeon.keys.get(1, Key()), dungeon.plan


def test_a_key_is_read_whole():
    dungeon, more, notes, *_ = read(MILL)
    assert (dungeon.name, dungeon.wandering, notes) == ("The Drowned Mill", "Mill cellar", [])
    assert dungeon.aloud == "The door hangs by one hinge."
    assert dungeon.keys[1] == Key(
        "Water to the ankle. The wheel turns, though the race is dry.",
        "The miller's key hangs behind the wheel.",
        (Trap("The floor gives way", "injury", "The boards sag."),),
    )
    assert dungeon.keys[2].foes == "2 ghouls, Miller"
    assert dungeon.plan.exits[:3] == (
        Exit(1, 1, 2, "door", "north"),
        Exit(2, 1, 3, "door", secret=True),
        Exit(3, 1, 0, heading="south"),
    )
    assert [each.name for each in scenes(dungeon.story)] == ["", "The village"]
    assert more.npcs[0].traits == ("Strong", "Scary")
    assert (more.locations[0].weights, more.tables[0].table.size) == ((3, 3), 2)


def test_an_export_reads_back_as_the_same():
    dungeon, more, *_ = read(MILL)
    tables = [each.table for each in more.tables]
    back = again(dungeon, more.npcs, more.locations, tables).appendix
    assert (back.npcs, back.locations) == (more.npcs, more.locations)
    assert [each.table for each in back.tables] == tables


@pytest.mark.parametrize("seed", range(6))
def test_a_generated_dungeon_reads_back_with_its_map(seed):
    assert again(stocking.generated(seed, "", 25)).notes == []


@pytest.mark.parametrize(
    "text",
    [
        *("Exits: 9", "- Foes: none", "# 2. Not a room", "**bold** and *not*", "```map", "---"),
        *("[a](b)", "<!-- x", "\\x", "Wandering: far", "A key. Treasure: 9c", "> Later", "| a | b"),
        *("## Levers", "1. Pull it", "then more", ">x", "**Alone**", "** a**", "~~~"),
        joined(["## Lore", "*Exits: a"]),
    ],
)
def test_no_note_turns_into_anything_else_on_the_way_out_and_in(text):
    for aloud, notes in ("", text), ("Dark", text), ("Dark", joined(["It is,", text, "and so"])):
        again(Dungeon("A", Plan((Room(1, "B"),)), {1: Key(aloud, notes)}, notes, "", aloud))


@pytest.mark.parametrize(
    ("text", "exits"),
    [
        ("2, 3a", ["2", "3a"]),
        ("Room 2 and room 4.", ["2", "4"]),
        ("2 (N), 4 (south-west)", ["2 north", "4 southwest"]),
        ("north: 2; East to 4", ["2 north", "4 east"]),
        ("north (2), down (4)", ["2 north", "4 stairs down"]),
        ("stairs down to the old crypt", ["2 stairs down"]),
        ("[[2. Old Crypt]], [Cell 9](#4-cell-9)", ["2", "4"]),
        ("2 (Old Crypt), 3a (stairs)", ["2", "3a stairs"]),
        ("4. Cell 9 (hidden)", ["4 door secret"]),
        ("secret door to 2", ["2 door secret"]),
        ("2 (locked iron door)", ["2 iron door locked"]),
        ("2 (secret, behind the altar)", ["2 door secret behind the altar"]),
        ("2 (not secret)", ["2 not secret"]),
        ("2 (locked and barred) and 4 (key or pick)", ["2 locked and barred", "4 key or pick"]),
        ("30 ft tunnel to 2", ["2 30 ft tunnel"]),
        ("2 - portcullis, way out (west)", ["2 portcullis", "out west"]),
        ("\n  - 2 (east)\n  - 4", ["2 east", "4"]),
        (
            "east to 2. The iron door (to room 4) is shut.",
            ["2 east", "4 iron door The iron door is shut"],
        ),
        ("2,\n4", ["2", "4"]),
        ("none", []),
    ],
)
def test_exits_are_read_as_people_write_them(text, exits):
    _, plan = first(f"- **Exits:** {text}")

    def told(way):
        kind = "" if way.kind == "passage" else way.kind
        end = plan.room(way.end).ref if way.end else "out"
        return " ".join(filter(None, (end, way.heading, kind, "secret" * way.secret, way.note)))

    assert list(map(told, plan.exits)) == exits


def test_an_exit_named_in_both_rooms_is_one_and_a_difference_is_reported():
    both = read("## 1\nExits: 2 (north)\n## 2\nExits: 1 (secret)")
    assert both.dungeon.plan.exits == (Exit(1, 1, 2, "door", "north", True),)
    at_odds = read("## 1\nExits: 2 (north)\n## 2\nExits: 1 (north)\n## 3")
    assert at_odds.notes == [
        "Lines 2 and 4 differ on the exit between 1 and 2. I kept the first.",
        "No exit leads from the first room to 3. In play, “Go to a room…” reaches them.",
    ]


@pytest.mark.parametrize(
    "body",
    [
        "> Dark.\nA ghoul hides.",
        "> Dark.\n\nIf they look:\n\n> A ghoul hides.",
        "> Dark. ||A ghoul hides.||",
        "> [!read-aloud]\n> Dark.\n\n> [!secret]\n> A ghoul hides.",
        "> Dark.\n\n> A ghoul hides.",
        "> Dark. %%A ghoul hides.%%",
        "**Read aloud:**\n> Dark.\n\nA ghoul hides.",
        "> Dark.\n### The chest\n> A ghoul hides.",
        "A ghoul hides.\n\nRead aloud: Dark.",
    ],
)
def test_only_the_first_quotation_is_read_on_entering(body):
    key, _ = first(body)
    assert (key.aloud, "A ghoul hides." in key.notes) == ("Dark.", True)


@pytest.mark.parametrize(
    "body", ["It reads:\n> Burn this.", "> [!secret]\n> Hm.\n\n> Burn this.", "*Burn this.*"]
)
def test_a_room_that_does_not_open_with_a_quotation_has_none_to_read_on_entering(body):
    key, _ = first(body)
    assert not key.aloud and "Burn this." in key.notes


def test_quotations_that_touch_are_offered_one_at_a_time():
    key, plan = first("Later:\n> One.\n>\n> Two.\n\n> An aside.")
    assert quotations(key.notes) == [joined(["One.", "Two."]), "An aside."]
    again(Dungeon("A", plan, {1: key}))


PIECES = [
    *("*", "**", "_", "`", "\\", "[", "]", "(", ")", "[[", "]]", "<", ">", "#", "-", "!", "|", "~"),
    *(" ", " ", " ", "Do not", "open", "1.", "&amp;", "<br>", "<!--", "[map](p.4)", "Exits:", "="),
]


def test_any_text_survives_export_and_import():
    source = random.Random(1)

    def words():
        return clean("".join(source.choices(PIECES, k=source.randint(1, 7)))) or "a"

    for _ in range(200):
        aloud, notes = rooms.kept([words().replace("|", "")], [words(), words()])
        again(Dungeon("A", Plan((Room(1, "B"),)), {1: Key(aloud, notes)}, notes, "", aloud))


@pytest.mark.parametrize("text", ["*Do not* open it", "see [map](p.4)", "2*3*4 `x`", "a \\* b"])
def test_all_that_a_dungeon_holds_and_brings_survives_too(text):
    _, more, *_ = read(MILL)
    (table,) = (each.table for each in more.tables)
    rows = tuple(replace(row, text=text) for row in table.rows)
    npc = replace(more.npcs[0], description=text, wants=text)
    entries = tuple(replace(each, text=text, sign=text) for each in more.locations[0].table)
    place = replace(more.locations[0], description=text, table=entries)
    plan = Plan((Room(1, text), Room(2)), (Exit(1, 1, 2, note=text.replace("[map](p.4)", "")),))
    plan = replace(plan, exits=(replace(plan.exits[0], note=plan.exits[0].note.strip()),))
    key = Key(text, text, (Trap(text, "injury", text),), "rat", sign=text)
    table = replace(table, rows=rows, description=text)
    back = again(Dungeon(text, plan, {1: key}, text, "", text), [npc], [place], [table]).appendix
    assert (back.npcs, back.locations, back.tables[0].table) == ([npc], [place], table)


def test_later_quotations_wait_for_the_referee():
    assert quotations(read(MILL).dungeon.keys[3].notes) == ["Every line is the same name."]


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n- ", "\n* "),
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("## ", "### ").replace("# The D", "## The D"),
        lambda text: text.replace("## 1. ", "## Room 1: ").replace("## 2. ", "## 02 – "),
        lambda text: text.replace("- Foes:", "**Monsters**:").replace("- Trap:", "TRAP:"),
        lambda text: text.replace("chews.\n- Treasure", "chews. Treasure"),
        lambda text: f"---\ntags: ozr\n---\n<!-- ## 9. Cut -->\n{text}",
        lambda text: f"```markdown\n{text}```",
        lambda text: text.replace("# The Drowned Mill", "The Drowned Mill\n======"),
        lambda text: text.replace("turns, though", "turns,\n> though").replace(
            "hangs be", "hangs\nbe"
        ),
    ],
)
def test_the_way_that_a_key_is_saved_changes_nothing(change):
    assert read(change(MILL))[:1] == read(MILL)[:1]


def test_rooms_need_neither_numbers_nor_headings():
    named = read("# A\n## Hall\nExits: Crypt\n## Crypt\n> Cold.\n## Lore\nOld.").dungeon
    assert [room.name for room in named.plan.rooms] == ["Hall", "Crypt"]
    bold = read("**1. Hall**\nExits: 2\n\n**2. Crypt**\n> Cold.").dungeon
    assert (bold.name, bold.plan, bold.keys) == ("file", named.plan, named.keys)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("## 1\n## 01. Again", "Line 2: Line 1 is room 1 too"),
        ("## 1\n> " + "a" * 2_001, "Line 1: The limit is 2,000"),
        ("## 1\n## Table: T\n| d4 | A |\n|-|-|\n| 1-3 | a |\n| 3-4 | b |", "[Ll]ines? .*6"),
        ("## 1\n## NPC: A\n- Traits: a, b, c, d, e, f, g", "Line 2: The limit is 6"),
        ("## 1\n```map\n{oops\n```", "Line 3: The map is damaged"),
        ('## 1\n```map\n{"room":"1","floor":[[0,0,999,999]]}', "Line 3: The map cannot be drawn"),
        ("## 1\n\n<!-- ## 2", "Line 3: A comment is never closed"),
        ("Just words", "no rooms"),
        ("".join(f"## {n}\n" for n in range(limits.ROOMS + 1)), "Line 501: The limit is 500"),
    ],
    ids=lambda each: each[:20],
)
def test_a_refusal_gives_the_line_and_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("## 1\n\n- Exits: 7", "Line 3: There is no room 7"),
        ("## 1\nExits: Cript\n## 2. Crypt", "Line 2: .* did you mean Crypt"),
        ("## 1\nExits: 2 3\n## 2\n## 3", "Line 2: .* two numbers"),
        ("## 1\nExits: 1", "Line 2: .* to itself"),
        ("## 1\nFoes: 0 rats", "Line 2: I cannot read the foes"),
        ("## 1\nTreasure: 3-4", "Line 2: I cannot read the loot"),
    ],
)
def test_a_line_that_cannot_be_read_stays_text_and_a_remark_says_why(text, cause):
    found = read(text)
    assert (
        re.match(f"{cause}.*kept as text", found.notes[0]) and ": " in found.dungeon.keys[1].notes
    )


def test_a_wrapped_quotation_is_one_paragraph():
    said = "The hall is long. It is also cold, and Old Tom sits there. " * 4
    key, _ = first(textwrap.indent(textwrap.fill(said, 72), "> ") + "\n>\n> He waves.")
    assert paragraphs(key.aloud) == [said.strip(), "He waves."]


def test_a_mangled_key_is_read_or_refused():
    source, lines = random.Random(0), MILL.split("\n")
    for _ in range(60):
        picked = [each[source.randrange(3) :] if source.random() < 0.1 else each for each in lines]
        try:
            dungeon = read("\n".join(each for each in picked if source.random() < 0.9)).dungeon
        except Refusal:
            continue
        again(dungeon)
