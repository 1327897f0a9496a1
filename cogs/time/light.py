"""Who has light. OZR gives a torch no burning time: a check of 4 is what uses one up."""

from cogs.core.context import Context
from cogs.core.markup import bold, small
from cogs.items import followers
from cogs.players import roster
from rules.language import number, tr
from rules.ozr import gear
from rules.ozr.followers import pack
from rules.text import listed, shorten

_NAMED = 6


def line(ctx: Context) -> str:
    """For a card: who carries light and how much, a warning if nobody, nothing with no party."""
    party = roster.party(ctx)
    bearers = [f"{shorten(name, 20)} ×{number(lights)}" for name, lights in _held(ctx) if lights]
    if not bearers:
        return bold(tr("Nobody has a light.")) if party else ""
    if len(bearers) > _NAMED:
        bearers[_NAMED - 1 :] = [tr("{n} others", n=len(bearers) - _NAMED + 1)]
    return small(tr("Light: {bearers}", bearers=listed(bearers)))


def _in_the_dark(ctx: Context) -> bool:
    return bool(roster.party(ctx)) and not any(lights for _, lights in _held(ctx))


def warning(ctx: Context) -> list[str]:
    return [line(ctx)] if _in_the_dark(ctx) else []


def _held(ctx: Context) -> list[tuple[str, int]]:
    packs = [each.adventurer for each in roster.party(ctx)]
    packs += [pack(each.person) for each in followers.everyone(ctx)]
    return [(each.name, gear.lights(each)) for each in packs]
