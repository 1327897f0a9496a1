"""A bestiary is read by the referee's examples."""

import pytest

from data.formats.bestiaries import examples
from data.formats.bestiaries.examples import Told
from rules.refusal import Refusal
from tests.data.test_asking import npcs, xlsx

MEANT = {"Bog Hound": 2, "Eel": 1, "Old Troll": 5}


def read(file, name, *told):
    return examples.read(file if isinstance(file, bytes) else file.encode(), name, Told(*told))


def strengths(*given):
    return {each.name: len(each.traits) for each in read(*given).entries}


@pytest.mark.parametrize(
    "block",
    [
        "## {name}\nIt bites.\n\nMight: 9, Pluck: {n}\n### Lair\nMud.\n",
        "## {name} 13\nPluck {n}\n",
        "## {name} (lone, sly)\nPluck {n}\n",
        "## 4. {name} - a beast\nPluck = {n}\n",
        "{name}\nA beast of the fen\nMight 9\nPluck {n}\nIt bites.\n",
        "{name}: Might 9, Pluck {n}. It bites.",
        "Foe: {name}\nPluck: {n}\n",
        "**{name}**\n\nBite (d6) {n} Pluck 9 Armour\n",
        "| {name} | |\n|-|-|\n| Might | 9 |\n| Pluck | {n} |\n",
        "## {name}\n| Might | Pluck | Pace |\n|-|-|-|\n| 9 | {n} | 7 |\n",
    ],
)
def test_one_example_finds_the_rest(block):
    file = "\n".join(block.format(name=name, n=n) for name, n in MEANT.items())
    file = f"# The fen\n\nThese live here.\n\n{file}"
    assert strengths(file, "x.md", ["bog hound"], "Pluck", "dice") == MEANT


def test_a_key_is_a_label():
    blocks = (
        f'{{"id": "x{n}", "called": "{e}", "body": {{"sap": {4 * n}}}}}' for e, n in MEANT.items()
    )
    assert strengths(f"[{', '.join(blocks)}]", "x.json", ["Eel"], "sap", "points") == MEANT


def test_a_column_is_found_in_each_sheet_and_those_with_no_figure_are_named():
    file = xlsx(
        Fen=[["Tier", "Foe", "Sap"], [1, "Bog Hound", 8, "a note"], [1, "Eel", 3], [2, "Wisp"]],
        Hill=[["Foe", "Sap"], ["Old Troll", 20]],
    )
    told = ["Eel"], "Sap", "points"
    assert strengths(file, "x.xlsx", *told) == MEANT
    assert "Skipped, with no stat line: “Wisp”" in read(file, "x.xlsx", *told).notes


@pytest.mark.parametrize(
    ("told", "said"), [((["Newt"],), "no monsters like"), ((["Eel"], "Sap", "dice"), "no figure")]
)
def test_what_the_file_lacks_is_refused(told, said):
    with pytest.raises(Refusal, match=said):
        read("# Eel\nPluck 1\n# Pike\nPluck 2", "x.md", *told)


def test_a_namesake_with_figures_keeps_the_name():
    assert npcs("name,hp,lair\nEel,,Mud\nEel,12,Weir", "x.csv") == {"Eel": 3, "Eel #2": 1}


def test_a_block_with_one_key_is_not_the_header_of_the_rest():
    blocks = "".join(f"  {e}: {{text: [Sly, Sap {n}]}}\n" for e, n in MEANT.items())
    got = read(
        f"Fen:\n  Foreword: {{text: [Be warned]}}\n{blocks}", "x.yaml", ["Eel"], "Sap", "dice"
    )
    assert {each.name: len(each.traits) for each in got.entries} == MEANT
    assert not any("warned" in each.description for each in got.entries)


def test_a_column_of_die_sizes_is_not_hit_dice():
    rows = "".join(f"Eel {'ABCDEFGHIJKL'[n]},{(6, 8, 10)[n % 3]},2\n" for n in range(12))
    assert set(npcs(f"name,hd,level\n{rows}", "x.csv").values()) == {2}


def test_unlabelled_dice_after_their_mean_are_hit_dice():
    file = "Bog Hound;sly;12;9;2d8\nEel;wet;11;4;1d6+1\nOld Troll;big;15;32;5d10+5"
    assert npcs(file, "x.csv", "Column 1") == MEANT


def test_columns_of_one_name_are_told_apart_by_their_headings():
    grid = "## {}\n| | Young | Old |\n|-|-|-|\n| HD | 1 | 3 |\n| AC | 7 | 5 |\n\n"
    meant = {"Young (Eel)": 1, "Old (Eel)": 3, "Young (Troll)": 1, "Old (Troll)": 3}
    assert npcs(grid.format("Eel") + grid.format("Troll"), "x.md") == meant
