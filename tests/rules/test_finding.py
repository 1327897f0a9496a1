"""What a search forgives, and what it shows of a text."""

import pytest

from rules.finding import APART, Fit, Search
from rules.refusal import Refusal


def fit(typed, text):
    found = Search(typed).every(APART.join(["Ünder", text, "", "yonder"]), Fit.SLIP)
    assert set(found) <= {1}
    return found.get(1)


def excerpt(typed, text):
    return "".join(f"[{run}]" if hit else run for run, hit in Search(typed).excerpt(text))


@pytest.mark.parametrize(
    ("typed", "text", "expected"),
    [
        ("what was that innkeeper called?", "Odo, the INNKEEPER.", Fit.WHOLE),
        ("who", "Who goes there?", Fit.WHOLE),
        ("eloise", "Éloïse", Fit.WHOLE),
        ("Éloïse", "E\u0301loi\u0308se", Fit.WHOLE),
        ("strasse", "Straße", Fit.WHOLE),
        ("soren lodz", "Søren of Łódź", Fit.WHOLE),
        ("aubergiste", "l’aubergiste", Fit.WHOLE),
        ("keeper's", "the Keeper", Fit.WHOLE),
        ("way", "half-way", Fit.WHOLE),
        ("ТРАКТИРЩИК", "«трактирщик»", Fit.WHOLE),
        ("οδος", "Οδός", Fit.WHOLE),
        ("שלום", "שָׁלוֹם", Fit.WHOLE),
        ("सराय", "पुरानी सराय।", Fit.WHOLE),
        ("老板", "客栈的老板叫王五", Fit.WHOLE),
        ("ゴブリン", "三匹のゴブリンが来た", Fit.WHOLE),
        ("여관", "여관에서", Fit.START),
        ("inn", "innkeeper", Fit.START),
        ("wolves", "a wolf", Fit.START),
        ("inkeper", "innkeeper", None),
        ("inkeepre", "innkeeper", Fit.SLIP),
        ("obrien", "O'Brien", Fit.SLIP),
        ("Dab", "ǅ" + "".join(map(chr, range(0x100, 0x180))) + " DÁB", Fit.WHOLE),
        ("inn", " ".join(f"inn{each}" for each in "abcdefghij"), Fit.START),
        ("rat", "cat", None),
        ("rat", "pirate", None),
        ("1200", "1201 or 12000", None),
        ("red door", "red boots", None),
        ("r.*e", "rope", None),
    ],
)
def test_what_is_forgiven(typed, text, expected):
    assert fit(typed, text) == expected


@pytest.mark.parametrize("word", ["marsh", "ullage", "gaudier", "comptroller"])
def test_every_single_slip_is_forgiven(word):
    for at in range(len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        for middle in "", "x", f"x{letter}":
            assert fit(head + middle + tail, f"Bet {word}.")
        assert fit(head + tail[:1] + letter + tail[1:], f"Bet {word}.")


@pytest.mark.parametrize("typed", ["%", "* ?", "🎲", "_", "b c d e f g h j k"])
def test_a_search_needs_a_few_words(typed):
    with pytest.raises(Refusal):
        Search(typed)


def test_an_excerpt_is_cut_round_the_best_match_between_words():
    text = f"A bele. {'Dust lies here. ' * 20}The green bell hangs. {'More dust. ' * 20}"
    shown = excerpt("bell", text)
    assert "green [bell] hangs" in shown and len(shown) < 120
    assert shown[0] == shown[-1] == "…" and set(shown[1:-1].split()) - set(text.split()) == {
        "[bell]"
    }
    assert excerpt("pegs", "> Pegs, and a mat. ¶ > Heat.\n\nDust") == (
        "[Pegs,] and a mat. · Heat. · Dust"
    )
    assert "的[老板]叫" in excerpt("老板", "雨" * 500 + "客栈的老板叫王五" + "雨" * 500)
