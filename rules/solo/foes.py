"""The foes' side: noticing, reacting, being won over, losing heart and giving chase."""

from collections import Counter

from msgspec.structs import replace

from rules import limits
from rules.dice import d6s
from rules.dungeon import delve
from rules.ozr import followers, monsters
from rules.ozr.adventurer import useful
from rules.solo.edges import helper
from rules.solo.game import CURIOUS, FRIENDLY, HOSTILE, MOODS, UNFRIENDLY, WARY, Band
from rules.solo.scene import Aside, Rolled, Scene
from rules.text import listed

_REACTIONS = (5, 7, 10)  # the highest total for each mood below curious
_WORST = 3  # that depth takes off a reaction
_MOODS = {
    HOSTILE: "They attack!",
    UNFRIENDLY: "They want you gone, but hold off for now.",
    WARY: "They bar the way, and wait to see what you do.",
    CURIOUS: "They are curious, and will let you by.",
    FRIENDLY: "They are won over.",
}


def called(band: Band) -> str:
    kinds = Counter(foe.name for foe in band.foes)
    return listed([f"{name} ×{many}" if many > 1 else name for name, many in kinds.items()])


def come_upon(scene: Scene) -> None:
    scene.change_band(met=True)
    quiet, face = helper(scene.game, scene.seat, "unseen"), scene.dice(6)
    highest = 2 if quiet else 4
    noticed = "They notice you" if face <= highest else "They do not notice you"
    scene.say(
        Aside(f"{noticed} (rolled {face}; unseen over {highest}{quiet and f', as {quiet}'}).")
    )
    if face <= highest:
        react(scene)


def react(scene: Scene, startled: bool = False) -> None:
    """A reaction roll, which depth makes worse. It is never friendly by itself."""
    faces, game = d6s(scene.dice, 2), scene.game
    shift = 2 * bool(helper(game, scene.seat, "liked")) - 2 * startled
    shift -= min(game.depth - 1, _WORST) + scene.band.master
    mood = sum(sum(faces) + shift > highest for highest in _REACTIONS)
    sum_of = f"{faces[0]} + {faces[1]}" + (f" {'+−'[shift < 0]} {abs(shift)}" if shift else "")
    scene.say(Aside(f"Reaction {sum_of}: {MOODS[mood]}"))
    _feel(scene, mood)


def sway(scene: Scene, steps: int) -> None:
    before = scene.band.mood
    if (mood := min(max(before + steps, HOSTILE), FRIENDLY)) != before:
        scene.say(Aside(f"Mood: {MOODS[before]} → {MOODS[mood]}"))
    _feel(scene, mood)


def enrage(scene: Scene) -> None:
    if not scene.band.fighting:
        _feel(scene, HOSTILE)


def _feel(scene: Scene, mood: int) -> None:
    scene.change_band(aware=True, met=True, mood=mood)
    if scene.game.met and mood == CURIOUS:
        scene.say("They look you over, and go on their way.")
        scene.put_band(None)
        return
    scene.say(_MOODS[mood])
    if mood == FRIENDLY:
        _befriend(scene)


def _befriend(scene: Scene) -> None:
    band, game = scene.band, scene.game
    if game.site.hoard and not game.met:
        scene.say("They go, and leave you what they were guarding.")
    if band.nature.joins and len(game.hirelings) < limits.SOLO_HIRELINGS:
        scene.change(hirelings=(*game.hirelings, band.foes[0]))
        scene.say(f"The {band.foes[0].name.lower()} comes with you, as a hireling.")
    scene.put_band(None)
    _confide(scene)


def _confide(scene: Scene) -> None:
    """A friendly foe tells of the dungeon's master, or if that is known, of a secret door."""
    game = scene.game
    for room in game.plan.rooms:
        site = game.site_of(room.number)
        if (band := site.band) and band.master and not band.watched:
            scene.game = game.with_site(
                room.number, replace(site, band=replace(band, watched=True))
            )
            name = band.foes[0].name.lower()
            scene.say(f"In parting, they warn you of the {name} who rules here. {band.nature.tell}")
            return
    for seen, name in delve.names(game.plan, game.progress).items():
        for way in delve.hidden(game.plan, game.progress, seen):
            scene.change(progress=delve.reveal(game.progress, way.number))
            scene.say(f"In parting, they show you a secret door. Look for it in: {name}.")
            return


def wound(scene: Scene, everyone: bool = False) -> None:
    """The leader takes the harm. If it shakes them, the boldest saves or they all flee."""
    before = scene.band.foes
    hit = len(before) if everyone else 1
    after = (*map(followers.hurt, before[:hit]), *before[hit:])
    for foe in after[:hit]:
        scene.say(f"The {foe.name.lower()} {'is hurt' if foe.fighting else 'falls'}.")
    if not (standing := tuple(foe for foe in after if foe.fighting)):
        scene.put_band(None)
        return
    scene.change_band(foes=standing)
    boldest = max(standing, key=lambda foe: len(useful(foe.traits)))
    feared = helper(scene.game, scene.seat, "feared")
    if len(standing) < len(before) or everyone or feared or not useful(boldest.traits):
        roll = monsters.foe_saves(scene.dice, boldest, advantage=len(standing) > 1)
        scene.say(Rolled("Their nerve", roll, "traits", "numbers"))
        if not roll.success:
            scene.say("They break and flee.")
            scene.put_band(None)
            return
        scene.say("They stand their ground.")
    enrage(scene)


def gives_chase(scene: Scene, band: Band) -> bool:
    if band.master:
        scene.say("They will not leave their lair to follow you.")
        return False
    if spikes := scene.game.carried("Iron spikes"):
        scene.use_up(*spikes)
        scene.say("You spike the way shut behind you.")
        return False
    roll = monsters.foe_saves(scene.dice, band.foes[0], advantage=True)
    scene.say(Rolled("Their chase", roll, "traits", "knowing the ground"))
    scene.say("They are still on your heels!" if roll.success else "They give up the chase.")
    return roll.success
