"""/explore, /travel and /time."""

from typing import Annotated

from discord.ext.commands import Cog, GroupCog
from msgspec.structs import replace

from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card, Choice, Menu, Row, referee_card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import small
from cogs.players import roster
from cogs.time import (
    atlas,
    camp,
    checks,
    goals,
    keep,
    light,
    places,
    reminders,
    terrains,
    travel,
    upkeep,
    words,
)
from cogs.time.words import time_of
from data.records.base import new_id
from data.records.referee import Reminder
from rules import limits
from rules.language import later, tr
from rules.ozr import clock as time
from rules.ozr import fatigue
from rules.ozr.clock import Pace
from rules.refusal import Refusal
from rules.secrecy import Secret
from rules.text import find, fold, listed, shorten

_TURNS = later(
    "OZR has three travel turns a day: morning from 06:00, evening from 14:00, night from 22:00."
)


class Turns(Cog):
    @command("Spend ten-minute turns exploring, with an encounter check for each", referee=True)
    def explore(
        self,
        ctx: Context,
        turns: Annotated[
            int, Option("How many; it stops at a 5 or a 6", least=1, most=limits.TURNS)
        ] = 1,
    ) -> Card:
        return checks.explore(ctx, roster.clock(ctx).now, turns)

    @command("Travel for eight hours, with a check; with nothing given, by the map", referee=True)
    def travel(
        self,
        ctx: Context,
        terrain: Annotated[str, Option("The land crossed, if the way is new", terrains.names)] = "",
        pace: Annotated[Pace, Option("Any but normal doubles the distance")] = "normal",
        to: Annotated[str, Option("Where the journey ends", places.goals)] = "",
        distance: Annotated[
            int, Option("How far that is, if the way is new", least=1, most=limits.JOURNEY)
        ] = 0,
        hours: Annotated[int, Option("For part of a turn; 8 if not given", least=1, most=8)] = 8,
    ) -> Card:
        route, lands = roster.clock(ctx).route, ctx.campaign.rules.terrains
        if not (terrain or to or distance) and (pace, hours) == ("normal", 8):
            return atlas.show(ctx)
        known = listed(terrains.names(ctx), "or")
        missing = tr("No terrain is called “{name}”; try {known}.", name=terrain, known=known)
        meant = terrains.as_stored(ctx, terrain)
        land = find(meant, lands, missing, lambda each: each.name) if terrain else None
        if to and not distance and not (route and route.left and fold(route.goal) == fold(to)):
            land = goals.set_known(ctx, land, pace, goals.called(ctx, to))
        if not land and route and not distance:
            land = travel.land_of(ctx, key(route.terrain))
        if not land:
            raise Refusal(tr("The way is new; add “terrain”, such as {known}.", known=known))
        if distance:
            goals.set_new(ctx, land, pace, to, distance)
        return travel.set_out(ctx, land, pace, hours * time.HOUR)


class Time(GroupCog, name="time", description="The campaign's clock"):
    @command("Show the day and hour; referees also see the latest checks")
    def show(self, ctx: Context) -> Card:
        clock = roster.clock(ctx)
        if ctx.referee and (reminders.pending(ctx) or words.to_go(ctx, clock.route)):
            ctx.posts.append(_plans(ctx))
        if ctx.referee and clock.checks:
            ctx.posts.append(checks.show(ctx, 0))
        if ctx.referee and clock.broken_rest:
            ctx.posts.append(camp.question(clock.broken_rest))
        elif ctx.referee and clock.paused_rest:
            ctx.posts.append(camp.rest_on(clock.now))
        lines = [tr("Travelled so far: {distance}", distance=words.distance(ctx, clock.travelled))]
        lines += [*words.to_go(ctx, clock.route), light.line(ctx)]
        rows = [[Button(tr("Map"), atlas.show.to())]] * bool(clock.position.place)
        return Card(time_of(clock.now), [*filter(None, lines), small(tr(_TURNS))], rows)

    @command("Have the game's clock stop later on, and remind you in private", referee=True)
    def remind(
        self,
        ctx: Context,
        text: Annotated[Secret, Option("What happens then", most=limits.LINE)],
        turns: Annotated[int, Option("In how many ten-minute turns")] = 0,
        hours: Annotated[int, Option("In how many hours")] = 0,
        days: Annotated[int, Option("In how many days", most=limits.DAYS)] = 0,
        repeat: Annotated[bool, Option("Again each time that as long has passed")] = False,
    ) -> Card:
        if not (span := days * time.DAY + hours * time.HOUR + turns * time.EXPLORATION_TURN):
            raise Refusal(tr("No time was given; give “turns”, “hours” or “days”."))
        at = roster.clock(ctx).now + span
        ctx.add(Reminder(id=new_id(), text=text, at=at, every=span if repeat else 0))
        ctx.log_secret(tr("Reminder set for {time}: {text}", time=time_of(at), text=text))
        return _plans(ctx)

    @command("Spend time in safety, with no checks", name="pass", referee=True)
    def pass_time(
        self,
        ctx: Context,
        hours: Annotated[int, Option("How many hours")] = 0,
        days: Annotated[int, Option("How many days", most=limits.DAYS)] = 0,
        minutes: Annotated[int, Option("How many minutes")] = 0,
        fed: Annotated[
            bool, Option("Someone else feeds the party, so no rations are eaten")
        ] = False,
    ) -> Card:
        now = roster.clock(ctx).now
        if not (span := days * time.DAY + hours * time.HOUR + minutes):
            raise Refusal(tr("No time was given; give “hours”, “days” or “minutes”."))
        hungry = [who.name for who, days in upkeep.foresee(ctx, now + span) if days.hungry]
        hungry += keep.short_of_food(ctx, len(upkeep.dawns_until(ctx, now + span)))
        if fed or not hungry:
            return _pass(ctx, span, fed)
        buttons = [
            Button(tr("They are fed"), pass_on.to(now, span, True), "main"),
            Button(tr("They go hungry"), pass_on.to(now, span, False), "danger"),
        ]
        lines = [
            tr(
                "Too little food for that long: {hungry}. Each day unfed calls for a save.",
                hungry=listed(hungry),
            )
        ]
        return referee_card(tr("Does someone feed them?"), lines, [buttons])


@action("travel", referee=True)
def travel_on(ctx: Context, now: int, terrain: str, pace: str) -> Card:
    upkeep.require_time(ctx, now)
    if pace not in time.PACES:
        raise gone()
    return travel.go(ctx, travel.land_of(ctx, terrain), time.PACES[pace], time.TRAVEL_TURN)


@action("time-pass", referee=True)
def pass_on(ctx: Context, now: int, span: int, fed: bool) -> Card:
    upkeep.require_time(ctx, now)
    if not 0 < span <= 2 * limits.DAYS * time.DAY:
        raise gone()
    ctx.posts.insert(0, _pass(ctx, span, fed))
    return Card(tr("Time passes"), private=True)


@action("time-pass-on", referee=True)
def _pass_further(ctx: Context, now: int, since: int, until: int, fed: bool) -> Card:
    upkeep.require_time(ctx, now)
    if not since <= now < until <= now + 2 * limits.DAYS * time.DAY:
        raise gone()
    ctx.posts.insert(0, _pass(ctx, until - now, fed, now - since))
    return Card(tr("Time passes"), private=True)


@action("time-plans", referee=True)
def _plans(ctx: Context) -> Card:
    """What lies ahead: the journey and the reminders."""
    clock, pending = roster.clock(ctx), reminders.pending(ctx)
    lines: list[Secret] = [*words.to_go(ctx, clock.route)]
    road = checks.road_buttons(ctx)
    if lines:
        road.append(Button(tr("End the journey"), _end_journey.to(clock.now)))
    for each in pending:
        again = " · " + tr("every {span}", span=words.span(each.every)) if each.every else ""
        lines += [each.text, small(time_of(each.at) + again)]
    options = [Choice(shorten(each.text, 80), str(each.id), time_of(each.at)) for each in pending]
    rows: list[Row[Secret]] = [road, Menu(tr("Drop a reminder"), _drop.to(), options)]
    return referee_card(tr("Ahead"), lines or [tr("Nothing is planned.")], rows, view=_plans.to())


@action("reminder-drop", referee=True)
def _drop(ctx: Context) -> Card:
    for each in reminders.pending(ctx):
        if str(each.id) in ctx.picked:
            ctx.delete(each)
            ctx.log_secret(tr("Reminder dropped: {text}", text=each.text))
    return _plans(ctx)


@action("journey-end", referee=True)
def _end_journey(ctx: Context, now: int) -> Card:
    upkeep.require_time(ctx, now)
    if (clock := roster.clock(ctx)).route:
        ctx.put(replace(clock, route=None))
        ctx.log(tr("The party gives up its journey"))
    return _plans(ctx)


def _pass(ctx: Context, span: int, fed: bool, passed: int = 0) -> Card:
    """`passed` is how much of the same stretch went by before a reminder stopped it."""
    now = roster.clock(ctx).now
    since, until = now - passed, now + span
    stop = reminders.stop(ctx, until)
    sleeping, woken = fatigue.sleeps_in(until - since), not fatigue.sleeps_in(stop - since)
    news, called = upkeep.advance(ctx, stop, sleeping=sleeping, fed=fed, woken=woken)
    ctx.log(tr("Time passes until {time}", time=time_of(stop)), *news)
    ctx.posts += called
    if stop < until:
        go_on = Button(tr("Let it pass"), _pass_further.to(stop, since, until, fed), "main")
        lines = [
            tr("A reminder stopped the clock with {span} left.", span=words.span(until - stop))
        ]
        ctx.posts.append(referee_card("", lines, [[go_on]]))
    return Card(time_of(stop), news)
