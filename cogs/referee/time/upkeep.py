"""Moving the clock, with what each dawn brings: rations eaten, and the saves that fall due."""

from msgspec.structs import replace

from cogs import roster
from cogs.core.cards import Card
from cogs.core.markup import bold
from cogs.core.table import Table
from cogs.ozr import words
from cogs.referee import calls
from data.records.characters import Character
from rules.ozr import clock as time
from rules.ozr import fatigue
from rules.refusal import Refusal
from rules.text import count, listed


def hour_of(now: int) -> str:
    moment = time.moment(now)
    return f"{moment.hour:02}:{moment.minute:02}"


def time_of(now: int) -> str:
    moment = time.moment(now)
    return f"Day {moment.day}, {moment.watch}, {hour_of(now)}"


def require_time(table: Table, now: int) -> None:
    if roster.clock(table).now != now:
        raise Refusal("The clock has moved on since that card; see /time show.")


def foresee(
    table: Table, until: int, *, sleeping: bool = False, fed: bool = False
) -> list[tuple[Character, fatigue.Upkeep]]:
    dawns = time.dawns(roster.clock(table).now, until)
    return [
        (each, fatigue.upkeep(each.adventurer, dawns, each.rested_at, sleeping=sleeping, fed=fed))
        for each in (roster.bounded_party(table) if dawns else [])
    ]


def advance(
    table: Table, until: int, *, sleeping: bool = False, fed: bool = False
) -> tuple[list[str], list[Card]]:
    """Returns what everyone should be told, and the call for any saves."""
    upkeep = foresee(table, until, sleeping=sleeping, fed=fed)
    table.put(replace(roster.clock(table), now=until))
    lines = []
    for who, days in upkeep:
        _, notes = words.update(table, who, days.adventurer)
        notes += [f"{count(n, 'day')} without {lack}" for lack, n in _lacks(days).items() if n]
        if notes:
            lines.append(f"{bold(who.name)}: {', '.join(notes)}")
    if sleeping:
        for member in roster.bounded_party(table):
            table.put(fatigue.rested(member, until))
    news = [bold("At dawn"), *lines] if lines else []
    if not (owing := {who.id: days.saves for who, days in upkeep if days.saves}):
        return news, []
    lacks = sorted({lack for _, days in upkeep for lack, n in _lacks(days).items() if n})
    stakes = f"A full day without {listed(lacks, 'or')}."
    return news, [calls.make(table, owing, stakes, "exhaustion")]


def _lacks(days: fatigue.Upkeep) -> dict[str, int]:
    return {"food": days.hungry, "rest": days.sleepless}
