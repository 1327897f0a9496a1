"""Moving the clock, with what each dawn brings: rations eaten, and the saves that fall due."""

from typing import NamedTuple

from msgspec.structs import replace

from cogs.core.cards import Card
from cogs.core.markup import bold
from cogs.core.table import Table
from cogs.ozr import words
from cogs.referee import calls
from cogs.sheets import roster
from data.records.characters import Character
from rules import limits
from rules.ozr import clock as time
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import count, listed


class Upkeep(NamedTuple):
    """What the dawns in a stretch of time do to one adventurer."""

    character: Character
    sheet: Adventurer
    hungry: int
    sleepless: int
    saves: int


def hour_of(now: int) -> str:
    moment = time.moment(now)
    return f"{moment.hour:02}:{moment.minute:02}"


def time_of(now: int) -> str:
    moment = time.moment(now)
    return f"Day {moment.day}, {moment.watch}, {hour_of(now)}"


def require_time(table: Table, now: int) -> None:
    if roster.clock(table).now != now:
        raise Refusal("The clock has moved on since that card; see /time show.")


def foresee(table: Table, until: int, *, sleeping: bool = False) -> list[Upkeep]:
    dawns = time.dawns(roster.clock(table).now, until)
    party = roster.party(table) if dawns else []
    limits.at_most(len(party), limits.PARTY, "in a party", "sit some out with /party leave")
    upkeep = []
    for each in party:
        sheet, days = each.adventurer, []
        for dawn in dawns:
            days.append(time.greet_dawn(sheet, dawn, dawn if sleeping else each.rested_at))
            sheet = days[-1].adventurer
        hungry, sleepless = sum(d.hungry for d in days), sum(d.sleepless for d in days)
        upkeep.append(Upkeep(each, sheet, hungry, sleepless, sum(d.save_due for d in days)))
    return upkeep


def advance(
    table: Table, until: int, *, sleeping: bool = False, fed: bool = False
) -> tuple[list[str], list[Card]]:
    """Returns what everyone should be told, and the call for any saves."""
    upkeep = [] if fed else foresee(table, until, sleeping=sleeping)
    table.put(replace(roster.clock(table), now=until))
    lines = [bold("At dawn the party eats")] * bool(upkeep)
    for each in upkeep:
        _, notes = words.update(table, each.character, each.sheet)
        for days, lack in (each.hungry, "food"), (each.sleepless, "rest"):
            notes += [f"{count(days, 'day')} without {lack}"] * bool(days)
        lines.append(f"{bold(each.character.name)}: {', '.join(notes)}")
    if sleeping:
        for member in roster.party(table):
            table.put(replace(member, rested_at=until))
    owing = [each.character for each in upkeep for _ in range(each.saves)]
    lacks = ["food"] * any(e.hungry for e in upkeep) + ["rest"] * any(e.sleepless for e in upkeep)
    stakes = f"A full day without {listed(lacks, 'or')}."
    return lines, [calls.make(table, owing, stakes, "exhaustion")] if owing else []
