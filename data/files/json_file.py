"""JSON as people save and edit it, read into checked values."""

import json
import re
from collections.abc import Callable
from itertools import pairwise
from typing import Any, TypeVar

import msgspec

from data.files.encoding import unfenced
from rules import limits
from rules.refusal import Refusal
from rules.text import clean, fold, shorten

T = TypeVar("T")

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])', re.DOTALL)
_PLAIN_WORDS = {
    "`int`": "a whole number",
    "`float`": "a fraction",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a {…} block",
    "`$.": "“",
    "`$": "“",
}


def read_json(text: str, what: str, tidy: Callable[[str], str] = clean) -> Any:
    """The file's values, with every string tidied and every key in lower case."""
    text = unfenced(text)
    _check_nesting(text)
    try:
        return tidied(json.loads(text, strict=False, object_pairs_hook=_block), tidy)
    except json.JSONDecodeError as error:
        if not text.strip():
            raise Refusal(f"That file is empty; attach {what}.") from None
        curly = text[error.pos : error.pos + 1] in tuple("“”‘’")
        cause = "a curly quote where a straight one belongs" if curly else error.msg.lower()
        raise Refusal(
            f"That file is not {what}, as line {error.lineno} is not JSON ({cause}); "
            "mend it or export it again."
        ) from None
    except ValueError:
        raise Refusal("That file holds a number that is far too long; shorten it.") from None


def convert(value: Any, kind: type[T], where: str) -> T:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        cause = shorten(clean(str(error)), 200).replace(" - at ", " at ")
        for theirs, ours in _PLAIN_WORDS.items():
            cause = cause.replace(theirs, ours)
        cause = re.sub("`([^`]*)`", r"“\1”", cause).replace("`", "”")
        raise Refusal(f"{where} cannot be read ({cause[0].lower()}{cause[1:]}); mend it.") from None


def check_format(found: object, newest: int) -> None:
    if str(found).removesuffix(".0") not in {str(number) for number in range(1, newest + 1)}:
        raise Refusal(
            f"That file is in format “{shorten(str(found))}” and I read up to {newest}; "
            "ask the host to upgrade Rushlight."
        )


def file_name(name: str, suffix: str) -> str:
    """A name that is safe as an attachment and on any system."""
    words = (re.sub("[^a-z0-9]", "", fold(word)) for word in name.split())
    return f"{'-'.join(filter(None, words))[:40] or 'rushlight'}-{suffix}"


def _check_nesting(text: str) -> None:
    depth = 0
    for found in _STRING_OR_BRACKET.finditer(text):
        if found.lastindex:
            depth += 1 if found[1] else -1
            limits.at_most(
                depth, limits.NESTING, "levels of brackets", "check it is the right file"
            )


def _block(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    block = {clean(key).lower(): value for key, value in pairs}
    if len(block) < len(pairs):
        keys = sorted(clean(key).lower() for key, _ in pairs)
        twice = next(key for key, following in pairwise(keys) if key == following)
        raise Refusal(f"That file gives “{shorten(twice)}” twice in one place; remove one.")
    return block


def tidied(value: Any, tidy: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: tidied(each, tidy) for key, each in value.items()}
    if isinstance(value, list):
        return [tidied(each, tidy) for each in value]
    return tidy(value) if isinstance(value, str) else value
