"""A dungeon for one depth of a quest. What its foes want and its traps do is drawn afresh."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar, get_args

from msgspec.structs import replace

from rules.dice import pick
from rules.dungeon.digging import dig
from rules.dungeon.key import Trap
from rules.dungeon.plan import Plan
from rules.ozr.adventurer import Item, Trait
from rules.ozr.monsters import MOST_TRAITS, Foe
from rules.solo.game import UNFRIENDLY, WARY, Band, Hoard, Level, Nature, Site, Snare
from rules.solo.lore import Chamber, Crossing, Folk, Master, Ploy, Sign, Theme, Touch, Twist
from rules.solo.scene import Scene

T = TypeVar("T")


class Depth(NamedTuple):
    rooms: int
    asks: int  # the master's wants
    blows: int  # that the master can take
    blind: int  # in six, the traps that have no second sign


_DEPTHS = (
    Depth(6, 3, 3, 0),
    Depth(6, 4, 5, 1),
    Depth(6, 5, 7, 2),
    Depth(7, 5, 8, 3),
    Depth(6, 6, 9, 4),
)
# What a dungeon's chambers hold, for as many as it has.
_DANGERS: dict[Twist | None, tuple[str, ...]] = {
    None: ("guards", "trap", "", "", "guards"),
    "trapped": ("trap", "trap", "guards", "trap", ""),
    "crowded": ("guards", "guards", "", "", "trap"),
}
_WANDERERS = 2
_FOR_A_FRIEND = 2  # more blows that a master can take
_SEASONED = 2  # traits, with which no room gives another: luck would outrun every danger


def level(scene: Scene, theme: Theme, twist: Twist | None) -> Level:
    game, dice = scene.game, scene.dice
    depth, plan = _DEPTHS[game.depth - 1], dig(dice, _DEPTHS[game.depth - 1].rooms)
    lair, riches = list(plan.depths(secret=False))[-1], 2 if twist == "rich" else 1
    doors = (way for way in plan.exits if way.secret)
    hinted = {end for way in doors for end in (way.start, way.end)}
    dangers = list(_DANGERS.get(twist, _DANGERS[None])[: depth.rooms - 2])
    seasoned = any(len(who.traits) >= _SEASONED for who in game.living)
    chambers = [each for each in theme.chambers if not (seasoned and each.prize == "trait")]
    rooms, sites = [], []
    for room in plan.rooms:
        if room is plan.rooms[0]:
            name, site = theme.entrance, Site()
        elif room.number == lair:
            master = game.quest.villain if game.last_depth else scene.draw(theme.masters)
            hoard = replace(treasure(scene, 2 * riches), token=True, wonder=twist == "strange")
            band = _court(scene, master, depth, depth.asks + (twist == "rich"))
            name, site = master.lair, Site(master.aloud, band, hoard=hoard)
        else:
            chamber, danger = scene.draw(chambers), dangers.pop(dice(len(dangers)) - 1)
            name, site = chamber.name, _site(scene, theme, chamber, danger, riches)
        rooms.append(replace(room, name=name))
        hint = scene.draw(scene.lore.hints) if room.number in hinted else ""
        sites.append(replace(site, hint=hint))
    wanderers = tuple(_band(scene, scene.draw(theme.folk), 1) for _ in range(_WANDERERS))
    ordeal = scene.draw(scene.lore.ordeals) if game.deep or twist == "strange" else None
    opening, plan = scene.draw(theme.openings), Plan(tuple(rooms), plan.exits)
    return Level(theme.name, opening, plan, tuple(sites), wanderers, ordeal)


def _site(scene: Scene, theme: Theme, chamber: Chamber, danger: str, riches: int) -> Site:
    curio = Touch(*(getattr(chamber, field) for field in Touch.__struct_fields__))
    site = Site(chamber.aloud, curio=curio)
    if danger == "guards":
        band = _band(scene, scene.draw(theme.folk), 2)
        return replace(site, band=band, hoard=treasure(scene, riches))
    if danger == "trap":
        site = replace(site, snare=snare(scene))
    if scene.dice(6) > 2:
        return site
    return replace(site, hoard=treasure(scene, riches), cache=scene.draw(scene.lore.caches))


def treasure(scene: Scene, shares: int = 1) -> Hoard:
    """A valuable, and coins to make up about 25c a share for each depth."""
    worth = shares * scene.game.depth * (18 + scene.dice(6) + scene.dice(6))
    item = scene.draw([each for each in scene.lore.valuables if each.worth <= worth])
    return Hoard(worth - item.worth, (item,))


def _foe(name: str, blows: int) -> Foe:
    """Each blow but the last costs it a trait or, as it has six at most, armour."""
    armour = (Item("Armour", protects=True),) * max(blows - 1 - MOST_TRAITS, 0)
    return Foe(name, (Trait(""),) * (blows - 1 - len(armour)), armour)


def _band(scene: Scene, folk: Folk, asks: int) -> Band:
    foes = (_foe(folk.name, 2),) * 2
    return Band(foes, folk.sign, nature(scene, asks, folk.joins), folk.parting)


def _court(scene: Scene, master: Master, depth: Depth, asks: int) -> Band:
    blows = depth.blows + _FOR_A_FRIEND * len(scene.game.living[1:])
    foes = _foe(master.name, blows), _foe(master.court, 2)
    return Band(foes, master.sign, nature(scene, asks), master.parting, True, mood=UNFRIENDLY)


def nature(scene: Scene, asks: int, joins: bool = False) -> Nature:
    left: list[Ploy] = [ploy for ploy in get_args(Ploy) if ploy != "wine"]
    likes = tuple(left.pop(scene.dice(len(left)) - 1) for _ in range(asks))
    return Nature(likes, tuple(_signs(scene, scene.lore.wants, e) for e in likes), joins)


def snare(scene: Scene) -> Snare:
    dice = scene.dice
    safe: Crossing = pick(dice, get_args(Crossing))
    sign, clue = _signs(scene, scene.lore.traps, safe)
    trap = Trap(scene.draw(scene.lore.sprung[safe]), "injury", sign)
    return Snare(trap, (safe,), clue="" if dice(6) <= _DEPTHS[scene.game.depth - 1].blind else clue)


def _signs(scene: Scene, signs: Sequence[Sign[T]], answer: T) -> tuple[str, str]:
    """Two that have only the answer in common."""
    fitting = [each for each in signs if answer in each.fits]
    first = scene.draw([said for each in fitting for said in each.says])
    others = [said for each in fitting if first not in each.says for said in each.says]
    return first, scene.draw(others)


def redealt(scene: Scene) -> Level:
    """The level after time away: its foes have calmed down, and want other things."""

    def band(old: Band) -> Band:
        mood = UNFRIENDLY if old.master else WARY
        wants = nature(scene, old.asks, old.nature.joins)
        return Band(old.foes, old.sign, wants, old.parting, old.master, mood=mood)

    level = scene.game.level
    sites = tuple(replace(each, band=each.band and band(each.band)) for each in level.sites)
    return replace(level, sites=sites, wanderers=tuple(map(band, level.wanderers)))
