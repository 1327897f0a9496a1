"""What a player may do at any point of the game, and how it starts and goes on."""

from collections.abc import Sequence

from msgspec.structs import replace

from rules import limits
from rules.dice import Dice, pick
from rules.dungeon import delve
from rules.dungeon.delve import Progress
from rules.ozr import creation
from rules.ozr.adventurer import Adventurer
from rules.solo import dangers, exploring, saves, town
from rules.solo.game import Game, Level
from rules.solo.scene import Move, Scene


def rolled(dice: Dice, names: Sequence[str]) -> Adventurer:
    return creation.roll_the_rest(dice, creation.new_adventurer(pick(dice, names)))


def begin(adventurer: Adventurer, level: Level) -> Game:
    return Game((adventurer,), level, progress=delve.enter(level.plan, Progress()))


def next_depth(game: Game) -> int:
    return min(game.depth + game.cleared, limits.SOLO_DEPTH)


def descend(game: Game, level: Level) -> Game:
    progress = delve.enter(level.plan, Progress())
    return replace(game, level=level, depth=next_depth(game), progress=progress, cleared=False)


def moves(game: Game, seat: int) -> list[Move]:
    if game.peril:
        return list(saves.choices(game, game.peril))
    if not game.living:
        return [Move("again", "Send someone after them", join)]
    if game.in_town:
        return list(town.moves(game, seat))
    found = list(dangers.with_foes(game, seat, band)) if (band := game.band) else []
    if game.met or (band and band.in_the_way):
        return found
    if snare := game.site.snare:
        return list(dangers.at_a_trap(game, seat, snare))
    return [*found, *exploring.moves(game, seat)]


def join(scene: Scene) -> None:
    """A new adventurer takes the seat. If all are dead, they start at the entrance."""
    game = scene.game
    scene.who = rolled(scene.dice, [town.newcomer(scene)])
    if game.living:
        scene.say(f"{scene.who.name} joins the party.")
    else:
        exploring.walk_to(game.plan.rooms[0].number, scene)
        scene.change(last_check=False)
        scene.say(f"{scene.who.name} has bought a dead adventurer's map, and goes in.")
