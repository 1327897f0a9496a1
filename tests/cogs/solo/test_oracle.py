from collections import Counter
from itertools import product

import pytest

from rules.solo import oracle
from tests.dice import Scripted


@pytest.mark.parametrize("odds", oracle.HIGHEST_YES)
def test_the_stated_chance_is_the_true_one(odds):
    answers = [oracle.ask(Scripted(*faces), odds) for faces in product(range(1, 7), repeat=2)]
    assert sum(each.yes for each in answers) == 36 * oracle.chance_of_yes(odds)
    assert Counter(each.twist for each in answers) == {"": 24, "and": 6, "but": 6}


@pytest.mark.parametrize(
    ("faces", "odds", "title"),
    [
        ((3, 2), "even", "Yes"),
        ((4, 6), "even", "No, but…"),
        ((4, 1), "likely", "Yes, and…"),
        ((2, 1), "remote", "No, and…"),
    ],
)
async def test_it_answers_with_its_dice(game, ann, faces, odds, title):
    game.rolls(*faces)
    card = await ann.run("/oracle", question="Is it locked?", odds=odds)
    assert card.text.splitlines()[:2] == [f"The oracle: {title}", "“Is it locked?”"]
    assert f"Rolled {faces[0]}" in card.text and "Chance of yes" in card.text


async def test_with_no_question_it_gives_a_prompt_and_offers_a_twist(game, ann):
    game.rolls(3)
    card = await ann.run("/oracle")
    assert "A door that was locked is standing open" in card.text
    game.rolls(2)
    assert "The one who asked for help is the cause" in (await ann.press(card, "A twist")).text
