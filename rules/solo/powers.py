"""What a calling lets one adventurer do once a delve, and the strange finds that are used."""

from collections.abc import Callable, Iterator
from functools import partial

from rules import limits
from rules.language import tr
from rules.solo import curios, encounters, exploring, quest, saves, spoils
from rules.solo.game import UNFRIENDLY, Calling, Game
from rules.solo.scene import Move, Scene


def title(calling: Calling) -> str:
    return {
        "confessor": tr("confessor"),
        "sapper": tr("sapper"),
        "bonesetter": tr("bonesetter"),
        "mummer": tr("mummer"),
        "wrestler": tr("wrestler"),
        "tinker": tr("tinker"),
    }[calling]


def does(calling: Calling) -> str:
    return {
        "confessor": tr("Once a delve, a confessor draws a second sign out of any foes."),
        "sapper": tr("Once a delve, a sapper takes a trap or an ordeal to pieces."),
        "bonesetter": tr("Once a delve, a bonesetter undoes one harm to anyone."),
        "mummer": tr("Once a delve, a mummer turns a fight back into talk."),
        "wrestler": tr("Once a delve, a wrestler lands two blows with no save."),
        "tinker": tr("Once a delve, a tinker gets a room's prize with no risk."),
    }[calling]


def moves(game: Game) -> Iterator[Move]:
    for seat, (who, calling) in enumerate(zip(game.party, game.callings, strict=True)):
        if who.alive and calling not in game.spent and (feat := _feat(game, seat, calling)):
            label = f"{who.name}: {feat[0]}" if game.living[1:] else feat[0]
            do = partial(_perform, calling, feat[1])
            yield Move(f"feat-{seat}", label, do, does(calling), only=seat)
    band = game.band
    if band and band.fighting and game.has("daylight") and not (band.master and game.last_depth):
        yield Move("daylight", tr("Uncork the daylight"), _dazzle, spoils.does("daylight"))
    if game.has("needle") and (game.haul.token or (band and band.fighting)):
        yield Move("needle", tr("Follow the needle home"), _go_home, spoils.does("needle"))
    if game.has("bell") and band and len(game.hirelings) < limits.SOLO_HIRELINGS:
        yield Move("bell", tr("Ring the bell"), _ring, spoils.does("bell"))


def _feat(game: Game, seat: int, calling: Calling) -> tuple[str, Callable[[Scene], None]] | None:
    band, site = None if game.at_the_door else game.band, game.site
    trap = (site.snare and not band) or game.at_the_door
    match calling:
        case "confessor" if band and not band.fighting and band.want not in band.known:
            return tr("Hear their confession"), encounters.reveal
        case "sapper" if trap:
            return tr("Take it to pieces"), _dismantle
        case "bonesetter":
            for at, who in enumerate(game.party):
                if who.alive and spoils.cured(who) != who:
                    return tr("Patch up {name}", name=who.name), partial(spoils.cure, seat=at)
        case "mummer" if band and band.fighting and not (band.master and not site.hoard):
            return tr("Play it for a laugh"), _clown
        case "wrestler" if band and band.fighting:
            return tr("Throw them"), partial(saves.strike, blows=2)
        case "tinker" if site.curio and not (
            band or trap or curios.why_not(game, seat, site.curio)
        ):
            return tr("Do it properly"), partial(curios.claim, touch=site.curio)
    return None


def _perform(calling: Calling, feat: Callable[[Scene], None], scene: Scene) -> None:
    scene.spend(calling)
    feat(scene)


def _dismantle(scene: Scene) -> None:
    scene.say(tr("{name} finds the pin that it all hangs on.", name=scene.who.name))
    if scene.game.at_the_door:
        curios.open_the_door(scene)
    else:
        scene.change_site(snare=None)


def _clown(scene: Scene) -> None:
    scene.say(tr("{name} dies, at length, and takes a bow. They let it go.", name=scene.who.name))
    scene.change_band(mood=UNFRIENDLY)


def _dazzle(scene: Scene) -> None:
    scene.give_up("daylight")
    scene.say(tr("It is suddenly noon. They flee."))
    spoils.rout(scene)


def _go_home(scene: Scene) -> None:
    scene.give_up("needle")
    scene.say(tr("You wake in your own bed, with your boots on."))
    quest.come_home(scene)


def _ring(scene: Scene) -> None:
    scene.spend("bell")
    spoils.hire(scene, tr("The late {name}", name=scene.newcomer()), 1)
    exploring.forewarn(scene)
