import pytest

from rules.book import engine
from rules.book.odds import odds
from rules.gamebook.creation import HeroClass, new_hero
from rules.gamebook.tests import AUTO
from tests.books import sound
from tests.dice import Scripted, seeded

ENDS = "\n:: Won [victory]\n:: Out [survival]\n:: Lost [death]"
MONK = HeroClass("Monk", hit=1, dex=2, wit=1, vigor=3)
SEER = HeroClass("Seer", hit=2, dex=2, wit=1, vigor=3, tags=("WCF1",))


def victory(story, hero_class=MONK, xp=0):
    """The exact chance, for a story that has the passages Won and Lost."""
    book = sound(f":: Start\n{story}\n:: Won [victory]\n:: Lost [death]")
    found = odds(book, hero_class, Scripted(), xp)
    assert found.plays is None
    assert sum(found.fates.values()) == pytest.approx(1)
    return pytest.approx(found.chance("victory"))


def test_the_reader_does_not_peek():
    assert victory("[[Won]] [[Lost]]") == 1 / 2


def test_the_reader_likes_what_they_have_opened():
    assert victory("[Gain Item KEY]\n[Item KEY] [[Won]]\n[[Lost]]") == 3 / 4


def test_a_test_is_taken_as_often_as_it_succeeds():
    assert victory("[Hit @ 4] [[Won]] else [[Lost]]\n[[Lost]]") == 1 / 3 * 1 / 2


def test_a_choice_taken_before_is_less_likely():
    assert victory("[Lose 1 Vigor]\n[[Start]] [[Won]] [[Lost]]") == 1 / 3 + 1 / 3 * 4 / 9


def test_wit_is_played_perfectly():
    assert victory("[Wit @ 3] [[Won]] else [[Lost]]") == 13 / 24


def test_pfs_is_kept_for_a_test_that_needs_it():
    story = "[Gain Item PFS] [Gain 1 WARD]\n[Dex @ 1] [[B]] else [[Lost]]\n:: B\n"
    assert victory(story + "[Dex @ 4] [[Won]] else [[Lost]]") == 1


def test_sfkc_is_used_when_it_saves():
    assert victory("[Gain Item SFKC] [Lose 3 Vigor]\n[[Won]] [[Lost]]") == 1 / 2


def test_inherited_xp_buys_upgrades():
    story = "[Lose 4 Vigor]\n[Hit @ 4] [[Won]] else [[Lost]]"
    assert [victory(story, xp=xp) for xp in (0, 1, 4)] == [0, 1 / 2, 3 / 4]


def test_the_exact_chance_is_what_real_dice_give_through_the_engine():
    book = sound("""
        :: Start
        [Lose 1 Vigor]
        [Hit @ 6] [[Second]] else [[Start]]
        :: Second
        [Hit @ 5] [[Won]] else [[Lost]]
        :: Won [victory]
        :: Lost [death]
    """)
    dice, plays, won = seeded(1), 5_000, 0
    for _ in range(plays):
        reading = engine.begin(book, new_hero("Ash", SEER))
        while reading.waiting:
            if reading.waiting == "test":
                reading = engine.play(book, reading, AUTO, dice)
            else:
                reading = engine.take(
                    book, reading, engine.open_choices(book, reading)[0].key, dice
                )
        won += reading.ending == "victory"
    assert odds(book, SEER, Scripted()).chance("victory") == pytest.approx(won / plays, abs=0.015)


def test_an_open_loop_is_sampled_and_the_seed_decides():
    book = sound(":: Start\n[[Start]] [[Won]] [[Out]] [[Lost]]" + ENDS)
    shares = []
    found = odds(book, MONK, seeded(1), progress=shares.append)
    assert found.plays == 1_000
    assert found.chance("victory") == pytest.approx(1 / 3, abs=0.04)
    assert sum(shares) == pytest.approx(1)
    assert found == odds(book, MONK, seeded(1)) != odds(book, MONK, seeded(2))


def test_a_play_that_never_ends_is_cut_short_and_counted():
    book = sound(":: Start\n[Must] [Vigor 1+] [[Start]]\n[[Won]]\n:: Won [victory]")
    found = odds(book, MONK, seeded(1))
    assert found.chance(None) == pytest.approx(1)
    assert found.plays < 100
