"""/explore, /travel and /time."""

from typing import Annotated, get_args

from discord.ext.commands import Cog, GroupCog
from msgspec.structs import replace

from cogs import roster
from cogs.core.actions import action, gone, key
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command
from cogs.core.markup import small
from cogs.core.table import Table
from cogs.referee import calls
from cogs.referee.time import camp, checks, light, upkeep
from cogs.referee.time.upkeep import time_of
from data.records.characters import Character
from rules import limits
from rules.ozr import clock as time
from rules.ozr import fatigue
from rules.ozr.clock import Pace
from rules.ozr.house import Terrain
from rules.refusal import Refusal
from rules.text import count, find, listed

_PACES: dict[str, Pace] = {pace: pace for pace in get_args(Pace)}
_TURNS = (
    "OZR has three travel turns a day: morning from 06:00, evening from 14:00, night from 22:00."
)


def terrain_names(table: Table) -> list[str]:
    return [terrain.name for terrain in table.campaign.rules.terrains]


class Turns(Cog):
    @command("Spend ten-minute turns exploring, with an encounter check for each", referee=True)
    def explore(
        self,
        table: Table,
        turns: Annotated[
            int, Option("How many; it stops at a 5 or a 6", least=1, most=limits.TURNS)
        ] = 1,
    ) -> Card:
        return checks.explore(table, roster.clock(table).now, turns)

    @command("Travel for one eight-hour turn, with an encounter check", referee=True)
    def travel(
        self,
        table: Table,
        terrain: Annotated[str, Option("The land crossed", terrain_names)],
        pace: Annotated[Pace, Option("Any but normal doubles the distance")] = "normal",
    ) -> Card:
        missing = f"No terrain is called “{terrain}”; try {listed(terrain_names(table), 'or')}."
        land = find(terrain, table.campaign.rules.terrains, missing, lambda each: each.name)
        if not (warnings := _warnings(table, pace)):
            return _travel(table, land, pace)
        go = Button(
            "Travel anyway", travel_on.to(roster.clock(table).now, key(land.name), pace), "danger"
        )
        lines = [*warnings, small("To stop for the night instead, use /rest party:true.")]
        return Card("This will cost a save", lines, [[go]], "wary", private=True)


class Time(GroupCog, name="time", description="The campaign's clock"):
    @command("Show the day and hour; referees also see the latest checks")
    def show(self, table: Table) -> Card:
        clock = roster.clock(table)
        if table.referee and clock.checks:
            table.posts.append(checks.show(table, 0))
        if table.referee and clock.broken_rest:
            table.posts.append(camp.question(clock.broken_rest))
        lines = [f"Travelled so far: {_distance(table, clock.travelled)}", light.line(table)]
        return Card(time_of(clock.now), [*filter(None, lines), small(_TURNS)])

    @command("Spend time in safety, with no checks", name="pass", referee=True)
    def pass_time(
        self,
        table: Table,
        hours: Annotated[int, Option("How many hours")] = 0,
        days: Annotated[int, Option("How many days", most=limits.DAYS)] = 0,
        minutes: Annotated[int, Option("How many minutes")] = 0,
        fed: Annotated[
            bool, Option("Someone else feeds the party, so no rations are eaten")
        ] = False,
    ) -> Card:
        now = roster.clock(table).now
        if not (span := days * time.DAY + hours * time.HOUR + minutes):
            raise Refusal("No time was given; give “hours”, “days” or “minutes”.")
        hungry = [who.name for who, days in upkeep.foresee(table, now + span) if days.hungry]
        if fed or not hungry:
            return _pass(table, span, fed)
        buttons = [
            Button("They are fed", pass_on.to(now, span, True), "main"),
            Button("They go hungry", pass_on.to(now, span, False), "danger"),
        ]
        lines = [
            f"Too little food for that long: {listed(hungry)}. Each day unfed calls for a save."
        ]
        return Card("Does someone feed them?", lines, [buttons], "wary", private=True)


@action("travel", referee=True)
def travel_on(table: Table, now: int, terrain: str, pace: str) -> Card:
    land = next((each for each in table.campaign.rules.terrains if key(each.name) == terrain), None)
    upkeep.require_time(table, now)
    if not land or pace not in _PACES:
        raise gone()
    return _travel(table, land, _PACES[pace])


@action("time-pass", referee=True)
def pass_on(table: Table, now: int, span: int, fed: bool) -> Card:
    upkeep.require_time(table, now)
    if not 0 < span <= 2 * limits.DAYS * time.DAY:
        raise gone()
    table.posts.insert(0, _pass(table, span, fed))
    return Card("Time passes", private=True)


def _distance(table: Table, distance: int) -> str:
    return count(distance, "mile") if table.campaign.rules.units == "miles" else f"{distance:,} km"


def _strain(pace: Pace) -> str:
    return "A forced march" if pace == "forced march" else "Over 8 hours of travel without rest"


def _strained(table: Table, pace: Pace) -> list[Character]:
    set_out = roster.clock(table).last_set_out
    party = roster.bounded_party(table)
    return [each for each in party if fatigue.strained(pace, each.rested_at, set_out)]


def _warnings(table: Table, pace: Pace) -> list[str]:
    """The saves that a travel turn would call for."""
    dawn = upkeep.foresee(table, roster.clock(table).now + time.TRAVEL_TURN)
    causes = {
        _strain(pace): _strained(table, pace),
        "A full day without food or rest": [who for who, days in dawn if days.saves],
    }
    return [
        f"{cause} calls for a save from {listed([each.name for each in those])}."
        for cause, those in causes.items()
        if those
    ]


def _travel(table: Table, land: Terrain, pace: Pace) -> Card:
    clock, strained, far = roster.clock(table), _strained(table, pace), time.distance(land, pace)
    until = clock.now + time.TRAVEL_TURN
    table.put(replace(clock, last_set_out=clock.now, travelled=clock.travelled + far))
    news, called = upkeep.advance(table, until)
    if strained:
        called.insert(
            0,
            calls.make(
                table,
                {each.id: 1 for each in strained},
                f"{_strain(pace)}.",
                "injury or exhaustion",
            ),
        )
    title = f"The party travels {_distance(table, far)}"
    how = land.name if pace == "normal" else f"{land.name}, {pace}"
    table.log(f"{title} ({how})", *news, recap=True)
    table.posts += [Card(title, [f"{how.capitalize()} · {time_of(until)}", *news]), *called]
    return checks.record(table, [time.check(table.dice, until)])


def _pass(table: Table, span: int, fed: bool) -> Card:
    until = roster.clock(table).now + span
    news, called = upkeep.advance(table, until, sleeping=fatigue.sleeps_in(span), fed=fed)
    table.log(f"Time passes until {time_of(until)}", *news)
    table.posts += called
    return Card(time_of(until), news)
