"""How long players have to answer, as people type it."""

import re
from fractions import Fraction

from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.text import numbers_to, shorten

_UNITS = {
    name: minutes
    for names, minutes in {
        "m min mins minute minutes": 1,
        "h hr hrs hour hours": 60,
        "d day days": 24 * 60,
        "w wk wks week weeks": 7 * 24 * 60,
    }.items()
    for name in names.split()
}
_WORDS = {"a": "1", "an": "1", "half a": ".5", "half an": ".5"}
_WORDS |= {word: str(number) for word, number in numbers_to(10).items()}
# "1,000" and "1.000" are a thousand to some and one to others, so three decimals are not read.
_PART = re.compile(
    rf"(?:([0-9]{{1,9}}(?:[.,][0-9]{{1,2}})?|\.[0-9]{{1,2}}) ?|({'|'.join(_WORDS)}) )"
    r"([a-z]+)\.?,? ?(?:and )?"
)
_NONE = ("none", "never", "off", "no", "0")


def minutes_in(typed: str) -> int:
    """0 is no deadline."""
    text = typed.lower().removeprefix("in ")
    if text in _NONE:
        return 0
    parts = _PART.findall(text)
    units = [_UNITS.get(unit, 0) for *_, unit in parts]
    falling = units == sorted(set(units), reverse=True)
    if not parts or _PART.sub("", text) or not all(units) or not falling:
        raise Refusal(
            tr(
                "I cannot read “{typed}” as a length of time; "
                "write it as 30m, 24h, 2 days or none.",
                typed=shorten(typed),
            )
        )
    numbers = (Fraction(digits.replace(",", ".") or _WORDS[word]) for digits, word, _ in parts)
    minutes = round(sum(number * unit for number, unit in zip(numbers, units, strict=True)))
    if not limits.SOONEST <= minutes <= limits.LATEST * _UNITS["day"]:
        raise Refusal(
            tr(
                "A deadline must be from {minutes} minutes to {days} days away; "
                "write it as 30m, 24h, 2 days or none.",
                minutes=limits.SOONEST,
                days=limits.LATEST,
            )
        )
    return minutes
