"""The party's places: coming to one, the way that it leaves behind, and what is there."""

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import key
from cogs.core.cards import Button
from cogs.core.context import Context
from cogs.players import lore, roster
from cogs.prepared.preparation import LOCATIONS
from data.records.base import new_id
from data.records.dungeons import KeptDungeon
from data.records.places import Reached
from data.repositories import groups
from rules import limits
from rules.dungeon.key import scenes
from rules.language import tr
from rules.ozr.ways import Position, Way, Ways, both_ways
from rules.secrecy import public
from rules.text import fold


def every(ctx: Context) -> dict[int, Reached]:
    return {each.id: each for each in ctx.all(Reached)}


def ways(ctx: Context) -> Ways:
    return both_ways({each.id: each.ways for each in ctx.all(Reached)})


def way_id(one: int, other: int) -> int:
    """The same from either end."""
    return one ^ other


def named(ctx: Context, name: str) -> Reached | None:
    return next((each for each in ctx.all(Reached) if fold(each.name) == fold(name)), None)


def goals(ctx: Context) -> list[str]:
    """For a referee: the places, then the dungeons and locations that might become one."""
    dungeons = filter(None, (public(each.name) for each in ctx.all(KeptDungeon)))
    names = [*(each.name for each in ctx.all(Reached)), *dungeons, *LOCATIONS.names(ctx)]
    return list({fold(name): name for name in names}.values())


def require_room(ctx: Context, name: str) -> None:
    if not named(ctx, name):
        more = len(ctx.all(Reached)) + 1
        limits.up_to(
            more, limits.KNOWN_PLACES, "The limit is {limit} places; forget one from \v/travel."
        )


def come_to(
    ctx: Context, name: str, known: bool, *, walked: bool = True, measured: bool = False
) -> Reached | None:
    """Put the party at a place, and remember any way that it has `walked` there.

    A longer way does not replace a shorter, unless the referee has just `measured` it.
    Nothing is kept of a place with no name, or of one past the limit.
    """
    old = named(ctx, name)
    if not old and (not name or len(ctx.all(Reached)) >= limits.KNOWN_PLACES):
        return None
    place = old or ctx.add(Reached(id=new_id(), name=name[:1].upper() + name[1:]))
    groups.find(ctx.ledger, place.id, new=not old)
    clock = roster.clock(ctx)
    start, gone = ctx.get(Reached, clock.position.place), clock.position
    if walked and start and start.id != place.id and gone.beyond:
        before = ways(ctx)[start.id].get(place.id)
        if not before or measured or gone.beyond < before.far:
            way = Way(place.id, gone.beyond, gone.lands, surroundings(ctx))
            ctx.put(replace(start, ways=(*_others(ctx, start, place), way)))
            place = ctx.put(replace(place, ways=_others(ctx, place, start)))
        changed = not before or ways(ctx)[start.id][place.id].far != before.far
        groups.find(ctx.ledger, way_id(start.id, place.id), new=changed)
    ctx.put(replace(roster.clock(ctx), position=Position(place.id)))
    return tell(ctx, place) if known else place


def surroundings(ctx: Context) -> str:
    """The location whose encounters go with the party on its way. A town is left behind."""
    name = roster.clock(ctx).location
    town = LOCATIONS.known(ctx).get(fold(name))
    return "" if town and not town.has_encounters else name


def come_to_key(ctx: Context, name: str, known: bool, dungeon: int, page: str = "") -> None:
    """A dungeon itself, or one of the pages of its key."""
    kept = (each for each in ctx.all(Reached) if (each.dungeon, each.page) == (dungeon, page))
    was, here = (
        next(kept, None) or named(ctx, name),
        ctx.get(Reached, roster.clock(ctx).position.at),
    )
    if here and not was and not page:  # with no journey to it, the dungeon lies where they are
        lore.learn(ctx, "place", name if known else "")
        place: Reached | None = None if here.dungeon else here
    elif was:
        place = come_to(ctx, was.name, known and fold(was.name) == fold(name))
    else:
        place = come_to(ctx, name, known)
    if place:
        groups.find(ctx.ledger, dungeon, new=place.dungeon != dungeon)
        ctx.put(replace(place, dungeon=dungeon, page=page))


def tell(ctx: Context, place: Reached) -> Reached:
    """The party learns its name."""
    lore.learn(ctx, "place", place.name)
    return place if place.known else ctx.put(replace(place, known=True))


def follow_location(ctx: Context, was: str, name: str) -> None:
    """A location has a new name, which the party is yet to be told."""
    if fold(was) == fold(name):
        return
    if (place := named(ctx, was)) and not named(ctx, name):
        ctx.put(replace(place, name=name, known=False))
    for each in ctx.all(Reached):
        if any(way.through == was for way in each.ways):
            moved = (replace(e, through=name) if e.through == was else e for e in each.ways)
            ctx.put(replace(each, ways=tuple(moved)))


def doors(ctx: Context, place: Reached) -> list[Button]:
    """For a referee: the way into its dungeon, or to its page."""
    dungeons = ctx.all(KeptDungeon)
    linked = [each for each in dungeons if each.id == place.dungeon]
    if place.page:
        return [
            Button(tr("Its page"), action_ids.dungeon_scene.to(each.id, at, 0), "main")
            for each in linked
            for at, page in enumerate(scenes(each.story))
            if key(page.name) == place.page
        ][:1]
    linked += [each for each in dungeons if fold(public(each.name)) == fold(place.name)]
    return [Button(tr("Enter"), action_ids.dungeon_enter.to(e.id), "main") for e in linked[:1]]


def _others(ctx: Context, place: Reached, besides: Reached) -> tuple[Way, ...]:
    left = every(ctx).keys() - {besides.id}
    return tuple(way for way in place.ways if way.to in left)
