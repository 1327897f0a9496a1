"""What a player may do at any point of the game, and how it starts and goes on."""

from typing import get_args

from msgspec.structs import replace

from rules.dice import Dice
from rules.dungeon.plan import Plan
from rules.language import tr
from rules.ozr import creation
from rules.ozr.adventurer import Adventurer
from rules.solo import curios, encounters, exploring, powers, quest, saves, stocking, town
from rules.solo.game import Band, Calling, Game, Level
from rules.solo.lore import DEPTHS, Lore
from rules.solo.scene import Aside, Move, Scene, freshest


def rolled(dice: Dice, name: str) -> Adventurer:
    return creation.roll_the_rest(dice, creation.new_adventurer(name))


def begin(dice: Dice, lore: Lore, adventurer: Adventurer, drawn: tuple[int, ...] = ()) -> Scene:
    """`drawn` is that of the player's last game, so that this one is as unlike it as can be."""
    scene = Scene(dice, Game((adventurer,), Level("-", "", Plan((), ()), ()), drawn=drawn), 0, lore)
    scene.change(drawn_quest=scene.draw(lore.quests))
    scene.say(scene.game.quest.opening)
    quest.descend(scene, freshest(dice, lore.themes, drawn))
    _call(scene)
    return scene


def resume(dice: Dice, lore: Lore, game: Game) -> Game:
    """Give a game from before quests one, leaving the party where and as it stands."""
    scene = Scene(dice, game, 0, lore)
    done = game.in_town and game.cleared
    scene.change(drawn_quest=scene.draw(lore.quests), depth=min(game.depth + done, DEPTHS - 1))
    for scene.seat in range(len(game.party)):
        _call(scene)

    def signed(band: Band) -> Band:
        wants = stocking.nature(scene, band.asks, band.nature.joins)
        return replace(band, nature=wants, tried=(), known=wants.likes * band.watched)

    sites = []
    for site in game.level.sites:
        band, snare = site.band and signed(site.band), site.snare and stocking.snare(scene)
        hoard = replace(site.hoard, token=bool(band and band.master and site.hoard))
        sites.append(replace(site, band=band, snare=snare, hoard=hoard))
    wanderers = tuple(map(signed, game.level.wanderers))
    scene.change(level=replace(game.level, sites=tuple(sites), wanderers=wanderers))
    scene.change(met=game.met and signed(game.met))
    unclaimed = any(site.hoard.token for site in sites)
    if game.in_town:
        scene.change(cleared=done or not unclaimed)
        quest.reach_town(scene)
    elif not unclaimed:  # the master has been dealt with already
        if game.living:
            scene.change(haul=replace(game.haul, token=True))
        else:
            scene.change_site(hoard=replace(scene.game.site.hoard, token=True))
    return scene.game


def moves(game: Game, seat: int) -> list[Move]:
    if game.ending:
        return []
    if game.peril:
        return list(saves.choices(game, game.peril))
    if not game.living:
        note = tr("It takes a week. They inherit the purse, the map and any strange finds.")
        return [Move("again", tr("Send someone after them"), join, note)]
    if game.in_town:
        return list(town.moves(game, seat))
    special = list(powers.moves(game))
    if game.at_the_door and game.level.ordeal:
        return [*curios.at_the_door(game, seat, game.level.ordeal), *special]
    found = list(encounters.moves(game, seat, band)) if (band := game.band) else []
    if game.met or (band and band.in_the_way):
        return [*found, *special]
    if snare := game.site.snare:
        return [*curios.at_a_trap(game, seat, snare), *special]
    return [*found, *curios.at_a_curio(game, seat), *special, *exploring.moves(game, seat)]


def may_join(game: Game) -> bool:
    """Not in a fight, or the newcomers would have no end."""
    fighting = not game.in_town and game.band and game.band.fighting
    return not (game.ending or game.peril or (game.living and fighting))


def join(scene: Scene) -> None:
    """A new adventurer takes the seat, and its purse. If all are dead, they start in town."""
    game, seat = scene.game, scene.seat
    purse = sum(each.coins for each in game.party[seat : seat + 1])
    scene.who = replace(rolled(scene.dice, scene.newcomer()), coins=purse)
    _call(scene)
    scene.say(tr("{name} joins the quest.", name=scene.who.name))
    scene.say(Aside(powers.does(scene.game.callings[seat])))
    scene.tell("joined" if game.living else "heir")
    if not game.living:
        quest.lose_a_week(scene)
        quest.reach_town(scene)


def _call(scene: Scene) -> None:
    """No two in a party have one calling."""
    callings, seat = scene.game.callings, scene.seat
    calling = scene.draw([each for each in get_args(Calling) if each not in callings])
    scene.change(callings=(*callings[:seat], calling, *callings[seat + 1 :]))
