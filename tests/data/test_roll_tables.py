"""Random tables as people type, paste and save them."""

import json

import pytest
from msgspec.structs import replace

from data import content
from data.formats.roll_tables import lists
from data.formats.roll_tables.reading import as_file
from rules import limits
from rules.refusal import Refusal
from tests.reading import read_file, read_typed
from tests.test_docs import blocks


def brief(ctx):
    return " / ".join([ctx.dice, *(f"{r.low}-{r.high} {r.entry}" for r in ctx.rows)])


def read(text, name="omens.txt"):
    return {d.table.name: brief(d.table) for d in read_file(text.encode(), name).drafts}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("omens.txt", "1-3: Rain, cold\n4. Sun"),
        ("omens.txt", "d4\r\n01–03 Rain, cold\r\n\r\n4 Sun\r\n"),
        ("omens.txt", "d4 Result\n1-3 - Rain,\ncold\n4 - Sun"),
        ("omens.txt", "- Rain, cold ^3\n- Sun"),
        ("omens.txt", "1-3\tRain, cold\n4\tSun"),
        ("omens.txt", "```\nRoll 1d4:\n3 or less) Rain, cold\n4+) Sun\n```"),
        ("omens.csv", '1-3,"Rain, cold"\n4,Sun'),
        ("omens.csv", "\ufeffsep=;\nResult;D4\nSun;4.0\n;\nRain, cold;1 to 3"),
        ("omens.csv", 'Entry,Weight\n"Rain, cold",3\nSun,1\nTotal,4'),
        ("x.csv", 'By me,\nOmens,\nd4,Omen\n1-3,"Rain, cold"\nd4,Omen\n4,Sun'),
        ("x.md", "# Omens\n| | |\n|-|-|\n|**d4**|**Omen**|\n|**1-3**|*Rain*, cold|\n|**4**|Sun|"),
        (
            "x.md",
            "---\ntitle: x\n---\nOmens\n===\n`dice: 1d4` | Omen\n--|--\n1-3|Rain, cold\n4|Sun",
        ),
        ("x.md", "## Omens (d4)\n\n* 1-3: [Rain](rain.md), cold\n\n* 4: Sun"),
        ("x.md", "# Omens\n|d4|Omen|d4|Omen|\n|-|-|-|-|\n|1-3|Rain, cold|4|Sun|"),
        ("x.json", '// mine\n{"name":"Omens","results":[{"text":"Rain, cold","weight":3},"Sun"]}'),
    ],
)
def test_every_way_to_write_one_table(name, text):
    assert read(text, name) == {"Omens": "d4 / 1-3 Rain, cold / 4-4 Sun"}


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("2 wolves\n3 bandits\n4 orcs", "d3 / 1-1 2 wolves / 2-2 3 bandits / 3-3 4 orcs"),
        ("1 ogre\n2-8 wolves\n5 rats", "d3 / 1-1 1 ogre / 2-2 2-8 wolves / 3-3 5 rats"),
        ("Name, rank\nRain, cold", "d2 / 1-1 Name, rank / 2-2 Rain, cold"),
        ("1,000 ants\n2,000 bees", "d2 / 1-1 1,000 ants / 2-2 2,000 bees"),
        ("1. a\n1. b", "d2 / 1-1 a / 2-2 b"),
        ("2-6: a\n7-12: b", "2d6 / 2-6 a / 7-12 b"),
        ("11-36: a\n41-66: b", "d66 / 11-36 a / 41-66 b"),
        ("d66\n1-33: a\n34-66: b", "1d66 / 1-33 a / 34-66 b"),
        ("d44\n11-24: a\n31-44: b", "d4*10+d4 / 11-24 a / 31-44 b"),
        ("d%\n01-95: a\n96-00: b", "d100 / 1-95 a / 96-100 b"),
        ("d10\n1-9: a\n0: b", "d10 / 1-9 a / 10-10 b"),
        ("2d2\na\nb\nc", "2d2 / 2-2 a / 3-3 b / 4-4 c"),
        ("75% a\n25%: b", "d100 / 1-75 a / 76-100 b"),
        ("a\n  more\nb", "d2 / 1-1 a\nmore / 2-2 b"),
        ("1d4\n2d6", "d2 / 1-1 1d4 / 2-2 2d6"),
    ],
)
def test_typed_lines(text, meant):
    (draft,) = read_typed(text, "Omens").drafts
    assert brief(draft.table) == meant
    assert read_typed(lists.written(draft.table), "Omens").drafts[0].table == draft.table


def test_columns():
    assert read("Land,d2,What\nFen,1,a\n,2,b\nHill,1,c\n,2,d", "x.csv") == {
        "Fen": "d2 / 1-1 a / 2-2 b",
        "Hill": "d2 / 1-1 c / 2-2 d",
    }
    assert read("What,Fen,Hill\na,1-2,—\nb,3-4,1-6", "met.csv") == {
        "Met: Fen": "d4 / 1-2 a / 3-4 b",
        "Met: Hill": "d6 / 1-6 b",
    }
    assert read("d2,Foes,Result\n1,2 rats,a\n2,,b", "x.csv") == {
        "X": "d2 / 1-1 a\nFoes: 2 rats / 2-2 b"
    }
    assert read("Foes,Result,d2\n2 rats,a,1\n,b,2", "x.csv") == {
        "X": "d2 / 1-1 a\nFoes: 2 rats / 2-2 b"
    }
    assert read("d2,Item,Price\n1,a,1\n2,b,2", "x.csv") == {
        "X": "d2 / 1-1 Item: a\nPrice: 1 / 2-2 Item: b\nPrice: 2"
    }
    assert read("# X\nRoll each column.\n\n|d2|Hat|Coat|\n|-|-|-|\n|1|a|b \\| c|\n|2|d|e|") == {
        "X": "d1 / 1-1 Hat: [[X: Hat]]\nCoat: [[X: Coat]]",
        "X: Hat": "d2 / 1-1 a / 2-2 d",
        "X: Coat": "d2 / 1-1 b | c / 2-2 e",
    }


def test_foundry_of_old_and_new():
    results = [
        {
            "type": 0,
            "text": "<p>[[/r 1d4]] <b>rats</b> &amp; @UUID[A.b]{a cat}</p>",
            "range": [1, 2],
        },
        {"type": "text", "name": "Owl", "description": "[[1d6HD]]", "weight": 9, "range": [3, 3]},
        {"type": "document", "name": "Gems", "documentUuid": "RollTable.x", "range": [4, 4]},
        {"type": 1, "text": "Opal", "collection": "Item", "range": [4, 4]},
    ]
    file = {"name": "Omens", "formula": "1d5", "replacement": False, "results": results}
    (table, _), *_ = read_file(json.dumps(file).encode(), "x.json").drafts
    assert brief(table) == "d5 / 1-2 [[1d4]] rats & a cat / 3-3 Owl\n[[1d6]]HD / 4-4 [[Gems]]\nOpal"
    assert (table.deck, table.again, table.nested) == (True, True, ("Gems",))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("x.txt", "1-3: a\n\n3-4: b", "Line 3 overlaps line 1"),
        ("x.txt", "1-3: a\n6-4: b", "Line 2 has a range that runs backwards"),
        ("x.txt", "1-3: a\n4+: b", "Line 2 has “4+”; name the dice"),
        ("x.txt", "a\n[[500d6]]", "Line 2 has dice that I cannot roll"),
        ("x.txt", "50% a\n20% b", "add up to 70%"),
        ("x.csv", "d6,What\n2-Jan,a\n3-6,b", "Line 2 has “2-Jan” for a roll"),
        ("x.csv", "d2,What\n1,a\n2,b, c", "Line 3 has more cells"),
        ("x.csv", "What,Weight\na,1\nb,lots", "Line 3 has “lots” for a weight"),
        ("x.md", "# X\n|d2|What|\n|-|-|\n|1|a|\n|2||", "Line 5 has a roll and no entry"),
        ("x.json", '{"name":"X","results":[{"text":"a","range":[1,"x"]}]}', "X: Result 1 has “x”"),
        ("x.json", '{"name": "X",\n"results": [', "line 2 is not JSON"),
        ("x.txt", "", "no table"),
        ("x.txt", "a" * (limits.TABLE_ENTRY + 1), "Line 1 is over the limit"),
        ("x.txt", "a\n" * (limits.TABLE_ROWS + 1), "limit is 20,000"),
        ("x.txt", "\n" * (limits.TABLE_LINES + 1), "limit is 100,000"),
        ("x.md", "|a" * 31 + "|", "limit is 30 columns"),
        ("x.txt", "".join(f"[[d{n + 2}]]\n" for n in range(301)), "limit is 300"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_gives_line_and_cause(name, text, cause):
    with pytest.raises(Refusal) as refusal:
        read(text, name)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "text", "note"),
    [
        ("x.txt", "1: a\n2: b\nc", "rest of the entry above: 3."),
        ("x.txt", "d6\na\nb", "rolled on d2 and not on d6"),
        ("x.csv", "n/a,a\n2,b\n3,c", "Line 1 is taken as the columns' names"),
        ("x.md", "# A\n|d1|B|\n|-|-|\n|1|a|\n# Notes\n- b\n- c", "Skipped 2 lines"),
        ("x.md", "# A\n- a\n# A\n- b", "named A 2"),
    ],
)
def test_what_is_assumed_is_said(name, text, note):
    assert note in " ".join(read_file(text.encode(), name).notes)


def test_a_table_comes_back_from_its_file_and_its_form():
    odd = read_typed("*a* [b](c)\n  _d_ | e\n3 rats", "Odd").drafts[0].table
    for table in odd, *content.tables():
        assert read_file(as_file(table), "x.md").drafts[0].table == table
        typed = read_typed(lists.written(table), table.name).drafts[0].table
        assert typed == replace(table, description="", deck=False)


def test_the_manuals_example_is_read_whole():
    drafts, notes = read_file(blocks("markdown tables")[0].encode(), "x.md")
    assert ([(d.table.size, d.table.deck) for d in drafts], notes) == ([(2, False), (2, True)], [])


def test_a_line_above_the_bullets_is_no_entry():
    assert read("Trinkets\n- Eye\n- Frog") == {"Omens": "d2 / 1-1 Eye / 2-2 Frog"}


def test_rolls_that_a_spreadsheet_made_scientific_are_refused():
    with pytest.raises(Refusal, match=r"Line 1 has “1E\+00” for a roll"):
        read("1E+00,Rain\n2E+00,Sun", "omens.csv")
