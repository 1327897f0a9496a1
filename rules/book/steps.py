"""A story from hero to hero: the class roll, upgrades, the reading, and then the next hero."""

from functools import partial
from typing import Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules import limits
from rules.book import engine
from rules.book.book import Book, Choice
from rules.book.engine import Reading
from rules.dice import Dice
from rules.gamebook import effects, legacy, tests
from rules.gamebook.creation import ClassRoll, roll_class
from rules.gamebook.hero import Hero
from rules.gamebook.tests import MOVES
from rules.language import later, tr
from rules.refusal import Refusal

_NOT_ON_OFFER = later("That is not on offer now; go on from the latest page.")
READER = Hero("Reader")  # stands in for the hero of a story that has none


class Story(Protocol):
    """While a class roll or a recruit waits, `reading` is the last hero's."""

    @property
    def roll(self) -> ClassRoll | None: ...
    @property
    def recruit(self) -> Hero | None: ...
    @property
    def reading(self) -> Reading | None: ...
    @property
    def endings(self) -> tuple[str, ...]: ...


S = TypeVar("S", bound=Story)


def under_way(story: Story) -> Reading | None:
    """The present hero's reading, once they have set out."""
    return None if story.roll or story.recruit else story.reading


def last_hero(story: Story) -> Hero | None:
    return story.reading.hero if story.reading else None


def replay_from(reading: Reading) -> engine.Photocopy | None:
    """Ours: the rules allow a restart only after a death, and we allow one after any ending."""
    return reading.copy if reading.ending and reading.hero.alive else None


def ways(book: Book, reading: Reading) -> dict[tuple[int, bool], Choice]:
    """The open choices by key, and each test again if PFS would better its chance."""
    return {
        (choice.key, with_pfs): choice
        for choice in engine.open_choices(book, reading)
        for with_pfs in ((False, True) if _pfs_helps(reading.hero, choice) else (False,))
    }


def _pfs_helps(hero: Hero, choice: Choice) -> bool:
    if not choice.trial or not effects.can_use_pfs(hero):
        return False
    chance = partial(tests.chance, hero, choice.trial.stat, choice.trial.difficulty)
    return chance(pfs=True) > chance()


def opened(book: Book, story: S, dice: Dice) -> S:
    """A new story goes straight to its first page if the book has no hero."""
    return _begin(book, story, READER, dice) if book.heroless else story


def advance(book: Book, story: S, verb: str, number: int, dice: Dice) -> S:
    """Take one step. A button may be stale or forged, so it must be a step on offer."""
    if not (reading := under_way(story)):
        return _prepare(book, story, verb, number, dice)
    if verb == "abandon" or (verb == "new" and reading.ending):
        if book.heroless:
            return _begin(book, story, READER, dice)
        return _with(story, roll=roll_class(dice))
    if verb in ("take", "pfs"):
        return take(book, story, (number, verb == "pfs"), dice)
    if verb == "copy" and reading.second_chance:
        reading = engine.restart(book, reading.second_chance, dice)
    elif verb == "replay" and (copy := replay_from(reading)):
        reading = engine.restart(book, copy, dice)
    elif verb == "sfkc":
        reading = engine.use_sfkc(book, reading)
    elif verb == "die":
        reading = engine.refuse_sfkc(book, reading)
    elif (verb, number) in MOVES:
        reading = engine.play(book, reading, MOVES[verb, number], dice)
    else:
        raise Refusal(tr(_NOT_ON_OFFER))
    return _turned(book, story, reading)


def take(book: Book, story: S, way: tuple[int, bool], dice: Dice, answer: str = "") -> S:
    assert story.reading
    key, pfs = way
    if riddle(book, story, key) and not answer:
        raise Refusal(tr("That riddle needs an answer; press it again, and type one."))
    return _turned(book, story, engine.take(book, story.reading, key, dice, pfs, answer))


def riddle(book: Book, story: Story, key: int) -> Choice | None:
    """The open choice with this key, if it wants a typed answer."""
    choices = engine.open_choices(book, reading) if (reading := under_way(story)) else []
    return next((choice for choice in choices if choice.key == key and choice.answers), None)


def resume(book: Book, story: S) -> S:
    """The same story, unless a new edition of the book has moved its reader."""
    if not (reading := under_way(story)) or (moved := engine.resume(book, reading)) is reading:
        return story
    return _turned(book, story, moved)


def _prepare(book: Book, story: S, verb: str, number: int, dice: Dice) -> S:
    if story.roll and verb == "class" and number in story.roll.faces:
        hero_class = book.classes[number - 1]
        hero = legacy.heir(hero_class.name, hero_class, last_hero(story))
    elif story.recruit and verb == "buy" and number in range(len(legacy.UPGRADES)):
        hero, _ = legacy.buy(story.recruit, legacy.UPGRADES[number].name)
    elif story.recruit and verb == "begin":
        return _begin(book, story, story.recruit, dice)
    else:
        raise Refusal(tr(_NOT_ON_OFFER))
    if legacy.affordable(hero):
        return _with(story, roll=None, recruit=hero)
    return _begin(book, story, hero, dice)


def _begin(book: Book, story: S, hero: Hero, dice: Dice) -> S:
    last = story.reading
    reading = engine.begin(book, hero, last.copy if last else None, dice, returning=bool(last))
    return _with(_turned(book, story, reading), roll=None, recruit=None)


def _turned(book: Book, story: S, reading: Reading) -> S:
    """The story with its new reading, and with any ending added to those found."""
    ending = engine.ending_found(book, reading)
    found = (ending.name,) if ending and ending.name not in story.endings else ()
    return _with(story, reading=reading, endings=(story.endings + found)[-limits.PASSAGES :])


def _with(story: S, **fields: object) -> S:
    assert isinstance(story, Struct)
    return replace(story, **fields)
