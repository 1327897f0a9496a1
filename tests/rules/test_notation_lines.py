"""Lines as people type them: each is read as it was meant, asked about, or refused."""

import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules import limits, notation
from rules.notation import Unclear
from rules.notation.odds import chances_at_least
from rules.refusal import Refusal
from tests.dice import Scripted, seeded

AS_COMMENT = "Roll it as a comment"


def rolled(text, faces, answers=()):
    dice, reads = Scripted(*faces), notation.read_all(text, answers)
    totals = [roll.total for read in reads for roll in notation.roll(dice, read)]
    assert dice.faces == []
    return totals, "|".join(read.comment for read in reads).strip("|")


READ = [
    (
        "4d6 k3 ¦ 4d6-L ¦ 4d6 - l ¦ 4d6 drop lowest ¦ 4d6, drop the lowest ¦ 4d6 (drop lowest) ¦ "
        "4D6 KH 3 ¦ 4d6 keep 3 ¦ 4d6 best 3 ¦ 4d6 keep the three highest ¦ 4d6d1 ¦ 4d6pl1 ¦ 4d6p1",
        [1, 6, 3, 4],
        [13],
    ),
    ("2d20 kh ¦ d20 advantage ¦ adv d20 ¦ d20 (adv) ¦ d20adv ¦ 2d20 highest", [4, 17], [17]),
    ("d20 dis ¦ d20 with disadvantage ¦ 2d20-H ¦ 2d20 take lowest ¦ 1d20 dis1", [4, 17], [4]),
    ("1d20+5 adv ¦ 1d20 adv +5 ¦ 5+d20, adv ¦ (d20+5) adv ¦ 1d20+5 [adv]", [4, 17], [22]),
    ("d20+d4 adv ¦ d20 adv + d4", [4, 17, 2], [19]),
    ("d8 adv + d6", [3, 7, 2], [9]),
    ("1d8 slashing + 2d6 fire ¦ 1d8 (slashing) + 2d6 ¦ 1d8[a]+2d6[b]", [8, 1, 2], [11]),
    ("1d8 [slashing] + 3 ¦ 1d8 slashing +3 ¦ 1d8 plus 3 ¦ 1d8 + 2 str + 1 ring", [8], [11]),
    ("1d20+5; 1d8+3 ¦ 1d20+5, 1d8+3 ¦ 1d20+5,1d8+3 ¦ １ｄ２０＋５；１ｄ８＋３", [10, 2], [15, 5]),
    ("3#d20 ¦ 3 x d20 ¦ 3 1d20 ¦ d20 3 times ¦ 3x(d20) ¦ d20, 2#d20", [1, 2, 3], [1, 2, 3]),
    ("2 * 1d6 ¦ 2*1d6 ¦ 1d6 times 2 ¦ 1d6 ✖️ 2 ¦ 1д6 х 2 ¦ 1W6×2", [5], [10]),
    ("2d6khx10 ¦ 2d6k×10 ¦ 2d6dlx 10", [1, 2], [20]),
    ("3d6 x 1,000", [1, 2, 3], [6000]),
    ("2d6 ÷ 2 ¦ 2d6 // 2 ¦ 2d6 divided by 2 ¦ 2d6*0.5 ¦ 2d6 % 4", [3, 4], [3]),
    ("2d6 —1 ¦ 2d6 minus 1 ¦ ٢d٦ − ١ ¦ 2d6 + -1 ¦ -1 + 2d6 ¦ -(1 - 2d6)", [3, 4], [6]),
    ("(1d6+2)*3 ¦ 3*{1d6+2} ¦ 12 + 1d6 * 3 - 6", [4], [18]),
    ("4df+1 ¦ 4dF + 1", [1, 2, 3, 3], [2]),
    ("5d10>7 ¦ 5d10 ≥ 8 ¦ 5d10 t8 ¦ 5d10cs>7 ¦ 5d10+1 t9 ¦ 5d10<4", [7, 8, 10, 1, 3], [2]),
    ("5d10 t7ds10 f1", [7, 8, 10, 1, 3], [3]),
    ("2d10! t8 ¦ 2d10 t8 ie10", [10, 9, 2], [2]),
    ("2d6>=7 ¦ 2d6+1 > 7 ¦ (2d6)>4 ¦ 2d6 != 8", [3, 4], [1]),
    ("2d6r1 ¦ 2d6 reroll 1s ¦ 2d6 reroll ones ¦ 2d6ro<2 ¦ 2d6 r2", [1, 1, 4], [5]),
    ("2d6 reroll 1s and 2s ¦ 2d6ro1ro2", [1, 3, 2, 2], [5]),
    ("d6rr1 ¦ d6 ir1", [1, 1, 4], [4]),
    ("d6e6 ¦ d6 ie6 ¦ d6 exploding ¦ d6!!", [6, 6, 1], [13]),
    ("d6 e6 ¦ d6 e", [6, 6], [12]),
    ("2d6e6kh1 ¦ 2d6 k1 e6", [6, 2, 3], [6]),
    ("2d6 i1", [1, 4, 5], [2]),
    ("(d6, d8+1)kh1 ¦ {d6,d8+1}dl1", [5, 5], [6]),
    ("((4d6kh3)kl2)kh1", [1, 2, 3, 4], [3]),
]


@pytest.mark.parametrize(
    ("text", "faces", "totals"),
    [(text, faces, totals) for texts, faces, totals in READ for text in texts.split(" ¦ ")],
)
def test_nothing_is_left_over_as_a_comment(text, faces, totals):
    assert rolled(text, faces) == (totals, "")


@pytest.mark.parametrize("comment", ["room W3", "w2 door", "vs W5"])
def test_a_rooms_number_is_no_german_die(comment):
    (read,) = notation.read_all(f"2d6 {comment}")
    assert read.comment == comment


@pytest.mark.parametrize("text", ["3#W20", "2xW6", "W8; W20 dis", "1W8 + W6", "(W6+2)*3", "W%"])
def test_a_german_die_is_read_wherever_it_stands(text):
    german, english = (notation.read_all(each) for each in (text, text.replace("W", "d")))
    assert [(each.terms, each.repeats, each.comment) for each in german] == [
        (each.terms, each.repeats, each.comment) for each in english
    ]


@pytest.mark.parametrize(
    "comment",
    [
        *("dex save", "khan charges", "DC15", "vs AC 15", "3 goblins", "2nd attack", "room B2"),
        *("I attack", "i attack", "e-mail", "half-elf", "d'Artagnan", "disarm", "adventure", "c"),
        *("best friend", "keep watch", "take advantage of him", "(fire)", "hit?", "攻撃", "wit"),
    ],
)
def test_words_stay_a_comment(comment):
    assert rolled(f"2d6+1 {comment}", [1, 2]) == ([4], comment)
    assert rolled(f"2d6 {comment}", [1, 2]) == ([3], comment)


@pytest.mark.parametrize(
    ("text", "faces", "totals", "comment"),
    [
        ("1d20 //death save", [9], [9], "death save"),
        ("1d6 # 2d6 goblins, 1d4 rats", [5], [5], "2d6 goblins, 1d4 rats"),
        ("1d6: 1-2 rain", [5], [5], "1-2 rain"),
        ("1d6 — (fire)", [5], [5], "(fire)"),
        ("2d6kh 1-2 rain", [5, 2], [5], "1-2 rain"),
        ("1d6 — 2nd try", [5], [5], "2nd try"),
        ("(Attack) d20 ! Ｓword", [5], [5], "Attack: Ｓword"),
        ("hit: d20; harm: d8", [5, 2], [5, 2], "hit|harm"),
        ("d20 attack, d8 damage", [5, 2], [5, 2], "attack|damage"),
        ("2d20kh1+3 advantage", [5, 2], [8], "advantage"),
        ("2d6kh1 drop lowest", [5, 2], [5], "drop lowest"),
        ("d20 adv dis", [5], [5], "adv dis"),
    ],
)
def test_comments(text, faces, totals, comment):
    assert rolled(text, faces) == (totals, comment)


@pytest.mark.parametrize(
    "tail",
    [
        *("1d8", "d4", "+ str", "b1", "cpr", "k3", "ra6", "[+5]", "5", "^2", "!k1", "halved"),
        *("exploding barrel", "keep 1 please", "min 2", "plus two", "rounded up", "e60"),
    ],
)
def test_other_notation_is_named_and_may_be_a_comment(tail):
    with pytest.raises(Unclear, match=re.escape(tail)) as refused:
        notation.read(f"2d6 {tail}")
    assert list(refused.value.readings) == [AS_COMMENT]
    assert rolled(f"2d6 {tail}", [1, 2], [0]) == ([3], tail)


@pytest.mark.parametrize(
    "text",
    [
        *("4d6+2 drop lowest", "2d20+5 kh", "4d6 str k3", "d20 to hit 1d8", "d20 vs d20", "2d6:2"),
        *("2d6+1,5", "d20; 5", "d20 keep highest", "5d10 target 7", "1d10 wit", "3 fitd2", "2d6!p"),
        *("d20cs>19", "d20 + 3d10 t7", "4d6 e6 ie6", "4d6+1 reroll 1s"),
        *("3d10 c f1 t8", "5d10 stealth t8", "d20: +5", "d20 str-1", "d20 advantge"),
        *("d20 disadvantge", "4d6 lowest dropped", "4d6 minus the lowest"),
    ],
)
def test_notation_out_of_place_is_never_rolled_unasked(text):
    with pytest.raises(Unclear):
        notation.read_all(text)


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("2d6>4", ([5, 6], [2]), ([5, 6], [1])),
        ("2d20 adv", ([1, 5, 6], [11]), ([5, 6], [6])),
        ("+d20", ([5, 6], [6]), ([5], [5])),
        ("-d20+1", ([5, 6], [6]), ([5], [-4])),
        ("+d%", ([7, 3, 5], [25]), ([70], [70])),
        ("2 d6", ([5, 6], [11]), ([5, 6], [5, 6])),
        ("d6 !", ([6, 1], [7]), ([6], [6])),
        ("d6e5", ([6], [6]), ([6, 1], [7])),
        ("2d10!>7", ([8, 1, 2], [11]), ([10, 8, 2], [2])),
        ("(1, 2, 3)k2", ([], [5]), ([], [2])),
        ("d20+5 longsword +1", ([5], [11]), ([5], [10])),
        ("d20 stealth with advantage", ([5, 6], [6]), ([5], [5])),
        ("d6 — 3 goblins", ([5], [2]), ([5], [5])),
        ("d6 // 2 goblins", ([5], [2]), ([5], [5])),
        ("5d6 d4", ([1, 2, 3, 4, 5], [5]), ([1, 2, 3, 4, 5], [15])),
    ],
)
def test_two_likely_readings_are_both_offered(text, first, second):
    with pytest.raises(Unclear) as asked:
        notation.read_all(text)
    assert len(asked.value.readings) == 2
    for answer, (faces, totals) in enumerate((first, second)):
        assert rolled(text, faces, [answer])[0] == totals


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(" * (limits.BRACKETS + 1) + "d6" + ")" * (limits.BRACKETS + 1), "levels of brackets"),
        ("d6" + "*d6" * limits.TERMS, "terms"),
        ("(" + "1," * limits.TERMS + "1)", "terms"),
        ("d6" + "mi1" * (limits.MODIFIERS + 1), "modifiers"),
        ("20#d6; d6", "rolls on a line"),
        ("150d6; 51d6", "200 dice"),
        ("200d6 adv1", "200 dice"),
        ("d6rr<7", "never stop"),
        ("d6e>1", "never stop"),
        ("4dF!", "cannot explode"),
        ("d6ro7", "face that the die lacks"),
        ("4d6kh1kl1", "two ways"),
        ("5d10f1", "no successes"),
        ("d8+d6 adv", "which dice"),
        ("2d20kl1 adv", "the other way"),
        ("d6/(d1-1)", "by zero"),
        ("(d6+1", "closing bracket"),
    ],
)
def test_refusals_name_their_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        for read in notation.read_all(text):
            notation.roll(seeded(0), read)


def test_one_roll_is_not_quietly_taken_from_several():
    with pytest.raises(Refusal, match="several rolls"):
        notation.read("d6; d8")


def test_rerolls_end():
    (roll,) = notation.roll(lambda sides: 1, notation.read("d20rr<20"))
    assert (roll.total, len(roll.dice[0][0].before)) == (20, limits.REROLLS + 1)


PIECES = (
    "d20 2d6 4dF d% d66 3 0 1,000 1.5 + - * / // % x ( ) , ; # : [ ] ! > <= = kh k2 dl1 -L r1 rr<3 "
    "e6 ie i1 mi2 t4 f1 ds p1 adv dis2 fire drop lowest reroll 1s times ２ — ²"
)


@given(
    st.lists(st.sampled_from([*PIECES.split(), *[" "] * 20]), max_size=10).map("".join),
    st.lists(st.integers(0, 1), max_size=3),
)
def test_any_mix_of_pieces_is_rolled_or_refused(tail, answers):
    with suppress(Refusal):
        for read in notation.read_all("3d6" + tail, answers):
            totals = [roll.total for roll in notation.roll(seeded(0), read)]
            assert all(0 < chance <= 1 for chance in chances_at_least(read, totals) or ())
            if not answers and not re.search("[#:!]|//", tail):
                assert not re.search(r"(?<!\w)\d*d\d", read.comment)
