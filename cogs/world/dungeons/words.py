"""What rooms and exits are called before the players."""

from collections import Counter
from collections.abc import Sequence

from cogs.core.markup import bold
from data.dungeons import Opened
from rules.dungeon.key import HEADING, QUOTE, paragraphs
from rules.dungeon.plan import OUTSIDE, Exit
from rules.text import shorten

_LABEL = 22  # letters of a room's name on a button


def name(dungeon: Opened, room: int) -> str:
    """Of a room that has been seen. The key's own number would tell of others."""
    found = dungeon.plan.room(room)
    return (found and found.name) or f"Room {dungeon.progress.seen.index(room) + 1}"


def looks(way: Exit) -> str:
    """As in “North: door”."""
    kind = f"secret {way.kind}" if way.secret else way.kind
    return f"{way.heading.capitalize()}: {kind}" if way.heading else kind.capitalize()


def labels(dungeon: Opened, ways: Sequence[Exit]) -> list[str]:
    """One for each way, all different. Where a way leads shows only once it has been taken."""
    plain = [_label(dungeon, way) for way in ways]
    alike, so_far, labelled = Counter(plain), Counter[str](), []
    for label in plain:
        so_far[label] += 1
        labelled.append(f"{label} ({so_far[label]})" if alike[label] > 1 else label)
    return labelled


def prose(notes: str) -> list[str]:
    """The referee's notes, as the lines of a card."""
    return [
        bold(text.removeprefix(HEADING))
        if text.startswith(HEADING)
        else f"“{text.removeprefix(QUOTE)}”"
        if text.startswith(QUOTE)
        else text
        for text in paragraphs(notes)
    ]


def _label(dungeon: Opened, way: Exit) -> str:
    if way.number not in dungeon.progress.passed:
        return looks(way)
    whither = "Way out" if way.end == OUTSIDE else shorten(name(dungeon, way.end), _LABEL)
    lies = way.heading or way.kind.partition("stairs ")[2]
    return f"{lies.capitalize()}: {whither}" if lies else whither
