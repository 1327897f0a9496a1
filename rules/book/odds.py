"""Each class's chance of each ending, for a reader who plays as `WAY_OF_PLAYING` says."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rules.book import engine
from rules.book.book import Book, Choice, Ending, Trial
from rules.book.engine import Reading
from rules.dice import Dice
from rules.gamebook import effects, legacy, tests
from rules.gamebook.creation import HeroClass, new_hero
from rules.gamebook.hero import WPN, Hero, holds
from rules.gamebook.hit import hit_chance

WAY_OF_PLAYING = (
    "The reader does not know where any choice leads, and picks among the open ones at random. "
    "A choice that something they hold has opened is 3 times as likely, a test is as likely as "
    "it is to succeed, and a choice is a quarter as likely for each time they have taken it. "
    "They play Wit perfectly, reroll with WCF1 when they can, use PFS when it adds 20 points to a "
    "chance, and use SFKC when it saves them. Inherited XP buys what it can of Vigor, WARD, Hit, "
    "Dex, Wit, PFS, SFKC and MDI, in that order."
)
_UNLOCKED, _TAKEN_BEFORE, _PFS_WORTH = 3, 0.25, 0.2
_HOPELESS = 0.02  # the weight of a test that is sure to fail, which may be the only way on
_WANTED = ("Vigor", "WARD", "Hit", "Dex", "Wit")

PLAYS = 1_000  # for each class
# Work is counted in pages turned, so that the figures never depend on the machine's speed.
_EXACT_WORK = 2_000  # to follow every branch, before sampling takes over
_WORK_A_PLAY = 120  # on average; a book that needs more gets fewer plays
_LONGEST_PLAY = 2_000  # pages, or twice the book if that is more
_GRAIN = 2**30  # sides of the die that picks a branch


class Fate(NamedTuple):
    ending: Ending | None  # None: still reading when the checker stopped
    passage: str


class Odds(Struct, frozen=True):
    hero_class: str
    fates: dict[Fate, float]
    xp_left: float  # by a hero who dies, on average
    plays: int | None  # None: the figures are exact

    def chance(self, ending: Ending | None, passage: str = "") -> float:
        return sum(
            chance
            for fate, chance in self.fates.items()
            if fate.ending == ending and passage in ("", fate.passage)
        )


_Taken: TypeAlias = dict[tuple[str, int], int]  # how often each choice of each passage was taken
_Branch: TypeAlias = tuple[float, Choice, Hero, bool]  # weight, choice, hero after it, success
_Ends: TypeAlias = list[tuple[float, Reading]]


def odds(
    book: Book,
    hero_class: HeroClass,
    dice: Dice,
    xp: int = 0,
    plays: int = PLAYS,
    progress: Callable[[float], None] = lambda share: None,
) -> Odds:
    """For a book with no faults. `progress` is told each further share of the work that is done."""
    reader = _Reader(book)
    start = reader.settled(engine.begin(book, _upgraded(new_hero("Reader", hero_class, xp))))
    ends, sampled = reader.every_play(start), None
    if ends is None:
        sample = []
        for end in reader.sample(start, dice, plays):
            sample.append(end)
            progress(1 / plays)
        ends, sampled = [(1 / len(sample), end) for end in sample], len(sample)
    progress(1 - (sampled or 0) / plays)
    fates: defaultdict[Fate, float] = defaultdict(float)
    for chance, end in ends:
        fates[Fate(end.ending, end.passage)] += chance
    deaths = sum(chance for chance, end in ends if end.ending == "death")
    xp_left = sum(chance * legacy.inheritance(end.hero) for chance, end in ends) / (deaths or 1)
    return Odds(hero_class.name, dict(fates), xp_left, sampled)


def _upgraded(hero: Hero) -> Hero:
    def place(upgrade: legacy.Upgrade) -> int:
        return _WANTED.index(upgrade.counter) if upgrade.counter in _WANTED else len(_WANTED)

    while offered := legacy.affordable(hero):
        hero, _ = legacy.buy(hero, min(offered, key=place).name)
    return hero


class _Reader:
    """Plays through the engine, with each test's exact chances in place of its dice."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.work = 0
        # Plays pass through the same few states again and again.
        self.liked = lru_cache(maxsize=20_000)(self._liked)
        self.turned = lru_cache(maxsize=20_000)(self._turned)

    def every_play(self, start: Reading) -> _Ends | None:
        """How every possible play ends, and its chance; or None if there are too many."""
        ends: _Ends = []
        waiting: list[tuple[float, Reading, _Taken]] = [(1.0, start, {})]
        while waiting and self.work < _EXACT_WORK:
            chance, reading, taken = waiting.pop()
            if reading.ending:
                ends.append((chance, reading))
                continue
            branches = self.branches(reading, taken)
            total = sum(weight for weight, *_ in branches)
            for weight, choice, hero, success in branches:
                after = self.turned(reading.passage, choice, hero, success)
                key = reading.passage, choice.key
                now_taken = {**taken, key: taken.get(key, 0) + 1}
                waiting.append((chance * weight / total, after, now_taken))
            self.work += len(branches)
        return None if waiting else ends

    def sample(self, start: Reading, dice: Dice, plays: int) -> Iterator[Reading]:
        """The ends of these many plays, or of fewer if they are long, but of one at least."""
        budget = self.work + max(plays, PLAYS) * _WORK_A_PLAY
        for played in range(plays):
            reading = start
            taken: _Taken = {}
            for _ in range(max(_LONGEST_PLAY, 2 * len(self.book.passages))):
                if reading.ending or self.work > budget:
                    break
                _, choice, hero, success = _weighted(self.branches(reading, taken), dice)
                key = reading.passage, choice.key
                taken[key] = taken.get(key, 0) + 1
                reading = self.turned(reading.passage, choice, hero, success)
                self.work += 1
            if played and self.work > budget:
                return
            yield reading

    def branches(self, reading: Reading, taken: _Taken) -> list[_Branch]:
        """Each thing that could happen next."""
        liked = self.liked(reading.passage, reading.hero)
        times = [taken.get((reading.passage, choice.key), 0) for _, choice, _, _ in liked]
        fewest = min(times)
        return [
            (weight * _TAKEN_BEFORE ** (before - fewest), choice, hero, success)
            for (weight, choice, hero, success), before in zip(liked, times, strict=True)
        ]

    def settled(self, reading: Reading) -> Reading:
        while reading.waiting == "sfkc":
            reading = engine.use_sfkc(self.book, reading)
        return reading

    def _turned(self, passage: str, choice: Choice, hero: Hero, success: bool) -> Reading:
        reading = self.settled(engine.follow(self.book, Reading(hero, passage), choice, success))
        self._charge(len(self.book.passages[reading.passage].effects), hero)
        return reading

    def _charge(self, marks: int, hero: Hero) -> None:
        """A crowded page is more work, and more again for a hero who holds a lot."""
        self.work += marks * (10 + len(hero.items) + len(hero.tags)) // 100

    def _liked(self, passage: str, hero: Hero) -> list[_Branch]:
        choices = self.book.passages[passage].choices
        self._charge(sum(len(each.gates) + 2 * bool(each.trial) for each in choices), hero)
        liked = []
        for choice in engine.open_choices(self.book, Reading(hero, passage)):
            weight: float = _UNLOCKED if any(not gate.absent for gate in choice.gates) else 1
            outcomes = _outcomes(hero, choice.trial) if choice.trial else [(1.0, hero, True)]
            weight *= max(sum(chance for chance, _, success in outcomes if success), _HOPELESS)
            liked += [(weight * chance, choice, after, won) for chance, after, won in outcomes]
        return liked


def _weighted(branches: list[_Branch], dice: Dice) -> _Branch:
    ends = list(accumulate(branch[0] for branch in branches))
    return branches[bisect(ends, ends[-1] * (dice(_GRAIN) - 1) / _GRAIN)]


def _outcomes(hero: Hero, trial: Trial) -> list[tuple[float, Hero, bool]]:
    """Each way that a test can go: its chance, the hero after it, and whether it succeeded."""

    def chance(of: Hero, pfs: bool) -> float:
        return float(tests.chance(of, trial.stat, trial.difficulty, pfs))

    success = chance(hero, False)
    if pfs := effects.can_use_pfs(hero) and chance(hero, True) - success >= _PFS_WORTH:
        success = chance(hero, True)
    after = effects.use_pfs(hero)[0] if pfs else hero
    saved = wasted = 0.0  # the chances that WCF1's reroll is spent, and works or does not
    if trial.stat == "Hit" and tests.wcf1_ready(hero) and success:
        saved = success - chance(replace(hero, wcf1_spent=True), pfs)
        wasted = saved / float(hit_chance(1, trial.difficulty, holds(hero, WPN))) - saved
    spent = replace(after, wcf1_spent=True)
    outcomes = [
        (success - saved, after, True),
        (saved, spent, True),
        (wasted, spent, False),
        (1 - success - wasted, after, False),
    ]
    return [outcome for outcome in outcomes if outcome[0] > 1e-12]
