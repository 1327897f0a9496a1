"""Travel, a leg at a time, with the saves that it calls for and the goal that it nears."""

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, referee_card
from cogs.core.commands import of_a_command
from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.items import followers
from cogs.players import roster
from cogs.saves import calls
from cogs.time import checks, goals, keep, places, reminders, terrains, upkeep, words
from data.records.characters import Character
from data.records.things import Follower
from rules.language import later, tr
from rules.ozr import clock as time
from rules.ozr import journey
from rules.ozr.clock import PACES, TRAVEL_TURN, Pace
from rules.ozr.house import Terrain
from rules.ozr.journey import LEGS_KEPT, Leg, Route
from rules.refusal import Refusal
from rules.text import listed


def set_out(ctx: Context, land: Terrain, pace: Pace, minutes: int) -> Card:
    """Travel, unless it would cost a save: then ask."""
    if not (warnings := _warnings(ctx, land, pace, minutes)):
        return go(ctx, land, pace, minutes)
    now = roster.clock(ctx).now
    buttons = [
        Button(tr("Travel anyway"), _anyway.to(now, key(land.name), pace, minutes), "danger"),
        Button(tr("Camp"), action_ids.camp.to(now)),
    ]
    return referee_card(tr("This will cost a save"), warnings, [buttons])


@action(action_ids.travel_on, referee=True)
def _travel_on(ctx: Context, now: int) -> Card:
    upkeep.require_time(ctx, now)
    if not (route := roster.clock(ctx).route):
        raise Refusal(tr("That journey is over; begin another with \v/travel."))
    clock = roster.clock(ctx)
    resumed = route.unfinished and any(e.since + e.minutes == clock.own_time for e in clock.legs)
    minutes = route.unfinished if resumed else TRAVEL_TURN
    return set_out(ctx, land_of(ctx, key(route.terrain)), route.pace, minutes)


@action("travel-leg", referee=True)
def _anyway(ctx: Context, now: int, terrain: str, pace: str, minutes: int) -> Card:
    upkeep.require_time(ctx, now)
    if pace not in PACES or not 0 < minutes <= TRAVEL_TURN:
        raise gone()
    return go(ctx, land_of(ctx, terrain), PACES[pace], minutes)


def land_of(ctx: Context, terrain: str) -> Terrain:
    for land in ctx.campaign.rules.terrains:
        if key(land.name) == terrain:
            return land
    raise gone()


def go(ctx: Context, land: Terrain, pace: Pace, wanted: int) -> Card:
    clock = roster.clock(ctx)
    minutes, unfinished = _leg(ctx, land, pace, wanted)
    strained = _strained(ctx, pace, minutes, unfinished)
    hired = {each.id for each in _strained_followers(ctx, pace, minutes, unfinished)}
    was = clock.route or Route(land.name, pace)
    far, part = journey.progress(time.distance(land, pace), clock.part_travelled, was.left, minutes)
    arrived, until = 0 < was.left == far, clock.now + minutes
    route = replace(
        was, terrain=land.name, pace=pace, left=max(was.left - far, 0), unfinished=unfinished
    )
    earliest = min((each.rested_at for each in roster.party(ctx)), default=clock.now)
    legs = (*(leg for leg in clock.marched if leg.since >= earliest), Leg(clock.now, minutes))
    ctx.put(
        replace(
            clock,
            last_set_out=clock.now,
            legs=legs[-LEGS_KEPT:],
            travelled=clock.travelled + far,
            part_travelled=part,
            position=clock.position.moved(far, land.name),
            route=None if arrived else route,
            location=places.surroundings(ctx) if far else clock.location,
        )
    )
    news, called = upkeep.advance(ctx, until)
    if strained:
        owed = {each.id: 1 for each in strained}
        called.insert(0, calls.make(ctx, owed, _strain(pace), "injury or exhaustion"))
    title = (
        tr("The party travels {distance}", distance=words.distance(ctx, far))
        if far
        else tr("The party travels a little way")
    )
    how = terrains.called(land.name) + ("" if pace == "normal" else f", {of_a_command(pace)}")
    ctx.log(f"{title} ({how})", *news, recap=True)
    lines = [f"{how[:1].upper()}{how[1:]} · {words.time_of(until)}"]
    if minutes < TRAVEL_TURN:
        lines.append(small(tr("On the way for {span}", span=words.span(minutes))))
    if arrived:
        reached = (
            tr("The party reaches {goal}", goal=was.goal)
            if was.goal
            else tr("The party reaches its goal")
        )
        ctx.log(reached, recap=True)
    lines += map(bold, [reached] if arrived else words.to_go(ctx, route))
    if living := [each for each in followers.everyone(ctx) if each.id in hired]:
        called.append(followers.answer_call(ctx, living, _strain(pace), harmful=True))
    rows = [[Button(tr("Map"), action_ids.places.to())]] * bool(arrived and was.goal)
    ctx.posts += [Card(title, [*lines, *news], rows, "good" if arrived else "plain"), *called]
    if unfinished and not arrived:
        lines = [tr("A reminder stopped the clock. The check comes at the end of the leg.")]
        return referee_card(tr("The party halts"), lines, [checks.road_buttons(ctx)])
    card = checks.record(ctx, [time.check(ctx.dice, until)])
    if arrived:
        goals.arrive(ctx, was)
    return card


def _leg(ctx: Context, land: Terrain, pace: Pace, wanted: int) -> tuple[int, int]:
    """The minutes that pass, and those that a reminder puts off."""
    clock = roster.clock(ctx)
    left = clock.route.left if clock.route else 0
    whole = journey.minutes_for(time.distance(land, pace), clock.part_travelled, left, wanted)
    minutes = reminders.stop(ctx, clock.now + whole) - clock.now
    return minutes, whole - minutes


def _strain(pace: Pace) -> str:
    return (
        tr("A forced march.")
        if pace == "forced march"
        else tr("Over 8 hours of travel without rest.")
    )


def _strained(ctx: Context, pace: Pace, minutes: int, unfinished: int) -> list[Character]:
    legs = roster.clock(ctx).marched
    return [
        each
        for each in roster.bounded_party(ctx)
        if journey.strains(pace, legs, each.rested_at, minutes, whole=not unfinished)
    ]


def _strained_followers(ctx: Context, pace: Pace, minutes: int, unfinished: int) -> list[Follower]:
    legs, rested_at = roster.clock(ctx).marched, followers.rested_at(ctx)
    return [
        each
        for each in followers.everyone(ctx)
        if journey.strains(pace, legs, rested_at[each.id], minutes, whole=not unfinished)
    ]


def _warnings(ctx: Context, land: Terrain, pace: Pace, wanted: int) -> list[str]:
    """The saves that a leg would call for."""
    now, (minutes, unfinished) = roster.clock(ctx).now, _leg(ctx, land, pace, wanted)
    dawns = upkeep.dawns_until(ctx, now + minutes)
    strained = [each.name for each in _strained(ctx, pace, minutes, unfinished)]
    strained += [each.name for each in _strained_followers(ctx, pace, minutes, unfinished)]
    lacking = [who.name for who, days in upkeep.foresee(ctx, now + minutes) if days.saves]
    lacking += dict.fromkeys(keep.short_of_food(ctx, len(dawns)) + keep.short_of_rest(ctx, dawns))
    strain = (
        later("A forced march calls for a save from {who}.")
        if pace == "forced march"
        else later("Over 8 hours of travel without rest calls for a save from {who}.")
    )
    lack = later("A full day without food or rest calls for a save from {who}.")
    return [
        tr(cause, who=listed(who)) for cause, who in ((strain, strained), (lack, lacking)) if who
    ]
