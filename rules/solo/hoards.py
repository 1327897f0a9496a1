"""Where the treasure lies, so that no dungeon is won by luck in its second room."""

from msgspec.structs import replace

from rules.dice import Dice, pick
from rules.dungeon.plan import Plan
from rules.ozr import lists
from rules.solo.game import GOAL, Hoard, Site

_TOOLS = "Oil flask", "Caltrops", "Wine", "Medicinal herbs", "Iron spikes", "Mirror", "Chalk"
_SUPPLIES = [ware for ware in lists.WARES if ware.name in _TOOLS]


def earned(dice: Dice, plan: Plan, sites: tuple[Site, ...], depth: int) -> tuple[Site, ...]:
    """An unguarded cache holds gear. The master has whatever would meet the goal by itself."""
    in_the_open, tribute, left = plan.depths(secret=False), Hoard(), []
    for room, site in zip(plan.rooms, sites, strict=True):
        if site.hoard and not (site.band and site.band.master):
            if not (site.band or site.snare) and room.number in in_the_open:
                site = replace(site, hoard=Hoard(items=(pick(dice, _SUPPLIES).item(),)))
            elif site.hoard.worth >= GOAL * depth:
                tribute = tribute.plus(site.hoard)
                site = replace(site, hoard=Hoard(10 * depth * (dice(6) + 2)))
            elif site.band:  # so that winning foes over is never for a pittance
                site = replace(site, hoard=site.hoard.plus(Hoard(20 * depth)))
        left.append(site)
    return tuple(
        replace(site, hoard=site.hoard.plus(tribute)) if site.band and site.band.master else site
        for site in left
    )
