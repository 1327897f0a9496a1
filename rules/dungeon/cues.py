"""The lines of a page outside the rooms that get a button: a table, treasure or a journey."""

import re
from itertools import dropwhile, takewhile
from typing import NamedTuple

from rules.dungeon.key import QUOTE, joined, paragraphs
from rules.refusal import Refusal

_CUE = re.compile(r"(?ai)(?:[-*+•] )?(roll|treasure|journey): ?(.+)")
_JOURNEY = re.compile(r"(?i)([1-9][0-9]?) hours? of (.+?) to (.+?)(?:, through (.+?))?\.?")


class Cues(NamedTuple):
    """The first line of each kind. Any other stays a note."""

    roll: str = ""
    treasure: str = ""
    journey: str = ""


class Journey(NamedTuple):
    hours: int
    terrain: str
    goal: str
    location: str  # that its checks roll on, if it names one


def cues(notes: str) -> Cues:
    found = filter(None, map(_CUE.fullmatch, reversed(paragraphs(notes))))
    return Cues(**{each[1].casefold(): each[2] for each in found})


def uncued(notes: str) -> str:
    """Without the lines that `cues` takes."""
    taken = set(cues(notes)._asdict().items())
    lines = ((text, _CUE.fullmatch(text)) for text in paragraphs(notes))
    return joined(text for text, cue in lines if not cue or (cue[1].lower(), cue[2]) not in taken)


def after_the_opening(notes: str) -> str:
    """Without their first quotation."""
    texts = paragraphs(notes)
    before = list(takewhile(lambda text: not text.startswith(QUOTE), texts))
    return joined([*before, *dropwhile(lambda text: text.startswith(QUOTE), texts[len(before) :])])


def read_journey(text: str) -> Journey:
    if not (found := _JOURNEY.fullmatch(text)):
        raise Refusal(
            "I cannot read that journey; write it like “4 hours of hills to the mill, "
            "through Old forest”, with 1 to 99 hours."
        )
    return Journey(int(found[1]), found[2], found[3], found[4] or "")
