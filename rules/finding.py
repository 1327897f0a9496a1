"""Which texts hold the words that someone looks for, with case, accents and slips forgiven.

Nothing is indexed, so thousands of texts are joined and searched at once, with no step in Python
for each word or letter of them.
"""

import re
from collections.abc import Iterable, Sequence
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

APART = " \x1e "
"""Goes between texts that are searched at once. No clean text holds it."""

_ASCII = bytes(range(128))
_LOWER = bytes(
    each if each > 127 or chr(each).isalnum() or chr(each) in APART else ord(" ")
    for each in range(256)
).lower()
_JOINERS = re.compile("['‘’ʼ`´\\-‐–—]")  # which `bare` would close up
_VOWEL_POINTS = re.compile("[\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]")
_BETWEEN = re.compile("[^\\w\n\u0900-\u0963\u0966-\u0eff\u3099\u309a]|_")  # marks join a word
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u9fff]")  # scripts that do not part their words
_IDEOGRAPHS = re.compile("[\u4e00-\u9fff]+")  # too many to look at, and none has another form
_QUESTION = (
    "what whats who whos where when which how why was were is are did do does that this the a an "
    "of in at on to with from for and or about called named name again we i you it our my s"
)
_ONE_SLIP, _TWO_SLIPS = 4, 8  # letters in a word that may have so many
_AN_END = 3  # letters
_FEW = 8  # spellings, each of which is worth a pass of its own through the texts
_MANY = 100  # letters to change, past which one slow pass beats a quick one for each
_BEFORE, _WIDTH = 35, 110  # characters of an excerpt
_LAYOUT = re.compile(r"(?:^| ¶ )(?:>|##) |\s*[¶\n]\s*")


class Fit(IntEnum):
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

    def some(self, texts: Iterable[Secret]) -> dict[int, list[Fit]]:
        """The texts with any of the words, by their place, and how well each of those fits."""
        folded, found = _folded(APART.join(map(raw, texts))), dict[int, list[Fit]]()
        parts = folded.split(APART[1])
        for word in self.words:
            for at, fit in _holding(_spellings(word, folded), parts, range(len(parts))).items():
                found.setdefault(at, []).append(fit)
        return found

    def every(self, joined: Secret, least: Fit) -> dict[int, Fit]:
        """Of texts that are `APART`, those with all of the words, and their worst fit."""
        folded, parts, found = _folded(raw(joined)), list[str](), dict[int, Fit]()
        for word in sorted(self.words, key=len, reverse=True):  # the likeliest to be missing first
            left = "".join([parts[at] for at in found]) if found else folded
            ways = {way: e for way, e in _spellings(word, left).items() if e >= least}
            parts = parts or (folded.split(APART[1]) if ways else [])
            if not (held := _holding(ways, parts, found or range(len(parts)))):
                return {}
            found = {at: min(fit, found[at]) for at, fit in held.items()} if found else held
        return found

    @overload
    def excerpt(self, text: str) -> Sequence[tuple[str, bool]]: ...
    @overload
    def excerpt(self, text: Secret) -> Sequence[tuple[Secret, bool]]: ...
    def excerpt(self, text: Secret) -> Sequence[tuple[Secret, bool]]:
        """The part round the best match, in runs, each with whether it is a match."""
        flat = _LAYOUT.sub(" · ", emphasis.unmarked(raw(text))).strip(" ·")
        pieces = list(re.finditer(r"\S+", flat))
        found = sorted(self.some(each[0] for each in pieces).items())
        spans = [(max(fits), *self._within(pieces[at])) for at, fits in found]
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

    def _within(self, piece: re.Match[str]) -> tuple[int, int]:
        """Where a script has no spaces, a piece is a whole sentence."""
        for word in filter(_UNSPACED.search, self.words):
            if (at := piece[0].find(word)) >= 0:
                return piece.start() + at, piece.start() + at + len(word)
        return piece.span()


def _spellings(word: str, folded: str) -> dict[str, Fit]:
    """What stands for a word in a text, with the spaces round it. A number means only itself."""
    if _UNSPACED.search(word) or word.isdecimal() or len(word) < _AN_END:
        exact = word if _UNSPACED.search(word) else f" {word} "
        return {exact: Fit.WHOLE} if exact in folded else {}
    slips = (len(word) >= _ONE_SLIP) + (len(word) >= _TWO_SLIPS)
    # These two have a letter between them, so any one slip leaves one of them as it was.
    head = word[:2] if slips else word
    tail = word[len(head) + 1 :][-_AN_END:]
    near = _starting(head, folded)
    if tail and tail + " " in folded:
        near |= {each[::-1] for each in _starting(tail[::-1], folded[::-1])}
    alike = extract(word, list(near), scorer=OSA.distance, score_cutoff=slips, limit=None)
    stems = singulars(word)
    fits = {each: Fit.SLIP for each, *_ in alike}
    fits |= {each: Fit.START for each in near if each.startswith(word) or each in stems}
    return {f" {each} ": Fit.WHOLE if each == word else fit for each, fit in fits.items()}


def _starting(start: str, folded: str) -> set[str]:
    """A pattern that opens with letters is several times quicker than one that opens with a gap."""
    start = re.escape(start)
    return set(re.findall(f"{start}(?<= {start})[^ ]*", folded))


def _holding(ways: dict[str, Fit], parts: Sequence[str], among: Iterable[int]) -> dict[int, Fit]:
    """Which of some texts hold any of these spellings, each with its best."""
    if len(ways) <= _FEW:
        worst_first = sorted(ways.items(), key=lambda pair: pair[1])
        return {at: fit for way, fit in worst_first for at in among if way in parts[at]}
    words = {way.strip(): fit for way, fit in ways.items()}
    held = ((at, words.keys() & parts[at].split()) for at in among)
    return {at: max(map(words.__getitem__, some)) for at, some in held if some}


def _folded(text: str) -> str:
    """Its words in small, bare letters, each with a space on both sides."""
    others = list(set(_IDEOGRAPHS.sub("", text.encode().translate(None, _ASCII).decode())))
    plain = _BETWEEN.sub(" ", _VOWEL_POINTS.sub("", bare(_JOINERS.sub(" ", "\n".join(others)))))
    changes = {old: new for old, new in zip(others, plain.split("\n"), strict=False) if old != new}
    if len(changes) > _MANY:
        text = text.translate(str.maketrans(changes))
    else:
        for old, new in changes.items():
            text = text.replace(old, new)
    return f" {text.encode().translate(_LOWER).decode()} "
