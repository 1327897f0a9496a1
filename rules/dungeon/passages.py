"""A referee's notes, cut into what can be read aloud at one press, and into pages."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from rules.dungeon.key import APART, HEADING, QUOTE, joined, paragraphs
from rules.secrecy import BARS, Secret, raw

_ITEM = re.compile(r"^(?:[-*+•]|\d+[.)]) | \| ")  # of a list, or a table's row
_PAGE = 1_500  # characters, which is about two screens of a phone
_ON_A_PAGE = 20  # passages, so that one menu holds them all


class Passage(NamedTuple):
    """Only a quotation has more than one paragraph."""

    kind: Literal["heading", "quotation", "paragraph", "item"]
    text: Secret


def passages(notes: Secret) -> list[Passage]:
    """Bars that run on from one passage to the next are opened again, so each keeps its secret."""
    found: list[Passage] = []
    in_bars = quoting = False
    for text in paragraphs(raw(notes)):
        bars = BARS * in_bars
        if text.startswith(QUOTE) and quoting:
            found[-1] = Passage("quotation", joined([found[-1].text, text.removeprefix(QUOTE)]))
        elif text.startswith(QUOTE):
            found.append(Passage("quotation", bars + text.removeprefix(QUOTE)))
        elif text.startswith(HEADING):
            found.append(Passage("heading", bars + text.removeprefix(HEADING)))
        elif text != APART:
            found.append(Passage("item" if _ITEM.search(text) else "paragraph", bars + text))
        in_bars, quoting = in_bars ^ bool(text.count(BARS) % 2), text.startswith(QUOTE)
    return found


def pages(every: Sequence[Passage]) -> list[list[Passage]]:
    """At least one. No passage is cut, and a heading stays with what follows it."""
    found: list[list[Passage]] = [[]]
    for each in every:
        page = found[-1]
        full = len(page) >= _ON_A_PAGE or sum(len(e.text) for e in (*page, each)) > _PAGE
        carried = page[-1:] if page and page[-1].kind == "heading" else []
        if full and len(page) > len(carried):
            found[-1:] = page[: len(page) - len(carried)], carried
        found[-1].append(each)
    return found
