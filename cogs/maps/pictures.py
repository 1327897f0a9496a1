"""A map as a card's picture, with what it shows in words."""

from cogs.core.cards import Picture
from cogs.maps.sketch import sketch
from cogs.maps.view import Map
from data.formats.lettering import lettered
from rules.dungeon import grid, wording
from rules.dungeon.delve import UNSEEN, Known
from rules.dungeon.plan import OUTSIDE, Exit, Plan, Rect
from rules.language import tr, trn
from rules.secrecy import public
from rules.text import shorten

_QUICK_ROOMS, _QUICK_ROUTES = 50, 400  # the most that take a moment to draw, and to lay out
_QUICK_SPAN, _QUICK_FLOOR = 200, 40_000  # squares across the whole, and of floor
_NAMED = 6  # rooms with ways left to try; the rest are counted
_EXPLAINED_CLOSE, _EXPLAINED = 15, 80  # rooms that are marked by a number, the nearest first


def party_map(known: Known, close: bool = False) -> Picture | None:
    """A `close` one keeps to the party's surroundings, so that a phone need not zoom."""
    if not known.rooms:
        return None
    names = {room.number: shorten(public(room.name)) for room in known.rooms}
    said = [
        trn(
            "The party's map, with {n} room seen.",
            "The party's map, with {n} rooms seen.",
            len(names),
        ),
        *_whereabouts(known, names),
    ]
    untried = dict.fromkeys(way.start for way in reversed(known.exits) if way.end == UNSEEN)
    if elsewhere := [names[room] for room in untried if room != known.here]:
        more = [tr("{n} more", n=len(elsewhere) - _NAMED)] if len(elsewhere) > _NAMED else []
        said.append(
            tr(
                "Other rooms with ways not tried: {rooms}.",
                rooms="; ".join(elsewhere[:_NAMED] + more),
            )
        )
    return _picture("map.png", said, Map(known, close), names)


def referee_map(whole: Known) -> Picture:
    """For a `referee_card` alone."""
    names = {room.number: tr("room {number}", number=room.ref) for room in whole.rooms}
    refs = {room.number: room.ref for room in whole.rooms}
    secret = sum(way.secret for way in whole.exits)
    said = [
        trn("The referee's map of {n} room.", "The referee's map of {n} rooms.", len(names)),
        tr("Secret doors: {n}.", n=secret) if secret else tr("Secret doors: none."),
        *_whereabouts(whole, names),
    ]
    return _picture("referee-map.png", said, Map(whole, keyed=True), refs)


def _picture(name: str, said: list[str], map: Map, labels: dict[int, str]) -> Picture:
    rooms, exits, _ = map.known
    to_route = sum(not way.doorways for way in exits)
    drawn = [rect for room in rooms for rect in room.floor]
    drawn += [rect for way in exits for rect in grid.floor_of(way)]
    box = grid.bounds(drawn or [Rect(0, 0)])
    large = len(rooms) > _QUICK_ROOMS or max(box.w, box.h) > _QUICK_SPAN
    vast = sum(each.w * each.h for each in drawn) > _QUICK_FLOOR
    slow = to_route > _QUICK_ROUTES or vast or (large and not map.close)
    map = map._replace(numbered=_numbered(map, labels))
    legend = " · ".join(f"#{room} {labels[room]}" for room in map.numbered)
    return Picture(name, " ".join(said), map, _paint, sketch, slow, legend=legend)


def _numbered(map: Map, labels: dict[int, str]) -> tuple[int, ...]:
    if not (unwritten := [room for room, label in labels.items() if not lettered(label)]):
        return ()
    rooms, exits, here = map.known
    depths = Plan(rooms, tuple(way for way in exits if way.end != UNSEEN)).depths(start=here)
    unwritten.sort(key=lambda room: depths.get(room, len(rooms)))
    return tuple(sorted(unwritten[: _EXPLAINED_CLOSE if map.close else _EXPLAINED]))


def _paint(map: Map) -> bytes:
    from cogs.maps.ink import paint  # so that a bot which draws no map never loads Pillow

    return paint(map)


def _whereabouts(known: Known, names: dict[int, str]) -> list[str]:
    if known.here == OUTSIDE:
        return [tr("The party is outside.")]
    ways = [way.seen_from(known.here) for way in known.exits if known.here in (way.start, way.end)]
    listed = "; ".join(_way(each, names) for each in ways)
    return [
        tr("The party is in: {room}.", room=names[known.here]),
        tr("Ways from there: {ways}.", ways=listed) if listed else tr("Ways from there: none."),
    ]


def _way(way: Exit, names: dict[int, str]) -> str:
    what = wording.in_a_sentence(way)
    if way.end == UNSEEN:
        return tr("{way}, not tried", way=what)
    if way.end == OUTSIDE:
        return tr("{way}, leading out", way=what)
    return tr("{way} to {room}", way=what, room=names[way.end])
