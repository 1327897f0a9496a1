"""Cards fit Discord's limits even as counted in UTF-16, where an emoji is two characters."""

from cogs.core.cards import Button, Card
from cogs.core.fit import fit


def units(text):
    return len(text.encode("utf-16-le")) // 2


def test_a_label_of_emoji_is_cut_to_fit():
    ((button,),) = fit(Card("Dice", rows=[[Button("🎲" * 80, "roll")]])).rows
    assert button.label.startswith("🎲" * 39)
    assert units(button.label) <= 80


def test_text_of_emoji_is_paged_and_none_is_lost():
    card = Card("Dice", ["🎲" * 100] * 30, view="dice")
    pages = ["\n".join(fit(card, page).lines) for page in (1, 2)]
    assert max(map(units, pages)) <= 4_000
    assert "".join(pages).count("🎲") == 3_000
