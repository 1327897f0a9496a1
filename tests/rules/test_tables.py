"""Random tables: their odds by enumeration, and what an entry may hold."""

import re
from collections import Counter
from fractions import Fraction

import pytest
from msgspec.structs import replace

from data import content
from rules import limits
from rules.refusal import Refusal
from rules.tables.building import Written, build, check_nesting, gaps_told, out_of_reach, weighed
from rules.tables.rolling import Roller
from rules.tables.table_odds import Span
from rules.text import fold


def made(dice, *rows, **changes):
    entries = [
        Written(f"Line {n}", Span(*row[:2]), row[2], f"line {n}") for n, row in enumerate(rows, 1)
    ]
    return replace(build("Omens", dice, entries).table, **changes)


def even(name, *texts):
    return weighed(name, [(f"Line {n}", text) for n, text in enumerate(texts, 1)])


def finder(*tables):
    return lambda name: {fold(each.name): each for each in tables}.get(fold(name))


def chances(play):
    """The exact chance of each outcome of `play(dice)`, by trying every way the dice can fall."""
    found, paths = Counter(), [()]
    while paths:
        path = paths.pop()
        faces, sizes = iter(path), []

        def dice(sides, faces=faces, sizes=sizes):
            sizes.append(sides)
            return next(faces, 1)

        outcome = play(dice)
        if len(sizes) > len(path):
            paths += [(*path, face) for face in range(1, sizes[len(path)] + 1)]
            continue
        chance = Fraction(1)
        for sides in sizes:
            chance /= sides
        found[outcome] += chance
    return found


def odds_of(table):
    return chances(lambda dice: Roller(dice, finder()).roll(table).text)


@pytest.mark.parametrize(
    ("dice", "low", "top", "chance"),
    [
        ("d20", 5, 20, Fraction(1, 4)),
        ("2d6", 4, 12, Fraction(1, 6)),
        ("d66", 21, 66, Fraction(7, 36)),
        ("1d66", 21, 66, Fraction(21, 66)),
        ("d4+d8", 3, 12, Fraction(3, 32)),
        ("2d4kh1", 1, 4, Fraction(1, 16)),
        ("d6-d6", -1, 5, Fraction(15, 36)),
    ],
)
def test_any_dice_keep_their_odds(dice, low, top, chance):
    table = made(dice, (-9, low, "low"), (low + 1, top, "high"))
    assert odds_of(table) == {"low": chance, "high": 1 - chance}


@pytest.mark.parametrize("dice", ["fish", "3x2d6", "30d100", "d100001", "d6 x"])
def test_dice_that_a_table_cannot_use_are_refused(dice):
    with pytest.raises(Refusal):
        made(dice, (1, 6, "rain"))


def test_a_gap_keeps_the_odds_as_written_until_it_is_rolled_again():
    table = made("2d4", (2, 2, "a"), (4, 5, "b"))
    assert odds_of(table) == {"a": Fraction(1, 16), "b": Fraction(7, 16), "": Fraction(1, 2)}
    assert odds_of(replace(table, again=True)) == {"a": Fraction(1, 8), "b": Fraction(7, 8)}
    assert gaps_told(table) == ["Omens has no entry for 3 and 6–8, where nothing comes up."]


def test_an_entry_that_cannot_come_up_is_told_of():
    table = made("d4", (1, 4, "a"), (5, 6, "b"))
    assert out_of_reach(table) == [
        "Omens is rolled on d4, so 5–6 cannot come up without a modifier."
    ]


def test_an_overlap_is_refused_with_both_lines():
    with pytest.raises(Refusal, match=r"Line 2 overlaps line 1, .* roll of 3"):
        made("d6", (1, 3, "a"), (3, 6, "b"))


def test_a_deck_deals_each_entry_once_by_its_weight():
    deck = made("d4", (1, 2, "a"), (3, 3, "b"), (4, 4, "c"), deck=True)

    def dealt(dice):
        roller = Roller(dice, finder())
        return "".join(roller.roll(deck).text or "." for _ in range(4))

    shares = {"abc.": 3, "acb.": 3, "bac.": 2, "cab.": 2, "bca.": 1, "cba.": 1}
    assert chances(dealt) == {order: Fraction(n, 12) for order, n in shares.items()}


@pytest.mark.parametrize(
    ("entry", "filled"),
    [
        ("1d4 wolves", "2 wolves"),
        ("d4+1 wolves and 2D6 crows.", "3 wolves and 4 crows."),
        ("2d6×10c, 3d6gp, 1d4 x 1,000 ants", "40c, 6gp, 2000 ants"),
        ("[[2d4-1]] days, [[1d4]]-1 nights", "3 days, 2-1 nights"),
        ("Run for 1d4!", "Run for 2!"),
        ("Roll 1d6, then roll a d20 or the d8", "Roll 1d6, then roll a d20 or the d8"),
        ("Sword (d8), R2d2, 4d6kh3, 500d6", "Sword (d8), R2d2, 4d6kh3, 500d6"),
        (r"It deals \2d6", "It deals 2d6"),
    ],
)
def test_dice_in_an_entry(entry, filled):
    assert Roller(lambda sides: 2, finder()).fill(entry).text == filled


def test_nested_tables_bring_their_foes_and_loot():
    beasts = even("Beasts", "Wolves circle. Foes: 1d4 wolves. Sign: Howls.").table
    gems = even("Gems", "Opal (1d6×10c)").table
    result = Roller(lambda sides: sides, finder(beasts, gems)).fill(
        "Dusk. [[beasts]] Treasure: 5c, [[Gems]]"
    )
    assert result[:4] == ("Dusk. Wolves circle.", "4 wolves", "5c, Opal (60c)", "Howls.")


def test_a_missing_table_a_loop_and_too_great_a_depth_are_refused():
    gems = {"gems": even("Gems", "[[Hoard]]").table}
    with pytest.raises(Refusal, match=r"Line 2 names \[\[Gens\]\].* mean Gems"):
        check_nesting([even("Hoard", "dust", "[[Gens]]")], gems)
    with pytest.raises(Refusal, match="Line 2 makes a loop, Hoard → gems → Hoard"):
        check_nesting([even("Hoard", "dust", "[[gems]]")], gems)
    chain = [even(f"T{n}", f"[[T{n + 1}]]") for n in range(10)] + [even("T10", "end")]
    check_nesting(chain[1:], {})
    with pytest.raises(Refusal, match="over 10 deep"):
        check_nesting(chain[::-1], {})


def test_tables_that_multiply_stop_at_the_limit():
    tables = [even(f"T{n}", f"[[T{n + 1}]]" * 9).table for n in range(8)] + [even("T8", "x").table]
    with pytest.raises(Refusal, match=f"limit is {limits.TABLE_THROWS}"):
        Roller(lambda sides: 1, finder(*tables)).roll(tables[0])


@pytest.mark.parametrize("table", content.tables(), ids=lambda table: table.name)
def test_a_shipped_table_is_whole_and_every_entry_rolls(table):
    assert gaps_told(table) == out_of_reach(table) == []
    for row in table.rows:
        result = Roller(lambda sides: sides, finder(*content.tables())).fill(row.entry)
        assert result.text and not re.search(r"\[\[|\dd\d", str(result[:4]))


def test_the_largest_deck_is_drawn_from_by_one_throw_more_for_each_card():
    deck = made(
        "d100000", *((n * 500 + 1, n * 500 + 500, f"Card {n}") for n in range(200)), deck=True
    )
    thrown = []
    roller = Roller(lambda sides: thrown.append(sides) or sides, finder())
    assert [roller.roll(deck).text for _ in range(190)] == [f"Card {199 - n}" for n in range(190)]
    assert len(thrown) == 2 * 190 - 1


def test_a_refusal_from_the_dice_stops_the_roll():
    def spent(sides):
        raise Refusal("No more")

    with pytest.raises(Refusal, match="No more"):
        Roller(spent, finder()).fill("[[2d6]]")


def test_a_table_within_bars_stays_within_them():
    gems = even("Gems", "Opal ||fake||. Loot: 1d4c").table
    roller = Roller(lambda sides: sides, finder(gems))
    result = roller.fill("1d6 boxes ||[[Gems]]|| Sign: Dust")
    assert result[:4] == ("6 boxes ||Opal fake. Loot: 4c||", "", "", "Dust")
    assert [step.secret for step in result.steps] == [False, True, True]
    assert (
        roller.treasure("1d6c, [[Gems]], Key ||[[Gems]]||").loot
        == "1d6c, 4c, Key ||Opal fake. Loot: 4c||"
    )
