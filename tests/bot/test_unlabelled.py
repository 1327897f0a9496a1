"""Names and sentences, typed in the terminal without their labels."""

import pytest

from bot.terminal.lines import read_line
from cogs import catalogue
from data.languages import ENGLISH
from rules.language import speaking
from rules.refusal import Refusal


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
        ('/hero gain what:"Bow and arrows"', {"what": '"Bow and arrows"'}),
        ("/coins add +5", {"amount": 5}),
    ],
)
def test_a_name_is_kept_whole(line, given):
    assert read_line(line, catalogue.all_commands())[1] == given


@pytest.mark.parametrize("word", ["and", "und", "e", "et", "y"])
def test_the_first_number_of_a_list_is_not_its_amount(word):
    with speaking(ENGLISH):
        given = read_line(f"/hero gain 2 XP {word} KEY", catalogue.all_commands())[1]
    assert given == {"what": f"2 XP {word} KEY"}


@pytest.mark.parametrize(
    ("command", "option", "text"),
    [
        ("note", "text", "the door is secret"),
        ("note", "text", "secret doors everywhere"),
        ("note", "text", "secret: the abbot lies"),
        ("note", "text", "the secret: no one knows"),
        ("note", "text", "see https://example.org"),
        ("encounter add", "foes", "2 bandits and their allies"),
        ("call", "stakes", "Rent is due: pay up"),
        ("call", "stakes", "danger: the roof falls"),
        ("call", "stakes", "Jump or risk injury"),
        ("call", "stakes", "exhaustion sets in"),
        ("save", "reason", "3 goblins have the advantage"),
        ("say", "text", "to arms"),
        ("say", "text", '"Run," she said'),
        ("say", "text", '"Run" or "hide"'),
        ("say", "text", "It reads as: keep out"),
        ("oracle", "question", "Is rain likely"),
        ("oracle", "question", "Even now?"),
        ("time remind", "text", "3 guards change at 6"),
        ("roll", "dice", "d20 to hit the blind"),
    ],
)
def test_free_text_is_kept_whole(command, option, text):
    assert read_line(f"/{command} {text}", catalogue.all_commands())[1] == {option: text}
    assert read_line(f"/{command} {option}:{text}", catalogue.all_commands())[1] == {option: text}


@pytest.mark.parametrize(
    ("line", "given"),
    [
        ("/note it is secret secret:true", {"text": "it is secret", "secret": True}),
        ("/note the abbot lies secret: yes", {"text": "the abbot lies", "secret": True}),
        ('/note "the abbot lies" secret', {"text": "the abbot lies", "secret": True}),
        ('/say "Halt" Maud', {"text": "Halt", "as": "Maud"}),
        ("/call Rent is due: pay due:2h", {"stakes": "Rent is due: pay", "due": "2h"}),
        ("/call stakes: Rocks fall due: 2h", {"stakes": "Rocks fall", "due": "2h"}),
        ("/call injury", {"harm": "injury"}),
        ("/save advantage a long leap", {"advantage": True, "reason": "a long leap"}),
        ("/save 3 advantage", {"luck": 3, "advantage": True}),
    ],
)
def test_options_beside_free_text(line, given):
    assert read_line(line, catalogue.all_commands())[1] == given


def test_a_misspelt_option_is_not_taken_for_free_text():
    with pytest.raises(Refusal, match="secrte:true"):
        read_line("/note the abbot lies secrte:true", catalogue.all_commands())
