"""Going from room to room, the checks that time brings, searching and taking."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules.dungeon import delve
from rules.dungeon.plan import OUTSIDE, Exit
from rules.ozr import gear, rest
from rules.ozr.adventurer import crossed_out
from rules.solo import foes, town
from rules.solo.edges import Knack, good_for, helper
from rules.solo.game import Game, Hoard
from rules.solo.scene import Aside, Move, Scene
from rules.text import listed

_WAYLAID = 3  # or more, on a d6
_AMBUSH = "two times in three, something waits at the way out"


def moves(game: Game, seat: int) -> Iterator[Move]:
    """The moves on offer when no foe or trap is in the way."""
    site, plan, progress = game.site, game.plan, game.progress
    if site.hoard and not site.cache and not site.band:
        yield Move("take", "Take the treasure", take)
    elif not site.searched and not site.band and game.lit and _worth_a_search(game, seat):
        yield Move("search", timed("Search", game, seat, "search"), _search)
    if crossed_out(game.party[seat].traits) and game.carried("Medicinal herbs"):
        yield Move("herbs", "Use the herbs", _heal, "restores a trait")
    ways = [way for way in delve.ways(plan, progress) if way.end != OUTSIDE]
    for at, way in enumerate(ways):
        yield Move(f"go-{at}", "", partial(_go, way), _beyond(game, way))
    names, steps = delve.names(plan, progress), game.clear_ways(progress.here)
    lures = {room: lure for room in steps if (lure := _lure(game, room))}
    for room, lure in lures.items():
        if steps[room] > 1:
            key = f"return-{progress.seen.index(room)}"
            yield Move(key, names[room], partial(walk_to, room), lure, "Go back to…")
    notes = [] if lures else ["every open way has been tried"]
    if may_be_waylaid(game) and (notes or game.haul.worth >= game.goal):
        notes.append(_AMBUSH)
    yield Move("leave", "Leave the dungeon", _leave, "; ".join(notes))


def _worth_a_search(game: Game, seat: int) -> bool:
    """If searching takes no time, it is offered only where there is something to find."""
    hidden = game.site.cache or delve.hidden(game.plan, game.progress, game.progress.here)
    return bool(hidden) or not helper(game, seat, "search")


def _lure(game: Game, room: int) -> str:
    """What the party knows to be left in a room."""
    site, progress = game.site_of(room), game.progress
    onward = delve.ways(game.plan, replace(progress, here=room))
    if any(way.end and way.number not in progress.passed for way in onward):
        return "A way not tried"
    return "Treasure" if site.hoard and not site.cache else ""


def _beyond(game: Game, way: Exit) -> str:
    """Foes can be heard through a way not tried."""
    band = game.site_of(way.end).band
    if not band or way.number in game.progress.passed:
        return ""
    if band.master:
        return "the floor is worn by those who bring tribute"
    return "several things are moving beyond" if band.foes[1:] else "something stirs beyond"


def timed(label: str, game: Game, seat: int, knack: Knack) -> str:
    return label if helper(game, seat, knack) else f"{label} (1 turn)"


def spend_time(scene: Scene, knack: Knack) -> None:
    if not helper(scene.game, scene.seat, knack):
        check(scene)


def check(scene: Scene) -> None:
    """OZR's check. Wanderers who have been heard come on a 5 too, and can be hidden from."""
    face, game = scene.dice(6), scene.game
    scene.say(Aside(f"A turn passes{' quietly' * (face < 4)} (rolled {face})."))
    if face == 4:
        _burn(scene)
    elif face >= 5 and game.level.wanderers and not game.met:
        if game.band or (face == 5 and not game.omen):
            scene.change(omen=True)
            scene.say(
                "" if game.omen else "Something is moving in the passages, and coming nearer."
            )
            return
        _bring_wanderers(scene)
        if game.omen:
            scene.say("Here is what you heard. You see them first.")
        else:
            scene.say(f"You have company: {foes.called(scene.band)}.")
            foes.react(scene)


def _burn(scene: Scene) -> None:
    game = scene.game
    if game.carried("Lantern"):
        return
    for seat, sheet in enumerate(game.party):
        for light in gear.supplies(sheet, "light") if sheet.alive else ():
            scene.use_up(seat, light)
            scene.say("A light burns out." if scene.game.lit else "Your last light burns out.")
            return


def _go(way: Exit, scene: Scene) -> None:
    new = way.end not in scene.game.progress.seen
    scene.change(progress=delve.arrive(scene.game.progress, way.end, way.number))
    if new:
        check(scene)
    if (band := scene.game.band) and not band.met:
        foes.come_upon(scene)


def walk_to(room: int, scene: Scene) -> None:
    if room == OUTSIDE:
        town.arrive(scene)
    else:
        scene.change(progress=delve.arrive(scene.game.progress, room))


def _leave(scene: Scene) -> None:
    """Once in a delve, wanderers may waylay a party that is leaving with treasure."""
    walk_to(scene.game.plan.rooms[0].number, scene)
    if may_be_waylaid(scene.game):
        face = scene.dice(6)
        scene.change(last_check=True)
        way_out = "watched" if face >= _WAYLAID else "clear"
        scene.say(Aside(f"The way out is {way_out} (rolled {face}; clear under {_WAYLAID})."))
        if face >= _WAYLAID:
            _bring_wanderers(scene)
            scene.say(f"Between you and the daylight: {foes.called(scene.band)}.")
            foes.react(scene, startled=True)
            return
    town.arrive(scene)


def may_be_waylaid(game: Game) -> bool:
    return bool(game.haul and game.level.wanderers) and not game.last_check


def _bring_wanderers(scene: Scene) -> None:
    first, *others = scene.game.level.wanderers
    level = replace(scene.game.level, wanderers=tuple(others))
    scene.change(level=level, met=replace(first, met=True), omen=False)


def _search(scene: Scene) -> None:
    game = scene.game
    scene.change_site(searched=True, cache="")
    doors = delve.hidden(game.plan, game.progress, game.progress.here)
    for way in doors:
        scene.change(progress=delve.reveal(scene.game.progress, way.number))
        scene.say("You find a secret door.")
    if game.site.hoard:
        take(scene)
    elif not doors:
        scene.say("You find nothing. What is hidden always leaves a sign.")
    spend_time(scene, "search")


def take(scene: Scene) -> None:
    """Valuables go in the haul, and gear on the sheet."""
    hoard, before = scene.game.site.hoard, scene.game.haul.worth
    valuables = tuple(item for item in hoard.items if item.worth)
    for item in (item for item in hoard.items if not item.worth):
        scene.who = gear.gain(scene.who, item)
    scene.change(haul=scene.game.haul.plus(Hoard(hoard.coins, valuables)))
    scene.change_site(hoard=Hoard())
    found = [f"{hoard.coins:,}c"] if hoard.coins else []
    for item in hoard.items:
        about = f"{item.worth:,}c" if item.worth else good_for(item.name)
        stack = f"{item.name}{f' ×{item.quantity}' * (item.quantity > 1)}"
        found.append(f"{stack} ({about})" if about else stack)
    scene.say(f"{scene.who.name} takes: {listed(found)}.")
    if before < scene.game.goal <= scene.game.haul.worth:
        scene.say("That is enough to call it a day, if you can get it home.")
    elif not before and may_be_waylaid(scene.game):
        scene.say(Aside(f"Word of a thief spreads: {_AMBUSH}."))


def _heal(scene: Scene) -> None:
    herbs, trait = scene.game.carried("Medicinal herbs"), crossed_out(scene.who.traits)[0]
    assert herbs
    scene.use_up(*herbs)
    scene.who = rest.recover(replace(scene.who, recoveries_due=1), trait)
    scene.say(f"{scene.who.name} is {trait.label} again.")
