"""Where a journey is bound: a new place at a stated distance, or a known one by its ways."""

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.cards import Button, referee_card
from cogs.core.context import Context
from cogs.players import roster
from cogs.prepared.preparation import LOCATIONS
from cogs.time import places, terrains, words
from data.records.places import Reached
from rules.language import tr
from rules.ozr.clock import Pace
from rules.ozr.house import Terrain
from rules.ozr.journey import Route
from rules.ozr.ways import Way, nearest
from rules.refusal import Refusal
from rules.text import fold, listed, meant, only, shorten


def set_new(
    ctx: Context, land: Terrain, pace: Pace, goal: str, far: int, keyed: bool = False
) -> None:
    """A `keyed` journey is from a page of a key, which says itself what comes next."""
    if goal:
        places.require_room(ctx, goal)
    measured = bool(roster.clock(ctx).position.at)
    _begin(ctx, Route(land.name, pace, goal, far, measured=measured, keyed=keyed))


def called(ctx: Context, typed: str) -> Reached:
    if not (found := meant(typed, ctx.all(Reached), lambda each: each.name)):
        raise _how_far(typed)
    place = only(typed, found, lambda each: each.name)
    # Only what the referee has typed in full is theirs to have said aloud.
    return places.tell(ctx, place) if fold(typed) == fold(place.name) else place


def set_known(ctx: Context, land: Terrain | None, pace: Pace, place: Reached) -> Terrain:
    """Take the first of the ways that lead there, and return the land that it starts in."""
    way, route = _first_way(ctx, place), roster.clock(ctx).route
    lands = {each.name: each for each in ctx.campaign.rules.terrains}
    if not land and way.lands[1:]:
        said = tr(
            "This way crosses {lands}. When the land changes, name it in \v/travel.",
            lands=listed([terrains.called(each) for each in way.lands]),
        )
        ctx.posts.append(referee_card("", [said]))
    if not (land := land or lands.get("".join(way.lands[:1]))):
        raise Refusal(tr("I do not know what land that way crosses; add “terrain”."))
    if not (route and route.left and route.bound == place.id):
        stop = places.every(ctx)[way.to]
        _begin(ctx, Route(land.name, pace, stop.told, way.far, to=stop.id, bound=place.id))
        if way.through:
            ctx.put(replace(roster.clock(ctx), location=way.through))
    return land


def arrive(ctx: Context, route: Route) -> None:
    """The way is remembered, and the referee is offered whatever comes next."""
    was = ctx.get(Reached, route.to)
    name = was.name if was else route.goal
    location = LOCATIONS.known(ctx).get(fold(name))
    name = location.name if location else name
    place = places.come_to(ctx, name, bool(route.goal), measured=route.measured)
    if location:
        ctx.put(replace(roster.clock(ctx), location=location.name))
        ctx.log_secret(tr("The party is at {place}", place=location.name))
    if not place or route.keyed:
        return
    buttons = places.doors(ctx, place)
    if (bound := ctx.get(Reached, route.bound)) and bound.id != place.id:
        label = tr("On to {place}", place=shorten(bound.name, 40))
        onward = action_ids.travel_to.to(roster.clock(ctx).now, bound.id, route.pace)
        buttons = [Button(label, onward, "main"), *(Button(e.label, e.action) for e in buttons)]
    about = [location.description] if location and location.description else []
    if buttons or about:
        ctx.posts.append(referee_card(place.name, about, [buttons]))


def _first_way(ctx: Context, place: Reached) -> Way:
    clock = roster.clock(ctx)
    position, route = clock.position, clock.route
    if position.at == place.id:
        raise Refusal(tr("The party is at {place} already; name another goal.", place=place.name))
    if route and route.left and route.bound == place.id:
        return Way(route.to, route.left, (route.terrain,))
    if position.place == place.id:  # they turn back
        return Way(place.id, position.beyond, position.lands[::-1])
    for end, _, first in nearest(places.ways(ctx), position.at):
        if end == place.id:
            return first
    raise _how_far(place.name)


def _begin(ctx: Context, route: Route) -> None:
    ctx.put(replace(roster.clock(ctx), route=route, part_travelled=0))
    far = words.distance(ctx, route.left)
    ctx.log(
        tr("The party has {distance} to {goal}", distance=far, goal=route.goal)
        if route.goal
        else tr("The party has {distance} to go", distance=far)
    )


def _how_far(goal: str) -> Refusal:
    return Refusal(tr("I do not know how far {goal} is; add “distance”.", goal=goal))
