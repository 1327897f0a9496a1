"""Which topics a question is about, by the words and phrases that each topic claims."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations

from rules.text import closest, fold

_FILLER = frozenset(re.findall(r"\w+", "a an the my our your his her their some to of i we do"))
_ENDING = re.compile(r"(?<=\w{3})(?:ings?|ed|es|e|s)$")
_DOUBLE = re.compile(r"([a-z])\1$")  # shopping, levelled
_SLIP = 0.85  # how alike a misspelt word must be


class Index:
    def __init__(self, claims: Mapping[str, Iterable[str]]) -> None:
        self._topics = defaultdict[tuple[str, ...], list[str]](list)
        for topic, phrases in claims.items():
            for phrase in set(map(_stems, phrases)):
                self._topics[phrase].append(topic)
        self._known = sorted({word for phrase in self._topics for word in phrase})

    def best(self, question: str) -> list[str]:
        """The topics that claim some of its words, likeliest first."""
        return self._ranked(_stems(question))

    def guess(self, question: str) -> list[str]:
        """The same, supposing that it is misspelt."""
        words = _stems(question)
        return self._ranked(tuple(closest(each, self._known, _SLIP) or each for each in words))

    def _ranked(self, words: tuple[str, ...]) -> list[str]:
        """A phrase outweighs its words, and one that several topics claim counts for less."""
        scores = defaultdict[str, float](float)
        for start, end in combinations(range(len(words) + 1), 2):
            for topic in (topics := self._topics.get(words[start:end], [])):
                # In a tie the later word wins, as it is usually the noun: "save my campaign".
                scores[topic] += (end - start) ** 2 / len(topics) + end / 1000
        return sorted(scores, key=lambda topic: -scores[topic])


def _stems(text: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", text.casefold()))
    return tuple(
        _DOUBLE.sub(r"\1", _ENDING.sub("", fold(word))) for word in words if word not in _FILLER
    )
