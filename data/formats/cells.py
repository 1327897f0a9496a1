"""One cell's text or list, whether it came from a form, a spreadsheet or JSON."""

from rules import limits
from rules.language import later, tr
from rules.refusal import Refusal
from rules.secrecy import raw, split_outside
from rules.text import clean, clean_lines

_FAULTS = {
    "a name": (
        later("There is a list or block where a name belongs; write it as text."),
        later("The limit is {limit} characters in a name; shorten it."),
    ),
    "a list": (
        later("There is a list or block where a list belongs; write it as text."),
        later("The limit is {limit} characters in a list; shorten it."),
    ),
    "a description": (
        later("There is a list or block where a description belongs; write it as text."),
        later("The limit is {limit} characters in a description; shorten it."),
    ),
    "what it wants": (
        later("There is a list or block where what it wants belongs; write it as text."),
        later("The limit is {limit} characters in what it wants; shorten it."),
    ),
    "hit dice": (
        later("There is a list or block where hit dice belongs; write it as text."),
        later("The limit is {limit} characters in hit dice; shorten it."),
    ),
    "an entry": (
        later("There is a list or block where an entry belongs; write it as text."),
        later("The limit is {limit} characters in an entry; shorten it."),
    ),
    "a weight": (
        later("There is a list or block where a weight belongs; write it as text."),
        later("The limit is {limit} characters in a weight; shorten it."),
    ),
    "a roll": (
        later("There is a list or block where a roll belongs; write it as text."),
        later("The limit is {limit} characters in a roll; shorten it."),
    ),
}
"""By what a cell holds: that it is no text, and that it is too long."""


def text_of(value: object, limit: int, what: str) -> str:
    no_text, too_long = _FAULTS[what]
    if isinstance(value, list | dict):
        raise Refusal(tr(no_text))
    text = "" if value is None else clean(str(value))
    limits.up_to(len(text), limit, too_long)
    return text


def names_in(value: object, *separators: str) -> list[str]:
    if not isinstance(value, list):
        text = (
            clean_lines(value) if isinstance(value, str) else text_of(value, limits.TEXT, "a list")
        )
        value = [raw(each) for each in split_outside(text, "|".join(["[,;|\n]", *separators]))]
    names = (text_of(each, limits.NAME, "a name") for each in value)
    return [name for name in names if name.strip("-–—")]
