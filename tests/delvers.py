"""Model players of the game with no referee. `python -m tests.delvers 1000` samples them.

They choose among the moves on offer by what a card shows. The veteran remembers what every sign
fits. The newcomer reads a sign rightly with the chance `insight`, and otherwise as some other sign.
"""

import random
import sys
from collections import Counter

from msgspec.structs import replace

from data.repositories import solo
from rules.dungeon import delve
from rules.ozr import harm
from rules.ozr.adventurer import Item
from rules.solo import play
from rules.solo.scene import Scene
from tests.dice import seeded

LORE = solo.lore()
FITS = {said: sign.fits for sign in (*LORE.wants, *LORE.traps) for said in sign.says}
TRAITS = "Deceptive", "Charming", "Resolute", "Tough", "Alert", "Quick", "Sneaky"
SHOPPING = (
    "Mending",
    "Torches",
    "Rations",
    "Medicinal herbs",
    "A rumour",
    "Chainmail",
    "Book",
    "An offering",
)
SHOPPING += "A letter of introduction", "A hireling", "Caltrops", "Oil flask", "Wine"


def _first(keys, *wanted):
    return next((key for each in wanted for key in keys if key.startswith(each)), None)


class Veteran:
    """Talks, keeps luck for masters, meddles when it can afford to, and shops down a list."""

    insight = 1

    def __init__(self, seed):
        self.source, self.read, self.avoided = random.Random(-seed), {}, set()

    def choose(self, game, seat, moves):
        who, keys = game.party[seat], list(moves)
        self.spare = len(harm.can_lose(who)) + len(game.hirelings) + who.luck
        self.feats = {game.callings[move.only]: key for key, move in moves.items() if "feat" in key}
        if game.peril:
            return self.answer(game, who, keys)
        if not game.living:
            return "again"
        if game.in_town:
            return self.in_town(game, who, moves)
        if game.at_the_door:
            prices = {move.touch.risk: key for key, move in moves.items() if move.touch}
            cheapest = "light", "alarm", "coins", "wonder", "hireling", "exhaustion", "injury"
            return self.feats.get("sapper") or next(prices[e] for e in cheapest if e in prices)
        if found := self.feats.get("bonesetter") or _first(keys, "bell", "herbs", "take"):
            return found
        if game.band and (found := self.with_foes(game, who, keys)):
            return found
        if snare := game.site.snare:
            ways = [key for key in keys if key.startswith("cross")]
            likely = self.likely(snare.signs, ways)
            stumped = self.feats.get("sapper") if likely[1:] and not game.level.ordeal else None
            return _first(keys, "study") or stumped or self.source.choice(likely)
        return self.explore(game, moves)

    def likely(self, signs, keys):
        for sign in signs:
            if sign not in self.read:
                kind = LORE.wants if keys[0].startswith("talk") else LORE.traps
                right = self.source.random() < self.insight
                self.read[sign] = FITS[sign] if right else self.source.choice(kind).fits
        votes = {key: sum(key.partition("-")[2] in self.read[e] for e in signs) for key in keys}
        return [key for key in keys if votes[key] == max(votes.values())]

    def answer(self, game, who, keys):
        peril, master = game.peril, game.band and game.band.master
        dear = (master and peril.deed != "run") or (peril.harm and not harm.can_lose(who))
        losses = harm.can_lose(who)
        armour = [f"lose-{at}" for at, each in enumerate(losses) if isinstance(each, Item)]
        order = "rewind", *["luck"] * bool(dear), "accept", "shield", *armour, "lose", "luck"
        return _first(keys, *order) or keys[-1]

    def with_foes(self, game, who, keys):
        band = game.band
        if band.fighting:
            blows = len(harm.can_lose(band.foes[0])) + 1
            prize = band.master and game.site.hoard.token
            if found := _first(keys, "daylight") or self.feats.get("mummer"):
                return found
            if found := self.feats.get("wrestler") or _first(keys, *["fire"] * bool(prize)):
                return found
            last_chance = prize and not game.spare
            if last_chance or (prize and self.spare > 2 * blows - who.luck):
                return "attack"
            self.avoided.add((game.level.name, game.spare, game.progress.here))
            escapes = "needle", "caltrops", "fire", *["drop"] * (self.spare < 1), "run", "attack"
            return _first(keys, *escapes)
        if not (band.in_the_way or game.met or game.site.hoard):
            return None
        talk = [key for key in keys if key.startswith("talk") and key != "talk-wine"]
        if not talk:  # they want a gift that it lacks, and all else has been said
            return "attack"
        likely = self.likely(band.signs, talk)
        if len(band.signs) < 2 and likely[1:]:
            sure = _first(keys, "watch", "candle", "crown")
            if band.master:
                sure = sure or self.feats.get("confessor")
                sure = sure or _first(keys, *["steal"] * bool(who.luck and self.spare > 2))
            if sure := sure or _first(keys, "talk-wine"):
                return sure
        if game.met and not band.aware and band.watched:
            return "sneak"
        return self.source.choice(likely)

    def explore(self, game, moves):
        keys = list(moves)
        if found := _first(keys, "search") or self.feats.get("tinker"):
            return found
        if "touch" in moves and self.tempted(game, moves["touch"].touch):
            return "touch"
        if game.haul.token:
            return _first(keys, "needle", "leave")
        return (self.spare and self.onward(game)) or "leave"

    def tempted(self, game, touch):
        if touch.risk in ("injury", "exhaustion"):
            return self.spare > (1 if touch.prize in ("trait", "luck", "wonder") else 3)
        return touch.risk != "alarm" or game.haul.token

    def onward(self, game):
        """A step towards a room not yet dealt with, and to the master's last of all."""
        plan, progress = game.plan, game.progress
        steps, options = game.clear_ways(progress.here), []
        for room in steps:
            ways = [way for way in delve.ways(plan, replace(progress, here=room)) if way.end]
            for at, way in enumerate(ways):
                shunned = (game.level.name, game.spare, way.end) in self.avoided
                if way.end not in steps and not shunned:
                    band = game.site_of(way.end).band  # the card says who is beyond a door
                    options.append((bool(band and band.master), steps[room], room, at))
        if not options or (
            game.lair and (game.level.name, game.spare, game.lair[0]) in self.avoided
        ):
            return None
        _, far, room, at = min(options)
        if far != 1:
            return f"return-{progress.seen.index(room)}" if far else f"go-{at}"
        ways = [way for way in delve.ways(plan, progress) if way.end]
        return f"go-{[way.end for way in ways].index(room)}"

    def in_town(self, game, who, moves):
        if found := _first(moves, *(f"trait-{each}" for each in TRAITS), "trait", "herbs"):
            return found
        if "train" in moves and game.last_depth and game.spare > 1:
            return "train"
        kept_for_gifts = 15 * game.depth
        for thing in SHOPPING:
            for key, move in moves.items():
                name, _, price = move.label.partition(": ")
                if name == thing and who.coins - int(price[:-1].replace(",", "")) >= kept_for_gifts:
                    return key
        return _first(moves, "lead-back") or self.source.choice(["lead-0", "lead-1"])


class Newcomer(Veteran):
    """As careful, but new to the signs, and never thinks of stealing from a master."""

    insight = 2 / 3

    def with_foes(self, game, who, keys):
        return super().with_foes(game, who, [key for key in keys if key != "steal"])


class Reckless(Veteran):
    """Fights all that it meets, touches everything and reads nothing."""

    insight = 0

    def with_foes(self, game, who, keys):
        return "attack"

    def tempted(self, game, touch):
        return True


def games(seed, kind, players=1):
    """Each state of one quest in turn. Friends take turns, and each does their own shopping."""
    dice, player = seeded(seed), kind(seed)
    game = play.begin(dice, LORE, play.rolled(dice, "Maud")).game
    for turn in range(5_000):
        seats = range(players)
        empty = [e for e in seats if e >= len(game.party) or not game.party[e].alive]
        if empty and game.living and play.may_join(game):
            play.join(scene := Scene(dice, game, empty[0], LORE))
        else:
            living = [at for at, who in enumerate(game.party) if who.alive] or [0]
            living = living[turn % len(living) :] + living[: turn % len(living)]
            for seat in [game.peril.seat] if game.peril else living:
                moves = {move.key: move for move in play.moves(game, seat)}
                move = moves[player.choose(game, seat, moves)]
                if move.own or not game.in_town:
                    break
            move.do(scene := Scene(dice, game, seat if move.only is None else move.only, LORE))
        yield (game := scene.game)
        if game.ending:
            return
    raise AssertionError(f"Game {seed} does not end")


def quests(count, kind, players=1):
    tally = Counter()
    for seed in range(1, count + 1):
        died, inside, delves = False, False, 0
        for game in games(seed, kind, players):
            died |= len(game.living) < len(game.party)
            delves += not (inside or game.in_town)
            inside = not game.in_town
            tally["presses"] += 1
        won = game.ending != "lost"
        tally.update({"won": won, "with a death": died, "delves of the won": delves * won})
        tally[game.ending if won else f"lost at depth {game.depth}"] += 1
    return tally


def first_delves(count, kind):
    tally = Counter()
    for seed in range(1, count + 1):
        game = next(each for each in games(seed, kind) if each.in_town or not each.living)
        lesser = "lesser treasure" if game.party[0].coins else "nothing"
        tally["dead" if not game.living else "token" if game.cleared else lesser] += 1
    return tally


if __name__ == "__main__":
    count = int(sys.argv[1])
    for kind in Veteran, Newcomer, Reckless:
        print(f"{kind.__name__}, first delve", sorted(first_delves(count, kind).items()))
        print(f"{kind.__name__}, quest", sorted(quests(count, kind).items()), flush=True)
    print("Two veterans, quest", sorted(quests(count, Veteran, 2).items()))
