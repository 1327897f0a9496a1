"""Names that hold numbers or several words, typed in the terminal without their labels."""

import pytest

from bot.terminal.lines import read_line
from cogs import catalogue


@pytest.mark.parametrize(
    ("line", "given"),
    [
        ("/item add Sword +1", {"name": "Sword +1"}),
        ("/item add +1 Sword", {"name": "+1 Sword"}),
        ("/item add Cursed ring -2 3", {"name": "Cursed ring -2", "quantity": 3}),
        ("/item add 10 ft pole", {"name": "10 ft pole"}),
        ("/item add 7 days of rations", {"name": "7 days of rations"}),
        ("/item add 3 torches", {"name": "torches", "quantity": 3}),
        ("/item buy Sword +1 price:90", {"name": "Sword +1", "price": 90}),
        ("/item give Sword +1 Maud", {"name": "Sword +1", "to": "Maud"}),
        ("/item give Key to the crypt to Maud", {"name": "Key to the crypt", "to": "Maud"}),
        (
            "/item give Iron rations 2 to Maud",
            {"name": "Iron rations", "quantity": 2, "to": "Maud"},
        ),
        ("/coins add +5", {"amount": 5}),
    ],
)
def test_a_name_is_kept_whole(line, given):
    assert read_line(line, catalogue.all_commands())[1] == given
