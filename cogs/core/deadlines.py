"""Setting a deadline and showing it. Each cog says with `falls_due` what happens when it passes."""

from collections.abc import Callable
from typing import Annotated, NamedTuple, TypeAlias

from msgspec.structs import replace

from cogs.core.cards import Card
from cogs.core.commands import Option
from cogs.core.context import BOT, Context
from cogs.core.markup import moment, small
from data.records import away
from data.records.away import Timed, Timer
from data.records.base import EVERYONE, id_at
from data.records.referee import Call
from rules import deadlines, limits
from rules.language import later, tr
from rules.refusal import Refusal

_USUAL = "30m", "2h", "12h", "24h", "2 days", "1 week", "none"
_UNSEEN = later("I cannot post here, so the deadline will pass with no reminder and no notice.")


class Pending(NamedTuple):
    """What a timer still waits for."""

    line: str  # for the reminder
    players: list[int]  # whom the reminder mentions
    settle: Callable[[], list[str]]  # returns what the card must say beyond the journal's lines


_Finder: TypeAlias = Callable[[Context, Timer], Pending | None]
_FINDERS: dict[Timed, _Finder] = {}


def _usual(ctx: Context) -> list[str]:
    """What was typed comes first, so that "2h" is not completed to "12h"."""
    typed = ctx.field("due")
    try:
        deadlines.minutes_in(typed)
    except Refusal:
        return list(_USUAL)
    return [typed]


Due: TypeAlias = Annotated[str, Option("For referees: a deadline, as in 30m, 24h, 2 days", _usual)]


def falls_due(what: Timed) -> Callable[[_Finder], _Finder]:
    return lambda finder: _FINDERS.setdefault(what, finder)


def pending(ctx: Context, timer: Timer) -> Pending | None:
    return _FINDERS[timer.what](ctx, timer)


def allowed(ctx: Context, typed: str = "") -> int:
    """The minutes that a referee typed, or else the campaign's."""
    if not typed:
        return ctx.campaign.rules.due
    if not ctx.referee:
        raise Refusal(tr("Only a referee can set a deadline; leave “due” out, or ask them."))
    return deadlines.minutes_in(typed)


def start(ctx: Context, what: Timed, about: int, minutes: int, owner: int = EVERYONE) -> None:
    """It first wakes half-way, for its reminder."""
    if not minutes or ctx.user == BOT:
        return
    theirs = [each for each in ctx.owned(Timer, owner) if each.what == what]
    ctx.delete(*(each for each in theirs if each.about == about or not pending(ctx, each)))
    if owner != EVERYONE:
        ctx.make_room(ctx.owned(Timer, owner), limits.TIMERS)
    caller, now = ctx.caller, away.now()
    ctx.add(
        Timer(
            id=id_at(now + minutes * 30),
            owner=owner,
            what=what,
            about=about,
            due=now + minutes * 60,
            channel=caller.channel,
            played_in=caller.place.channel,
            private_thread=caller.private_thread,
            mute=bool(caller.lacks),
            blind=caller.blind,
        )
    )
    if what in ("call", "question"):  # the others may be set by a player, who cannot mend it
        warn(ctx)


def lift_all(ctx: Context) -> int:
    """End every deadline that is running. Returns how many there were."""
    timers = ctx.all(Timer)
    running = sum(pending(ctx, each) is not None for each in timers)
    ctx.delete(*timers)
    for call in ctx.owned(Call, EVERYONE):
        if call.due:  # or a failure would start another
            ctx.put(replace(call, due=0))
    return running


def warn(ctx: Context) -> None:
    """Tell a referee who sets a deadline where the bot cannot post, with the remedy."""
    if lacks := ctx.caller.lacks:
        lines = [lacks, tr("Deadlines still hold, and \v/catchup tells what came of them.")]
        ctx.posts.append(Card("", lines, tone="wary", private=True))


def timer_of(ctx: Context, about: int, owner: int = EVERYONE) -> Timer | None:
    return next((each for each in ctx.owned(Timer, owner) if each.about == about), None)


def due_at(ctx: Context, about: int, owner: int = EVERYONE) -> int:
    return timer.due if (timer := timer_of(ctx, about, owner)) else 0


def lines(ctx: Context, about: int, then: str, owner: int = EVERYONE) -> list[str]:
    """For a card: when it is due, if it is, and a sentence on what happens then."""
    if not (timer := timer_of(ctx, about, owner)):
        return []
    return [
        tr("Due {moment}", moment=moment(timer.due)),
        small(then),
        *([small(tr(_UNSEEN))] if timer.mute else []),
    ]
