"""A place in a line of dice, the words that all its readers share, and asking what was meant."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from rules import limits
from rules.language import Marked, later, tr
from rules.refusal import Refusal
from rules.text import shorten
from rules.vocabulary import OTHER_DIE_LETTERS

# Patterns are matched against `Scanner.plain`.
DIE = r"d(?:\d|%|f(?![a-jl-qs-z]))"
DICE = rf"\d*{DIE}"
WORD_END = r"(?![^\W_]|['’]\w)"
NO_MORE_WORDS = rf"{WORD_END}(?!-[a-ce-z]| *(?!(?:x|plus|minus|times) ?\d)[^\W\d_]+{WORD_END})"
NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?![\dd])|\d+)(?!\d|\.\d|(?:st|nd|rd|th|d)\b)"
OPERAND = rf"[ +-]*+(?:[({{][ ({{+-]*+)?(?:{DICE}|{NUMBER})"
COMPARISON = r"(?:[<>]=?|=[<>=]?|!=|[≥≤≠])"
ADVANTAGE = (
    r"(?:(?:with|at|w/) ?)?(?P<which>adv(?:antage)?|dis(?:adv(?:antage)?)?)"
    rf"{WORD_END}(?! of\b|-[a-ce-z])"
)
AS_COMMENT = later("Roll it as a comment")
TOO_MANY_DICE = later("The limit is {limit} dice in a roll; try a smaller number.")
TOO_MANY_REPEATS = later("The limit is {limit} repeats; try a smaller number.")
TOO_MANY_SIDES = later("The limit is {limit} sides on a die; try a smaller number.")
_TOO_LARGE = later("The limit is {limit} for a number; try a smaller number.")


_SPELLINGS = {">=": "≥", "=>": "≥", "<=": "≤", "=<": "≤", "==": "=", "!=": "≠"}
_KEYS = {
    "-": "−–—―‐‑‒﹘ー➖",
    "+": "➕",
    "x": "×✕✖⨯х",
    "*": "∗⋅∙",
    "/": "÷∕➗",
    ",": "、،",
    ";": "؛",
    "%": "٪",
    "[": "【",
    "]": "】",
    "≥": "⩾≧",
    "≤": "⩽≦",
    " ": "\ufe0f",
}
_PLAIN_KEYS = {key: plain for plain, keys in _KEYS.items() for key in keys}
_FOREIGN_D = re.compile(rf"(?:(?<![^\W\d])|(?<=\dx))[дк{OTHER_DIE_LETTERS}](?=[\d%])")
# As in "d20 room W3", where the dice are written with a d.
_ROOM = re.compile(rf"(?<=\w )[{OTHER_DIE_LETTERS}]\d")
_OUR_D = re.compile(r"(?<![^\W\d])d[\d%]")


class Unclear(Refusal):
    """A line that can be rolled once its writer picks one of `readings`."""

    def __init__(self, sentence: str, readings: Sequence[str]) -> None:
        super().__init__(sentence)
        self.readings = readings


class Scanner:
    def __init__(self, text: str, answers: Sequence[int]) -> None:
        self.text = text
        self.plain = _with_our_d("".join(map(_plain, text)))
        """Lower case, with ASCII digits and signs, and with each character where it was."""
        self.at = 0
        self.settled = False
        """The writer has said that a comment starts here, so nothing more matches."""
        self._answers = answers
        self._asked = 0

    def peek(self, pattern: str) -> re.Match[str] | None:
        return None if self.settled else _compiled(pattern).match(self.plain, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        if found := self.peek(pattern):
            self.at = found.end()
        return found

    def typed(self, found: re.Match[str], group: int | str = 0) -> str:
        return self.text[found.start(group) : found.end(group)].strip()

    def quoted(self, start: int, end: int | None = None) -> str:
        return f"“{shorten(self.text[start:end].strip())}”"

    def ask(self, sentence: str, *readings: str) -> int:
        """Which reading the writer has picked. A line always asks its questions in one order."""
        self._asked += 1
        limits.up_to(
            self._asked,
            limits.QUESTIONS,
            "The limit is {limit} unclear places in a roll; roll it in parts.",
        )
        if self._asked > len(self._answers) or self._answers[self._asked - 1] >= len(readings):
            raise Unclear(sentence, readings)
        return self._answers[self._asked - 1]

    def either(self, start: int, end: int, *readings: str) -> int:
        quoted = self.quoted(start, end)
        return self.ask(
            tr("{typed} can be read in more than one way; pick yours.", typed=quoted), *readings
        )

    def is_comment(self, start: int, reading: str) -> bool:
        """Ask whether the rest, from `start`, is a comment or has another reading."""
        sentence = tr(
            "{typed} could be part of the roll or a comment; pick which.",
            typed=self.quoted(start),
        )
        if self.ask(sentence, reading, tr(AS_COMMENT)):
            self.at, self.settled = start, True
        return self.settled


def number(digits: str, limit: int = limits.NUMBER, refusal: Marked = _TOO_LARGE) -> int:
    read = int(digits.replace(",", "").lstrip("0")[:12] or 0)
    limits.up_to(read, limit, refusal)
    return read


def comparison(typed: str) -> str:
    """Its key in `COMPARISONS`."""
    return _SPELLINGS.get(typed, typed)


@lru_cache(256)
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)


def _with_our_d(text: str) -> str:
    rooms = {each.start() for each in _ROOM.finditer(text)} if _OUR_D.search(text) else set()
    return _FOREIGN_D.sub(lambda found: found[0] if found.start() in rooms else "d", text)


def _plain(key: str) -> str:
    if key.isdecimal():
        return str(int(key))
    # A power or a circled digit is not the digit itself.
    plain = key if key.isdigit() else unicodedata.normalize("NFKC", key).lower()
    return _PLAIN_KEYS.get(plain, plain) if len(plain) == 1 else key
