"""Bytes to text, and the checks that every JSON file gets."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from data.formats.encoding import decode
from data.formats.json_file import check_format, read_json
from rules import limits
from rules.refusal import Refusal

SHAPES = [
    "name,hd\n{},2\n",
    "name,traits\n{},Big\n",
    'name,traits,hd,gear\n{},"Big, Quick",,Spear\nGhoul,,3,\n',
    '{{"kind": "adventurer", "name": "{}", "luck": 2}}',
    "name,hd\n" + "Rat,2\n" * 300 + "{},1\n" + "Bat,2\n" * 900,
]
ODD = "→←⚔☠│─😀🐺éΩ狼ب\u200b\x1b\x07Ã©Â£!@#$ab ,\n"


@given(st.text(st.sampled_from(ODD)) | st.text(st.characters(codec="utf-8", min_codepoint=33)))
@example("")
@example("é")
@example("ab")
@example("Ã©")
@example("name\nRat\x00Bat\x00")
@example("# coding: cp1252\nZoë")
@example("→←" * 100_000)
def test_valid_utf8_is_read_as_utf8_whatever_it_holds(text):
    for encoding in "utf-8", "utf-8-sig":
        assert decode(text.encode(encoding)) == text.lstrip("\ufeff")


@pytest.mark.parametrize("shape", SHAPES, ids=range(len(SHAPES)))
@pytest.mark.parametrize(
    "name", ["Zoë", "Łucja", "Þórður", "Fée à l'été", "Miller’s “boy”", "Rat ½"]
)
def test_unicode_is_read_however_it_was_saved(shape, name):
    text = shape.format(name)
    for encoding in "utf-16", "utf-16-le", "utf-16-be", "utf-32":
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("shape", SHAPES, ids=range(len(SHAPES)))
@pytest.mark.parametrize(
    ("name", "code_page"),
    [("Волк", "cp1251"), ("Łucja", "cp1250"), ("Zoë", "mac_roman"), ("Zoë", "cp1252")],
)
def test_an_old_code_page_is_refused(shape, name, code_page):
    with pytest.raises(Refusal, match="save it as UTF-8"):
        decode(shape.format(name).encode(code_page))


@pytest.mark.parametrize("depth", [limits.NESTING + 1, 900, 100_000])
@pytest.mark.parametrize(("opens", "closes"), [("[", "]"), ('{"a":', "}")])
def test_brackets_nest_only_so_deep(depth, opens, closes):
    deepest = opens * limits.NESTING + '"[[{{"' + closes * limits.NESTING
    assert read_json(deepest, "a file") == json.loads(deepest)
    with pytest.raises(Refusal, match="20 levels of brackets"):
        read_json(opens * depth + "1" + closes * depth, "a file")


@pytest.mark.parametrize("found", ["null", "one", 0, -1, 1.5, True, [1]])
def test_only_a_later_format_asks_for_an_upgrade(found):
    with pytest.raises(Refusal, match="not a valid format number; change it to 1"):
        check_format(found, 1)
    with pytest.raises(Refusal, match="upgrade"):
        check_format(2, 1)
    for fine in None, "", 1, "1", 1.0:
        check_format(fine, 1)
