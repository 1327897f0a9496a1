"""One cell's text or list, whether it came from a form, a spreadsheet or JSON."""

from rules import limits
from rules.refusal import Refusal
from rules.secrecy import raw, split_outside
from rules.text import clean, clean_lines


def text_of(value: object, limit: int, what: str) -> str:
    if isinstance(value, list | dict):
        raise Refusal(f"There is a list or block where {what} belongs; write it as text.")
    text = "" if value is None else clean(str(value))
    limits.at_most(len(text), limit, f"characters in {what}", "shorten it")
    return text


def names_in(value: object, *separators: str) -> list[str]:
    if not isinstance(value, list):
        text = (
            clean_lines(value) if isinstance(value, str) else text_of(value, limits.TEXT, "a list")
        )
        value = [raw(each) for each in split_outside(text, "|".join(["[,;|\n]", *separators]))]
    names = (text_of(each, limits.NAME, "a name") for each in value)
    return [name for name in names if name.strip("-–—")]
