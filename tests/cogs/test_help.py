"""/help, and how commands describe themselves."""

import re

import pytest

from cogs.catalogue import all_commands
from cogs.core.commands import command, described
from data.content import help_pages
from tests.direct import ANN

ASKED = {
    "damage": "harm",
    "gold": "sheets",
    "henchman": "people",
    "wandering monster": "travel",
    "how do I give xp": "xp",
    "hit points": "harm",
    "hit": "tests",
    "/ask": "away",
    "/show": "pictures",
    "level up": "xp",
    "make a character": "sheets",
    "initiative": "fights",
    "how does combat work": "fights",
    "healing": "rest",
    "long rest": "rest",
    "inventory": "sheets",
    "buy a sword": "sheets",
    "skill check": "saves",
    "saving throw": "saves",
    "I got hit": "harm",
    "I am hurt": "harm",
    "my character died": "harm",
    "how to DM": "referee",
    "give the party treasure": "treasure",
    "stat block": "monsters",
    "random encounter": "travel",
    "upload my module": "dungeons",
    "play alone": "solo",
    "play by post": "away",
    "x-card": "campaigns",
    "add another GM": "campaigns",
    "secret message to a player": "people",
    "roll a d20": "dice",
    "I made a mistake": "sheets",
    "split the party": "people",
    "search": "lore",
    "progress clock": "clocks",
    "handout": "pictures",
    "print my sheet": "sheets",
    "ask the party": "away",
    "how long does a torch last": "travel",
}


async def test_every_task_opens_its_page(ann):
    card = await ann.run("/help")
    assert "Roll me an adventurer" in card.buttons and len(card.options) == len(help_pages()) + 2
    for page in help_pages().values():
        assert (await ann.pick(card, page.task)).text.startswith(page.title)


async def test_newcomers_words_find_their_page(direct):
    found = {words: (await direct.run(ANN, f"/help topic:{words}")).title for words in ASKED}
    assert found == {words: help_pages()[topic].title for words, topic in ASKED.items()}


async def test_words_can_be_looked_up(ann):
    assert "Oz Browning" in (await ann.run("/help topic:campaigns")).text
    assert "keep the lower" in (await ann.run("/help topic:ADVANTAGE")).text
    assert "keep the lower" in (await ann.run("/help topic:advantge")).text
    assert "swamp 6" in (await ann.run("/help topic:swamp")).text
    assert "no help on" in (await ann.run("/help topic:spaceship")).text
    assert "Put treasure before the party" in (await ann.run("/help topic:/loot")).text
    assert await ann.complete("/help", "topic", "ref") == ["referee"]


async def test_a_line_is_found_once_though_its_heading_has_the_word_too(ann):
    assert (await ann.run("/help topic:X")).text.count("as many dice as your Hit") == 1


async def test_a_question_with_two_readings_offers_the_other(ann):
    card = await ann.run("/help topic:death save")
    assert card.text.startswith("Injury and death")
    assert (await ann.press(card, "Saves and luck")).text.startswith("Saves and luck")


async def test_each_sees_their_own_commands_and_tasks_first(game, ann, ref):
    async def first(member):
        card = await member.run("/help")
        return re.findall(r"^\*\*(\w+)", card.raw, re.MULTILINE), card.options[0]

    assert await first(ann) == (["Playing", "On"], "Get started")
    assert await first(ref) == (["Refereeing", "Playing", "On"], "Run my first evening")
    assert await first(ann.dm()) == (["On", "Playing", "Refereeing"], "Get started")
    await game.give(ref)
    assert await first(ref) == (["Playing", "On", "Refereeing"], "Get started")


async def test_help_is_found_by_its_titles_and_has_the_prices(ann):
    assert (await ann.run("/help topic:injury and death")).text.startswith("Injury and death")
    assert "\n-# Ruling: advantage" in (await ann.run("/help topic:saves")).raw
    assert "no rounds" in (await ann.run("/help topic:combat")).text
    assert "Torches ×6: 1" in (await ann.run("/help topic:prices")).text


def test_a_command_says_if_it_is_for_referees():
    for name, each in all_commands().items():
        assert each.description.startswith("Referee: ") == described(each).referee, name
    with pytest.raises(AssertionError):
        command("x" * 92, referee=True)
