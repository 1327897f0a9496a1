"""The saves that the game calls, what follows from each, and the choice after a failure."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules.dungeon.plan import OUTSIDE
from rules.language import tr, trn
from rules.ozr import followers, harm, monsters
from rules.ozr.adventurer import Item, Trait
from rules.ozr.saves import can_buy, roll_save
from rules.solo import exploring, foes, quest, risks, spoils
from rules.solo.edges import advantage
from rules.solo.game import Deed, Game, Hoard, Peril
from rules.solo.lore import Tale, Touch
from rules.solo.scene import Move, Rolled, Scene


def stakes(game: Game, deed: Deed, touch: Touch | None = None) -> str:
    if touch:
        return risks.named(touch.risk)
    if _harm(game, deed, touch):
        return trn("{n} injury", "{n} injuries", _harms(game, deed))
    if deed in ("talk", "sneak") and game.band and not game.band.last_straw:
        return tr("their patience") if deed == "talk" else tr("being seen")
    return tr("a fight")


def _harm(game: Game, deed: Deed, touch: Touch | None) -> str:
    if touch:
        return touch.risk if touch.risk in ("injury", "exhaustion") else ""
    return "injury" if deed in ("cross", "attack") or (game.band and game.band.fighting) else ""


def _harms(game: Game, deed: Deed) -> int:
    """Deep down, traps and masters hit harder."""
    if deed == "cross":
        return 1 + game.deep
    return 1 + game.deep + game.last_depth if game.band and game.band.master else 1


def call(deed: Deed, scene: Scene, touch: Touch | None = None) -> None:
    peril = roll(deed, scene, touch)
    if deed == "attack" and not peril.roll.success:
        scene.say(scene.draw(scene.lore.misses))
    settle(scene, peril)


def roll(deed: Deed, scene: Scene, touch: Touch | None) -> Peril:
    game = scene.game
    helped_by = advantage(game, scene.seat, deed, touch)
    rolled = roll_save(scene.dice, scene.who.luck, bool(helped_by))
    scene.say(Rolled(scene.who.name, rolled, helped_by=helped_by))
    return Peril(scene.seat, deed, rolled, _harm(game, deed, touch), touch, _harms(game, deed))


def settle(scene: Scene, peril: Peril) -> None:
    """A failure waits for its player, if they have any choice."""
    game = scene.game
    if not peril.roll.success and (peril.harm or _may_buy(game, peril) or game.has("rewind")):
        scene.change(peril=peril)
    else:
        _follow(scene, peril, peril.roll.success)


def _may_buy(game: Game, peril: Peril) -> bool:
    if peril.touch and peril.touch.risk == "luck":  # it would come to the same
        return False
    return can_buy(peril.roll, game.party[peril.seat].luck) and not game.has("die")


def choices(game: Game, peril: Peril) -> Iterator[Move]:
    if game.has("rewind") and not peril.begun:
        yield Move("rewind", tr("Look in the mirror, and roll again"), _rewind)
    if _may_buy(game, peril) and not peril.begun:
        yield Move("luck", tr("Spend 1 luck to succeed"), _buy)
    if not peril.harm:
        yield Move("accept", tr("Accept the failure"), _fail)
        return
    losses = harm.can_lose(game.party[peril.seat])
    for at, loss in enumerate(losses):
        if isinstance(loss, Item):
            label = tr("Break {item}", item=loss.name)
        else:
            label = tr("Cross out {trait}", trait=loss.label)
        yield Move(f"lose-{at}", label, partial(_lose, loss))
    for at, hireling in enumerate(game.hirelings):
        yield Move(f"shield-{at}", tr("{name} takes it", name=hireling.name), partial(_shield, at))
    if not losses and game.has("warrant"):
        yield Move("cheat", tr("Show Death the warrant"), _cheat)
    elif not losses:
        yield Move("die", tr("Die"), _die)


def _answered(scene: Scene) -> Peril:
    peril = scene.game.peril
    assert peril
    scene.change(peril=None)
    return peril


def _rewind(scene: Scene) -> None:
    peril = _answered(scene)
    scene.spend("rewind")
    call(peril.deed, scene, peril.touch)


def _buy(scene: Scene) -> None:
    spoils.add_luck(scene, -1)
    _follow(scene, _answered(scene), True)


def _fail(scene: Scene) -> None:
    _follow(scene, _answered(scene), False)


def _taken(scene: Scene) -> None:
    peril = scene.game.peril
    assert peril
    if peril.harms > 1:
        scene.change(peril=replace(peril, harms=peril.harms - 1, begun=True))
    else:
        _fail(scene)


def _lose(loss: Trait | Item, scene: Scene) -> None:
    scene.who = harm.lose(scene.who, loss)
    if isinstance(loss, Item):
        scene.say(tr("{item} is broken.", item=loss.name))
    else:
        scene.say(tr("{trait} is crossed out.", trait=loss.label))
    _taken(scene)


def _shield(at: int, scene: Scene) -> None:
    """A hireling who is hurt saves, or runs for home."""
    hirelings = list(scene.game.hirelings)
    hireling = hirelings[at] = followers.hurt(hirelings[at])
    if not hireling.fighting:
        scene.say(tr("{name} dies in your place.", name=hireling.name))
        scene.tell("shielded", hireling=hireling.name)
        del hirelings[at]
    elif monsters.foe_saves(scene.dice, hireling, advantage=True).success:
        scene.say(tr("{name} is hurt in your place, and stays.", name=hireling.name))
    else:
        scene.say(tr("{name} is hurt in your place, and runs for home.", name=hireling.name))
        del hirelings[at]
    scene.change(hirelings=tuple(hirelings))
    _taken(scene)


def _cheat(scene: Scene) -> None:
    scene.give_up("warrant")
    scene.say(tr("Death reads it twice, and goes to look for somebody else."))
    scene.tell("cheated")
    _fail(scene)


def _die(scene: Scene) -> None:
    peril, band = _answered(scene), scene.game.band
    tale: Tale = "meddled" if peril.touch else "trapped" if peril.deed == "cross" else "killed"
    scene.tell(
        tale, foe=band.foes[0].name if band else "", deed=peril.touch.do if peril.touch else ""
    )
    scene.who = harm.die(scene.who)
    scene.say(tr("{name} dies.", name=scene.who.name))
    game = scene.game
    if game.living:
        scene.seat = game.party.index(game.living[0])
        _follow(scene, peril, False)
        return
    if game.haul:
        scene.change_site(hoard=game.site.hoard.plus(game.haul))
    scene.change(haul=Hoard(), hirelings=(), met=None)
    if not game.spare:
        quest.end(scene, "lost", game.quest.lost)


def _follow(scene: Scene, peril: Peril, success: bool) -> None:
    if touch := peril.touch:
        if not (success or peril.harm):
            risks.suffer(scene, touch.risk)
        return
    match peril.deed, success:
        case "cross", _:
            scene.change_site(snare=None)
        case "sneak", True:
            slip_by(scene)
        case "sneak", False:
            foes.react(scene, startled=True)
        case "steal", True:
            spoils.steal(scene)
        case "talk", True:
            scene.say(scene.draw(scene.lore.bluffed))
            please(scene)
        case "talk", False:
            foes.vex(scene)
        case "attack", True:
            scene.say(scene.draw(scene.lore.hits))
            strike(scene, 2 if scene.game.has("sword") else 1)
        case "run", False if scene.band.fighting and scene.game.behind == OUTSIDE:
            scene.say(tr("They drag you back from the very threshold."))
        case "run", False if scene.band.master and scene.game.deep:
            scene.say(tr("They are at the door before you."))
        case "run", _ if success or scene.band.fighting:
            flee(scene, clean=success)
        case _:
            foes.enrage(scene)


def please(scene: Scene) -> None:
    """One want is met. The first opens the way, and the last wins them over."""
    band = scene.band
    if band.pleased + 1 == band.asks:
        spoils.win_over(scene)
    else:
        scene.change_band(pleased=band.pleased + 1, tried=())


def strike(scene: Scene, blows: int = 1, everyone: bool = False) -> None:
    if any(foes.wound(scene, everyone) for _ in range(blows)):
        spoils.rout(scene)


def slip_by(scene: Scene) -> None:
    if scene.game.met:
        scene.say(tr("You keep still until they have gone by."))
        scene.put_band(None)
    else:
        scene.say(tr("You slip by unseen, and every way is open."))
        scene.change_band(passed=True)


def flee(scene: Scene, clean: bool = True) -> None:
    """One room towards the way out. Those who keep up leave their own room unguarded."""
    band, behind = scene.band, scene.game.behind
    scene.say(tr("You get clean away.") if clean else tr("You tear free and run."))
    chased = not clean and foes.gives_chase(scene, band)
    scene.put_band(None if chased or scene.game.met else band)
    exploring.walk_to(behind, scene)
    if chased:
        scene.change(met=band)
