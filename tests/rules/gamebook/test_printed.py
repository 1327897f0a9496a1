import pytest

from rules import limits
from rules.gamebook import printed
from rules.gamebook.hero import Hero
from rules.refusal import Refusal


@pytest.mark.parametrize(
    ("typed", "field", "value"),
    [
        ("vigour", "vigor", 9),
        ("[Tag KARMA]", "karma", 1),
        ("wcf1", "tags", ("WCF1",)),
        ("tag Oath", "tags", ("Oath",)),
        ("[Item shd]", "items", ("SHD",)),
        ("Tag", "items", ("Tag",)),
        ("[ ]", "items", ("[ ]",)),
    ],
)
def test_a_gain_is_read_as_the_book_prints_it(typed, field, value):
    hero, _ = printed.gain(Hero("Ash"), typed)
    assert hero == Hero("Ash", **{field: value})
    assert printed.lose(hero, typed)[0] == Hero("Ash")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("+2 xp", ("XP", 2)),
        ("Vigor -3", ("Vigor", 3)),
        ("WCF1", ("WCF1", 1)),
        ("Key 2", ("Key 2", 1)),
    ],
)
def test_a_number_beside_a_counter_is_its_amount(typed, read):
    assert printed.counted(typed, 1) == read


def test_an_item_and_a_tag_of_one_name_are_lost_apart():
    hero = Hero("Ash", items=("Oath",), tags=("Oath",))
    assert printed.lose(hero, "Oath")[0] == Hero("Ash", tags=("Oath",))
    assert printed.lose(hero, "Tag Oath")[0] == Hero("Ash", items=("Oath",))


def test_an_unclear_name_offers_the_candidates():
    with pytest.raises(Refusal, match="Red cap or Red key"):
        printed.use(Hero("Ash", items=("Red cap", "Red key", "Red key")), "red")


def test_the_oldest_bookmark_is_dropped():
    hero = Hero("Ash")
    for section in range(limits.BOOKMARKS + 1):
        hero = printed.bookmark(hero, f"E{section}")
    assert (hero.bookmarks[0], len(hero.bookmarks)) == ("E1", limits.BOOKMARKS)
