"""What people type, in whichever language. The words are the catalogues' `typed` entries.

A word with a star after it means something else in English, as French "pain*" does. So it is
known only at a table that plays in its language, or where it is written with its accents.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeVar, TypeVarTuple

from rules.language import Language, spoken

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

DIE_LETTERS = {"de": "w"}
"""As in "2W6". They are not in the catalogues, as a new one could clash: "4d6k3" keeps three."""
OTHER_DIE_LETTERS = "".join(DIE_LETTERS.values())

_KEPT = 4096
_ACCENTS = re.compile("[\u0300-\u036f]")


class Word(NamedTuple):
    text: str
    doubtful: bool  # it has a star, and this table plays in another language


def for_each_table(function: Callable[[*Ts], T]) -> Callable[[*Ts], T]:
    """A cache for what depends on the campaign's language, and not on the reader's."""

    @lru_cache(_KEPT)
    def kept(_: Language, *arguments: *Ts) -> T:
        return function(*arguments)

    return lambda *arguments: kept(spoken().table, *arguments)


def in_each(entry: str, context: str = "typed") -> dict[str, list[Word]]:
    """Each language's list for an entry, by its code. The table's own comes first."""
    own, lists = spoken().table.code, spoken().lists(entry, context)
    return {
        code: [
            Word(word.rstrip("*"), word.endswith("*") and code != own)
            for word in map(str.strip, lists[code].split(","))
            if word.rstrip("*")
        ]
        for code in sorted(lists, key=lambda code: code != own)
    }


def known_as(words: str, sure: bool = False) -> tuple[str, ...]:
    """These words, as in `known_as("day, days")`, and every language's, in lower case.

    With `sure`, nothing else could be meant where they are read, so stars do not matter.
    """
    return _known_as(words, sure)


@for_each_table
def _known_as(words: str, sure: bool) -> tuple[str, ...]:
    theirs = (word for each in in_each(words).values() for word in each)
    return tuple(dict.fromkeys([*words.lower().split(", "), *spellings(theirs, sure)]))


def spellings(words: Iterable[Word], sure: bool = False) -> list[str]:
    """With and without their accents."""
    found = []
    for word, doubtful in words:
        if sure or not doubtful:
            found += [word.lower(), unaccented(word.lower())]
        elif not word.isascii():
            found.append(word.lower())
    return found


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))


def either(words: Iterable[str]) -> str:
    """A pattern for any of them, longest first. `re.ASCII` would not ignore an accent's case."""
    escaped = (re.escape(word) for word in sorted(set(words), key=lambda w: (-len(w), w)))
    return "(?u:{})".format("|".join(escaped).replace("'", "['’]") or "(?!)")


def and_pattern(sure: bool = False) -> str:
    """The others count only in lower case, so that "Key E" keeps its letter."""
    return rf"(?:and|&|(?-i:{either(known_as('and', sure))}))"


def die_pattern() -> str:
    """The letter in "2d6". Another language's needs a number before it, but at its own table."""
    own = DIE_LETTERS.get(spoken().table.code, "")
    return rf"(?:[d{own}]|(?<=\d)[{OTHER_DIE_LETTERS}])"


def in_english_dice(notation: str) -> str:
    return re.sub(rf"(?i)(?<![^\W\d])[{OTHER_DIE_LETTERS}](?=\d)", "d", notation)


@for_each_table
def numbers(sure: bool) -> Mapping[str, int]:
    """Other languages' words for numbers."""
    pairs = in_each("Numbers in words, to 20 and in dozens: one=1, a dozen=12")
    return {
        spelling: int(number)
        for words in reversed(pairs.values())
        for text, doubtful in words
        for word, _, number in [text.partition("=")]
        if number.isdecimal()
        for spelling in spellings([Word(word.rstrip("*"), doubtful)], sure)
    }


@for_each_table
def _endings() -> dict[str, list[tuple[str, str]]]:
    """Each is also there without its accents."""
    lists = in_each("Plural endings and the singular's, likeliest first: ies=y, s=")
    pairs = {code: [each.split("=") for each in spellings(words)] for code, words in lists.items()}
    return {code: [(e[0], e[1]) for e in each if len(e) == 2] for code, each in pairs.items()}


def singulars_in(code: str, word: str) -> list[str]:
    """What a word might be the plural of in that language, likeliest first."""
    found = (
        word[: -len(plural)] + singular
        for plural, singular in _endings().get(code, ())
        if word.lower().endswith(plural) and len(word) > len(plural)
    )
    return list(dict.fromkeys(found))


class Grammar(NamedTuple):
    thing_first: bool  # "Espada larga", but "Langes Schwert"
    links: frozenset[str]  # end the part that names the thing: "Óleo de espada"
    plain_links: frozenset[str]  # those that are no English words


@for_each_table
def grammars() -> dict[str, Grammar]:
    order = in_each("Whether a noun comes first or last among its adjectives: first, last")
    links = in_each("Words that link a thing to another: of, for, with, from")
    return {
        code: Grammar(
            order[code][0].text == "first",
            frozenset(spellings(links.get(code, ()), sure=True)),
            frozenset(spellings(links.get(code, ()))),
        )
        for code in order
    }
