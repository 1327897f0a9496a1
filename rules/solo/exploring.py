"""Going from room to room, the checks that time brings, searching and leaving."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules.dungeon import delve
from rules.dungeon.plan import OUTSIDE, Exit
from rules.language import tr
from rules.ozr import gear
from rules.ozr.adventurer import crossed_out
from rules.solo import foes, quest, spoils
from rules.solo.edges import Knack, helper
from rules.solo.game import Game
from rules.solo.scene import Aside, Move, Scene, Sight


def moves(game: Game, seat: int) -> Iterator[Move]:
    """The moves on offer when no foe or trap is in the way."""
    site, plan, progress = game.site, game.plan, game.progress
    if site.hoard and not site.cache and not site.band:
        yield Move("take", tr("Take the treasure"), spoils.take)
    elif (site.cache or delve.hidden(plan, progress, progress.here)) and game.lit:
        yield Move("search", timed(tr("Search"), game, seat, "search"), _search)
    if crossed_out(game.party[seat].traits) and game.carried("Medicinal herbs"):
        yield Move("herbs", tr("Use the herbs"), heal)
    ways = [way for way in delve.ways(plan, progress) if way.end != OUTSIDE]
    for at, way in enumerate(ways):
        yield Move(f"go-{at}", "", partial(_go, way), _beyond(game, way))
    names, steps = delve.names(plan, progress), game.clear_ways(progress.here)
    for room, far in steps.items():
        if far > 1 and (lure := _lure(game, room)):
            key = f"return-{progress.seen.index(room)}"
            yield Move(key, names[room], partial(walk_to, room), lure, tr("Go back to…"))
    if game.haul.token:
        note = tr("Word of a thief has spread: the way out may well be watched.")
        yield Move("leave", tr("Go home"), _leave, note if game.thieves else "")
    else:
        label = tr("Leave, and lose a week") if game.spare else tr("Leave, and fail the quest")
        yield Move("leave", label, _leave, menu=tr("Give up for now…"))


def _lure(game: Game, room: int) -> str:
    """What the party knows to be left in a room, or just beyond it."""
    site, progress = game.site_of(room), game.progress
    onward = [way for way in delve.ways(game.plan, replace(progress, here=room)) if way.end]
    if any(way.number not in progress.passed for way in onward):
        return tr("A way not tried")
    if site.hoard and not site.cache:
        return tr("Treasure")
    if any(game.site_of(way.end).band or game.site_of(way.end).snare for way in onward):
        return tr("Unfinished business next door")
    return site.curio.do if site.curio else ""


def _beyond(game: Game, way: Exit) -> str:
    """Foes can be heard through a way not tried."""
    band = game.site_of(way.end).band
    if not band or way.number in game.progress.passed:
        return ""
    if band.master:
        return tr("Whoever rules this place is through there.")
    return tr("Voices.")


def timed(label: str, game: Game, seat: int, knack: Knack) -> str:
    return label if helper(game, seat, knack) else tr("{label} (1 turn)", label=label)


def spend_time(scene: Scene, knack: Knack) -> None:
    if not helper(scene.game, scene.seat, knack):
        check(scene)


def check(scene: Scene) -> None:
    """OZR's check. Wanderers who have been heard come on a 5 too, and can be hidden from."""
    face, game = scene.dice(6), scene.game
    if face == 4:
        if not game.carried("Lantern") and game.lit:
            burn(scene)
            lit = scene.game.lit
            scene.say(Aside(tr("A light burns out.")) if lit else tr("Your last light burns out."))
    elif face >= 5 and game.level.wanderers and not game.met:
        if game.band or game.site.snare or (face == 5 and not game.omen):
            forewarn(scene)
        else:
            bring_wanderers(scene, seen_first=game.omen)


def forewarn(scene: Scene) -> None:
    if scene.game.level.wanderers and not scene.game.omen:
        scene.change(omen=True)
        scene.say(tr("Footsteps in the passages, coming nearer."))


def burn(scene: Scene, lights: int = 1) -> None:
    for _ in range(lights):
        party = enumerate(scene.game.party)
        held = [(at, e) for at, who in party if who.alive for e in gear.supplies(who, "light")]
        if held:
            scene.use_up(*held[0])


def bring_wanderers(scene: Scene, seen_first: bool = False, startled: bool = False) -> None:
    first, *others = scene.game.level.wanderers
    level = replace(scene.game.level, wanderers=tuple(others))
    scene.change(level=level, met=replace(first, met=True), omen=False)
    if seen_first and not scene.game.has("crown"):
        scene.say(tr("Here is what you heard. You see them first."), Sight(first.sign))
    else:
        scene.say(tr("You have company."), Sight(first.sign))
        foes.react(scene, startled)


def _go(way: Exit, scene: Scene) -> None:
    game = scene.game
    if game.level.ordeal and game.lair and game.lair[0] == way.end:
        scene.change(at_the_door=True)
        return
    scene.change(progress=delve.arrive(game.progress, way.end, way.number))
    if (band := scene.game.band) and not band.met:
        foes.come_upon(scene)
    if way.end not in game.progress.seen:
        check(scene)


def walk_to(room: int, scene: Scene) -> None:
    if room == OUTSIDE:
        quest.come_home(scene)
    else:
        scene.change(progress=delve.arrive(scene.game.progress, room))


def _leave(scene: Scene) -> None:
    """Once in a delve, wanderers may waylay a party that is leaving with treasure."""
    game = scene.game
    walk_to(game.plan.rooms[0].number, scene)
    if game.haul and game.level.wanderers and not (game.last_check or game.has("boots")):
        scene.change(last_check=True)
        if scene.dice(6) >= (3 if game.thieves else 6):
            scene.say(tr("Someone stands between you and the daylight."))
            bring_wanderers(scene, startled=game.thieves)
            if scene.game.met:
                return
    quest.come_home(scene)


def _search(scene: Scene) -> None:
    game = scene.game
    scene.change_site(hint="")
    for way in delve.hidden(game.plan, game.progress, game.progress.here):
        scene.change(progress=delve.reveal(scene.game.progress, way.number))
        scene.say(tr("You find a secret door."))
    if game.site.cache:
        spoils.take(scene)
    spend_time(scene, "search")


def use(scene: Scene, name: str) -> None:
    found = scene.game.carried(name)
    assert found
    scene.use_up(*found)


def heal(scene: Scene) -> None:
    use(scene, "Medicinal herbs")
    spoils.cure(scene, scene.seat)
