"""What rooms and exits are called before the players."""

from collections import defaultdict
from collections.abc import Sequence

from cogs.core.markup import bold, italic
from data.repositories.dungeons import Opened
from rules.dungeon import delve
from rules.dungeon.delve import Progress
from rules.dungeon.key import APART, HEADING, QUOTE, paragraphs
from rules.dungeon.plan import OUTSIDE, Exit, Plan
from rules.secrecy import Secret
from rules.text import shorten

_LABEL = 22  # letters of a room's name on a button


def name(dungeon: Opened, room: int) -> str:
    """What players call a room that they have seen. Its number would hint at others."""
    return delve.names(dungeon.told, dungeon.progress)[room]


def title(dungeon: Opened) -> str:
    """What players call the dungeon, at the start of a line."""
    return dungeon.shown(dungeon.kept.name) or "The dungeon"


def looks(way: Exit) -> str:
    """As in “North: door”."""
    kind = f"secret {way.kind}" if way.secret else way.kind
    return f"{way.heading.capitalize()}: {kind}" if way.heading else kind.capitalize()


def labels(plan: Plan, progress: Progress, ways: Sequence[Exit]) -> list[str]:
    """One for each way, all different. Where a way leads shows only once it has been taken."""
    names = delve.names(plan, progress)
    plain = [_label(names, way) if way.number in progress.passed else looks(way) for way in ways]
    alike = defaultdict(list)
    for label, way in zip(plain, ways, strict=True):
        alike[label].append(way)
    return [
        f"{label} ({_which(way, alike[label])})" if alike[label][1:] else label
        for label, way in zip(plain, ways, strict=True)
    ]


def prose(notes: Secret) -> list[Secret]:
    """The referee's notes, as the lines of a card."""
    return [
        bold(text.removeprefix(HEADING))
        if text.startswith(HEADING)
        else quoted(text.removeprefix(QUOTE))
        if text.startswith(QUOTE)
        else text
        for text in paragraphs(notes)
        if text != APART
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


def quoted(text: Secret) -> Secret:
    """Words to read aloud: in italics if they have quotation marks of their own."""
    return italic(text) if '"' in text or "“" in text else f"“{text}”"


def _label(names: dict[int, str], way: Exit) -> str:
    whither = "Way out" if way.end == OUTSIDE else shorten(names[way.end], _LABEL)
    lies = way.heading or way.kind.partition("stairs ")[2]
    return f"{lies.capitalize()}: {whither}" if lies else whither
