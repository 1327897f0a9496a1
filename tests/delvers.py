"""Two model players of the game with no referee. `python -m tests.delvers 2000` samples them.

They choose among the moves on offer by what a card shows. In place of reading prose, the careful
one is given the right answer to a clue with the chance `insight`, and otherwise guesses.
"""

import random
import sys
from collections import Counter

from data import content
from data.repositories import solo
from rules.dungeon import delve
from rules.dungeon.key import paragraphs
from rules.ozr import harm
from rules.solo import play
from rules.solo.scene import Scene
from tests.dice import seeded

NAMES = content.names().names


def _first(keys, *wanted):
    return next((key for each in wanted for key in keys if key.startswith(each)), None)


def _onward(game, keys, source):
    """The first step towards a way not tried, by ways that have been taken."""
    plan, progress = game.level.plan, game.progress
    clear = game.clear_ways(progress.here)
    for room in clear:
        ways = [way for way in delve.ways(plan, delve.arrive(progress, room)) if way.end]
        if fresh := [at for at, way in enumerate(ways) if way.number not in progress.passed]:
            if room == progress.here:
                return f"go-{source.choice(fresh)}"
            near = [way.end for way in delve.ways(plan, progress) if way.end]
            if clear[room] > 1:
                return f"return-{progress.seen.index(room)}"
            taken = (way.number in progress.passed for way in delve.ways(plan, progress) if way.end)
            return f"go-{list(zip(near, taken, strict=True)).index((room, True))}"
    return "leave"


def careful(game, keys, source, insight=2 / 3):
    who, site, band = game.party[0], game.site, game.band
    if game.peril:
        dear = game.peril.harm or game.peril.deed in ("steal", "run")
        return _first(keys, *["luck"] * bool(dear), "accept", "shield") or keys[-1]
    done = game.haul.worth >= game.goal or not (who.luck or harm.can_lose(who))
    if band and (game.met or band.in_the_way or (site.hoard and not done)):
        talk = [key for key in keys if key.startswith("talk")]
        liked = [key for key in talk if key[5:] in (*band.nature.likes, "wine")]
        sure = liked and band.watched and source.random() < insight
        if band.fighting:
            last = "drop" if not harm.can_lose(who) else "run"
            return _first(keys, "fire", "caltrops", *liked * bool(sure), last, "run")
        if found := _first(keys, *["back"] * done, "watch"):
            return found
        if not band.aware and (game.met or not site.hoard):
            return "sneak"
        if sure or (band.watched and len(band.tried) < 3):
            return source.choice(liked if sure else talk)
        if found := _first(keys, *["steal"] * who.luck, "back", "run"):
            return found
    if site.snare:
        known = site.snare.studied and source.random() < insight
        ways = [f"cross-{each}" for each in site.snare.safe] if known else keys[:-1]
        return _first(keys, *["back"] * done, "study") or source.choice(ways)
    hinted = site.cache or set(paragraphs(site.aloud)) & set(content.dungeons().hints)
    wanted = _first(keys, "take", "herbs", *["search"] * bool(hinted), *["leave"] * done)
    return wanted or _onward(game, keys, source)


def reckless(game, keys, source):
    """Fights all that it meets, studies nothing, and leaves once it has enough."""
    if game.peril:
        return keys[0]
    if game.band:
        return "attack"
    if game.site.snare:
        return source.choice([key for key in keys if key.startswith("cross")])
    done = game.haul.worth >= game.goal
    wanted = _first(keys, "take", *["search"] * bool(game.site.cache), *["leave"] * done)
    return wanted or _onward(game, keys, source)


def delve_once(seed, player, **options):
    dice, source = seeded(seed), random.Random(-seed)
    game = play.begin(play.rolled(dice, NAMES), solo.level(seed, 1))
    while game.living and not game.in_town:
        moves = {move.key: move for move in play.moves(game, 0)}
        scene = Scene(dice, game, 0, NAMES)
        moves[player(game, list(moves), source, **options)].do(scene)
        game = scene.game
    if not game.living:
        return "dead"
    return "enough" if game.cleared else "some" if game.party[0].coins else "nothing"


def sample(games, player, **options):
    return Counter(delve_once(seed, player, **options) for seed in range(1, games + 1))


if __name__ == "__main__":
    games = int(sys.argv[1])
    for insight in 1 / 3, 2 / 3, 1:
        print(f"careful, {insight:.2f}", sorted(sample(games, careful, insight=insight).items()))
    print("reckless", sorted(sample(games, reckless).items()))
