"""The one reader of Markdown."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from data.formats import outline
from data.formats.roll_tables.reading import as_file
from rules.tables.building import weighed
from tests.reading import read_file


def read(text):
    return [(b.kind, b.first, "\n".join(b.lines).strip()) for b in outline.blocks(text.split("\n"))]


def test_blocks_keep_their_lines_and_numbers():
    text = "---\na: b\n---\n##Crypt\n2d6*10 and 1d4*5\n<!-- x\n-->\n> Cold\n\n"
    text += "- a\n\n|a|\n|-|\n|b|c|\nEnd"
    assert read(text) == [
        ("heading", 4, "Crypt"),
        ("paragraph", 5, "2d6*10 and 1d4*5"),
        ("quote", 8, "> Cold"),
        ("list", 10, "- a"),
        ("table", 12, "|a|\n|-|\n|b|c|"),
        ("paragraph", 15, "End"),
    ]


@pytest.mark.parametrize(
    ("text", "headings"),
    [
        ("Crypt\n---\nCold", ["Crypt"]),
        ("It is cold.\n---", []),
        ("Rain\n---\nSun\n---\nFog", []),
        ("#tag\n\n#Wheel room", ["Wheel room"]),
        ("```markdown\n# Crypt #2\n```", ["Crypt #2"]),
    ],
)
def test_what_is_a_heading(text, headings):
    assert [lines for kind, _, lines in read(text) if kind == "heading"] == headings


@pytest.mark.parametrize(
    ("row", "cells"),
    [
        ("|1||b|", ["1", "", "b"]),
        ("||a||", ["", "a", ""]),
        ("|1|a ||x|y|||b|", ["1", "a ||x|y||", "b"]),
        (r"1|[[a|b]]|c \| d", ["1", "[[a|b]]", "c | d"]),
    ],
)
def test_two_bars_are_an_empty_cell_or_a_secret(row, cells):
    assert outline.cells_of(row, 3) == cells


@given(st.lists(st.sampled_from([*"*_`\\[]()#>-|!a1. ", "<br>", "<!--"]), max_size=9).map("".join))
@example("see [map](p.4)")
@example("*Do not* open it")
def test_escaped_text_is_read_back(text):
    text = text.strip()
    assert outline.unstyled(outline.escaped(text)) == text
    (cell,) = outline.cells_of(f"| {outline.cell(text)} |", 1)
    assert outline.unstyled(cell) == text


def test_styles_in_an_entry_survive_a_tables_file():
    texts = "see [map](p.4)", "*Do not* open it\n# 2 \\* <br>\n||a|| <!-- b", "2d6*10 and 1d4*5"
    table = weighed("Notes", [("Line", text) for text in texts]).table
    assert read_file(as_file(table), "x.md").drafts[0].table == table
