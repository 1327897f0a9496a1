"""Every marked sentence can be extracted and translated: a literal, with named blanks."""

import ast
from pathlib import Path
from string import Formatter

import pytest

from rules.language import tr, trn

ROOT = Path(__file__).parent.parent


def faults(source):
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in ("tr", "trn"):
            counted = call.func.id == "trn"
            if not fits(call.args[: 1 + counted], {each.arg for each in call.keywords}, counted):
                yield ast.unparse(call)


def fits(sentences, given, counted):
    if not all(isinstance(each, ast.Constant) for each in sentences):
        return False
    used = set()
    for sentence in sentences:
        for _, name, style, conversion in Formatter().parse(sentence.value):
            if style or conversion:
                return False
            used |= set() if name is None or (counted and name == "n") else {name}
    return used == given


def test_every_marked_sentence_is_a_literal_whose_blanks_match_its_arguments():
    paths = [
        path for top in ("bot", "cogs", "data", "rules") for path in (ROOT / top).rglob("*.py")
    ]
    sources = [path.read_text(encoding="utf-8") for path in paths]
    marked = [source for source in sources if "rules.language" in source]
    assert marked and [fault for source in marked for fault in faults(source)] == []


@pytest.mark.parametrize(
    "call",
    [
        'tr(f"Rolled {face}")',
        'tr("Rolled " + face)',
        'tr("Yes" if won else "No")',
        'tr("Rolled {face}")',
        'tr("Rolled", face=4)',
        'tr("Rolled {}", face=4)',
        'tr("Rolled {face:,}", face=4)',
        'tr("Rolled {face}", **faces)',
        'trn("{n} coin", "{n} coins for {who}", 2)',
    ],
)
def test_a_sentence_that_cannot_be_translated_is_found(call):
    assert list(faults(call))


def test_blanks_are_filled_once_and_numbers_get_commas():
    assert tr("{who} rolled {total}", who="{total}", total=1200) == "{total} rolled 1,200"
    coins = [trn("a coin", "{n} coins", n) for n in (0, 1, 1000)]
    assert coins == ["0 coins", "a coin", "1,000 coins"]
