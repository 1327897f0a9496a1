"""What can be done about foes. What they want needs no save, and a fight ends all talk."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules.language import tr, trn
from rules.ozr import gear
from rules.ozr.adventurer import Supply
from rules.ozr.followers import levy
from rules.solo import exploring, foes, saves
from rules.solo.game import Band, Deed, Game, Hoard
from rules.solo.lore import Ploy
from rules.solo.scene import Move, Scene

_BRIBE = 5  # coins, for each depth and each of their wants
_CANDLE = 4  # lights


def moves(game: Game, seat: int, band: Band) -> Iterator[Move]:
    if band.fighting:
        yield from _in_a_fight(game, band)
        return
    if band.want not in band.known and game.lit:
        if not (band.watched or band.master):
            yield Move("watch", exploring.timed(tr("Watch them"), game, seat, "watch"), _watch)
        elif game.has("candle") and _stock(game, "light") >= _CANDLE:
            yield Move("candle", tr("Watch by the blue candle"), _by_the_candle)
    if not band.aware and not band.passed and not band.master:
        label = tr("Hide") if game.met else tr("Sneak past")
        yield Move("sneak", label, saves.slip_by) if band.watched else _risk("sneak", label)
    within_reach = not (game.met or (band.aware and band.in_the_way))
    if game.site.hoard and within_reach and not (band.master and game.deep):
        yield _risk("steal", tr("Steal it"))
    yield _risk("attack", tr("Attack") if band.aware else tr("Ambush"))
    if game.met and band.aware:
        yield _risk("run", tr("Run"))
    elif band.in_the_way and not game.met:
        yield Move("back", tr("Back away"), partial(exploring.walk_to, game.behind))
    for ploy, label in _ploys(game, band).items():
        if ploy not in band.tried + band.given:
            yield Move(f"talk-{ploy}", label, partial(_try, ploy), menu=tr("What do they want?"))
    if game.has("crown") and not band.indulged:
        yield Move("crown", tr("Command them, by your crown"), indulge)


def _in_a_fight(game: Game, band: Band) -> Iterator[Move]:
    yield _risk("attack", tr("Attack"))
    if game.lit and game.carried("Oil flask"):
        yield Move("fire", tr("Throw burning oil"), _burn, tr("It harms them all, with no save."))
    if not game.has("sword"):
        yield _risk("run", tr("Run"))
    if game.carried("Caltrops"):
        yield Move("caltrops", tr("Scatter caltrops"), _scatter, tr("You escape with no save."))
    if game.haul.worth and not band.master:
        yield Move("drop", tr("Drop the treasure"), _drop, tr("You escape with no save."))


def _risk(deed: Deed, label: str) -> Move:
    return Move(deed, label, partial(saves.call, deed), save=deed)


def reveal(scene: Scene) -> None:
    scene.change_band(known=(*scene.band.known, scene.band.want))


def _watch(scene: Scene) -> None:
    reveal(scene)
    scene.change_band(watched=True)
    exploring.spend_time(scene, "watch")


def _by_the_candle(scene: Scene) -> None:
    exploring.burn(scene, _CANDLE)
    reveal(scene)


def _burn(scene: Scene) -> None:
    exploring.use(scene, "Oil flask")
    scene.say(tr("The flask bursts among them."))
    saves.strike(scene, everyone=True)


def _scatter(scene: Scene) -> None:
    exploring.use(scene, "Caltrops")
    saves.flee(scene)


def _drop(scene: Scene) -> None:
    scene.change(haul=Hoard(token=scene.game.haul.token))
    scene.say(tr("They fall on it, and you will not see it again."))
    saves.flee(scene)


def _stock(game: Game, supply: Supply) -> int:
    held = (item for who in game.living for item in gear.supplies(who, supply))
    return sum(item.quantity for item in held if gear.kind_of(item.name) != "wine")


def _bribe(game: Game, band: Band) -> int:
    return _BRIBE * game.depth * band.asks * (2 if game.has("purse") else 1)


def _ploys(game: Game, band: Band) -> dict[Ploy, str]:
    """Those who guard more ask for more of each gift."""
    ploys: dict[Ploy, str] = {
        "flatter": tr("Praise"),
        "command": tr("Orders"),
        "gossip": tr("News"),
        "promise": tr("Help"),
        "threaten": tr("A good fright"),
    }
    if _stock(game, "food") >= band.asks:
        ploys["food"] = trn("Food ({n} ration)", "Food ({n} rations)", band.asks)
    if _stock(game, "light") >= band.asks:
        ploys["light"] = trn("Light ({n} torch)", "Light ({n} torches)", band.asks)
    bribe = _bribe(game, band)
    if sum(who.coins for who in game.living) + game.haul.coins >= bribe and not game.has("glove"):
        ploys["coins"] = tr("Money ({coins}c)", coins=bribe)
    if game.carried("Wine") and not (band.indulged or band.master):
        ploys["wine"] = tr("Wine, in place of what they want")
    return ploys


def lacking(game: Game, band: Band) -> list[str]:
    """The gifts of which the party has too little for these foes."""
    gifts: dict[Ploy, str] = {"food": tr("food"), "light": tr("light"), "coins": tr("money")}
    return [gifts[each] for each in gifts if each not in (*_ploys(game, band), *band.given)]


def indulge(scene: Scene) -> None:
    """Meet a want without knowing it. A band stands for that once."""
    scene.change_band(aware=True, met=True, indulged=True)
    saves.please(scene)


def _try(ploy: Ploy, scene: Scene) -> None:
    """A gift that they do not want is not taken, and the first mistake is a save to bluff."""
    band = scene.band
    scene.change_band(aware=True, met=True)
    if ploy not in (band.want, "wine"):
        scene.change_band(tried=(*band.tried, ploy), bluffed=True)
        if band.bluffed:
            scene.say(tr("Wrong again, and this time they are not listening."))
            foes.vex(scene)
        else:
            scene.say(tr("That is not what they want. You try to carry it off."))
            saves.call("talk", scene)
        return
    _give(scene, ploy)
    scene.change_band(given=(*band.given, ploy))
    scene.say(scene.draw(scene.lore.pleased[ploy]))
    if ploy == "wine":
        indulge(scene)
    else:
        saves.please(scene)


def _give(scene: Scene, ploy: Ploy) -> None:
    game, band = scene.game, scene.band
    if ploy == "wine":
        exploring.use(scene, "Wine")
    elif ploy == "coins":
        from_haul = min(game.haul.coins, bribe := _bribe(game, band))
        scene.change(haul=replace(game.haul, coins=game.haul.coins - from_haul))
        dues = levy(bribe - from_haul, [who.coins * who.alive for who in game.party])
        scene.change(party=tuple(map(gear.spend_coins, game.party, dues)))
    elif ploy == "light":
        exploring.burn(scene, band.asks)
    elif ploy == "food":
        for _ in range(band.asks):
            party = [(at, who) for at, who in enumerate(scene.game.party) if who.alive]
            food = [(at, each) for at, who in party for each in gear.supplies(who, "food")]
            scene.use_up(*next(each for each in food if gear.kind_of(each[1].name) != "wine"))
