"""How long players have to answer, as people type it."""

import re
from fractions import Fraction
from typing import NamedTuple

from rules import limits, vocabulary
from rules.language import tr
from rules.refusal import Refusal
from rules.text import numbers_to, shorten
from rules.vocabulary import and_pattern, either, for_each_table, known_as

_HOUR, _DAY = 60, 24 * 60


class _Grammar(NamedTuple):
    units: dict[str, int]
    numbers: dict[str, Fraction]
    start: re.Pattern[str]
    part: re.Pattern[str]


@for_each_table
def _grammar() -> _Grammar:
    units = {
        1: known_as("m, min, mins, minute, minutes", sure=True),
        _HOUR: known_as("h, hr, hrs, hour, hours", sure=True),
        _DAY: known_as("d, day, days", sure=True),
        7 * _DAY: known_as("w, wk, wks, week, weeks", sure=True),
    }
    whole = {**vocabulary.numbers(True), **numbers_to(10), "a": 1, "an": 1}
    numbers = {word: Fraction(number) for word, number in whole.items()}
    numbers |= dict.fromkeys(known_as("half a, half an", sure=True), Fraction(1, 2))
    # "1,000" and "1.000" are a thousand to some and one to others, so three decimals are not read.
    part = (
        rf"(?:([0-9]{{1,9}}(?:[.,][0-9]{{1,2}})?|\.[0-9]{{1,2}}) ?|({either(numbers)})[ -])"
        rf"([^\W\d_]+)\.?,? ?(?:{and_pattern(sure=True)} )?"
    )
    return _Grammar(
        {name: minutes for minutes, names in units.items() for name in names},
        numbers,
        re.compile(f"^{either(known_as('in', sure=True))} "),
        re.compile(part),
    )


def minutes_in(typed: str) -> int:
    """0 is no deadline."""
    grammar = _grammar()
    text = grammar.start.sub("", typed.lower())
    if text in known_as("none, never, off, no, 0", sure=True):
        return 0
    parts = grammar.part.findall(text)
    units = [grammar.units.get(unit, 0) for *_, unit in parts]
    falling = units == sorted(set(units), reverse=True)
    if not parts or grammar.part.sub("", text) or not all(units) or not falling:
        raise Refusal(
            tr(
                "I cannot read “{typed}” as a length of time; "
                "write it as 30m, 24h, 2 days or none.",
                typed=shorten(typed),
            )
        )
    numbers = (
        Fraction(digits.replace(",", ".") or grammar.numbers[word]) for digits, word, _ in parts
    )
    minutes = round(sum(number * unit for number, unit in zip(numbers, units, strict=True)))
    if not limits.SOONEST <= minutes <= limits.LATEST * _DAY:
        raise Refusal(
            tr(
                "A deadline must be from {minutes} minutes to {days} days away; "
                "write it as 30m, 24h, 2 days or none.",
                minutes=limits.SOONEST,
                days=limits.LATEST,
            )
        )
    return minutes
