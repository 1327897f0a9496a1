"""JSON as people save and edit it, read into checked values."""

import itertools
import json
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any, TypeVar

import msgspec

from data.formats.encoding import unfenced
from rules import limits
from rules.language import later, tr
from rules.refusal import Refusal
from rules.text import clean, fold, shorten

T = TypeVar("T")

# For msgspec's own messages, which are in English whatever the language.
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
_NOT_JSON = {
    "an export": later(
        "That file is not an export, as line {line} is not JSON ({cause}); "
        "correct that line or export it again."
    ),
    "a campaign": later(
        "That file is not a campaign, as line {line} is not JSON ({cause}); "
        "correct that line or export it again."
    ),
    "a table": later(
        "That file is not a table, as line {line} is not JSON ({cause}); "
        "correct that line or export it again."
    ),
    "a list of entries": later(
        "That file is not a list of entries, as line {line} is not JSON ({cause}); "
        "correct that line or export it again."
    ),
    "a dungeon's JSON": later(
        "That file is not a dungeon's JSON, as line {line} is not JSON ({cause}); "
        "correct that line or export it again."
    ),
    "a character sheet": later(
        "That file is not a character sheet, as line {line} is not JSON ({cause}); "
        "correct that line or export it again."
    ),
}
_EMPTY = {
    "a campaign": later("That file is empty; attach a campaign."),
    "a character sheet": later("That file is empty; attach a character sheet."),
}
# Files kept by hand often end a list with a comma, which JSON forbids.
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]++|\\.)*+"?)|,(?=\s*+[\]}])', re.DOTALL)


def is_json(text: str) -> bool:
    """Whether it starts as JSON does, after any comments."""
    return bool(re.match(r'\s*+(?://.*+\s*+)*+(?:\{\s*+["“}/]|\[\s*+[{\]"])', text))


def read_json(text: str, what: str, tidy: Callable[[str], str] = clean) -> Any:
    """The file's values, with every string tidied and every key in lower case."""
    text, blocks = unfenced(text), itertools.count(1)

    def block(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        limits.up_to(
            next(blocks),
            limits.BLOCKS,
            "The limit is {limit} entries, items and other {{…}} blocks in a file; "
            "check it is the right file.",
        )
        return _block(pairs)

    try:
        return tidy_in_place(json.loads(text, strict=False, object_pairs_hook=block), tidy)
    except json.JSONDecodeError as error:
        if not text.strip() and what in _EMPTY:
            raise Refusal(tr(_EMPTY[what])) from None
        curly = text[error.pos : error.pos + 1] in tuple("“”‘’")
        cause = tr("a curly quote where a straight one belongs") if curly else error.msg.lower()
        raise Refusal(tr(_NOT_JSON[what], line=str(error.lineno), cause=cause)) from None
    except RecursionError:  # far deeper than the limit, so the parser gave up first
        raise _too_deep() from None
    except ValueError:
        raise Refusal(tr("That file holds a number that is far too long; shorten it.")) from None


def convert(value: Any, kind: type[T], where: str) -> T:
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        what, at, field = clean(str(error)).rpartition(" - at ")
        cause = f"{shorten(what, 100)} at {shorten(field, 100)}" if at else shorten(field, 200)
        for theirs, ours in _PLAIN_WORDS.items():
            cause = cause.replace(theirs, ours)
        cause = re.sub("`([^`]*)`", r"“\1”", cause).replace("`", "”")
        raise Refusal(
            tr(
                "{where} cannot be read ({cause}); correct that and try again.",
                where=where,
                cause=cause[0].lower() + cause[1:],
            )
        ) from None


def check_format(found: object, newest: int) -> None:
    """An empty `format` is as good as none."""
    number = "1" if found in (None, "") else str(found).removesuffix(".0")
    if not re.fullmatch("[1-9][0-9]{0,8}", number):
        raise Refusal(
            tr(
                "That file's “format” is “{number}”, which is not a valid format number; "
                "change it to {newest} or export the file again.",
                number=shorten(number),
                newest=newest,
            )
        )
    if int(number) > newest:
        raise Refusal(
            tr(
                "That file is in format “{number}” and I read up to {newest}; "
                "ask the host to upgrade Rushlight.",
                number=number,
                newest=newest,
            )
        )


def file_name(name: str, suffix: str) -> str:
    """A name that is safe as an attachment and on any system."""
    words = (re.sub("[^a-z0-9]", "", fold(word)) for word in name.split())
    return f"{'-'.join(filter(None, words))[:40] or 'rushlight'}-{suffix}"


def _too_deep() -> Refusal:
    return Refusal(
        tr(
            "The limit is {nesting} levels of brackets; check it is the right file.",
            nesting=limits.NESTING,
        )
    )


@lru_cache(256)
def _key(typed: str) -> str:
    return clean(typed).lower()


def _block(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    block = {_key(key): value for key, value in pairs}
    if len(block) < len(pairs):
        keys = sorted(_key(key) for key, _ in pairs)
        twice = next(key for key, following in pairwise(keys) if key == following)
        raise Refusal(
            tr("That file gives “{name}” twice in one place; remove one.", name=shorten(twice))
        )
    return block


def tidy_in_place(value: Any, tidy: Callable[[str], str], depth: int = 1) -> Any:
    """Tidy every string. It works in place, as a copy would double a large campaign's memory."""
    if not isinstance(value, (dict, list)):
        return tidy(value) if isinstance(value, str) else value
    if depth > limits.NESTING:
        raise _too_deep()
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        value[key] = tidy_in_place(each, tidy, depth + 1)
    return value


def mended(text: str) -> str:
    """With no comma after a last item. A compendium, with a block on each line, is a list."""
    text = _STRING_OR_LAST_COMMA.sub(lambda found: found[1] or "", text)
    return "[" + text.replace("}\n{", "},\n{") + "]" if "}\n{" in text else text
