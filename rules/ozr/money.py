"""Coins as they are written, in any language."""

import re

from rules.language import spoken
from rules.vocabulary import either, for_each_table, in_each, known_as


def pattern() -> str:
    """What follows an amount."""
    words = known_as("coin, coins, gp, gold, gold piece, gold pieces, gold coin, gold coins")
    return either([*known_as("c"), *words]) + r"\.?"


def tag(worth: int) -> str:
    """As in "(50c)", for a name that is stored."""
    table = spoken().table
    short = [word.text for word in in_each("c").get(table.code, ())]
    return f"({table.number(worth)}{f' {short[0]}' if short else 'c'})"


def untagged(name: str) -> str:
    return _tag().sub("", name) if name.endswith(")") else name


@for_each_table
def _tag() -> re.Pattern[str]:
    return re.compile(rf"(?i) \(\d[\d,.\s]*{either(known_as('c', sure=True))}\)$")
