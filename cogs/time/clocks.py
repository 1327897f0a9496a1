"""Progress clocks: starting, listing and ticking them, and the cards that tell of that."""

from collections.abc import Iterable
from itertools import islice

from msgspec.structs import replace

from cogs.core import action_ids, places
from cogs.core.cards import Button, Card, referee_card
from cogs.core.context import Context
from cogs.core.markup import bold, icon, small
from cogs.players import roster
from cogs.time.words import time_of
from data.records.base import new_id
from data.records.progress import ProgressClock
from rules import limits
from rules import progress as rules
from rules.language import tr, trn
from rules.progress import Progress
from rules.secrecy import Secret
from rules.text import fold, shorten


def every(ctx: Context) -> list[ProgressClock]:
    """Secret ones too, as they stand now, with the full ones last."""
    now = roster.clock(ctx).now
    kept = (replace(e, progress=rules.as_of(e.progress, now)) for e in ctx.all(ProgressClock))
    return sorted(kept, key=lambda each: each.progress.full)


def known(ctx: Context) -> list[ProgressClock]:
    """Those that the caller has been told of."""
    return [each for each in every(ctx) if each.told and places.may_read(ctx, each.place)]


def is_open_here(ctx: Context, clock: ProgressClock) -> bool:
    return bool(clock.told) and clock.place in places.around(ctx.caller)


def namesake(ctx: Context, name: Secret) -> ProgressClock | None:
    return next((each for each in every(ctx) if fold(each.name) == fold(name)), None)


def new(ctx: Context, name: Secret, size: int, days: int, then: Secret) -> ProgressClock:
    """A secret one, which is not yet stored."""
    progress = rules.paced(Progress(size), roster.clock(ctx).now, days)
    return ProgressClock(id=new_id(), name=name, then=then, progress=progress)


def bring(ctx: Context, described: Iterable[tuple[Secret, int, Secret]]) -> list[Secret]:
    """Start an adventure's clocks in secret, but for any that it has started before.

    Returns what the referee should be told.
    """
    notes: list[Secret] = []
    for name, size, then in islice(described, limits.CLOCKS):
        if namesake(ctx, name):
            continue
        fits = len(name) <= limits.NAME and size <= limits.SEGMENTS and len(then) <= limits.LINE
        if fits and len(every(ctx)) < limits.CLOCKS:
            ctx.add(new(ctx, name, size, 0, then))
        else:
            note = tr(
                "The clock {name} is past a limit; start it with \v/clock.", name=shorten(name)
            )
            notes.append(note)
    return notes


def segments(progress: Progress) -> str:
    empty = progress.size - progress.filled
    return f"{'▰' * progress.filled}{'▱' * empty} {progress.filled}/{progress.size}"


def open_line(clock: ProgressClock) -> str:
    return f"{bold(clock.told)} {segments(clock.progress)}"


def line(clock: ProgressClock) -> Secret:
    name = bold(clock.name) if clock.told else tr("{clock} (secret)", clock=bold(clock.name))
    return f"{name} {segments(clock.progress)}"


def pace(progress: Progress) -> str:
    if not progress.running:
        return ""
    return trn(
        "Ticks at each dawn, and will be full on {when}.",
        "Ticks every {n} days, and will be full on {when}.",
        progress.days,
        when=time_of(progress.fills_at),
    )


def card(clock: ProgressClock) -> Card:
    """For everyone. Its pace and what follows are the referee's."""
    progress = clock.progress
    tick = Button(tr("Tick (referee)"), action_ids.clock_tick.to(clock.id, progress.filled))
    return Card(
        clock.told,
        [segments(progress)],
        [] if progress.full else [[tick]],
        "wary" if progress.full else "story",
        above=icon("time", tr("The clock is full") if progress.full else tr("Clock")),
    )


def change(ctx: Context, clock: ProgressClock) -> ProgressClock:
    """Store and journal a clock's new state."""
    filled, size = clock.progress.filled, clock.progress.size
    if not is_open_here(ctx, clock):
        ctx.log_secret(
            tr("Clock, {name}: {filled} of {size}", name=clock.name, filled=filled, size=size)
        )
    elif clock.progress.full:
        ctx.log(tr("A clock fills: {name}", name=clock.told), recap=True)
    else:
        ctx.log(tr("Clock, {name}: {filled} of {size}", name=clock.told, filled=filled, size=size))
    return ctx.put(clock)


def tick(ctx: Context, clock: ProgressClock, ticks: int = 1) -> ProgressClock:
    progress = rules.ticked(clock.progress, roster.clock(ctx).now, ticks)
    return change(ctx, replace(clock, progress=progress))


def alarm(clock: ProgressClock) -> Card:
    """Tells a referee that it has filled."""
    lines = [clock.then or segments(clock.progress)]
    button = Button(tr("Open it"), action_ids.clock.to(clock.id))
    above = icon("time", tr("The clock is full"))
    return referee_card(clock.name, lines, [[button]], above=above)


def stop(ctx: Context, until: int) -> int:
    """The game's time stops where one fills."""
    return min([until, *(each.progress.fills_at for each in every(ctx) if each.progress.running)])


def catch_up(ctx: Context) -> list[Card]:
    """Tell of the ticks that time has brought. If a player moved it, they wait for a referee."""
    stored = ctx.all(ProgressClock) if ctx.referee else []
    moved = [change(ctx, each) for each in every(ctx) if each not in stored] if stored else []
    cards = [card(each) for each in moved if is_open_here(ctx, each)]
    if len(cards) > 1:
        lines = [open_line(each) for each in moved if is_open_here(ctx, each)]
        cards = [Card(icon("time", tr("Clocks")), lines, tone="story")]
    if len(full := [each for each in moved if each.progress.full]) < 2:
        return cards + [alarm(each) for each in full]
    told = [text for each in full for text in (bold(each.name), each.then and small(each.then))]
    return [*cards, referee_card(icon("time", tr("Clocks are full")), [*filter(None, told)])]
