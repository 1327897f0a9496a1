"""What rooms and exits are called before the players."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

from cogs.core.markup import bold, italic
from rules.dungeon import delve
from rules.dungeon.delve import Progress
from rules.dungeon.key import HEADING, QUOTE, paragraphs
from rules.dungeon.plan import OUTSIDE, Exit, Plan
from rules.text import shorten

_LABEL = 22  # letters of a room's name on a button


class _Explored(Protocol):
    @property
    def plan(self) -> Plan: ...
    @property
    def progress(self) -> Progress: ...


def name(dungeon: _Explored, room: int) -> str:
    """Of a room that has been seen. The key's own number would tell of others."""
    return delve.names(dungeon.plan, dungeon.progress)[room]


def looks(way: Exit) -> str:
    """As in “North: door”."""
    kind = f"secret {way.kind}" if way.secret else way.kind
    return f"{way.heading.capitalize()}: {kind}" if way.heading else kind.capitalize()


def labels(dungeon: _Explored, ways: Sequence[Exit]) -> list[str]:
    """One for each way, all different. Where a way leads shows only once it has been taken."""
    plain = [_label(dungeon, way) for way in ways]
    alike = defaultdict(list)
    for label, way in zip(plain, ways, strict=True):
        alike[label].append(way)
    return [
        f"{label} ({_which(way, alike[label])})" if alike[label][1:] else label
        for label, way in zip(plain, ways, strict=True)
    ]


def prose(notes: str) -> list[str]:
    """The referee's notes, as the lines of a card."""
    return [
        bold(text.removeprefix(HEADING))
        if text.startswith(HEADING)
        else quoted(text.removeprefix(QUOTE))
        if text.startswith(QUOTE)
        else text
        for text in paragraphs(notes)
    ]


def _which(way: Exit, alike: list[Exit]) -> str:
    """Its place on the map, if a word can say it. Otherwise a count."""
    if len(alike) <= 3 and all(each.doorways for each in alike):
        on_a_side = way.heading in ("east", "west")
        places = [e.doorways[0].y if on_a_side else e.doorways[0].x for e in alike]
        if len(set(places)) == len(places):
            first, last = ("top", "bottom") if on_a_side else ("left", "right")
            return {min(places): first, max(places): last}.get(places[alike.index(way)], "middle")
    return str(alike.index(way) + 1)


def quoted(text: str) -> str:
    """Words to read aloud. Speech among them has quotation marks enough."""
    return italic(text) if '"' in text or "“" in text else f"“{text}”"


def _label(dungeon: _Explored, way: Exit) -> str:
    if way.number not in dungeon.progress.passed:
        return looks(way)
    whither = "Way out" if way.end == OUTSIDE else shorten(name(dungeon, way.end), _LABEL)
    lies = way.heading or way.kind.partition("stairs ")[2]
    return f"{lies.capitalize()}: {whither}" if lies else whither
