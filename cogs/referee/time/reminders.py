"""Reminders on the game's clock, which only referees see."""

from msgspec.structs import replace

from cogs import roster
from cogs.core.cards import Card, referee_card
from cogs.core.markup import bold, small
from cogs.core.table import Table
from cogs.referee.time.words import time_of
from data.records.referee import Reminder
from rules.ozr import reminders
from rules.secrecy import Secret


def stop(table: Table, until: int, *, exploring: bool = False) -> int:
    """How far the clock may run."""
    return reminders.stop(table.all(Reminder), roster.clock(table).now, until, exploring=exploring)


def tell(table: Table) -> list[Card]:
    """The card of those that are due. If a player moved the clock, they wait for a referee."""
    now, lines = roster.clock(table).now, list[Secret]()
    for each in pending(table) if table.referee else ():
        if not (times := reminders.times_due(each, now)):
            break
        when = time_of(each.at) + (f" · {times:,} times since" if times > 1 else "")
        lines += [bold(each.text), small(when)]
        table.log_secret(f"Reminder, {when}: {each.text}")
        if each.every:
            table.put(replace(each, at=each.at + times * each.every))
        else:
            table.delete(each)
    return [referee_card("Reminder", lines, tone="wary")] if lines else []


def pending(table: Table) -> list[Reminder]:
    return sorted(table.all(Reminder), key=lambda each: each.at)
