"""One hero after another, in a book that is read here and in a printed one."""

import pytest
from msgspec import Struct

from rules.book import steps
from rules.gamebook import legacy, tests
from rules.gamebook.creation import ClassRoll
from rules.gamebook.hero import Hero
from rules.refusal import Refusal
from tests.books import sound
from tests.dice import Scripted

BOOK = sound("""
    :: Start [checkpoint]
    [Gain 1 XP]
    [[Fork]]
    :: Fork
    [Gain 2 XP]
    [[Pit]] [[Home]]
    :: Pit [death]
    Down.
    :: Home [victory]
    Out.
""")


class Story(Struct, frozen=True):
    roll: object = ClassRoll((1, 2))
    recruit: object = None
    reading: object = None
    endings: tuple = ()


def step(story, verb, number=0, *faces):
    return steps.advance(BOOK, story, verb, number, Scripted(*faces))


def read(story, *labels):
    for label in labels:
        (way,) = (way for way, c in steps.ways(BOOK, story.reading).items() if c.label == label)
        story = steps.take(BOOK, story, way, Scripted())
    return story


def ended_at(ending):
    return read(step(Story(), "class", 1), "Fork", ending)


def test_the_next_hero_spends_what_a_death_left():
    story = step(step(ended_at("Pit"), "new", 0, 3, 4), "class", 4)
    assert (story.recruit.name, story.recruit.xp, steps.under_way(story)) == ("Wizard", 3, None)
    story = step(step(story, "buy", 0), "begin")
    assert (story.reading.hero.vigor, story.reading.hero.xp) == (8, 3)
    assert read(story, "Fork", "Home").endings == ("Pit", "Home")


def test_a_victor_leaves_nothing():
    story = step(step(ended_at("Home"), "new", 0, 3, 4), "class", 3)
    assert steps.under_way(story).hero.xp == 1


def test_a_restart_inherits_nothing_and_an_ending_is_found_once():
    story = step(ended_at("Pit"), "copy")
    assert (story.reading.passage, story.reading.hero.xp) == ("Fork", 3)
    assert read(story, "Pit").endings == ("Pit",)


@pytest.mark.parametrize(
    ("story", "verb", "number"),
    [
        (Story(), "class", 3),
        (Story(), "begin", 0),
        (step(Story(), "class", 1), "new", 0),
        (step(Story(), "class", 1), "copy", 0),
        (ended_at("Home"), "copy", 0),
        (ended_at("Pit"), "flip", 7),
    ],
)
def test_only_what_is_on_offer_is_taken(story, verb, number):
    with pytest.raises(Refusal, match="not on offer"):
        step(story, verb, number)


def test_a_printed_restart_needs_a_death_and_a_copy():
    copy, fallen = Hero("Ash", xp=6), Hero("Ash", alive=False, vigor=0, xp=9)
    assert legacy.restart(fallen, copy) == (Hero("Ash", alive=False, vigor=0), copy)
    with pytest.raises(Refusal, match="just died"):
        legacy.restart(copy, copy)
    with pytest.raises(Refusal, match="no photocopy"):
        legacy.restart(fallen, None)


def test_the_sheet_pays_once_for_pfs_whatever_is_typed_over_it():
    hero, typed = (Hero("Ash", ward=ward, items=("PFS", "PFS")) for ward in (2, 5))
    (after, paid), test = tests.take(hero, "Dex", 8, Scripted(), True, typed)
    assert after == Hero("Ash", ward=1, items=("PFS",))
    assert ([change.what for change in paid], test.total) == (["PFS", "WARD"], 8)
