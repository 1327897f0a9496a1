"""The shipped adventure, played through the engine.

After changing the book or the classes, record the plays again with
`python -m tests.data.test_adventure`.
"""

import json
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from data import books
from rules.book import engine
from rules.dice import pick
from rules.gamebook.classes import CLASSES
from rules.gamebook.creation import new_hero
from rules.gamebook.effects import can_use_pfs
from rules.gamebook.hit import HitTest
from rules.gamebook.tests import AUTO, STOP
from tests.dice import Scripted, seeded

RECORDED = Path(__file__).with_name("adventure_plays.json")
PLAYS = json.loads(RECORDED.read_text(encoding="utf-8"))
BOOK, FAULTS = books.read(books.adventure_file())
PASSAGES = list(BOOK.passages.values())
CHOICES = [choice for passage in PASSAGES for choice in passage.choices]
EFFECTS = [effect for passage in PASSAGES for effect in passage.effects]
GATES = [gate for choice in CHOICES for gate in choice.gates]
CLASS_NAMED = {each.name: each for each in CLASSES}


def play_through(hero_class, choose, dice):
    """The last reading of a play that takes SFKC when offered and the best move in each test."""
    reading = engine.begin(BOOK, new_hero("Nine", hero_class))
    while reading.waiting:
        if reading.waiting == "choice":
            choice = choose(engine.open_choices(BOOK, reading))
            reading = engine.take(BOOK, reading, choice.key, dice)
        elif reading.waiting == "test":
            reading = engine.play(BOOK, reading, AUTO, dice)
        else:
            reading = engine.use_sfkc(BOOK, reading)
    return reading


def read_at_random(seed):
    """Every reading of a player who presses any button, and restarts once if they can."""
    dice = seeded(seed)
    reading = engine.begin(BOOK, new_hero("Nine", CLASSES[seed % 6]))
    restarted = False
    while True:
        yield reading
        if reading.waiting == "choice":
            choices = engine.open_choices(BOOK, reading)
            assert choices, f"reader {seed} has no way on from {reading.passage}"
            choice = pick(dice, choices)
            pfs = bool(choice.trial) and can_use_pfs(reading.hero) and dice(2) == 1
            reading = engine.take(BOOK, reading, choice.key, dice, pfs)
        elif reading.waiting == "test":
            reading = engine.play(BOOK, reading, pick(dice, (AUTO, AUTO, STOP)), dice)
        elif reading.waiting == "sfkc":
            reading = pick(dice, (engine.use_sfkc, engine.refuse_sfkc))(BOOK, reading)
        elif reading.ending == "death" and reading.copy and not restarted:
            reading, restarted = engine.restart(BOOK, reading.copy), True
        else:
            return


@cache
def chances(xp):
    """Each class's chances of getting out alive and of a Victory."""
    return {
        odds.hero_class: (odds.chance("victory") + odds.chance("survival"), odds.chance("victory"))
        for odds in books.class_odds(BOOK, xp, plays=200 if xp else 500)
    }


def test_it_passes_the_checker():
    assert FAULTS == []
    assert len(PASSAGES) >= 120
    assert BOOK.classes == CLASSES


def test_it_has_four_victories_a_survival_and_the_checkpoint():
    kinds = [passage.ending for passage in BOOK.endings]
    assert (kinds.count("victory"), kinds.count("survival")) == (4, 1)
    assert [passage.name for passage in PASSAGES if passage.checkpoint] == ["E100"]
    assert [choice.targets for choice in BOOK.passages["E100"].choices] == [("E101",)]


def test_the_first_page_says_whose_it_is():
    text = BOOK.passages[BOOK.start].text
    for words in ("not the original book", "Chris Scaffidi", "Jason Glover", "Marcus Draper"):
        assert words in text


def test_pages_fit_a_phone():
    assert [page.name for page in PASSAGES if len(page.text.split()) > 110] == []
    assert [page.name for page in PASSAGES if len(page.choices) > 5] == []
    assert [choice.label for choice in CHOICES if len(choice.label) > 34] == []


def test_no_page_can_be_read_twice_so_nothing_is_farmed_or_retried():
    links = {page.name: {to for each in page.choices for to in each.targets} for page in PASSAGES}
    assert set(TopologicalSorter(links).static_order()) == set(BOOK.passages)


def test_every_test_item_and_tag_of_the_rules_is_in_the_book():
    assert {choice.trial.stat for choice in CHOICES if choice.trial} == {"Hit", "Dex", "Wit"}
    gained = {effect.name or effect.kind for effect in EFFECTS if effect.verb == "Gain"}
    assert gained >= {"WPN", "SHD", "PFS", "SFKC", "MDI", "WARD", "KARMA", "XP", "Vigor"}
    assert {gate.name or gate.kind for gate in GATES} >= {"MDI", "WCF1", "WARD", "KARMA"}


def test_whatever_a_hero_finds_or_starts_with_opens_a_choice_or_has_a_rule():
    held = {effect.name for effect in EFFECTS if effect.name}
    held |= {name for each in CLASSES for name in each.items + each.tags}
    assert held - {gate.name for gate in GATES} == {"WPN", "SHD", "PFS", "SFKC"}


@pytest.mark.parametrize("play", PLAYS, ids=lambda play: f"{play['class']}, {play['ending']}")
def test_a_recorded_play_reaches_its_ending(play):
    labels, dice = list(play["choices"]), Scripted(*play["dice"])

    def choose(choices):
        return {choice.label: choice for choice in choices}[labels.pop(0)]

    reading = play_through(CLASS_NAMED[play["class"]], choose, dice)
    assert engine.ending_found(BOOK, reading).name == play["ending"]
    assert (labels, dice.faces) == ([], [])


def test_the_recorded_plays_hold_every_ending_and_a_victory_for_every_class():
    assert {play["ending"] for play in PLAYS} == {passage.name for passage in BOOK.endings}
    won = {play["class"] for play in PLAYS if BOOK.passages[play["ending"]].ending == "victory"}
    assert won == set(CLASS_NAMED)


@pytest.mark.parametrize("name", CLASS_NAMED)
def test_a_first_hero_has_a_fair_chance(name):
    alive, victory = chances(0)[name]
    assert 0.35 <= alive <= 0.65
    assert 0.10 <= victory <= 0.30


def test_inherited_xp_helps():
    first, heir = chances(0), chances(7)
    for name in CLASS_NAMED:
        assert heir[name][0] >= first[name][0] + 0.10, name
    assert sum(heir[name][1] - first[name][1] for name in CLASS_NAMED) / 6 >= 0.05


def test_a_thousand_random_readers_all_finish_and_meet_every_page_and_rule():
    read, met = set(), set()
    for seed in range(1_000):
        for reading in read_at_random(seed):
            read.add(reading.passage)
            test = reading.test
            rules = {
                "SHD softens a loss": any(change.shielded for change in reading.changes),
                "SFKC is offered": reading.waiting == "sfkc",
                "PFS is drunk": test and test.pfs,
                "WPN is wielded": isinstance(test, HitTest) and test.wpn,
                "WCF1 stays spent as a fight goes on": reading.hero.wcf1_spent,
                "a photocopy is made": reading.photocopied,
            }
            met |= {rule for rule, applies in rules.items() if applies}
        assert reading.ending, f"reader {seed} stopped at {reading.passage}"
    assert met == set(rules)
    assert read == set(BOOK.passages)


def random_play(seed):
    hero_class, roll = CLASSES[seed % 6], seeded(seed)
    labels, faces = [], []

    def choose(choices):
        choice = pick(roll, choices)
        labels.append(choice.label)
        return choice

    def dice(sides):
        faces.append(roll(sides))
        return faces[-1]

    ending = engine.ending_found(BOOK, play_through(hero_class, choose, dice))
    name = ending.name if ending else None
    return {"class": hero_class.name, "ending": name, "dice": faces, "choices": labels}


def record():
    """Keep the first random play to reach each ending, and each class's first Victory."""
    wanted, lines = {passage.name for passage in BOOK.endings} | set(CLASS_NAMED), []
    plays = (play for play in map(random_play, range(100_000)) if play["ending"])
    while wanted:
        play = next(plays)
        won = BOOK.passages[play["ending"]].ending == "victory"
        shown = {play["ending"], play["class"]} if won else {play["ending"]}
        if shown & wanted:
            wanted -= shown
            lines.append(json.dumps(play))
    RECORDED.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    record()
