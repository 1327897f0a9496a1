"""Travel, a leg at a time, with the saves that it calls for and the goal that it nears."""

from msgspec.structs import replace

from cogs import roster
from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, referee_card
from cogs.core.markup import bold, small
from cogs.core.table import Table
from cogs.ozr import followers
from cogs.referee import calls
from cogs.referee.preparation import LOCATIONS
from cogs.referee.time import checks, keep, reminders, upkeep, words
from data.records.characters import Character
from data.records.things import Follower
from rules.ozr import clock as time
from rules.ozr import journey
from rules.ozr.clock import PACES, TRAVEL_TURN, Pace
from rules.ozr.house import Terrain
from rules.ozr.journey import LEGS_KEPT, Leg, Route
from rules.refusal import Refusal
from rules.text import fold, listed


def set_goal(table: Table, land: Terrain, pace: Pace, goal: str, far: int) -> None:
    """A goal with no distance must be that of the journey under way."""
    clock = roster.clock(table)
    if far:
        route = Route(land.name, pace, goal, far)
        table.put(replace(clock, route=route, part_travelled=0))
        table.log(f"The party has {words.to_go(table, route)[0]}")
    elif goal and not (clock.route and fold(clock.route.goal) == fold(goal)):
        raise Refusal(f"I do not know how far {goal} is; add “distance”.")


def set_out(table: Table, land: Terrain, pace: Pace, minutes: int) -> Card:
    """Travel, unless it would cost a save: then ask."""
    if not (warnings := _warnings(table, land, pace, minutes)):
        return go(table, land, pace, minutes)
    now = roster.clock(table).now
    buttons = [
        Button("Travel anyway", _anyway.to(now, key(land.name), pace, minutes), "danger"),
        Button("Camp", checks.make_camp.to(now)),
    ]
    return referee_card("This will cost a save", warnings, [buttons], tone="wary")


@action(checks.travel_on, referee=True)
def _travel_on(table: Table, now: int) -> Card:
    upkeep.require_time(table, now)
    if not (route := roster.clock(table).route):
        raise Refusal("That journey is over; begin another with \v/travel.")
    resumed = route.unfinished and any(e.since + e.minutes == now for e in roster.clock(table).legs)
    minutes = route.unfinished if resumed else TRAVEL_TURN
    return set_out(table, land_of(table, key(route.terrain)), route.pace, minutes)


@action("travel-leg", referee=True)
def _anyway(table: Table, now: int, terrain: str, pace: str, minutes: int) -> Card:
    upkeep.require_time(table, now)
    if pace not in PACES or not 0 < minutes <= TRAVEL_TURN:
        raise gone()
    return go(table, land_of(table, terrain), PACES[pace], minutes)


def land_of(table: Table, terrain: str) -> Terrain:
    for land in table.campaign.rules.terrains:
        if key(land.name) == terrain:
            return land
    raise gone()


def go(table: Table, land: Terrain, pace: Pace, wanted: int) -> Card:
    clock = roster.clock(table)
    minutes, unfinished = _leg(table, land, pace, wanted)
    strained = _strained(table, pace, minutes, unfinished)
    hired = {each.id for each in _strained_followers(table, pace, minutes, unfinished)}
    was = clock.route or Route(land.name, pace)
    far, part = journey.progress(time.distance(land, pace), clock.part_travelled, was.left, minutes)
    arrived, until = 0 < was.left == far, clock.now + minutes
    route = Route(land.name, pace, was.goal, max(was.left - far, 0), unfinished)
    earliest = min((each.rested_at for each in roster.party(table)), default=clock.now)
    legs = (*(leg for leg in clock.marched if leg.since >= earliest), Leg(clock.now, minutes))
    table.put(
        replace(
            clock,
            last_set_out=clock.now,
            legs=legs[-LEGS_KEPT:],
            travelled=clock.travelled + far,
            part_travelled=part,
            route=None if arrived else route,
        )
    )
    news, called = upkeep.advance(table, until)
    if strained:
        owed = {each.id: 1 for each in strained}
        called.insert(0, calls.make(table, owed, f"{_strain(pace)}.", "injury or exhaustion"))
    title = f"The party travels {words.distance(table, far) if far else 'a little way'}"
    how = land.name if pace == "normal" else f"{land.name}, {pace}"
    table.log(f"{title} ({how})", *news, recap=True)
    lines = [f"{how.capitalize()} · {words.time_of(until)}"]
    if minutes < TRAVEL_TURN:
        lines.append(small(f"On the way for {words.span(minutes)}"))
    if arrived:
        reached = f"The party reaches {was.goal or 'its goal'}"
        table.log(reached, recap=True)
    lines += map(bold, [reached] if arrived else words.to_go(table, route))
    if living := [each for each in followers.everyone(table) if each.id in hired]:
        called.append(followers.answer_call(table, living, f"{_strain(pace)}.", harmful=True))
    table.posts += [Card(title, [*lines, *news], tone="good" if arrived else "plain"), *called]
    if unfinished and not arrived:
        lines = ["A reminder stopped the clock. The check comes at the end of the leg."]
        return referee_card("The party halts", lines, [checks.road_buttons(table)])
    card = checks.record(table, [time.check(table.dice, until)])
    if arrived and (place := LOCATIONS.known(table).get(fold(was.goal))):
        table.put(replace(roster.clock(table), location=place.name))
        table.log_secret(f"The party is at {place.name}")
    return card


def _leg(table: Table, land: Terrain, pace: Pace, wanted: int) -> tuple[int, int]:
    """The minutes that pass, and those that a reminder puts off."""
    clock = roster.clock(table)
    left = clock.route.left if clock.route else 0
    whole = journey.minutes_for(time.distance(land, pace), clock.part_travelled, left, wanted)
    minutes = reminders.stop(table, clock.now + whole) - clock.now
    return minutes, whole - minutes


def _strain(pace: Pace) -> str:
    return "A forced march" if pace == "forced march" else "Over 8 hours of travel without rest"


def _strained(table: Table, pace: Pace, minutes: int, unfinished: int) -> list[Character]:
    legs = roster.clock(table).marched
    return [
        each
        for each in roster.bounded_party(table)
        if journey.strains(pace, legs, each.rested_at, minutes, whole=not unfinished)
    ]


def _strained_followers(table: Table, pace: Pace, minutes: int, unfinished: int) -> list[Follower]:
    legs, rested_at = roster.clock(table).marched, followers.rested_at(table)
    return [
        each
        for each in followers.everyone(table)
        if journey.strains(pace, legs, rested_at[each.id], minutes, whole=not unfinished)
    ]


def _warnings(table: Table, land: Terrain, pace: Pace, wanted: int) -> list[str]:
    """The saves that a leg would call for."""
    now, (minutes, unfinished) = roster.clock(table).now, _leg(table, land, pace, wanted)
    dawns = time.dawns(now, now + minutes)
    strained = [each.name for each in _strained(table, pace, minutes, unfinished)]
    strained += [each.name for each in _strained_followers(table, pace, minutes, unfinished)]
    lacking = [who.name for who, days in upkeep.foresee(table, now + minutes) if days.saves]
    lacking += dict.fromkeys(
        keep.short_of_food(table, len(dawns)) + keep.short_of_rest(table, dawns)
    )
    causes = {_strain(pace): strained, "A full day without food or rest": lacking}
    return [f"{cause} calls for a save from {listed(who)}." for cause, who in causes.items() if who]
