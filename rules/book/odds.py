"""Each class's chance of each ending, for a reader who plays as `WAY_OF_PLAYING` says."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import accumulate
from math import prod
from typing import NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rules.book import engine
from rules.book.book import Book, Choice, Ending, Passage, Trial
from rules.book.engine import Reading
from rules.dice import Dice
from rules.gamebook import effects, legacy, tests
from rules.gamebook.creation import HeroClass, new_hero
from rules.gamebook.hero import PFS, WCF1, WPN, Hero, copies, holds
from rules.gamebook.hit import hit_chance

WAY_OF_PLAYING = (
    "The reader does not know where any choice leads, and picks among the open ones at random. "
    "A choice that something they hold has opened is 3 times as likely, a test is as likely as "
    "it is to succeed, and a choice is a quarter as likely for each time they have taken it. "
    "They answer half of all riddles. "
    "They play Wit perfectly, reroll with WCF1 when they can, use PFS when it adds 20 points to a "
    "chance, and use SFKC when it saves them. Inherited XP buys what it can of Vigor, WARD, Hit, "
    "Dex, Wit, PFS, SFKC and MDI, in that order."
)
_UNLOCKED, _TAKEN_BEFORE, _PFS_WORTH = 3, 0.25, 0.2
_RIDDLE_SOLVED = 0.5
_HOPELESS = 0.02  # the weight of a test that is sure to fail, which may be the only way on
_WANTED = ("Vigor", "WARD", "Hit", "Dex", "Wit")

PLAYS = 1_000  # for each class
# Work is counted in pages turned, so that the figures never depend on the machine's speed.
_EXACT_WORK = 2_000  # to follow every branch, before sampling takes over
_WORK_A_PLAY = 110  # on average; a book that needs more gets fewer plays
_MARKS_A_PAGE = 12  # marks read that are as much work as a page
_NAMES_A_MARK = 40  # names compared that are as much work as a mark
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


class _Outcome(NamedTuple):
    """One way that a choice can go."""

    success: bool = True
    pfs: bool = False  # it was used
    wcf1: bool = False  # its reroll was spent


_NO_TEST = _Outcome()
_Taken: TypeAlias = dict[tuple[str, int], int]  # how often each choice of each passage was taken
_Branch: TypeAlias = tuple[float, Choice, _Outcome]  # with its weight
_Ends: TypeAlias = list[tuple[float, Reading]]
_Turn: TypeAlias = Callable[[Dice], Reading]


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
    hero = _upgraded(new_hero("Reader", hero_class, xp))

    def start(dice: Dice) -> Reading:
        return reader.settled(engine.begin(book, hero, None, dice, returning=xp > 0))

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
        self.work = 0.0
        self.cut_short = False  # some dice were not followed
        self.marks = {name: _marks(passage) for name, passage in book.passages.items()}

    def every_play(self, start: _Turn) -> _Ends | None:
        """How every possible play ends, and its chance; or None if there are too many."""
        ends: _Ends = []
        waiting: list[tuple[float, Reading, _Taken]] = [
            (chance, reading, {}) for chance, reading in self.every_roll(start)
        ]
        while waiting and self.work < _EXACT_WORK:
            chance, reading, taken = waiting.pop()
            if reading.ending:
                ends.append((chance, reading))
                continue
            branches = self.branches(reading, taken)
            total = sum(weight for weight, _, _ in branches)
            for weight, choice, outcome in branches:
                for share, after in self.every_roll(partial(self.turn, reading, choice, outcome)):
                    now_taken = taken.copy()
                    _note(now_taken, reading, choice, after)
                    waiting.append((chance * share * weight / total, after, now_taken))
        return None if waiting or self.cut_short else ends

    def every_roll(self, turn: _Turn) -> Iterator[tuple[float, Reading]]:
        """A turn for each way that its dice can fall, counted through as on an odometer."""
        faces: list[int] = []
        sides: list[int] = []

        def dice(of: int) -> int:
            sides.append(of)
            faces.extend([1] * (len(sides) - len(faces)))
            return faces[len(sides) - 1]

        while True:
            sides.clear()
            reading = turn(dice)
            yield 1 / prod(sides), reading
            while faces and faces[-1] == sides[len(faces) - 1]:
                faces.pop()
            if not faces:
                return
            faces[-1] += 1
            if self.work >= _EXACT_WORK:
                self.cut_short = True
                return

    def sample(self, start: _Turn, dice: Dice, plays: int) -> Iterator[Reading]:
        """The ends of these many plays, or of fewer if they are long, but of one at least."""
        budget = self.work + max(plays, PLAYS) * _WORK_A_PLAY
        for played in range(plays):
            reading = start(dice)
            taken: _Taken = {}
            for _ in range(max(_LONGEST_PLAY, 2 * len(self.book.passages))):
                if reading.ending or self.work > budget:
                    break
                _, choice, outcome = _weighted(self.branches(reading, taken), dice)
                before, reading = reading, self.turn(reading, choice, outcome, dice)
                _note(taken, before, choice, reading)
            if played and self.work > budget:
                return
            yield reading

    def branches(self, reading: Reading, taken: _Taken) -> list[_Branch]:
        """Each thing that could happen next."""
        choices = engine.open_choices(self.book, reading)
        times = [taken.get((reading.passage, choice.key), 0) for choice in choices]
        fewest = min(times)  # counting from the fewest keeps the weights from vanishing
        branches: list[_Branch] = []
        for choice, before in zip(choices, times, strict=True):
            weight = _TAKEN_BEFORE ** (before - fewest)
            if choice.gates and any(gate.held for gate in choice.gates):
                weight *= _UNLOCKED
            if choice.trial:
                outcomes = _outcomes(_for_tests(reading.hero), choice.trial)
                branches += [(weight * share, choice, outcome) for share, outcome in outcomes]
            elif choice.answers:
                branches.append((weight * _RIDDLE_SOLVED, choice, _NO_TEST))
                branches.append((weight * (1 - _RIDDLE_SOLVED), choice, _Outcome(False)))
            else:
                branches.append((weight, choice, _NO_TEST))
        return branches

    def turn(self, reading: Reading, choice: Choice, outcome: _Outcome, dice: Dice) -> Reading:
        hero = tests.pay(reading.hero, True)[0] if outcome.pfs else reading.hero
        hero = replace(hero, wcf1_spent=True) if outcome.wcf1 else hero
        reading = replace(reading, hero=hero, changes=(), rolls=(), trail=())
        return self.settled(engine.follow(self.book, reading, choice, outcome.success, dice))

    def settled(self, reading: Reading) -> Reading:
        hero, (marks, named) = reading.hero, self.marks[reading.passage]
        held = len(hero.items) + len(hero.tags) + len(reading.memory.keys)
        self.work += 1 + (marks + named * held / _NAMES_A_MARK) / _MARKS_A_PAGE
        while reading.owed:
            reading = engine.use_sfkc(self.book, reading)
        return reading


def _note(taken: _Taken, before: Reading, choice: Choice, after: Reading) -> None:
    """A fight counts as one choice, however many rounds it lasts."""
    if not (after.won or after.lost):
        key = before.passage, choice.key
        taken[key] = taken.get(key, 0) + 1


def _marks(passage: Passage) -> tuple[int, int]:
    """A passage's cost to simulate, and how many of its marks search the hero's belongings."""
    gates, effects = len(passage.gates), len(passage.effects)
    tests = sum(bool(choice.trial) for choice in passage.choices)
    return gates + len(passage.choices) + 3 * (effects + tests), gates + effects


def _weighted(branches: list[_Branch], dice: Dice) -> _Branch:
    ends = list(accumulate([branch[0] for branch in branches]))
    return branches[bisect(ends, ends[-1] * (dice(_GRAIN) - 1) / _GRAIN)]


def _for_tests(hero: Hero) -> Hero:
    """Only the parts of a hero that affect a test, so that cached chances are shared."""
    return replace(hero, vigor=1, xp=0, items=_count_in_tests(hero.items + hero.tags), tags=())


@lru_cache(maxsize=4_096)
def _count_in_tests(held: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in (WPN, PFS, WCF1) if copies(held, name))


@lru_cache(maxsize=4_096)
def _outcomes(hero: Hero, trial: Trial) -> list[tuple[float, _Outcome]]:
    """Each way that a test can go, weighted by its chance and by the reader's liking for it."""

    def chance(of: Hero, pfs: bool) -> float:
        return float(tests.chance(of, trial.stat, trial.difficulty, pfs))

    success = chance(hero, False)
    if pfs := effects.can_use_pfs(hero) and chance(hero, True) - success >= _PFS_WORTH:
        success = chance(hero, True)
    saved = wasted = 0.0  # the chances that WCF1's reroll is spent, and works or does not
    if trial.stat == "Hit" and tests.wcf1_ready(hero) and success:
        saved = success - chance(replace(hero, wcf1_spent=True), pfs)
        wasted = saved / float(hit_chance(1, trial.difficulty, holds(hero, WPN))) - saved
    outcomes = [
        (success - saved, _Outcome(True, pfs)),
        (saved, _Outcome(True, pfs, wcf1=True)),
        (wasted, _Outcome(False, pfs, wcf1=True)),
        (1 - success - wasted, _Outcome(False, pfs)),
    ]
    liking = max(success, _HOPELESS)
    return [(liking * share, outcome) for share, outcome in outcomes if share > 1e-12]
