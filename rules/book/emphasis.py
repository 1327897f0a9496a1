"""Bold and italic words. In a book's text, each lies between two of Unicode's noncharacters."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, TypeAlias

Stress: TypeAlias = Literal["plain", "bold", "italic"]

BOLD, ITALIC = "\ufdd0", "\ufdd1"
BREAK = "\ufdd2"  # a <br>, which breaks the line for a reader and not for its gates
_SIGNS = re.compile(f"([{BOLD}{ITALIC}])")
_SIGN = re.compile(r"\*|''|//")
# No pattern looks past the next of its own signs, so a line is read once however many it has.
_STARS = (
    (BOLD, re.compile(r"(?<![\w*\\])\*\*\*(?![\s*])([^*\n]++)(?<![\s\\])\*\*\*(?!\*)")),
    (
        BOLD,
        re.compile(r"(?<![*\\])\*\*(?![\s*]|(?<=\d..)\d)((?:[^*\n]|\*(?!\*))++)(?<![\s\\])\*\*"),
    ),
    (ITALIC, re.compile(r"(?<![\w*\\@#])\*(?![\s*])([^*\n]++)(?<![\s\\])\*(?![\w*])")),
)
_TWINE = (
    (BOLD, re.compile(r"(?<!\\)''((?:[^'\n]|'(?!'))++)''")),
    (ITALIC, re.compile(r"(?<![:\\/])//((?:[^/\n]|/(?!/))++)(?<!http:)(?<!https:)//")),
)


def marked(text: str) -> str:
    """With **bold**, ''bold'', *italic* and //italic// read."""
    return _read(text, _STARS + _TWINE)


def starred(text: str) -> str:
    """With only **bold** and *italic* read."""
    return _read(text, _STARS)


def _read(text: str, pairs: Iterable[tuple[str, re.Pattern[str]]]) -> str:
    if _SIGN.search(text):
        for sign, pattern in pairs:
            text = pattern.sub(rf"{sign}\1{sign}", text)
    return text


def as_stars(text: str) -> str:
    """What `starred` reads back."""
    return text.replace(BOLD, "**").replace(ITALIC, "*")


def unmarked(text: str) -> str:
    return text.replace(BOLD, "").replace(ITALIC, "").replace(BREAK, " ")


def stresses(line: str) -> Iterator[tuple[Stress, str]]:
    """The runs of one line. Words that are both bold and italic are bold."""
    on: set[str] = set()
    for piece in _SIGNS.split(line):
        if piece in (BOLD, ITALIC):
            on ^= {piece}
        elif piece:
            yield "bold" if BOLD in on else "italic" if on else "plain", piece
