"""Hours, spans and distances as cards say them."""

from cogs.core.context import Context
from rules.ozr import clock as time
from rules.ozr.journey import Route
from rules.text import count, listed


def hour_of(now: int) -> str:
    moment = time.moment(now)
    return f"{moment.hour:02}:{moment.minute:02}"


def time_of(now: int) -> str:
    moment = time.moment(now)
    return f"Day {moment.day}, {time.part_of_day(now)}, {hour_of(now)}"


def span(minutes: int) -> str:
    days, rest = divmod(minutes, time.DAY)
    parts = zip((days, *divmod(rest, time.HOUR)), ("day", "hour", "minute"), strict=True)
    return listed([count(number, unit) for number, unit in parts if number])


def distance(ctx: Context, far: int) -> str:
    return count(far, "mile") if ctx.campaign.rules.units == "miles" else f"{far:,} km"


def to_go(ctx: Context, route: Route | None) -> list[str]:
    if not route or not route.left:
        return []
    left = distance(ctx, route.left)
    return [f"{left} to {route.goal}" if route.goal else f"{left} to go"]
