"""The map of the party's places, and the referee's ways to use it."""

from collections.abc import Collection
from itertools import islice

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import IN_A_MENU, Button, Card, Choice, Menu, Picture, Row, referee_card
from cogs.core.context import Context
from cogs.core.markup import small
from cogs.maps import overland
from cogs.players import lore, roster
from cogs.time import checks, goals, places, travel, upkeep, words
from data.records.lore import Lore
from data.records.places import Reached
from data.repositories import groups
from rules import limits
from rules.language import tr
from rules.ozr.clock import PACES, TRAVEL_TURN
from rules.ozr.ways import nearest
from rules.text import fold


@action(action_ids.places)
def show(ctx: Context) -> Card:
    if not ctx.referee:
        return _for_the_party(ctx, private=True)
    clock, every = roster.clock(ctx), places.every(ctx)
    position, now = clock.position, clock.now
    reached = [(id, far) for id, far, _ in nearest(places.ways(ctx), position.at)]
    if position.beyond and position.place in every:
        reached = [(position.place, position.beyond)]
    onward = [Choice(every[id].name, str(id), words.distance(ctx, far)) for id, far in reached]
    here, picture = every.get(position.at), _picture(ctx)
    buttons = [*checks.road_buttons(ctx), *(places.doors(ctx, here) if here else [])]
    buttons += [Button(tr("Show the party"), _post.to())] * bool(picture)
    newest = [Choice(each.name, str(each.id)) for each in reversed(every.values())]
    untold = [Choice(each.name, str(each.id)) for each in every.values() if not each.known]
    rows: list[Row] = [
        Menu(tr("Travel to…"), _pick.to(now), onward[:IN_A_MENU]),
        buttons,
        Menu(tr("Tell the party a name…"), _tell.to(), untold[-IN_A_MENU:]),
        Menu(tr("Forget a place…"), _forget.to(), newest[:IN_A_MENU]),
    ]
    hint = tr("For somewhere new, give \v/travel a terrain, a goal and a distance.")
    title = tr("The party is at {place}", place=here.name) if here else tr("On the way")
    lines = [*words.to_go(ctx, clock.route), small(hint)]
    return referee_card(
        title if every else tr("No places yet"), lines, rows, view=show.to(), picture=picture
    )


@action("places-post", referee=True)
def _post(ctx: Context) -> Card:
    return _for_the_party(ctx, private=False)


@action("places-pick", referee=True)
def _pick(ctx: Context, now: int) -> Card:
    return _travel_to(ctx, now, _picked(ctx).id, "normal")


@action(action_ids.travel_to, referee=True)
def _travel_to(ctx: Context, now: int, id: int, pace: str) -> Card:
    upkeep.require_time(ctx, now)
    if pace not in PACES or not (place := ctx.get(Reached, id)):
        raise gone()
    land = goals.set_known(ctx, None, PACES[pace], place)
    return travel.set_out(ctx, land, PACES[pace], TRAVEL_TURN)


@action("places-tell", referee=True)
def _tell(ctx: Context) -> Card:
    if not (place := _picked(ctx)).known:
        places.tell(ctx, place)
        ctx.log(news := tr("The party learns the name of {place}", place=place.name))
        ctx.posts.append(Card("", [news]))
    return show(ctx)


@action("places-forget", referee=True)
def _forget(ctx: Context) -> Card:
    ctx.delete(place := _picked(ctx))
    ctx.log_secret(tr("{place} is off the map", place=place.name))
    return show(ctx)


def _picked(ctx: Context) -> Reached:
    if not (found := [each for each in ctx.all(Reached) if str(each.id) in ctx.picked]):
        raise gone()
    return found[0]


def _for_the_party(ctx: Context, private: bool) -> Card:
    known = lore.readable(ctx) if private else lore.told_here(ctx)
    heard = {fold(each.name) for each in known if each.sort == "place"}
    elsewhere = {fold(each.name) for each in ctx.all(Lore) if each.sort == "place"} - heard
    picture, route = _picture(ctx, elsewhere), roster.clock(ctx).route
    lines = words.to_go(ctx, route) if picture else [tr("The party knows of no places yet.")]
    return Card(tr("The party's places"), lines, private=private, fresh=True, picture=picture)


def _picture(ctx: Context, elsewhere: Collection[str] = ()) -> Picture | None:
    """Only what the party knows: a place whose name it was never told has none.

    Those of which only players `elsewhere` have heard, as in a split party, are left off.
    """
    every, ways, position = places.every(ctx), places.ways(ctx), roster.clock(ctx).position
    unfound = groups.found_by_others(ctx.ledger)
    ways = {
        start: {end: way for end, way in out.items() if places.way_id(start, end) not in unfound}
        for start, out in ways.items()
    }
    near = [position.place, *(id for id, _, _ in nearest(ways, position.place)), *reversed(every)]
    seen = [id for id in dict.fromkeys(near) if id in every and (every[id].known or ways[id])]
    seen = [id for id in seen if fold(every[id].told) not in elsewhere and id not in unfound]
    shown = sorted(islice(seen, limits.PLACES_DRAWN))
    roads = [
        overland.Road(a, b, way.far, words.distance(ctx, way.far))
        for a, start in enumerate(shown)
        for b, end in enumerate(shown[:a])
        if (way := ways[start].get(end))
    ]
    marks = [
        overland.Mark(
            (place := every[id]).told,
            place.known and not place.page and place.dungeon not in {0, *unfound},
            id == position.at,
        )
        for id in shown
    ]
    miles = ctx.campaign.rules.units == "miles"
    return overland.picture(marks, roads, len(seen) - len(shown), miles) if shown else None
