import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.ozr import gear, loot_line
from rules.ozr.adventurer import Item
from rules.refusal import Refusal


def read(line):
    return loot_line.read(lambda sides: min(3, sides), line)


@pytest.mark.parametrize(
    ("line", "coins", "items"),
    [
        ("30c, Silver mitre (200c), 2 torches", 30, [("Silver mitre", 1, 200), ("Torches", 2, 0)]),
        ("1,200 gp and 5 coins.", 1205, []),
        ("2d6x10c; 1d4+1 × 100 gold pieces", 460, []),
        ("a purse of 12c, 40 sp", 12, [("Silver pieces", 40, 0)]),
        ("1d4 gems (1d6x10c each)", 0, [("Gems", 3, 30)]),
        ("Purse (2d6 coins), Silk purse (5c)", 6, [("Silk purse", 1, 5)]),
        ("3 gems (150c in all)", 0, [("Gems", 3, 50)]),
        ("a ring worth 1,000 gp, and an axe", 0, [("Ring", 1, 1000), ("Axe", 1, 0)]),
        ("10 ft pole, rope, bow and arrows", 0,
         [("10 ft pole", 1, 0), ("Rope (50 ft)", 1, 0), ("Bow and arrows", 1, 0)]),
        ("3 days of rations, Arrows x20", 0, [("Rations", 3, 0), ("Arrows", 20, 0)]),
        ("Potion (red, fizzing)\ntwo candles", 0,
         [("Potion (red, fizzing)", 1, 0), ("Candles", 2, 0)]),
        ("Gem (50c), gem (200c), Gem (50c)", 0, [("Gem (50c)", 2, 50), ("Gem (200c)", 1, 200)]),
        ("1d4-3 pearls, Sword +1", 0, [("Sword +1", 1, 0)]),
        ("2 gold rings, 3 gold teeth (2c)", 0, [("Gold rings", 2, 0), ("Gold teeth", 3, 2)]),
    ],
)  # fmt: skip
def test_a_line_is_read_as_meant(line, coins, items):
    haul = read(line)
    assert (haul.coins, [(i.name, i.quantity, i.worth) for i in haul.items]) == (coins, items)


@pytest.mark.parametrize(
    "line",
    ["", " , ", "-5c", "2.5c", "2-8 gems", "Mitre 200c", "(20c)", "||Ring||", "||5c",
     "9999999999c", "x" * 101, "999d6c", "Gem (2d6 gp or so)"],
)  # fmt: skip
def test_what_might_be_misread_is_refused(line):
    with pytest.raises(Refusal):
        loot_line.check(line)


def test_a_note_is_public_and_a_secret_is_kept_apart():
    haul = read("Mitre (200c; dented, old) ||cursed, and 2 more||, 1d6c")
    assert haul.items == (Item("Mitre", worth=200, note="dented, old", secret=1),)
    assert (haul.secrets, haul.rolls) == (["cursed, and 2 more"], ["1d6: rolled 3 → 3"])


@pytest.mark.parametrize(
    ("line", "coins", "things", "asides"),
    [
        ("Ring ||warm||, Ring ||cold||, Ring ||warm||, Ring", 0,
         [("Ring", 2, "warm"), ("Ring #2", 1, "cold"), ("Ring #3", 1, "")], []),
        ("Ring ||cursed, 5c", 0, [("Ring", 1, "cursed, 5c")], []),
        ("5c ||fake||, ||a key, under the floor||", 5, [], ["5c: fake", "a key, under the floor"]),
        ("Idol (||200c||), ||not (yet|| Key, 1,000c", 1000,
         [("Idol", 1, "200c"), ("Key", 1, "not (yet")], []),
    ],
)  # fmt: skip
def test_bars_are_read_before_the_line_is_parted(line, coins, things, asides):
    haul = read(line)
    secrets = ["", *haul.secrets]
    assert [(each.name, each.quantity, secrets[each.secret]) for each in haul.items] == things
    assert (haul.coins, haul.asides) == (coins, asides)


@given(st.integers(1, 300), st.integers(1, 300), st.lists(st.integers(1, 100)))
def test_a_worth_in_all_is_kept_however_it_is_sold(number, worth, lots):
    items, paid = read(f"{number} beads ({worth}c in all)").items, 0
    for lot in lots:
        for stack in items:
            paid += gear.fetches(stack, min(lot, stack.quantity))
            items = gear.without(items, stack, lot)
    assert paid + gear.worth_of(items) == worth


PIECES = ["Gem", " ", ",", "(", ")", "||", "2", "d6", "c", "x", " and ", "ß", "worth ", "-", "(5c)"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_line_is_read_or_refused(line):
    try:
        haul = read(line)
    except Refusal:
        return
    assert all(item.name and "||" not in item.name + item.note for item in haul.items)


@given(st.lists(st.tuples(st.sampled_from(["Gem", "Gem (1c)", "Gem (2c)"]), st.integers(0, 2))))
def test_stacking_neither_makes_nor_loses_worth(things):
    stacks = gear.restacked(Item(name, worth=worth) for name, worth in things)
    assert sum(each.worth * each.quantity for each in stacks) == sum(w for _, w in things)
