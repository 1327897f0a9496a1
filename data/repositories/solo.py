"""A dungeon made ready for play with no referee. It depends on its arguments alone."""

from msgspec.structs import replace

from data import content
from data.repositories import stocking
from rules.dice import Dice
from rules.dungeon.key import Key, paragraphs
from rules.ozr import foes_line, loot_line, monsters
from rules.secrecy import public, raw
from rules.solo import depths
from rules.solo.game import Band, Level, Site, Snare
from rules.solo.hoards import earned


def level(seed: int, depth: int, unlike: str = "") -> Level:
    """`unlike` is how the last one opened, so that no two in a row are of one kind."""
    while (dungeon := stocking.generated(seed, "", depths.rooms(depth))).aloud == unlike:
        seed += 1
    dice = stocking.seeded(seed + 1)
    theme = next(each for each in content.dungeons().themes if each.story == dungeon.story)
    keys = [dungeon.keys[room.number] for room in dungeon.plan.rooms]
    sites = tuple(_site(dice, key, depth, key.sign == theme.master.sign) for key in keys)
    sites = earned(dice, dungeon.plan, sites, depth)
    unmet = [band for band in theme.near + theme.far if band.sign not in {k.sign for k in keys}]
    drawn = (unmet.pop(dice(len(unmet)) - 1) for _ in range(min(depths.WANDERERS, len(unmet))))
    wanderers = tuple(_band(dice, each.foes, "", depth) for each in drawn)
    return Level(public(dungeon.name), public(dungeon.aloud), dungeon.plan, sites, wanderers)


def _site(dice: Dice, key: Key, depth: int, master: bool) -> Site:
    lore, found = content.solo(), loot_line.read(dice, key.treasure) if key.treasure else None
    aloud = public(key.aloud)
    site = Site(aloud, hoard=depths.hoard(found, depth)) if found else Site(aloud)
    if key.foes:
        band = _band(dice, public(key.foes), public(key.sign), depth)
        return replace(site, band=replace(band, master=master))
    if found:
        cache = content.dungeons().caches.index(paragraphs(raw(key.notes))[-1])
        site = replace(site, cache=lore.caches[cache])
    for trap in key.traps:
        site = replace(site, snare=Snare(trap, lore.traps[public(trap.stakes)]))
    return site


def _band(dice: Dice, line: str, sign: str, depth: int) -> Band:
    mustered = depths.reinforced(foes_line.muster(dice, line, (), content.monsters()), depth)
    leader, foes = mustered[0], tuple(map(monsters.as_foe, mustered))
    return Band(foes, sign, raw(leader.description), content.solo().natures[leader.name])
