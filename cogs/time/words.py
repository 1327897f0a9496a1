"""Hours, spans and distances as cards say them."""

from cogs.core.context import Context
from rules.language import later, tr, trn
from rules.ozr import clock as time
from rules.ozr.journey import Route
from rules.text import listed

_DAYS = {
    "morning": later("Day {day}, morning, {hour}"),
    "afternoon": later("Day {day}, afternoon, {hour}"),
    "evening": later("Day {day}, evening, {hour}"),
    "night": later("Day {day}, night, {hour}"),
}


def hour_of(now: int) -> str:
    moment = time.moment(now)
    return f"{moment.hour:02}:{moment.minute:02}"


def time_of(now: int) -> str:
    return tr(_DAYS[time.part_of_day(now)], day=str(time.moment(now).day), hour=hour_of(now))


def span(minutes: int) -> str:
    days, rest = divmod(minutes, time.DAY)
    hours, minutes = divmod(rest, time.HOUR)
    parts = [trn("{n} day", "{n} days", days)] * bool(days)
    parts += [trn("{n} hour", "{n} hours", hours)] * bool(hours)
    return listed(parts + [trn("{n} minute", "{n} minutes", minutes)] * bool(minutes))


def without(hungry: int, sleepless: int) -> list[str]:
    """Of so many days."""
    food = trn("{n} day without food", "{n} days without food", hungry)
    rest = trn("{n} day without rest", "{n} days without rest", sleepless)
    return [food] * bool(hungry) + [rest] * bool(sleepless)


def distance(ctx: Context, far: int) -> str:
    miles = ctx.campaign.rules.units == "miles"
    return trn("{n} mile", "{n} miles", far) if miles else tr("{n} km", n=far)


def to_go(ctx: Context, route: Route | None) -> list[str]:
    if not route or not route.left:
        return []
    left = distance(ctx, route.left)
    return [
        tr("{distance} to {goal}", distance=left, goal=route.goal)
        if route.goal
        else tr("{distance} to go", distance=left)
    ]
