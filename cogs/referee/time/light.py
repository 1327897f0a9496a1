"""Who has light. OZR gives a torch no burning time: a check of 4 is what uses one up."""

from cogs import roster
from cogs.core.markup import bold, small
from cogs.core.table import Table
from cogs.ozr import followers
from rules.ozr import gear
from rules.ozr.followers import pack
from rules.text import listed, shorten

_NAMED = 6


def line(table: Table) -> str:
    """For a card: who carries light and how much, a warning if nobody, nothing with no party."""
    party = roster.party(table)
    bearers = [f"{shorten(name, 20)} ×{lights:,}" for name, lights in _held(table) if lights]
    if not bearers:
        return bold("Nobody has a light.") if party else ""
    if len(bearers) > _NAMED:
        bearers[_NAMED - 1 :] = [f"{len(bearers) - _NAMED + 1:,} others"]
    return small(f"Light: {listed(bearers)}")


def _in_the_dark(table: Table) -> bool:
    return bool(roster.party(table)) and not any(lights for _, lights in _held(table))


def warning(table: Table) -> list[str]:
    return [line(table)] if _in_the_dark(table) else []


def _held(table: Table) -> list[tuple[str, int]]:
    packs = [each.adventurer for each in roster.party(table)]
    packs += [pack(each.person) for each in followers.everyone(table)]
    return [(each.name, gear.lights(each)) for each in packs]
