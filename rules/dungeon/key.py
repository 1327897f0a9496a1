"""What a dungeon holds, room by room.

Stored text is on one line, so long text is `joined` from its paragraphs.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Annotated, NamedTuple, TypeAlias

from msgspec import Meta, Struct, field

from rules import limits
from rules.dungeon.plan import Plan
from rules.ozr.adventurer import AnyHarm
from rules.text import clean
from rules.values import Blank, Line, Name, Text

QUOTE = "> "
"""Starts a paragraph of the referee's notes that may be read aloud when its time comes."""
HEADING = "## "

_BREAK = " ¶ "
_HARM = re.compile(r"(?i) ?[(\[](injury|exhaustion)((?: or |/)(?:injury|exhaustion))?[)\]]")

Aloud: TypeAlias = Annotated[str, Meta(max_length=limits.READ_ALOUD)]
Notes: TypeAlias = Annotated[str, Meta(max_length=limits.ROOM_NOTES)]
Story: TypeAlias = Annotated[str, Meta(max_length=limits.DUNGEON_NOTES)]


class Trap(Struct, frozen=True, omit_defaults=True):
    stakes: Line
    harm: AnyHarm | None = None
    sign: Line = ""  # what the party notices beforehand


class Key(Struct, frozen=True, omit_defaults=True):
    """One room's. All but `aloud` and the signs is the referee's."""

    aloud: Aloud = ""
    notes: Notes = ""
    traps: Annotated[tuple[Trap, ...], Meta(max_length=limits.TRAPS)] = ()
    foes: Text = ""  # a line of foes
    treasure: Text = ""  # a line of loot
    sign: Line = ""  # of its foes


class Dungeon(Struct, frozen=True):
    """The whole of one, as it is read, stocked or exported. A move needs only its plan."""

    name: Name
    plan: Plan
    keys: dict[int, Key] = field(default_factory=dict)  # by room; an empty room needs none
    story: Story = ""  # the referee's
    wandering: Blank = ""  # the location or table that its encounters come from
    aloud: Aloud = ""  # read at the entrance


class Scene(NamedTuple):
    """A part of a dungeon's story, such as its village."""

    name: str
    notes: str


def joined(texts: Iterable[str]) -> str:
    pieces = (clean(each) for text in texts for each in re.split("[\n¶]", text))
    return _BREAK.join(filter(None, pieces))


def paragraphs(text: str) -> list[str]:
    return text.split(_BREAK) if text else []


def scenes(story: str) -> list[Scene]:
    """What comes before any heading, then what is under each."""
    parts: list[tuple[str, list[str]]] = [("", [])]
    for text in paragraphs(story):
        if text.startswith(HEADING):
            parts.append((text.removeprefix(HEADING), []))
        else:
            parts[-1][1].append(text)
    return [Scene(name, joined(texts)) for name, texts in parts if texts or not name]


def quotations(notes: str) -> list[str]:
    runs = groupby(paragraphs(notes), lambda text: text.startswith(QUOTE))
    return [joined(text.removeprefix(QUOTE) for text in run) for quoted, run in runs if quoted]


def read_trap(text: str) -> Trap:
    """As in “The floor gives way (injury)”. Its sign may follow a bar."""
    stakes, _, sign = text.partition(" | ")
    harm: AnyHarm | None = None
    if (found := _HARM.search(stakes)) and (
        rest := stakes[: found.start()] + stakes[found.end() :]
    ):
        stakes, harm = rest, "exhaustion" if found[1][0] in "eE" else "injury"
        harm = "injury or exhaustion" if found[2] else harm
    limits.at_most(len(stakes), limits.LINE, "characters in a trap", "move some to the notes")
    limits.at_most(len(sign), limits.LINE, "characters in a sign", "shorten it")
    return Trap(stakes.strip(), harm, sign.strip())
