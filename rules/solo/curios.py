"""Things to be touched: a room's curio, a trap, and the ordeal at a lair's door."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from rules import limits
from rules.language import tr
from rules.secrecy import public
from rules.solo import exploring, risks, saves, spoils
from rules.solo.game import Game, Snare
from rules.solo.lore import Crossing, Ordeal, Touch
from rules.solo.scene import Move, Scene


def at_a_curio(game: Game, seat: int) -> Iterator[Move]:
    if (curio := game.site.curio) and not game.site.band:
        yield from _offer(game, seat, "touch", curio)


def at_the_door(game: Game, seat: int, ordeal: Ordeal) -> Iterator[Move]:
    for at, way in enumerate(ordeal.ways):
        yield from _offer(game, seat, f"ordeal-{at}", way)
    yield Move("back", tr("Not yet"), lambda scene: scene.change(at_the_door=False))


def why_not(game: Game, seat: int, touch: Touch) -> str:
    """Why it is not on offer, if it is not."""
    who = game.party[seat]
    if touch.prize == "cure" and spoils.cured(who) == who:
        return tr("It heals, and {name} is not hurt.", name=who.name)
    if touch.prize == "ally" and len(game.hirelings) >= limits.SOLO_HIRELINGS:
        return tr("You have company enough for now.")
    if not (touch.lost or risks.can_pay(game, seat, touch.risk)):
        return tr("You have too little to pay for it.")
    return ""


def _offer(game: Game, seat: int, key: str, touch: Touch) -> Iterator[Move]:
    if not why_not(game, seat, touch):
        yield Move(key, touch.do, partial(_touch, touch), touch=touch)


def promised(game: Game, seat: int, touch: Touch) -> str:
    return {
        "treasure": tr("treasure"),
        "wonder": tr("a strange find"),
        "luck": tr("1 luck"),
        "cure": tr("healing"),
        "secret": tr("a secret"),
        "trait": tr("the trait {trait}", trait=touch.gives),
        "gear": touch.gives,
        "ally": tr("a companion"),
    }[spoils.prize_of(game, seat, touch)]


def open_the_door(scene: Scene) -> None:
    scene.change(at_the_door=False, level=replace(scene.game.level, ordeal=None))


def claim(scene: Scene, touch: Touch, mishap: str = "") -> None:
    if scene.game.at_the_door:
        open_the_door(scene)
    else:  # what the room said of it is no longer so
        scene.change_site(curio=None, aloud="")
    scene.say(f"{touch.won} {mishap}".strip())
    spoils.award(scene, touch)


def _touch(touch: Touch, scene: Scene) -> None:
    if touch.lost:
        peril = saves.roll("touch", scene, touch)
        claim(scene, touch, "" if peril.roll.success else touch.lost)
        saves.settle(scene, peril)
    else:
        claim(scene, touch)
        risks.suffer(scene, touch.risk)


def crossings() -> dict[Crossing, str]:
    return {
        "edge": tr("Edge along the wall"),
        "crawl": tr("Crawl"),
        "leap": tr("Leap across"),
        "dash": tr("Dash through"),
        "spring": tr("Set it off from afar"),
    }


def at_a_trap(game: Game, seat: int, snare: Snare) -> Iterator[Move]:
    if snare.clue and not snare.studied and game.lit and not game.has("spoon"):
        yield Move("study", exploring.timed(tr("Study it"), game, seat, "study"), _study)
    for crossing, label in crossings().items():
        if crossing in snare.safe or not game.has("spoon"):
            yield Move(f"cross-{crossing}", label, partial(_cross, crossing))
    yield Move("back", tr("Back away"), partial(exploring.walk_to, game.behind))


def _study(scene: Scene) -> None:
    assert scene.game.site.snare
    scene.change_site(snare=replace(scene.game.site.snare, studied=True))
    exploring.spend_time(scene, "study")


def _cross(crossing: Crossing, scene: Scene) -> None:
    snare = scene.game.site.snare
    assert snare
    if crossing in snare.safe:
        scene.say(scene.draw(scene.lore.passed[crossing]))
        scene.change_site(snare=None)
    else:
        scene.say(public(snare.trap.stakes))
        saves.call("cross", scene)
