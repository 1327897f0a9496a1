"""Text as people type it: made safe to keep, and matched by name."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import TypeVar

from rules.refusal import Refusal, Remedy

T = TypeVar("T")

_LINE_ENDS = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
# Direction marks would reorder our own words around a name.
_INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_IGNORED_IN_NAMES = re.compile("[\\s'‘’ʼ`´\"“”\\-‐–—\u0300-\u036f\ufe0f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SHOWN_CANDIDATES = 8
# What comes before the ending, the ending, and what it stands for.
_PLURALS = (
    ("(ol|el|ie|ar|al)", "ves", "f"),
    ("(ni|wi)", "ves", "fe"),
    ("(ch|sh|ss|x|o)", "es", ""),
    ("(?<!mb)", "ies", "y"),
    ("[^s]", "s", ""),
    ("", "men", "man"),
    ("", "mice", "mouse"),
)


def clean_lines(text: str) -> str:
    """Text with plain line ends and nothing that a database, terminal or card would obey.

    All outside text passes through here or `clean`. Cards rely on it, as they mark their own
    styles with control characters.
    """
    text = _INVISIBLE.sub("", _LINE_ENDS.sub("\n", text)).replace("\t", " ")
    return _UNPRINTABLE.sub("\ufffd", text)


def clean(text: str) -> str:
    """Clean text on one line."""
    return " ".join(clean_lines(text).split())


def shorten(text: str, width: int = 40) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


@lru_cache(4096)
def fold(name: str) -> str:
    """A name without its case, accents, spacing, hyphens and apostrophes."""
    bare = unicodedata.normalize("NFKD", _IGNORED_IN_NAMES.sub("", name)).casefold()
    return _IGNORED_IN_NAMES.sub("", bare).translate(_PLAIN_LETTERS) or name


def matches(typed: str, things: Iterable[T], name: Callable[[T], str] = str) -> list[T]:
    """The best tier of matches: as typed, then the same name, then names that start so."""
    wanted = fold(typed)
    near = [thing for thing in things if fold(name(thing)).startswith(wanted)]
    same = [thing for thing in near if fold(name(thing)) == wanted]
    return [thing for thing in same if name(thing) == typed] or same or near


def find(
    typed: str,
    things: Iterable[T],
    missing: str,
    name: Callable[[T], str] = str,
    remedy: Remedy | None = None,
) -> T:
    """The one thing that a name means. `missing` is the refusal, as "cause; next step."."""
    things = list(things)
    tries = (matches(spelling, things, name) for spelling in (typed, *singulars(typed)))
    found = next(filter(None, tries), None) or _by_later_word(typed, things, name)
    if not found:
        known = {fold(name(thing)): name(thing) for thing in things}
        near = [known[each] for each in get_close_matches(fold(typed), known, 1, 0.7)]
        if near:
            raise Refusal(f"{missing.rpartition(';')[0]}; did you mean {near[0]}?")
        raise Refusal(missing, remedy=remedy)
    if len(found) > 1:
        names = [name(thing) for thing in found[:_SHOWN_CANDIDATES]]
        if len(found) > len(names):
            names.append(f"{len(found) - len(names)} more")
        raise Refusal(f"“{typed}” could be {listed(names, 'or')}; type the one you mean.")
    return found[0]


def _by_later_word(typed: str, things: list[T], name: Callable[[T], str]) -> list[T]:
    """So that "boar" finds a thorn boar."""
    return [thing for thing in things if matches(typed, name(thing).split()[1:])]


def listed(words: Sequence[str], last: str = "and") -> str:
    """As in "a, b and c"."""
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def count(number: int, one: str, many: str = "") -> str:
    """As in "1 coin" or "2 coins"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def singulars(name: str) -> list[str]:
    """What an English plural might be the plural of, likeliest first."""
    lower = name.lower()
    return [
        name[: -len(plural)] + singular
        for pattern, plural, singular in _PLURALS
        if re.search(f"{pattern}{plural}$", lower) and len(name) > len(plural)
    ]
