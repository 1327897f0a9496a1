"""What an item is, going by a name that is not English."""

import re
from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeAlias

from rules import vocabulary
from rules.language import spoken
from rules.text import fold
from rules.vocabulary import Grammar, Word, for_each_table, in_each, singulars_in, spellings

Sort: TypeAlias = Literal["weapon", "armour", "shield", "food", "light", "gear"]

_WORD = re.compile(r"[^\W\d_]+")
_LONGEST = 4  # words in a noun, as in "cotte de mailles"


class _Noun(NamedTuple):
    sort: Sort
    doubtful: bool


class _Stems(NamedTuple):
    """Whole words, and the starts of others."""

    words: frozenset[str]
    starts: tuple[str, ...]

    def among(self, words: Iterable[str]) -> bool:
        return any(each in self.words or each.startswith(self.starts) for each in words)


class _Tongue(NamedTuple):
    code: str
    grammar: Grammar
    nouns: dict[str, _Noun]  # as written, and folded
    endings: list[tuple[str, Sort]]  # of compounds, longest first
    leading: frozenset[str]
    measures: frozenset[str]
    plain_fare: frozenset[str]
    unreal: _Stems
    unreal_in_any_name: _Stems
    inedible: _Stems
    inedible_in_any_name: _Stems


def sort_of(thing: str, name: str, is_english: Callable[[str], bool]) -> Sort:
    """`thing` is the name without its asides. `is_english` knows the nouns that English has too."""
    words, tongues = _WORD.findall(thing), _tongues()
    sorts = [sort for each in tongues if words and (sort := _read(each, words, is_english))]
    # Languages share nouns, so a doubt in any of them counts: "Espada de brinquedo" is a toy.
    if not sorts or "gear" in sorts or any(each.unreal.among(words) for each in tongues):
        return "gear"
    doubt = sorts[0] == "food" and any(e.inedible.among(_WORD.findall(name)) for e in tongues)
    return "gear" if doubt else sorts[0]


def misleads(thing: str) -> bool:
    """Whether its last word is not the thing, as in "Huile de lance", or the thing is a toy."""
    words = _WORD.findall(thing)
    return any(
        (each.grammar.thing_first and not each.grammar.plain_links.isdisjoint(words[1:-1][-1:]))
        or any(word.startswith(each.unreal_in_any_name.starts) for word in words)
        for each in _tongues()
    )


def is_inedible(name: str) -> bool:
    """As in "Verdorbene Ration", whose noun is English too."""
    words = _WORD.findall(name)
    return any(each.inedible_in_any_name.among(words) for each in _tongues())


def _read(tongue: _Tongue, words: list[str], is_english: Callable[[str], bool]) -> Sort | None:
    links = tongue.grammar.links
    while words[1:] and words[0] in tongue.leading and not _phrase(tongue, words):
        words = words[1:]
    link = next((at for at, word in enumerate(words) if at and word in links), len(words))
    at = 0 if tongue.grammar.thing_first else link - 1
    noun, length = _phrase(tongue, words[at:]) or (_noun(tongue, words[at], True), 1)
    rest = [word for word in words[max(link, at + length) :] if word not in links | tongue.leading]
    if not noun:
        measured = rest and not tongue.measures.isdisjoint(_forms(tongue, words[at]))
        return _read(tongue, words[link + 1 :], lambda _: False) if measured else None
    linked = not tongue.grammar.plain_links.isdisjoint(words[at + 1 : at + 2])
    shared = length == 1 and is_english(words[at])
    native = tongue.code == spoken().table.code or linked or not "".join(words).isascii()
    if (noun.doubtful or shared) and not native:
        return None
    plain = tongue.plain_fare.issuperset(rest[:1])
    return None if noun.sort == "food" and not plain else noun.sort


def _phrase(tongue: _Tongue, words: list[str]) -> tuple[_Noun, int] | None:
    """A noun of several words at the start of these. Its plural is in its first, or in both."""
    for length in range(min(_LONGEST, len(words)), 1, -1):
        for first in _forms(tongue, words[0]):
            if noun := _noun(tongue, " ".join([first, *words[1:length]]), False):
                return noun, length
    return None


def _noun(tongue: _Tongue, word: str, compound: bool) -> _Noun | None:
    forms = _forms(tongue, word)
    for form in *forms, *map(fold, forms):
        if noun := tongue.nouns.get(form):
            return noun
    for ending, sort in tongue.endings if compound else ():
        # A compound's first part has two letters at least: "Isabel" is no sabre.
        if any(each.endswith(ending) and len(each) != len(ending) + 1 for each in map(fold, forms)):
            return _Noun(sort, False)
    return None


def _forms(tongue: _Tongue, word: str) -> list[str]:
    return [word, *singulars_in(tongue.code, word)]


@for_each_table
def _tongues() -> list[_Tongue]:
    nouns: dict[Sort, dict[str, list[Word]]] = {
        "weapon": in_each("Weapons: sword, morning star, -blade"),
        "armour": in_each("Armour and helmets: mail, helm"),
        "shield": in_each("Shields: shield, buckler"),
        "food": in_each("Food for a day: ration, bread"),
        "light": in_each("Lights: torch, lantern"),
        "gear": in_each("Things that only look like a weapon, armour, food or a light: rainbow"),
    }
    leading = in_each("Words that may come before a thing's name: the, old, small")
    measures = in_each("Measures, after which the thing itself follows: bag, pair, day")
    fare = in_each("What plain food is of or for: rye, goat, travel")
    unreal = in_each("Words for a thing that is not real: toy, miniatur-")
    inedible = in_each("Words for food that should not be eaten unasked: poison-, gold, dog")
    return [
        _Tongue(
            code,
            grammar,
            *_index({sort: each.get(code, []) for sort, each in nouns.items()}),
            frozenset([*spellings(leading.get(code, ())), *vocabulary.numbers(False)]),
            frozenset(spellings(measures.get(code, ()), sure=True)),
            frozenset(spellings(fare.get(code, ()), sure=True)),
            _stems(spellings(unreal.get(code, ()), sure=True)),
            _stems(spellings(unreal.get(code, ()))),
            _stems(spellings(inedible.get(code, ()), sure=True)),
            _stems(spellings(inedible.get(code, ()))),
        )
        for code, grammar in vocabulary.grammars().items()
    ]


def _index(lists: dict[Sort, list[Word]]) -> tuple[dict[str, _Noun], list[tuple[str, Sort]]]:
    written, folded, endings = dict[str, _Noun](), dict[str, _Noun](), list[tuple[str, Sort]]()
    for sort, words in lists.items():
        for text, doubtful in words:
            noun = written[" ".join(_WORD.findall(text.lower()))] = _Noun(sort, doubtful)
            # Without its accents, "maça" is a mace or an apple.
            if folded.setdefault(fold(text), noun).sort != sort:
                folded[fold(text)] = _Noun("gear", False)
            endings += [(fold(text), sort)] if text.startswith("-") else []
    return folded | written, sorted(endings, key=lambda each: -len(each[0]))


def _stems(words: list[str]) -> _Stems:
    starts = tuple(word.removesuffix("-") for word in words if word.endswith("-"))
    return _Stems(frozenset(words), starts)
