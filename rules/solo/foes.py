"""The foes' side: noticing, reacting, losing patience, losing heart and giving chase."""

from collections import Counter

from rules.dice import d6s
from rules.language import tr
from rules.ozr import followers, monsters
from rules.ozr.adventurer import useful
from rules.solo.edges import helper
from rules.solo.game import CURIOUS, HOSTILE, SECRETS, UNFRIENDLY, Band, Game
from rules.solo.lore import Ploy, headed
from rules.solo.scene import Aside, Rolled, Scene, Sight

_REACTIONS = (3, 6, 11)  # the highest total for each mood below curious


def called(band: Band) -> str:
    kinds = Counter(headed(foe.name) for foe in band.foes)
    return ", ".join(f"{name} ×{many}" if many > 1 else name for name, many in kinds.items())


def mood(band: Band) -> str:
    if not band.aware:
        return tr("unaware of you")
    return (tr("hostile"), tr("unfriendly"), tr("wary"), tr("curious"), tr("friendly"))[band.mood]


def come_upon(scene: Scene) -> None:
    scene.change_band(met=True)
    scene.say(Sight(scene.band.sign))
    highest = 2 if helper(scene.game, scene.seat, "unseen") else 4
    if scene.game.has("crown") or scene.dice(6) <= highest:
        react(scene)


def react(scene: Scene, startled: bool = False) -> None:
    """A reaction roll, which depth makes worse. A master's mood is its depth's."""
    if scene.band.master:
        scene.change_band(aware=True, met=True)
        if startled:
            vex(scene)
        return
    faces, game = d6s(scene.dice, 2), scene.game
    shift = 2 * bool(helper(game, scene.seat, "liked")) - 2 * startled - (game.depth - 1) // 2
    felt = sum(sum(faces) + shift > highest for highest in _REACTIONS)
    scene.change_band(aware=True, met=True, mood=felt)
    total = f"{faces[0]} + {faces[1]}" + (f" {'+−'[shift < 0]} {abs(shift)}" if shift else "")
    scene.say(Aside(tr("Reaction {total}: {mood}", total=total, mood=mood(scene.band))))
    if felt == HOSTILE:
        scene.say(tr("They attack!"))
    elif felt == CURIOUS and game.met:
        scene.say(tr("They look you over, and go on their way."))
        scene.put_band(None)


def vex(scene: Scene) -> None:
    if not scene.band.last_straw:
        scene.change_band(mood=UNFRIENDLY)
        scene.say(tr("Their patience is at an end."))
    else:
        enrage(scene)


def enrage(scene: Scene) -> None:
    if not scene.band.fighting:
        scene.change_band(aware=True, met=True, mood=HOSTILE)
        scene.say(tr("They attack!"))


def secrets_left(game: Game) -> list[Ploy]:
    """The master's wants that could yet be learned of."""
    if not game.lair or len((band := game.lair[1]).known) >= SECRETS:
        return []
    return [want for want in band.nature.likes[band.pleased :] if want not in band.known]


def learn_of_the_master(scene: Scene) -> None:
    """Both signs of one more of their wants will show, the last first."""
    if lair := scene.game.lair:
        scene.change_master(known=(*lair[1].known, *secrets_left(scene.game)[-1:]))


def wound(scene: Scene, everyone: bool = False) -> bool:
    """Harm the leader, or all. True if that routs them: a master's court does not outstay them."""
    band, before = scene.band, scene.band.foes
    hit = len(before) if everyone else 1
    after = (*map(followers.hurt, before[:hit]), *before[hit:])
    scene.say(*(tr("{name} falls.", name=headed(foe.name)) for foe in after if not foe.fighting))
    standing = tuple(foe for foe in after if foe.fighting)
    if not standing or (band.master and not after[0].fighting):
        return True
    scene.change_band(foes=standing)
    shaken = everyone or helper(scene.game, scene.seat, "feared") or not useful(after[0].traits)
    if shaken and not band.master:
        roll = monsters.foe_saves(scene.dice, standing[-1], advantage=len(standing) > 1)
        scene.say(Rolled(tr("Their nerve"), roll, "traits", tr("numbers")))
        if not roll.success:
            scene.say(tr("They break and flee."))
            return True
    enrage(scene)
    return False


def gives_chase(scene: Scene, band: Band) -> bool:
    if band.master or scene.game.has("boots"):
        return False
    if spikes := scene.game.carried("Iron spikes"):
        scene.use_up(*spikes)
        scene.say(tr("You spike the way shut behind you."))
        return False
    roll = monsters.foe_saves(scene.dice, band.foes[0], advantage=True)
    scene.say(Rolled(tr("Their chase"), roll, "traits", tr("knowing the ground")))
    scene.say(tr("They are still on your heels!") if roll.success else tr("They give up."))
    return roll.success
