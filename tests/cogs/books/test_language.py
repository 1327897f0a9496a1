"""Our sentences are translated. A book's marks, names and prose never are."""

import re

import pytest

from data.repositories import books
from rules import notation
from rules.book.check import check, examine
from rules.language import speaking
from rules.refusal import Refusal
from tests import made_up
from tests.books import source
from tests.made_up import MadeUp, wide

FIGHT = """
:: Start
[Not Returning] A rat.
[Round lost] It bites. [Lose 1 Vigor]
[Round won] It squeals. [Gain 2 Gold]
[Gold 9+] You are rich.
[Wins 2] [Hit @ 4] [[Strike->Won]]
[Answer cheese] [[Speak->Won]] else [[Won]]

:: Won [victory]
It runs.
"""


def test_a_book_is_the_same_book_in_any_language():
    english = check(source(FIGHT)), books.read(books.adventure_file())
    with speaking(MadeUp()):
        assert (check(source(FIGHT)), books.read(books.adventure_file())) == english
    assert english[0][1] == []


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("[Wins 4] [[Go->End]] else [[End]]", "[Wins 4]"),
        ("[Answer echo] [[Go->End]]", "[Answer echo] [[Speak->Right]] else [[Wrong]]"),
        ("[Not Returning]", "[Not Returning]"),
        ("[Round won] Ha.", "[Round won]"),
        ("[Gain 1 Vigr]", "[Gain 1 Vigor]"),
        ("[Item KEY] [[Open->End]]", "[Gain Item KEY]"),
        ("[Gian 2 XP]", "[Lose 3 Vigor living]"),
        ("[Wit @ 7] [[Think->End]] else [[End]]", "[Wit @ 7]"),
        ("[[Go->Nowhere]]", "“Nowhere”"),
        ("(set: $key to 1)", "“(set:)”"),
    ],
)
def test_a_fault_is_translated_around_the_marks_that_it_quotes(line, kept):
    with speaking(MadeUp()):
        (fault,) = examine(source(f":: Start\n{line}\n[[On->End]]\n:: End [victory]\nDone.")).faults
    assert kept in fault.text
    assert not re.search("[a-z]{2}", re.sub(r"\[.*\]|“.*?”|Harlowe|Vigr|KEY", "", fault.text))


@pytest.mark.parametrize("line", ["999d6", "3d6 adv", "d1!", "4dF!", "2d20kl1 adv", "d6+d8 adv"])
def test_a_question_about_dice_is_translated_with_its_readings(line):
    with speaking(MadeUp()), pytest.raises(Refusal) as refused:
        notation.read_all(line)
    said = " ".join([str(refused.value), *getattr(refused.value, "readings", ())])
    assert not re.search("[a-z]{2}", re.sub("“.*?”", "", said))


async def test_a_fight_is_played_to_its_end_in_another_language(
    game, ann, shelve, begin, monkeypatch
):
    made_up.install(monkeypatch)
    ann.locale = made_up.LOCALE
    await ann.run("/flip")
    await shelve(FIGHT)
    card = await begin(ann)
    game.rolls(2, 2, 6, 6, 6, 6)
    card = await ann.press(card, "Strike")
    assert "It bites." in card.text and wide("Failure") in card.text
    card = await ann.press(card, "Strike")
    assert "It squeals." in card.text and wide("Rounds won") in card.text
    assert f"{wide('Victory')}: Won" in (await ann.press(card, "Strike")).text
