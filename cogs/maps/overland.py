"""Places and the ways between them, as a card's picture and in words."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cogs.core.cards import Picture
from data.formats.lettering import lettered
from rules.language import tr, trn
from rules.text import shorten

_QUICK = 8  # places or ways that take a moment to lay out


class Mark(NamedTuple):
    name: str  # nothing, if the party does not know it
    dungeon: bool
    here: bool


class Road(NamedTuple):
    start: int  # an index of the marks
    end: int
    far: int
    length: str  # with its unit


class Overland(NamedTuple):
    marks: tuple[Mark, ...]
    roads: tuple[Road, ...]
    labels: tuple[str, ...]  # of the marks, in letters that the font has


def picture(marks: Sequence[Mark], roads: Sequence[Road], left_off: int, miles: bool) -> Picture:
    labels = [lettered(e.name) or (f"#{n}" if e.name else "?") for n, e in enumerate(marks, 1)]
    legend = [
        f"#{n} {shorten(e.name)}" for n, e in enumerate(marks, 1) if e.name and not lettered(e.name)
    ]
    if left_off:
        legend.append(
            trn("{n} farther place is left off", "{n} farther places are left off", left_off)
        )
    subject = Overland(tuple(marks), tuple(roads), tuple(labels))
    units = tr("In miles, and not to scale") if miles else tr("In km, and not to scale")
    slow, legend = max(len(marks), len(roads)) > _QUICK, [units] * bool(roads) + legend
    alt = shorten(" ".join(_in_words(marks, roads)), 1_000)
    return Picture("places.png", alt, subject, _paint, _sketch, slow, legend=" · ".join(legend))


def _in_words(marks: Sequence[Mark], roads: Sequence[Road]) -> Iterator[str]:
    names = [shorten(each.name) or tr("A place with no name") for each in marks]
    joined = {end for road in roads for end in road[:2]}
    for at, mark in enumerate(marks):
        if mark.here:
            yield tr("The party is at {place}.", place=names[at])
    for start, end, _, length in roads:
        yield tr("{one} to {other}: {length}.", one=names[end], other=names[start], length=length)
    for at, mark in enumerate(marks):
        if at not in joined and not mark.here:
            yield tr("{place}: no way is known.", place=names[at])


def _paint(map: Overland) -> bytes:
    from cogs.maps.overland_ink import paint  # so that a bot which draws no map never loads Pillow

    return paint(
        map.labels,
        [(each.dungeon, each.here) for each in map.marks],
        [each[:3] for each in map.roads],
    )


def _sketch(map: Overland, columns: int) -> list[str]:
    return []  # its words say it all
