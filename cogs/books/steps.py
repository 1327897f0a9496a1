"""What each button of a story does to it."""

from typing import TypeVar

from msgspec.structs import replace

from cogs.books.pages import Way
from cogs.core.actions import gone
from cogs.gamebook import rolls
from data.records.gamebook import Story
from rules.book import engine
from rules.book.book import Book
from rules.dice import Dice
from rules.gamebook import legacy
from rules.gamebook.creation import new_hero, roll_class
from rules.gamebook.hero import Hero

S = TypeVar("S", bound=Story)


def advance(book: Book, story: S, verb: str, number: int, dice: Dice) -> S:
    """Any verb may be forged, so each is taken only where its button is drawn."""
    if story.roll or story.recruit:
        return _prepare(book, story, verb, number)
    reading = story.reading
    assert reading
    if verb == "abandon" or (verb == "new" and reading.ending):
        return replace(story, roll=roll_class(dice))
    if verb == "copy" and reading.copy and not reading.hero.alive:
        reading = engine.restart(book, reading.copy)
    elif verb in ("take", "pfs"):
        return take(book, story, Way(number, verb == "pfs"), dice)
    elif verb == "sfkc":
        reading = engine.use_sfkc(book, reading)
    elif verb == "die":
        reading = engine.refuse_sfkc(book, reading)
    else:
        reading = engine.play(book, reading, rolls.move(verb, number), dice)
    return replace(story, reading=reading)


def take(book: Book, story: S, way: Way, dice: Dice) -> S:
    assert story.reading
    return replace(story, reading=engine.take(book, story.reading, way.key, dice, way.pfs))


def _prepare(book: Book, story: S, verb: str, number: int) -> S:
    if story.roll and verb == "class" and number in story.roll.faces:
        hero_class = book.classes[number - 1]
        xp = legacy.inheritance(story.reading.hero if story.reading else None)
        hero = new_hero(hero_class.name, hero_class, xp)
    elif story.recruit and verb == "buy" and number in range(len(legacy.UPGRADES)):
        hero, _ = legacy.buy(story.recruit, legacy.UPGRADES[number].name)
    elif story.recruit and verb == "begin":
        return _begin(book, story, story.recruit)
    else:
        raise gone()
    if legacy.affordable(hero):
        return replace(story, roll=None, recruit=hero)
    return _begin(book, story, hero)


def _begin(book: Book, story: S, hero: Hero) -> S:
    reading = engine.begin(book, hero, story.reading.copy if story.reading else None)
    return replace(story, roll=None, recruit=None, reading=reading)
