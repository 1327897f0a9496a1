"""What a reader types for a gain or a loss is read as they meant it, or refused."""

from contextlib import suppress

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from rules import limits
from rules.gamebook import tally
from rules.gamebook.hero import Hero
from rules.refusal import Refusal
from rules.text import clean

ASH = Hero("Ash")
BOTH = {"ward": 1, "xp": 1}


@pytest.mark.parametrize(
    ("typed", "fields"),
    [
        ("1 WARD, 1 XP", BOTH),
        ("1 WARD,1 XP", BOTH),
        ("1 ward; 1xp.", BOTH),
        ("WARD & XP", BOTH),
        ("1 WARD + 1 XP", BOTH),
        ("1 WARD 1 XP", BOTH),
        ("1 WARD， 1 XP", BOTH),
        ("one WARD, and an XP", BOTH),
        ("[Gain Tag WARD] [Gain 1 XP]", BOTH),
        ("2 XP and KEY", {"xp": 2, "items": ("KEY",)}),
        ("Item KEY and 2 XP", {"xp": 2, "items": ("KEY",)}),
        ("KEY, ROPE and Tag: OATH", {"items": ("KEY", "ROPE"), "tags": ("OATH",)}),
        ("the tag OATH and KEY", {"items": ("KEY",), "tags": ("OATH",)}),
        ("Tags OATH and VOW, 1 XP", {"tags": ("OATH", "VOW"), "xp": 1}),
        ("1 Dexterity", {"dex": 3}),
        ("Wits", {"wit": 3}),
        ("2 experience points", {"xp": 2}),
        ("two points of vigour", {"vigor": 10}),
        ("2 hit points", {"vigor": 10}),
        ("1 Hit", {"hit": 3}),
        ("XP: 2", {"xp": 2}),
        ("XP x2", {"xp": 2}),
        ("2 more wards", {"ward": 2}),
        ("Tag KARMA 2", {"karma": 2}),
        ("2 PFS", {"items": ("PFS", "PFS")}),
        ("Item 2 PFS", {"items": ("PFS", "PFS")}),
        ("WPN SHD", {"items": ("WPN", "SHD")}),
        ("a pfs", {"items": ("PFS",)}),
        ("3 arrows", {"items": ("arrows",) * 3}),
        ("2x Red key", {"items": ("Red key",) * 2}),
        ("Arrow ×2", {"items": ("Arrow",) * 2}),
        ('2 "Vigor potion"', {"items": ("Vigor potion",) * 2}),
        ("“Bow and arrows”, 1 XP", {"items": ("Bow and arrows",), "xp": 1}),
        ("[Item Salt and pepper]", {"items": ("Salt and pepper",)}),
        ('Item "Ward 7 key"', {"items": ("Ward 7 key",)}),
        ("Item Health", {"items": ("Health",)}),
    ],
)
def test_each_gain_is_gained_and_the_same_words_lose_it(typed, fields):
    hero, _ = tally.gain(ASH, typed)
    assert hero == replace(ASH, **fields)
    assert tally.lose(hero, typed.replace("Gain", "Lose"))[0][0] == ASH


@pytest.mark.parametrize(
    "name",
    [
        *("Key 2", "10 foot pole", "+1 sword", "Sword +1", "Potion of Vigor", "Ward stone"),
        *("Visor", "Wand", "Sandals", "a lantern", "Tag", "Water of living", "Ключ", "🗝"),
    ],
)
def test_a_name_stays_a_name(name):
    assert tally.gain(ASH, name)[0].items == (name,)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("-2 Vigor", "is a loss"),
        ("Vigor −2", "is a loss"),
        ("-1 arrow", "is a loss"),
        ("[Lose 2 Vigor]", "is a loss"),
        ("2 XP and lose KEY", "is a loss"),
        ("+1 WARD -1 KARMA", "is a loss"),
        *((each, "unclear") for each in ("1d6 Vigor", "1.5 XP", "1,000 XP", "0 XP", "0 arrows")),
        *((each, "unclear") for each in ("2 XP KEY", "all XP", "WARD XP", "WARD 1 XP 2", "2")),
        *((each, "unclear") for each in ("Tag 2 KARMA", "Item KEY 1 XP", "eleven XP", "XP KEY")),
        ("2 vigr", "looks like Vigor"),
        ("Dexterty", "looks like Dex"),
        (", and", "names nothing"),
        ("999 XP and 1 XP", "limit is 999"),
    ],
)
def test_what_is_unclear_is_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        tally.gain(ASH, typed)


@pytest.mark.parametrize(
    ("typed", "amount", "cause"),
    [
        ("+2 Vigor", 1, "is a gain"),
        ("2 Vigor, 1 HP", 1, "Vigor twice"),
        ("XP and WARD", 2, "several things"),
        ("1 XP", 2, "unclear"),
        ("1 Vigor and Rope", 1, "holds no “Rope”"),
    ],
)
def test_an_unclear_loss_is_refused(typed, amount, cause):
    with pytest.raises(Refusal, match=cause):
        tally.lose(ASH, typed, amount)


def test_signs_may_agree_with_the_verb():
    hero, _ = tally.gain(ASH, "+1 WARD +2 XP")
    assert tally.lose(hero, "−1 WARD, XP -1")[0][0] == replace(ASH, xp=1)


def test_what_is_held_is_known_by_its_name():
    hero = replace(ASH, items=("Arrow", "Bow and string", "1 Dexterity"))
    assert tally.gain(hero, "2 arrows")[0].items[3:] == ("Arrow", "Arrow")
    assert tally.gain(hero, "bow and string")[0].items[3:] == ("Bow and string",)
    assert tally.gain(hero, "1 Dexterity")[0] == replace(hero, dex=3)
    assert tally.lose(hero, "1 Dexterity")[0][0] == replace(hero, items=hero.items[:2])


@pytest.mark.parametrize(
    ("typed", "vigor"),
    [
        ("3 Vigor living and SHD", 6),
        ("3 Vigor (living), SHD", 6),
        ("[Lose 3 Vigor, living] [Lose Item SHD]", 6),
        ("SHD and 3 Vigor living", 5),
        ("3 Vigor and SHD", 5),
    ],
)
def test_shd_helps_until_it_is_lost(typed, vigor):
    (hero, _), wound = tally.lose(replace(ASH, items=("SHD",)), typed)
    assert (hero, wound) == (replace(ASH, vigor=vigor), None)


WORDS = ["XP", "Vigor", "Item", "Tags", "gain", "lose", "living", "and", "x", "two", "KEY", "ı"]


@given(st.lists(st.sampled_from([*WORDS, *'   [],:.+-"012²٣']), min_size=1, max_size=12))
def test_any_text_is_refused_or_leaves_a_hero_who_can_be_stored(words):
    typed = clean("".join(words))[: limits.NAME]
    for change in tally.gain, lambda *given: tally.lose(*given)[0]:
        with suppress(Refusal):
            hero, changes = change(replace(ASH, items=("KEY",)), typed)
            assert changes and msgspec.json.decode(msgspec.json.encode(hero), type=Hero) == hero
