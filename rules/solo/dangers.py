"""What can be done about foes and traps. The right approach needs no save."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules.ozr import gear
from rules.ozr.adventurer import Item, Supply
from rules.secrecy import public
from rules.solo import exploring, foes, saves
from rules.solo.game import UNFRIENDLY, WARY, Band, Crossing, Deed, Game, Hoard, Ploy, Snare
from rules.solo.scene import Aside, Move, Scene

_BRIBE = 10  # coins, for each depth
_SPEECHES: dict[Ploy, str] = {
    "flatter": "Flatter them",
    "command": "Give them an order",
    "gossip": "Swap news",
    "promise": "Promise to help",
    "threaten": "Threaten them",
}
_CROSSINGS: dict[Crossing, str] = {
    "edge": "Edge along the wall",
    "crawl": "Crawl",
    "leap": "Leap across",
    "dash": "Cover your face and dash",
    "spring": "Set it off from afar",
}


def at_a_trap(game: Game, seat: int, snare: Snare) -> Iterator[Move]:
    if not snare.studied and game.lit:
        yield Move("study", exploring.timed("Study it", game, seat, "study"), _study)
    for crossing, label in _CROSSINGS.items():
        yield Move(f"cross-{crossing}", label, partial(_cross, crossing), menu="Get past it…")
    yield Move("back", "Back away", partial(exploring.walk_to, game.behind))


def _study(scene: Scene) -> None:
    snare = scene.game.site.snare
    assert snare
    scene.change_site(snare=replace(snare, studied=True))
    scene.say("You work out what it does.")
    exploring.spend_time(scene, "study")


def _cross(crossing: Crossing, scene: Scene) -> None:
    snare = scene.game.site.snare
    assert snare
    if crossing in snare.safe:
        scene.say(
            "You read it rightly, and pass unharmed.",
            Aside(f"The trap: {public(snare.trap.stakes)}."),
        )
        scene.change_site(snare=None)
    else:
        scene.say(f"{public(snare.trap.stakes)}!")
        saves.call("cross", scene)


def with_foes(game: Game, seat: int, band: Band) -> Iterator[Move]:
    if not band.watched and (not band.aware or band.mood > UNFRIENDLY):
        label = exploring.timed("Watch them", game, seat, "watch")
        yield Move("watch", label, _watch, "hints at what they want and hate")
    if not band.aware and not band.passed:
        label = "Hide" if game.met else "Sneak past"
        if band.watched:
            yield Move("sneak", label, saves.slip_by, "no save, as you know their habits")
        else:
            yield _risk("sneak", label)
    if game.site.hoard and not game.met and not (band.aware and band.in_the_way):
        yield _risk("steal", "Steal the treasure")
    yield _risk("attack", "Attack" if band.aware else "Ambush")
    if band.fighting and game.lit and game.carried("Oil flask"):
        yield Move("fire", "Throw burning oil", _burn, "harms them all, with no save")
    if band.fighting or (game.met and band.aware):
        yield _risk("run", "Run")
        if game.carried("Caltrops"):
            yield Move("caltrops", "Scatter caltrops", _scatter, "you escape with no save")
        if game.haul:
            yield Move("drop", "Drop the haul", _drop, "you escape with no save")
    elif band.in_the_way and not game.met:
        yield Move("back", "Back away", partial(exploring.walk_to, game.behind))
    for ploy, label in (_SPEECHES | _gifts(game, seat)).items():
        if ploy not in band.tried:
            yield Move(f"talk-{ploy}", label, partial(_try, ploy), menu="Talk or bargain…")


def _risk(deed: Deed, label: str) -> Move:
    return Move(deed, label, partial(saves.call, deed), save=deed)


def _watch(scene: Scene) -> None:
    scene.change_band(watched=True)
    scene.say("You watch, and learn their ways.")
    exploring.spend_time(scene, "watch")


def _spend(scene: Scene, name: str) -> None:
    found = scene.game.carried(name)
    assert found
    scene.use_up(*found)


def _burn(scene: Scene) -> None:
    _spend(scene, "Oil flask")
    scene.say("The flask bursts among them.")
    foes.wound(scene, everyone=True)


def _scatter(scene: Scene) -> None:
    _spend(scene, "Caltrops")
    saves.flee(scene)


def _drop(scene: Scene) -> None:
    if not scene.game.met:
        scene.change_site(hoard=scene.game.site.hoard.plus(scene.game.haul))
    scene.change(haul=Hoard())
    scene.say("They fall on the haul.")
    saves.flee(scene)


def _spare(game: Game, seat: int, supply: Supply) -> Item | None:
    spare = (item for item in gear.supplies(game.party[seat], supply) if item.name != "Wine")
    return max(spare, key=lambda item: item.quantity, default=None)


def _gifts(game: Game, seat: int) -> dict[Ploy, str]:
    bribe = _BRIBE * game.depth
    gifts: list[tuple[Ploy, str, object]] = [
        ("food", "Offer food", _spare(game, seat, "food")),
        ("light", "Offer a light", _spare(game, seat, "light")),
        ("coins", f"Offer {bribe}c", game.party[seat].coins + game.haul.coins >= bribe),
        ("wine", "Offer wine", game.carried("Wine")),
    ]
    return {ploy: label for ploy, label, possible in gifts if possible}


def _try(ploy: Ploy, scene: Scene) -> None:
    """A ploy that they like succeeds with no save, and one they hate fails. Each works once."""
    band = scene.band
    _give(scene, ploy)
    # Those who are spoken to first begin as wary.
    mood = band.mood if band.aware else WARY
    scene.change_band(tried=(*band.tried, ploy), aware=True, mood=mood)
    if ploy in band.nature.likes or ploy == "wine":
        scene.say("That is just what they wanted.")
        pleased_before = set(band.tried) & {*band.nature.likes, "wine"}
        foes.sway(scene, 2 if pleased_before else 1)
    elif ploy in band.nature.hates and not band.fighting:
        scene.say("That is the worst thing that you could have tried.")
        foes.enrage(scene)
    else:
        scene.say("That is not what they want, but it may serve.")
        saves.call("talk", scene)


def _give(scene: Scene, ploy: Ploy) -> None:
    game = scene.game
    if ploy == "wine":
        _spend(scene, "Wine")
    elif ploy == "coins":
        from_haul = min(game.haul.coins, bribe := _BRIBE * game.depth)
        scene.change(haul=replace(game.haul, coins=game.haul.coins - from_haul))
        scene.who = gear.spend_coins(scene.who, bribe - from_haul)
    elif ploy == "food" or ploy == "light":
        item = _spare(game, scene.seat, ploy)
        assert item
        scene.use_up(scene.seat, item)
