from fractions import Fraction
from itertools import product

import icepool
import msgspec
import pytest

from rules.gamebook.hero import Hero
from rules.gamebook.hit import hit_chance
from rules.gamebook.tests import AUTO, STOP, AnyTest, Move, begin, chance, end_encounter, play
from rules.refusal import Refusal
from tests.dice import Scripted

ASH = Hero("Ash", hit=2)
ARMED = Hero("Ash", hit=2, items=("WPN",))
DRUID = Hero("Ash", hit=2, tags=("WCF1",))
REROLL = Move("reroll")


@pytest.mark.parametrize(
    ("faces", "success"), [((4, 1), True), ((2, 6), True), ((3, 3), False), ((1, 1), False)]
)
def test_hit_needs_one_die_at_the_difficulty_and_never_a_total(faces, success):
    _, test = begin(ASH, "Hit", 4, Scripted(*faces))
    assert (test.faces, test.success, test.open) == (faces, success, False)


def test_hit_0_rolls_nothing_and_fails():
    _, test = begin(Hero("Ash", hit=0, items=("WPN",)), "Hit", 1, Scripted())
    assert (test.success, test.chance) == (False, 0)


@pytest.mark.parametrize(
    ("difficulty", "faces", "raised", "success"),
    [(5, (4, 4), True, True), (5, (5, 4), False, True), (5, (3, 3), False, False)],
)
def test_wpn_raises_one_die_by_itself_only_when_it_helps(difficulty, faces, raised, success):
    _, test = begin(ARMED, "Hit", difficulty, Scripted(*faces))
    assert (test.raised, test.success) == (raised, success)


def test_wpn_makes_a_7_and_works_as_a_tag():
    _, test = begin(Hero("Ash", hit=1, tags=("WPN",)), "Hit", 7, Scripted(6))
    assert (test.best, test.success) == (7, True)


def test_wcf1_rerolls_one_die_that_shows_1():
    hero, test = begin(DRUID, "Hit", 5, Scripted(1, 1))
    assert test.open
    hero, test = play(hero, test, REROLL, Scripted(1))
    assert (test.faces, test.open, test.success) == ((1, 1), False, False)
    with pytest.raises(Refusal, match="over"):
        play(hero, test, REROLL, Scripted())


@pytest.mark.parametrize(("difficulty", "faces"), [(5, (2, 3)), (5, (1, 5)), (7, (1, 6))])
def test_wcf1_is_offered_only_when_it_could_save_the_roll(difficulty, faces):
    assert not begin(DRUID, "Hit", difficulty, Scripted(*faces))[1].open


def test_wcf1_works_once_per_encounter():
    hero, first = begin(DRUID, "Hit", 5, Scripted(1, 2))
    hero, _ = play(hero, first, AUTO, Scripted(2))
    assert not begin(hero, "Hit", 5, Scripted(1, 2))[1].open
    with pytest.raises(Refusal, match="no WCF1 reroll left"):
        play(hero, first, REROLL, Scripted())
    assert begin(end_encounter(hero), "Hit", 5, Scripted(1, 2))[1].open


def test_a_declined_reroll_is_kept_for_the_next_roll():
    hero, test = play(*begin(DRUID, "Hit", 5, Scripted(1, 2)), STOP, Scripted())
    assert (test.open, test.success) == (False, False)
    assert begin(hero, "Hit", 5, Scripted(1, 2))[1].open


def test_wcf1_does_nothing_but_reroll():
    with pytest.raises(Refusal, match="only rerolls"):
        play(*begin(DRUID, "Hit", 5, Scripted(1, 2)), Move("flip"), Scripted())


def test_wpn_applies_to_the_rerolled_die():
    hero = Hero("Ash", hit=2, items=("WPN",), tags=("WCF1",))
    _, test = play(*begin(hero, "Hit", 5, Scripted(2, 1)), REROLL, Scripted(4))
    assert (test.faces, test.raised, test.success) == ((2, 4), True, True)


@pytest.mark.parametrize(("hit", "wpn", "wcf1"), list(product((1, 2, 4), (0, 1), (0, 1))))
def test_hit_odds_agree_with_icepool(hit, wpn, wcf1):
    def best(faces):
        if wcf1 and faces[0] == 1:
            return icepool.d6.map(lambda again: max((again, *faces[1:])) + wpn)
        return max(faces) + wpn

    die = icepool.d6.pool(hit).expand().map(best, star=False)
    for difficulty in range(1, 9):
        assert hit_chance(hit, difficulty, wpn, wcf1) == die.probability(">=", difficulty)


def test_the_stated_hit_chance_is_what_play_gives():
    hero = Hero("Ash", hit=2, items=("WPN",), tags=("WCF1",))
    wins = 0
    for faces in product(range(1, 7), repeat=3):
        dice = Scripted(*faces)
        _, test = begin(hero, "Hit", 6, dice)
        wins += (play(hero, test, AUTO, dice)[1] if test.open else test).success
    assert chance(hero, "Hit", 6) == Fraction(wins, 216)


@pytest.mark.parametrize(("difficulty", "success"), [(4, True), (5, False)])
def test_dex_adds_ward_and_takes_karma_with_no_dice(difficulty, success):
    hero = Hero("Ash", dex=3, ward=2, karma=1)
    _, test = begin(hero, "Dex", difficulty, Scripted())
    assert (test.total, test.success, test.open) == (4, success, False)
    assert chance(hero, "Dex", difficulty) == success


def test_pfs_spends_itself_and_1_ward_for_two_more_of_the_stat():
    holder = Hero("Ash", hit=1, dex=3, wit=1, ward=1, items=("PFS",))
    hero, hit = begin(holder, "Hit", 6, Scripted(2, 2, 6), pfs=True)
    assert (hit.success, hero.ward, hero.items, hero.hit) == (True, 0, (), 1)
    assert begin(holder, "Wit", 2, Scripted(1, 1), pfs=True)[1].actions_left == 3
    plain, helped = (begin(holder, "Dex", 5, Scripted(), pfs)[1] for pfs in (False, True))
    assert helped.total == plain.total + 1


@pytest.mark.parametrize(
    ("hero", "cause"), [(Hero("Ash", ward=1), "no PFS"), (Hero("Ash", items=("PFS",)), "1 WARD")]
)
def test_pfs_needs_both_the_item_and_the_ward(hero, cause):
    with pytest.raises(Refusal, match=cause):
        begin(hero, "Hit", 4, Scripted(), pfs=True)


@pytest.mark.parametrize("stat", ["Hit", "Dex", "Wit"])
def test_a_test_can_be_stored(stat):
    _, test = begin(DRUID, stat, 2, Scripted(1, 1))
    assert msgspec.json.decode(msgspec.json.encode(test), type=AnyTest) == test
