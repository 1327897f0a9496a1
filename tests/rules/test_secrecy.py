import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.secrecy import barred, hidden, public, rejoined, split_outside


@pytest.mark.parametrize(
    ("text", "shown", "secret"),
    [
        ("A chest", "A chest", ""),
        ("A chest. ||Trapped. Loot: a ring||", "A chest.", "Trapped. Loot: a ring"),
        ("A ||fake|| ring ||cursed||.", "A ring.", "fake cursed"),
        ("||Mimic|| A chest", "A chest", "Mimic"),
        ("Eels||blind||swim", "Eels swim", "blind"),
        ("a ||b|| ||c|| d", "a d", "b c"),
        ("A door ||never closed, so all this", "A door", "never closed, so all this"),
        ("One\n||two\nthree||\nfour", "One\n\nfour", "two\nthree"),
    ],
)
def test_bars_part_a_text(text, shown, secret):
    assert (public(text), hidden(text)) == (shown, secret)


def test_a_separator_within_bars_parts_nothing():
    pieces = split_outside("Eels ||blind | pale|| | 2 eels | A wet track", r"\|")
    assert [public(each.strip()) for each in pieces] == ["Eels", "2 eels", "A wet track"]


@given(st.lists(st.tuples(st.sampled_from(["", "a", "a b."]), st.text("S| ,", max_size=6))))
def test_what_is_put_in_bars_stays_there(parts):
    line = rejoined(", ", [barred(shown, secret) for shown, secret in parts])
    assert "S" not in public(line) + "".join(map(public, split_outside(line, ",")))
    assert hidden(line).count("S") == sum(secret.count("S") for _, secret in parts)


def test_open_bars_do_not_turn_the_next_piece_inside_out():
    assert public(rejoined(", ", ["a ||S", "b ||S|| c"])) == "a, b c"
