"""What a dungeon holds, room by room.

Stored text is on one line, so long text is `joined` from its paragraphs. It carries bold and
italics by the marks of `rules.book.emphasis`, so a star in it is only a star.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Annotated, NamedTuple, TypeAlias, overload

from msgspec import Meta, Struct, field

from rules import limits
from rules.dungeon.plan import Plan, Title
from rules.ozr.adventurer import AnyHarm
from rules.secrecy import Barred, Secret, public, raw, rejoined, split_outside
from rules.text import clean
from rules.values import BarredLine, BarredText, Blank

QUOTE = "> "
"""Starts a paragraph of the referee's notes that may be read aloud when its time comes."""
APART = ">"
"""A paragraph of the notes that only keeps two quotations from being taken for one."""
HEADING = "## "

_BREAK = " ¶ "
_HARM = re.compile(r"(?i) ?[(\[](injury|exhaustion)((?: or |/)(?:injury|exhaustion))?[)\]]")

Aloud: TypeAlias = Annotated[Barred, Meta(max_length=limits.READ_ALOUD)]
Notes: TypeAlias = Annotated[Secret, Meta(max_length=limits.ROOM_NOTES)]
Story: TypeAlias = Annotated[Secret, Meta(max_length=limits.DUNGEON_NOTES)]


class Trap(Struct, frozen=True, omit_defaults=True):
    stakes: BarredLine
    harm: AnyHarm | None = None
    sign: BarredLine = ""  # what the party notices beforehand


class Key(Struct, frozen=True, omit_defaults=True):
    """What one room holds. `clearance` says which of it players may be shown."""

    aloud: Aloud = ""
    notes: Notes = ""
    traps: Annotated[tuple[Trap, ...], Meta(max_length=limits.TRAPS)] = ()
    foes: BarredText = ""  # a line of foes
    treasure: BarredText = ""  # a line of loot
    sign: BarredLine = ""  # of its foes


class Dungeon(Struct, frozen=True):
    """The whole of one, as it is read, stocked or exported. A move needs only its plan."""

    name: Title
    plan: Plan
    keys: dict[int, Key] = field(default_factory=dict)  # by room; an empty room needs none
    story: Story = ""  # the referee's
    wandering: Blank = ""  # the location or table that its encounters come from
    aloud: Aloud = ""  # read at the entrance


class Scene(NamedTuple):
    """A part of a dungeon's story, such as its village."""

    name: Barred
    notes: Secret


@overload
def joined(texts: Iterable[str]) -> str: ...
@overload
def joined(texts: Iterable[Secret]) -> Secret: ...
def joined(texts: Iterable[Secret]) -> Secret:
    pieces = (clean(each) for text in texts for each in re.split("[\n¶]", raw(text)))
    return _BREAK.join(filter(None, pieces))


@overload
def paragraphs(text: str) -> list[str]: ...
@overload
def paragraphs(text: Secret) -> Sequence[Secret]: ...
def paragraphs(text: Secret) -> Sequence[Secret]:
    return text.split(_BREAK) if text else []


def read_out(text: str) -> list[str]:
    """The paragraphs of a text whose parts in bars were cut, which may have emptied some."""
    return paragraphs(joined([text]))


def scenes(story: Secret) -> list[Scene]:
    """What comes before any heading, then what is under each."""
    parts: list[tuple[str, list[str]]] = [("", [])]
    for text in paragraphs(raw(story)):
        if text.startswith(HEADING):
            parts.append((text.removeprefix(HEADING), []))
        else:
            parts[-1][1].append(text)
    return [Scene(name, joined(texts)) for name, texts in parts if texts or not name]


def quotations(notes: Secret) -> Sequence[Secret]:
    runs = groupby(paragraphs(notes), lambda text: text.startswith(QUOTE))
    return [joined(text.removeprefix(QUOTE) for text in run) for quoted, run in runs if quoted]


def opening(notes: Secret) -> Barred:
    """The quotation that a page starts with, if it does."""
    return raw(quotations(notes)[0]) if notes.startswith(QUOTE) else ""


def read_trap(text: Barred) -> Trap:
    """As in “The floor gives way (injury)”. Its sign may follow a single bar."""
    stakes, *after = split_outside(text, r" \| ")
    sign = rejoined(" | ", after)
    harm: AnyHarm | None = None
    if (found := _HARM.search(public(stakes))) and (
        rest := rejoined("", split_outside(stakes, re.escape(found[0])))
    ):
        stakes, harm = rest, "exhaustion" if found[1][0] in "eE" else "injury"
        harm = "injury or exhaustion" if found[2] else harm
    limits.up_to(
        len(stakes),
        limits.LINE,
        "The limit is {limit} characters in a trap; move some to the notes.",
    )
    limits.up_to(len(sign), limits.LINE, "The limit is {limit} characters in a sign; shorten it.")
    return Trap(stakes.strip(), harm, sign.strip())
