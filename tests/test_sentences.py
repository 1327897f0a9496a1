"""Every marked sentence can be extracted and translated: a literal, with named blanks."""

import ast
from string import Formatter

import pytest

from rules.language import tr, trn
from scripts.sentences import marks, sources

STORED = ast.Name | ast.Attribute | ast.Subscript | ast.Call


def faults(tree):
    for name, call, sentences in marks(tree):
        if not fits(name, sentences, {each.arg for each in call.keywords}):
            yield ast.unparse(call)


def fits(name, sentences, given):
    if name in ("known_as", "in_each"):  # lists of words, which have no blanks
        return isinstance(sentences[0], ast.Constant | ast.Name)
    if not all(isinstance(each, ast.Constant) for each in sentences):
        # One from `later`, as mypy checks.
        return name in ("tr", "up_to") and isinstance(sentences[0], STORED)
    blanks = [each[1:] for one in sentences for each in Formatter().parse(one.value)]
    if any(style or conversion for _, style, conversion in blanks):
        return False
    used = {blank for blank, _, _ in blanks} - {None}
    free = {"trn": {"n"}, "up_to": {"limit", "remedy"}, "later": used - {""}}.get(name, set())
    return used - free == given - free


def test_every_marked_sentence_is_a_literal_whose_blanks_match_its_arguments():
    trees = [tree for _, tree in sources()]
    assert trees and [fault for tree in trees for fault in faults(tree)] == []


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
    assert list(faults(ast.parse(call)))


def test_blanks_are_filled_once_and_numbers_get_commas():
    assert tr("{who} rolled {total}", who="{total}", total=1200) == "{total} rolled 1,200"
    coins = [trn("a coin", "{n} coins", n) for n in (0, 1, 1000)]
    assert coins == ["0 coins", "a coin", "1,000 coins"]
