"""The saves that the game calls, what follows from each, and the choice after a failure."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules.dungeon.plan import OUTSIDE
from rules.ozr import followers, harm, monsters
from rules.ozr.adventurer import Item, Trait, spend_luck
from rules.ozr.saves import can_buy, roll_save
from rules.solo import exploring, foes
from rules.solo.edges import advantage
from rules.solo.game import UNFRIENDLY, Deed, Game, Hoard, Peril
from rules.solo.scene import Move, Rolled, Scene

_SETBACKS: dict[Deed, str] = {
    "sneak": "they notice you",
    "steal": "they attack",
    "talk": "their mood worsens",
    "run": "they catch you and attack",
}


def stakes(game: Game, deed: Deed) -> str:
    return _harm(game, deed) or _SETBACKS[deed]


def _harm(game: Game, deed: Deed) -> str:
    if deed == "cross":
        return (game.site.snare and game.site.snare.trap.harm) or "injury"
    return "injury" if deed == "attack" or (game.band and game.band.fighting) else ""


def call(deed: Deed, scene: Scene) -> None:
    helped_by, hurts = advantage(scene.game, scene.seat, deed), _harm(scene.game, deed)
    roll = roll_save(scene.dice, scene.who.luck, bool(helped_by))
    scene.say(Rolled(scene.who.name, roll, helped_by=helped_by))
    if not roll.success and (hurts or can_buy(roll, scene.who.luck)):
        scene.change(peril=Peril(scene.seat, deed, roll, hurts))
    else:
        _follow(scene, deed, roll.success)


def choices(game: Game, peril: Peril) -> Iterator[Move]:
    who = game.party[peril.seat]
    if can_buy(peril.roll, who.luck):
        yield Move("luck", "Spend 1 luck to succeed", _buy)
    if not peril.harm:
        yield Move("accept", "Accept the failure", _fail)
        return
    losses = harm.can_lose(who)
    for at, loss in enumerate(losses):
        label = f"Break {loss.name}" if isinstance(loss, Item) else f"Cross out {loss.label}"
        yield Move(f"lose-{at}", label, partial(_lose, loss))
    for at, hireling in enumerate(game.hirelings):
        yield Move(f"shield-{at}", f"{hireling.name} takes it", partial(_shield, at))
    if not losses:
        yield Move("die", "Die", _die)


def _answered(scene: Scene) -> Deed:
    peril = scene.game.peril
    assert peril
    scene.change(peril=None)
    return peril.deed


def _buy(scene: Scene) -> None:
    scene.say(f"Luck {scene.who.luck} → {scene.who.luck - 1}")
    scene.who = spend_luck(scene.who)
    _follow(scene, _answered(scene), True)


def _fail(scene: Scene) -> None:
    _follow(scene, _answered(scene), False)


def _lose(loss: Trait | Item, scene: Scene) -> None:
    scene.who = harm.lose(scene.who, loss)
    scene.say(
        f"{loss.name} is broken." if isinstance(loss, Item) else f"{loss.label} is crossed out."
    )
    _fail(scene)


def _shield(at: int, scene: Scene) -> None:
    """A hireling who is hurt saves, or runs for home."""
    hirelings = list(scene.game.hirelings)
    hireling = hirelings[at] = followers.hurt(hirelings[at])
    stays = hireling.fighting
    scene.say(f"{hireling.name} {'is hurt' if stays else 'dies'} in your place.")
    if stays:
        roll = monsters.foe_saves(scene.dice, hireling)
        scene.say(Rolled(f"{hireling.name}'s nerve", roll, "traits"))
        stays = roll.success
        scene.say("" if stays else f"{hireling.name} has had enough, and runs for home.")
    if not stays:
        del hirelings[at]
    scene.change(hirelings=tuple(hirelings))
    _fail(scene)


def _die(scene: Scene) -> None:
    scene.who = harm.die(scene.who)
    scene.say(f"{scene.who.name} dies.")
    game, deed = scene.game, _answered(scene)
    if game.living:
        scene.seat = game.party.index(game.living[0])
        _follow(scene, deed, False)
        return
    if game.haul:
        scene.say(f"The haul, worth {game.haul.worth:,}c, lies here for whoever comes next.")
        scene.change_site(hoard=game.site.hoard.plus(game.haul), cache="")
    scene.change(haul=Hoard(), hirelings=(), met=None)
    if game.site.band:
        scene.change_band(aware=False, met=False, passed=False, tried=())


def _follow(scene: Scene, deed: Deed, success: bool) -> None:
    match deed, success:
        case "cross", _:
            scene.say(
                "You twist clear, and the trap is spent." if success else "The trap is spent."
            )
            scene.change_site(snare=None)
        case "sneak", True:
            slip_by(scene)
        case "sneak", False:
            foes.react(scene, startled=True)
        case "steal", True:
            exploring.take(scene)
            if scene.band.master:
                scene.say("So great a hoard is missed at once.")
                foes.enrage(scene)
        case "talk", True:
            foes.sway(scene, 1)
        case "talk", False:
            foes.sway(scene, -1)
        case "attack", True:
            foes.wound(scene)
        case "run", False if scene.band.fighting and scene.game.behind == OUTSIDE:
            scene.say("They drag you back from the very threshold.")
        case "run", _ if success or scene.band.fighting:
            flee(scene, clean=success)
        case _:
            foes.enrage(scene)


def slip_by(scene: Scene) -> None:
    if scene.game.met:
        scene.say("You keep still until they have gone by.")
        scene.put_band(None)
    else:
        scene.say("You slip by unseen, and every way is open.")
        scene.change_band(passed=True)


def flee(scene: Scene, clean: bool = True) -> None:
    """One room towards the way out. Those who keep up leave their own room unguarded."""
    band, behind = scene.band, scene.game.behind
    scene.say("You get clean away." if clean else "You tear free and run.")
    chased = not clean and foes.gives_chase(scene, band)
    scene.put_band(None if chased or scene.game.met else replace(band, mood=UNFRIENDLY))
    exploring.walk_to(behind, scene)
    if chased:
        scene.change(met=band)
