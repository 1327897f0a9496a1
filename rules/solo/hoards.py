"""Where the treasure lies, so that no dungeon is won by luck in its second room."""

from msgspec.structs import replace

from rules.dice import Dice, pick
from rules.dungeon.plan import Plan
from rules.ozr import lists
from rules.solo.game import GOAL, Hoard, Site

_PITTANCE = 30  # coins, for each depth
_TOOLS = "Oil flask", "Caltrops", "Wine", "Medicinal herbs", "Iron spikes", "Mirror", "Chalk"
_SUPPLIES = [ware for ware in lists.WARES if ware.name in _TOOLS]


def earned(dice: Dice, plan: Plan, sites: tuple[Site, ...], depth: int) -> tuple[Site, ...]:
    """Easy or poor caches hold gear. The master's hoard, and no other, always meets the goal."""
    in_the_open, tribute, left = plan.depths(secret=False), Hoard(), []
    for room, site in zip(plan.rooms, sites, strict=True):
        if site.hoard and not (site.band and site.band.master):
            easy = not site.snare and room.number in in_the_open
            if not site.band and (easy or site.hoard.worth < _PITTANCE * depth):
                site = replace(site, hoard=Hoard(items=(pick(dice, _SUPPLIES).item(),)))
            elif site.hoard.worth >= GOAL * depth:
                tribute = tribute.plus(site.hoard)
                site = replace(site, hoard=Hoard(10 * depth * (dice(6) + 2)))
            elif site.band:  # so that winning foes over is never for a pittance
                site = replace(site, hoard=site.hoard.plus(Hoard(_PITTANCE * depth)))
        left.append(site)
    return tuple(
        _paid(site, tribute, GOAL * depth) if site.band and site.band.master else site
        for site in left
    )


def _paid(lair: Site, tribute: Hoard, goal: int) -> Site:
    hoard = lair.hoard.plus(tribute)
    return replace(lair, hoard=hoard.plus(Hoard(max(goal - hoard.worth, 0))))
