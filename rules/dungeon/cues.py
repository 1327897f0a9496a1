"""The lines of a page outside the rooms that get a button: a table, treasure or a journey."""

import re
from collections.abc import Callable, Collection
from itertools import dropwhile
from typing import Literal, NamedTuple, cast

from rules import limits
from rules.dungeon.key import QUOTE, joined, paragraphs
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret, public, raw

_CUE = re.compile(r"(?ai)(?:[-*+•] )?(roll|treasure|journey): ?(.+)")
_CLOCK = re.compile(r"(?ai)(?:[-*+•] )?clock: ?([^(|]+?) \(([1-9][0-9]?) segments\)[.:]? *(.*)")
_TELLING = re.compile(r"(?ai)(?:[-*+•] )?(person|faction|quest|finish): ?(.+)")
_JOURNEY = re.compile(r"(?i)([1-9][0-9]?) hours? of (.+?) to (.+?)(?:, through (.+?))?\.?")


class Cues(NamedTuple):
    """The first line of each kind. Any other stays a note."""

    roll: Barred = ""
    treasure: Barred = ""
    journey: Barred = ""


class Journey(NamedTuple):
    hours: int
    terrain: str
    goal: str
    location: str  # that its checks roll on, if it names one


_Sort = Literal["person", "faction", "quest", "finish"]


class Telling(NamedTuple):
    """From `Quest: a name | what the party is told`. Players get it only once `line` is cleared."""

    sort: _Sort
    name: str
    text: str
    line: Barred


def tellings(notes: Secret) -> list[Telling]:
    found = []
    for cue in filter(None, map(_TELLING.fullmatch, paragraphs(raw(notes)))):
        name, _, text = map(str.strip, public(cue[2]).partition("|"))
        if 0 < len(name) <= limits.NAME:
            found.append(Telling(cast(_Sort, cue[1].lower()), name, text, cue[0]))
    return found[: limits.PAGE_LORE]


def cues(notes: Secret) -> Cues:
    found = filter(None, map(_CUE.fullmatch, reversed(paragraphs(raw(notes)))))
    return Cues(**{each[1].casefold(): each[2] for each in found})


def clocks(notes: Secret) -> list[tuple[Secret, int, Secret]]:
    """The progress clocks that they describe: each one's name, its size and what follows."""
    found = filter(None, map(_CLOCK.fullmatch, paragraphs(raw(notes))))
    return [(each[1], int(each[2]), each[3]) for each in found]


def uncued(notes: Secret, also: Collection[Barred] = ()) -> Secret:
    """Without the lines that `cues` takes, nor those in `also`."""
    taken = set(cues(notes)._asdict().items())
    lines = ((e, _CUE.fullmatch(e)) for e in paragraphs(raw(notes)) if e not in also)
    return joined(text for text, cue in lines if not cue or (cue[1].lower(), cue[2]) not in taken)


def rewritten(notes: Secret, change: Callable[[str, Barred], Barred]) -> Secret:
    """With `change(kind, text)` in place of the text of each line that could get a button."""
    lines = ((text, _CUE.fullmatch(text)) for text in paragraphs(raw(notes)))
    return joined(
        text[: cue.start(2)] + raw(change(cue[1].lower(), cue[2])) if cue else text
        for text, cue in lines
    )


def after_the_opening(notes: Secret) -> Secret:
    return joined(dropwhile(lambda text: text.startswith(QUOTE), paragraphs(notes)))


def goal_of(journey: Barred) -> str:
    return found[3] if (found := _JOURNEY.fullmatch(public(journey))) else ""


def rerouted(journey: Barred, called: Callable[[str], str]) -> Barred:
    """With the location that its checks roll on under another name."""
    if (found := _JOURNEY.fullmatch(public(journey))) and found[4]:
        return raw(journey).replace(f"through {found[4]}", f"through {called(found[4])}")
    return journey


def read_journey(text: Barred) -> Journey:
    if not (found := _JOURNEY.fullmatch(public(text))):
        raise Refusal(
            tr(
                "I cannot read that journey; write it like “4 hours of hills to the mill, through "
                "Old forest”, with 1 to 99 hours."
            )
        )
    return Journey(int(found[1]), found[2], found[3], found[4] or "")
