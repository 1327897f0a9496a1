"""Which texts hold the words that someone looks for, with case, accents and slips forgiven.

Nothing is indexed. A campaign says the same lines and words over and over, so each spelling is
judged once, and texts are then compared by their sets of spellings.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import overload

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from rules import limits
from rules.book import emphasis
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Secret, raw
from rules.text import bare, singulars

_JOINERS = re.compile("['‘’ʼ`´\\-‐–—]")  # which `bare` would close up
_VOWEL_POINTS = re.compile("[\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]")
_BETWEEN = re.compile("[^\\w\n\u0900-\u0963\u0966-\u0eff\u3099\u309a]+|_")  # marks join a word
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")  # scripts that do not part their words
_QUESTION = (
    "what whats who whos where when which how why was were is are did do does that this the a an "
    "of in at on to with from for and or about called named name again we i you it our my s"
)
_ONE_SLIP, _TWO_SLIPS = 4, 8  # letters in a word that may have so many
_A_START = 3  # letters, for a word to stand for those that start so
_REMEMBERED = 50_000  # spellings
_FEW = 8
_BEFORE, _WIDTH = 35, 110  # characters of an excerpt
_LAYOUT = re.compile(r"(?:^| ¶ )(?:>|##) |\s*[¶\n]\s*")


class Fit(IntEnum):
    NONE = 0
    SLIP = 1
    START = 2
    WHOLE = 3


class Search:
    def __init__(self, typed: str) -> None:
        every = list(dict.fromkeys(_folded(typed).split()))
        self.words = [each for each in every if each not in _QUESTION.split()] or every
        if not self.words:
            raise Refusal(tr("That has no letters or digits; type a word of a name or a text."))
        limits.up_to(
            len(self.words),
            limits.FIND_WORDS,
            "The limit is {limit} words in a search; keep the rarest.",
        )
        self._judged = set[str]()
        self._fits = [dict[str, Fit]() for _ in self.words]  # for each word, by spelling

    def learn(self, text: Secret) -> set[str]:
        """Judge and return its spellings. Many texts in one call cost less than one by one."""
        spellings = set(" ".join(set(raw(text).split("\n"))).split())
        if len(self._judged) > _REMEMBERED:
            self._judged.clear()
        if new := list(spellings - self._judged):
            self._judged.update(new)
            self._judge(new)
        return spellings

    def fits(self, text: Secret) -> list[Fit]:
        """How well a text that was learnt holds each word."""
        if not any(self._fits):
            return [Fit.NONE] * len(self.words)
        spellings = raw(text).split()
        return [
            max(map(fits.__getitem__, fits.keys() & spellings), default=Fit.NONE)
            for fits in self._fits
        ]

    def among(self, texts: Secret, separator: str, least: Fit) -> Iterator[tuple[int, Fit, str]]:
        """Of many texts in one, those with every word: their place, their worst fit, and they."""
        spellings = self.learn(texts)
        present = [[e for e in fits.keys() & spellings if fits[e] >= least] for fits in self._fits]
        if not all(present):
            return
        parts = raw(texts).split(separator)
        places: Sequence[int] = range(len(parts))
        for ways in (each for each in present if len(each) <= _FEW):  # a quick first sieve
            places = sorted({at for way in ways for at in places if way in parts[at]})
        for at in places:
            if (fit := min(self.fits(parts[at]))) >= least:
                yield at, fit, parts[at]

    @overload
    def excerpt(self, text: str) -> Sequence[tuple[str, bool]]: ...
    @overload
    def excerpt(self, text: Secret) -> Sequence[tuple[Secret, bool]]: ...
    def excerpt(self, text: Secret) -> Sequence[tuple[Secret, bool]]:
        """The part round the best match, in runs, each with whether it is a match."""
        flat = _LAYOUT.sub(" · ", emphasis.unmarked(raw(text))).strip(" ·")
        spellings = self.learn(flat)
        found = {e: fits[e] for fits in self._fits for e in fits.keys() & spellings}
        hits = (each for each in re.finditer(r"\S+", flat) if each[0] in found)
        spans = [(found[hit[0]], *self._within(hit)) for hit in hits]
        _, first, last = max(spans, key=lambda span: span[0], default=(0, 0, 0))
        start = 0 if last <= _WIDTH - _BEFORE else max(0, min(first - _BEFORE, len(flat) - _WIDTH))
        start = (start and flat.find(" ", start, first) + 1) or start
        end = start + _WIDTH
        end = len(flat) if end >= len(flat) else max(flat.rfind(" ", last, end), 0) or end
        runs, at = [("…" * bool(start), False)], start
        for _, left, right in spans:
            if start <= left and right <= end:
                runs += [(flat[at:left], False), (flat[left:right], True)]
                at = right
        runs.append((flat[at:end] + "…" * (end < len(flat)), False))
        return runs

    def _within(self, spelling: re.Match[str]) -> tuple[int, int]:
        """Where a script has no spaces, a spelling is a whole sentence."""
        for word in filter(_UNSPACED.search, self.words):
            if (at := spelling[0].find(word)) >= 0:
                return spelling.start() + at, spelling.start() + at + len(word)
        return spelling.span()

    def _judge(self, spellings: list[str]) -> None:
        folded = _folded("\n".join(spellings))
        known = list(set(folded.split()))
        for word, fits in zip(self.words, self._fits, strict=True):
            if like := _like(word, known):
                for spelling, line in zip(spellings, folded.split("\n"), strict=True):
                    if not like.keys().isdisjoint(parts := line.split()):
                        fits[spelling] = max(like.get(each, Fit.NONE) for each in parts)


def _like(word: str, known: list[str]) -> dict[str, Fit]:
    """The known words that this one may mean. A number means only itself."""
    if _UNSPACED.search(word):
        return {each: Fit.WHOLE for each in known if word in each}
    slips = 0 if word.isdecimal() else (len(word) >= _ONE_SLIP) + (len(word) >= _TWO_SLIPS)
    near = extract(word, known, scorer=OSA.distance, score_cutoff=slips, limit=None)
    like = {each: Fit.SLIP if distance else Fit.WHOLE for each, distance, _ in near}
    if len(word) >= _A_START and not word.isdecimal():
        stems = singulars(word)
        starts = (e for e in known if e.startswith(word) or e in stems)
        like |= {each: Fit.START for each in starts if each != word}
    return like


def _folded(text: str) -> str:
    return _BETWEEN.sub(" ", _VOWEL_POINTS.sub("", bare(_JOINERS.sub(" ", text))))
