"""What meddling with a curio, or passing an ordeal, may cost."""

from msgspec.structs import replace

from rules.language import tr
from rules.ozr import gear
from rules.solo import exploring, spoils
from rules.solo.game import Game
from rules.solo.lore import Risk, headed
from rules.solo.scene import Scene

_LIGHTS = 3


def named(risk: Risk) -> str:
    return {
        "injury": tr("injury"),
        "exhaustion": tr("exhaustion"),
        "light": tr("{n} lights", n=_LIGHTS),
        "noise": tr("bringing wanderers"),
        "coins": tr("half of all your coins"),
        "luck": tr("1 luck"),
        "alarm": tr("putting the master past bluffing"),
        "wonder": tr("your latest strange find"),
        "hireling": tr("a hireling"),
    }[risk]


def can_pay(game: Game, seat: int, risk: Risk) -> bool:
    """A price is no price to one who has nothing."""
    who = game.party[seat]
    held: dict[Risk, object] = {
        "light": sum(map(gear.lights, game.living)) >= _LIGHTS,
        "coins": who.coins + game.haul.coins >= 20 * game.depth,
        "luck": who.luck,
        "wonder": game.wonders,
        "hireling": game.hirelings,
    }
    return bool(held.get(risk, True))


def suffer(scene: Scene, risk: Risk) -> None:
    """Any but harm, which its player settles."""
    game = scene.game
    match risk:
        case "light":
            exploring.burn(scene, _LIGHTS)
            scene.say(tr("Lights left: {n}.", n=sum(map(gear.lights, scene.game.living))))
        case "noise" if game.level.wanderers:
            exploring.bring_wanderers(scene)
        case "coins":
            own, hauled = scene.who.coins // 2, game.haul.coins // 2
            scene.who = gear.spend_coins(scene.who, own)
            scene.change(haul=replace(game.haul, coins=game.haul.coins - hauled))
            scene.say(tr("You are {coins}c the poorer.", coins=own + hauled))
        case "luck" if scene.who.luck:
            spoils.add_luck(scene, -1)
        case "alarm" if game.lair:
            scene.change_master(aware=True, bluffed=True)
            name = headed(game.lair[1].foes[0].name)
            scene.say(tr("{name} expects you now, and will not be bluffed.", name=name))
        case "wonder":
            scene.change(wonders=game.wonders[:-1])
        case "hireling":
            scene.change(hirelings=game.hirelings[:-1])
