"""Another game's measure of a monster, as a number of hit dice."""

import math
import re

HIT_POINTS_A_DIE = 4

NOTATION = (
    r"(?:[½¼]|1/[2348]|0[.,]\d{1,4}|\d{1,4}(?:[.,]\d{1,4}|d\d{1,3})?|d\d{1,3})"
    r"(?:\+\d{1,3}d\d{1,3}){0,3}(?:[+\-−–]\d{1,4})?\*{0,5}"
)
"""As in 4, 4+1, 9**, 1/2 or 7d8+14, with no spaces."""

_REMARK = re.compile(r" ?[(\[][^)\]]*[)\]]")
_POINTS = re.compile(r"(\d{1,5}) ?(?:hp|hit points?)")
_WHOLE = re.compile(
    rf"(?:hd|hit dic?e|level|lvl?)?[ :.]*({NOTATION})(?:[+*]| to \d+)? ?"
    r"(?:hd|hit dic?e|traits?|hp|hit points?)?[ *]*"
)
_DICE = re.compile(r"(\d{0,4})d\d")


def read(text: str) -> int | None:
    """None if it is not hit dice. A bonus, stars and remarks count for nothing."""
    text = re.sub(r" ?([+\-−–]) ?", r"\1", text.lower()).replace("+-", "-")
    text = re.sub(r"(?<=\d)(?:[+\-−–]\d+)? plus (?=\d+d\d)", "+", text)  # as for a werewolf
    if found := re.fullmatch(r"\d+ ?\((\d+d\d+(?:[+\-−–]\d+)?)\)", text):  # hit points first
        text = found[1]
    text = _REMARK.sub("", text).strip()
    if found := _POINTS.fullmatch(text):
        return of_hit_points(int(found[1]))
    if not (found := _WHOLE.fullmatch(text)):
        return None
    first = re.split(r"[+\-−–*.,]", found[1])[0]
    if "d" in first:
        return sum(int(number or 1) for number in _DICE.findall(found[1]))
    if not first.isdecimal() or re.match(r"0[.,]0*[1-9]", found[1]):
        return 1  # any part of a die
    return int(first)


def of_hit_points(hit_points: int) -> int:
    return max(math.ceil(hit_points / HIT_POINTS_A_DIE), 1)
