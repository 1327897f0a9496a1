"""Another game's stat line, such as "AC 7, HD 2, hp 9, ML 12", of which OZR needs the strength."""

import re
from typing import NamedTuple

from rules.ozr import hit_dice

_LABELS = {
    "hd": "hd|hit dic?e",
    "hp": "hp|hit points?",
    "other": "ac|armou?r(?: class)?|ml|morale|mv|thac0|str|dex|wil",
}
_LABEL = "|".join(f"(?P<{name}>{words})" for name, words in _LABELS.items())
_FIGURE = rf"(?P<figure>{hit_dice.NOTATION})"
_STYLES = (
    # Not in "animated armor 2hd", where the figure is the next word's.
    re.compile(rf"(?ai)\b(?:{_LABEL})(?: ?::?|\.)? ?{_FIGURE}(?!\d| ?hd\b(?![:.]? ?\d))"),
    re.compile(rf"(?ai)(?<![\w/+-]){_FIGURE} ?(?:{_LABEL})\b"),
)
_ROLLED = re.compile(r"(?i) ?\((\d{0,3}d\d{1,3}) ?(?:[+\-−–] ?\d{1,4})?\)")
_MORE = re.compile(r" plus \d{1,3}d\d{1,3}")
_LEVEL = re.compile(r"\bLV[:.]? ?(\d{1,2})\b")
BRACKETS = re.compile(r"\((?:[^()]|\([^()]*+\))*+\)")


class Stats(NamedTuple):
    start: int
    hit_dice: int


def find(text: str) -> Stats | None:
    """Two kinds of figure or more, with hit dice or hit points among them."""
    runs = sorted(filter(None, (list(each.finditer(text)) for each in _STYLES)), key=_start)
    # "6 HP 2 Armor" can be read either way, so the first figure sets the style.
    found = [each for run in runs for each in run]
    labels = {(each["hd"] or each["hp"] or each["other"]).lower() for each in found}
    strength = [each for label in ("hd", "hp") for each in found if each[label]]
    if len(labels) < 2 or not strength:
        return None
    best = strength[0]
    figure = rolled[1] if (rolled := _ROLLED.match(text, best.end())) else best["figure"]
    figure += more[0] if (more := _MORE.match(text, best.end())) else ""
    number = hit_dice.read(f"{figure} hp" if best["hp"] and figure.isdecimal() else figure)
    if best["hp"] and not rolled:
        number = level(text[best.end() : best.end() + 300]) or number
    return None if number is None else Stats(found[0].start(), number)


def level(text: str) -> int | None:
    """As in Shadowdark, whose monsters have a die for each."""
    return max(int(found[1]), 1) if (found := _LEVEL.search(text)) else None


def reduced(text: str) -> str:
    """With each stat line in brackets cut down to its hit dice."""

    def strength(brackets: re.Match[str]) -> str:
        stats = find(brackets[0])
        return f"({stats.hit_dice}hd)" if stats else brackets[0]

    return BRACKETS.sub(strength, text)


def _start(run: list[re.Match[str]]) -> int:
    return run[0].start()
