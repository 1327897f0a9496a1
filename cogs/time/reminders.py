"""Reminders on the game's clock, which only referees see."""

from msgspec.structs import replace

from cogs.core.cards import Card, referee_card
from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.players import roster
from cogs.time import clocks
from cogs.time.words import time_of
from data.records.referee import Reminder
from rules.language import tr
from rules.ozr import reminders
from rules.secrecy import Secret


def stop(ctx: Context, until: int, *, exploring: bool = False) -> int:
    """How far the clock may run."""
    until = clocks.stop(ctx, until)
    return reminders.stop(ctx.all(Reminder), roster.clock(ctx).now, until, exploring=exploring)


def tell(ctx: Context) -> list[Card]:
    """The card of those that are due. If a player moved the clock, they wait for a referee."""
    now, lines = roster.clock(ctx).now, list[Secret]()
    for each in pending(ctx) if ctx.referee else ():
        if not (times := reminders.times_due(each, now)):
            break
        when = time_of(each.at) + (" · " + tr("{n} times since", n=times) if times > 1 else "")
        lines += [bold(each.text), small(when)]
        ctx.log_secret(tr("Reminder, {when}: {text}", when=when, text=each.text))
        if each.every:
            ctx.put(replace(each, at=each.at + times * each.every))
        else:
            ctx.delete(each)
    return [referee_card(tr("Reminder"), lines)] if lines else []


def pending(ctx: Context) -> list[Reminder]:
    return sorted(ctx.all(Reminder), key=lambda each: each.at)
