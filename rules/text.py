"""Text as people type it: made safe to keep, and matched by name."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from rapidfuzz.fuzz import ratio
from rapidfuzz.process import extractOne

from rules.language import spoken, tr
from rules.refusal import Refusal, Remedy

T = TypeVar("T")

_LINE_ENDS = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
# Direction marks would reorder our own words around a name.
_INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_IGNORED_IN_NAMES = re.compile("['‘’ʼ`´\"“”\\-‐–—\u0300-\u036f\ufe0f]")
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_SHOWN_CANDIDATES = 8
_SOME = 6
_NAMES_KEPT = 16_384  # above the names of a full campaign, or a pass over them would never hit
_COMPARED = 64  # letters of a name, in looking for a slip
_NUMBERS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
)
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
    if text.isprintable():  # as most is
        return text
    text = _INVISIBLE.sub("", _LINE_ENDS.sub("\n", text)).replace("\t", " ")
    return _UNPRINTABLE.sub("\ufffd", text)


def clean(text: str) -> str:
    """Clean text on one line."""
    return " ".join(clean_lines(text).split())


def shorten(text: str, width: int = 40) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


@lru_cache(_NAMES_KEPT)
def fold(name: str) -> str:
    """A name without its case, accents, spacing, hyphens and apostrophes."""
    return "".join(_words(name).split()) or name


@lru_cache(_NAMES_KEPT)
def _words(name: str) -> str:
    return bare(name)


def bare(text: str) -> str:
    """Folded, but for its spaces."""
    text = unicodedata.normalize("NFKD", _IGNORED_IN_NAMES.sub("", text)).casefold()
    text = _IGNORED_IN_NAMES.sub("", text)
    for letter, plain in _PLAIN_LETTERS.items():  # several times quicker than `translate`
        text = text.replace(letter, plain)
    return text


def matches(typed: str, things: Iterable[T], name: Callable[[T], str] = str) -> list[T]:
    """The best tier of matches: as typed, then the same name, then names that start so.

    A number is never the start of a longer one: "goblin 1" is not Goblin 10.
    """
    wanted = fold(typed)
    near = [thing for thing in things if fold(name(thing)).startswith(wanted)]
    if wanted[-1:].isdecimal():
        end = len(wanted)
        near = [thing for thing in near if not fold(name(thing))[end : end + 1].isdecimal()]
    same = [thing for thing in near if fold(name(thing)) == wanted]
    return [thing for thing in same if name(thing) == typed] or same or near


def meant(typed: str, things: Sequence[T], name: Callable[[T], str] = str) -> list[T]:
    """All that a name may mean: its matches, or else its singular's, or else by a later word."""
    spellings = typed, *singulars(typed)
    tries = (way(each, things, name) for way in (matches, _by_later_word) for each in spellings)
    return next(filter(None, tries), [])


def find(
    typed: str,
    things: Iterable[T],
    missing: str,
    name: Callable[[T], str] = str,
    remedy: Remedy | None = None,
) -> T:
    """The one thing that a name means. `missing` is the refusal where nothing is near."""
    things = list(things)
    if not (found := meant(typed, things, name)):
        if near := closest(typed, [name(thing) for thing in things]):
            raise Refusal(
                tr("I find no “{typed}”; did you mean {near}?", typed=shorten(typed), near=near)
            )
        raise Refusal(missing, remedy=remedy)
    return only(typed, found, name)


def only(typed: str, found: Sequence[T], name: Callable[[T], str] = str) -> T:
    """The one thing that was found, or a refusal that lists them."""
    if len(found) > 1:
        names = [name(thing) for thing in found[:_SHOWN_CANDIDATES]]
        if len(found) > len(names):
            names.append(tr("{n} more", n=len(found) - len(names)))
        raise Refusal(
            tr(
                "“{typed}” could be {names}; type the one you mean.",
                typed=typed,
                names=listed(names, "or"),
            )
        )
    return found[0]


def closest(typed: str, names: Sequence[str], alike: float = 0.7) -> str:
    """The name that this may be a slip for, if any."""
    starts = [fold(name)[:_COMPARED] for name in names]
    best = extractOne(fold(typed)[:_COMPARED], starts, scorer=ratio, score_cutoff=100 * alike)
    return names[best[2]] if best else ""


def _by_later_word(typed: str, things: Iterable[T], name: Callable[[T], str]) -> list[T]:
    """So that "boar" finds a thorn boar, and "monk 1" Drowned monk 1."""
    spaced, joined = (f" {each}" for each in (_words(typed).strip(), fold(typed)))
    if spaced == " ":
        return []
    found = [each for each in things if spaced in (words := _words(name(each))) or joined in words]
    if joined[-1].isdecimal():
        whole = re.compile(f"(?:{re.escape(spaced)}|{re.escape(joined)})(?!\\d)")
        return [each for each in found if whole.search(_words(name(each)))]
    return found


def listed(words: Sequence[str], last: str = "and") -> str:
    """As in "a, b and c"."""
    return spoken().listed(words, last) if len(words) > 1 else "".join(words)


def labelled(label: str, text: str) -> str:
    """As in "North: door". French has a space before the colon."""
    return tr("{label}: {text}", label=label, text=text)


def some_of(things: Sequence[object]) -> str:
    """As in "1, 2, 3 and 40 more"."""
    more = [tr("{n} more", n=len(things) - _SOME)] if len(things) > _SOME else []
    return listed([*map(str, things[:_SOME]), *more])


def numbers_to(most: int) -> dict[str, int]:
    """By their words, from "one"."""
    return {word: number for number, word in enumerate(_NUMBERS.split()[:most], 1)}


def singulars(name: str) -> list[str]:
    """What an English plural might be the plural of, likeliest first."""
    lower = name.lower()
    return [
        name[: -len(plural)] + singular
        for pattern, plural, singular in _PLURALS
        if re.search(f"{pattern}{plural}$", lower) and len(name) > len(plural)
    ]
