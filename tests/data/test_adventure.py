"""The shipped adventure, played through the engine.

After changing the book or the classes, record the plays again with
`python -m tests.data.test_adventure`.
"""

import json
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

import pytest
from msgspec.structs import replace

from data.repositories import books
from rules.book import engine
from rules.book.book import key_of
from rules.book.memory import Memory
from rules.book.prose import told
from rules.book.warnings import warnings
from rules.dice import pick
from rules.gamebook.classes import CLASSES
from rules.gamebook.creation import new_hero
from rules.gamebook.effects import can_use_pfs
from rules.gamebook.hit import HitTest
from rules.gamebook.tests import AUTO, STOP, chance
from tests.dice import Scripted, seeded

RECORDED = Path(__file__).with_name("adventure_plays.json")
PLAYS = json.loads(RECORDED.read_text(encoding="utf-8"))
BOOK, FAULTS = books.read(books.adventure_file())
PASSAGES = list(BOOK.passages.values())
CHOICES = [choice for passage in PASSAGES for choice in passage.choices]
EFFECTS = [effect for passage in PASSAGES for effect in passage.effects]
GATES = [gate for passage in PASSAGES for _, gate in passage.gates]
CLASS_NAMED = {each.name: each for each in CLASSES}
VICTORIES = [passage.name for passage in BOOK.endings if passage.ending == "victory"]
LEFT, CLOVES, TALL = "Left-handed work", "Cloves on the breath", "Somebody tall"
FITS = {"Dunnock": {LEFT, CLOVES}, "Garrow": {LEFT, TALL}, "Hask": {CLOVES, TALL}}
GUILT = {
    "Dunnock": (),
    "Garrow": ("Garrow did it", "Dunnock is innocent"),
    "Hask": ("Hask did it", "Dunnock is innocent"),
}
PLACES = {"E45", "E52", "E59", "E80", "E87", "E94"}
HUBS = {"Cloister", "Night stair"}
FIRST_EDITION = [f"E{number}" for number in range(2, 180)]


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


def read_at_random(seed, reading=None):
    """Every reading of a player who presses any button, and restarts once if they can."""
    dice = seeded(seed)
    hero = new_hero("Nine", CLASSES[seed % 6])
    reading = reading or engine.begin(BOOK, hero, returning=seed % 5 == 4)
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
def runs():
    return [list(read_at_random(seed)) for seed in range(1_000)]


def pages(run):
    """The readings that show a page, as far as the first ending."""
    for reading in run:
        if reading.waiting in ("choice", None):
            yield reading
        if reading.ending:
            return


def culprit(reading):
    named = (name for name in FITS if key_of(f"{name} did it") in reading.memory.keys)
    return next(named, "Dunnock")


def at(passage, hidden=(), **sheet):
    """A Soldier on this page, whose effects have not run."""
    hero = replace(new_hero("Nine", CLASSES[0]), **sheet)
    return engine.Reading(hero, passage, memory=Memory(keys=tuple(map(key_of, hidden))))


def go(reading, *labels, success=True):
    for label in labels:
        choice = {each.label: each for each in engine.open_choices(BOOK, reading)}[label]
        reading = engine.follow(BOOK, reading, choice, success, seeded(0))
    return reading


@cache
def chances(xp):
    """Each class's chances of getting out alive and of a Victory."""
    return {
        odds.hero_class: (odds.chance("victory") + odds.chance("survival"), odds.chance("victory"))
        for odds in books.class_odds(BOOK, xp, plays=200 if xp else 500)
    }


def test_it_passes_the_checker():
    assert FAULTS == []
    assert warnings(BOOK) == []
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
    for run in runs()[:300]:
        for reading in pages(run):
            most = 150 if reading.ending else 110
            assert len(told(BOOK, reading).split()) <= most, reading.passage
            assert len(engine.open_choices(BOOK, reading)) <= 5, reading.passage
    assert [choice.label for choice in CHOICES if len(choice.label) > 34] == []


def test_only_a_hub_can_be_read_twice_so_nothing_is_farmed_or_retried():
    for run in runs():
        read = Counter(reading.passage for reading in pages(run))
        assert {name for name, times in read.items() if times > 1} <= HUBS
    assert not any(BOOK.passages[name].effects for name in HUBS)


def test_at_most_a_third_of_the_pages_met_have_one_button():
    met = [each for run in runs() for each in pages(run) if not each.ending]
    assert sum(len(engine.open_choices(BOOK, each)) == 1 for each in met) <= len(met) / 3


def test_any_three_places_can_be_explored_in_any_order():
    orders = {tuple(r.passage for r in pages(run) if r.passage in PLACES) for run in runs()}
    assert max(map(len, orders)) == 3
    # Random readers may miss a rare order, so every way from the hives is followed.
    ahead, met = [(at("E44", ["Wandering"], vigor=30), ())], set()
    while ahead:
        reading, order = ahead.pop()
        order += (reading.passage,) if reading.passage in PLACES else ()
        if (reading.passage, order) not in met and reading.passage != "E100":
            met.add((reading.passage, order))
            ways = [] if order[1:] else engine.open_choices(BOOK, reading)
            ahead += [(go(reading, way.label), order) for way in ways]
    assert {order for _, order in met if order[1:]} == {
        (first, second) for first, second in product(PLACES, PLACES) if first != second
    }


def test_the_culprit_varies_and_every_clue_is_true():
    culprits = Counter()
    for run in runs():
        *_, last = pages(run)
        culprits[culprit(last)] += 1
        assert {LEFT, CLOVES, TALL} & set(last.hero.tags) <= FITS[culprit(last)]
    assert all(280 < culprits[name] < 390 for name in FITS)


def test_no_clue_found_before_the_first_meeting_names_the_culprit():
    suspects = {}
    for reading in (each for run in runs() for each in pages(run) if each.passage == "E38"):
        clues = frozenset({LEFT, CLOVES, TALL} & set(reading.hero.tags))
        suspects.setdefault(clues, set()).add(culprit(reading))
    assert sorted(map(len, suspects.values())) == [2, 2, 2, 3]


@pytest.mark.parametrize(("guilty", "accused"), list(product(FITS, FITS)))
def test_two_clues_convict_the_culprit_with_no_test_and_nobody_else(guilty, accused):
    lodge = at("E107", GUILT[guilty], tags=tuple(FITS[guilty]))
    reading = go(lodge, next(c.label for c in BOOK.passages["E107"].choices if accused in c.label))
    while reading.passage not in ("E116", "E150"):
        reading = go(reading, next(c.label for c in engine.open_choices(BOOK, reading)))
        assert not reading.test
    assert (reading.passage == "E116") == (guilty == accused)


@pytest.mark.parametrize("guilty", FITS)
def test_the_endings_know_who_did_it(guilty):
    for ending in ("The Passing Bell", "Under New Management", "Two Kinds of Pear"):
        text = told(BOOK, at(ending, GUILT[guilty]))
        assert [name for name in FITS if name in text] == [guilty]
    cut = go(at("E116", GUILT[guilty]), "Grab for the hook", success=False)
    fled = go(cut, "Throw yourself out of the door", "Vault the hedge", "Down to the river")
    end = go(fled, "Force the arm onto the block", "Stay awake")
    assert f"{guilty} confess" in told(BOOK, end)


def test_every_death_on_the_way_has_words_of_its_own():
    for passage in PASSAGES:
        for choice in passage.choices:
            for success in (True, False):
                after = engine.follow(BOOK, at(passage.name, vigor=1), choice, success, seeded(0))
                if after.ending == "death" and not engine.ending_found(BOOK, after):
                    assert not (choice.trial and success), f"{after.passage} follows a passed test"
                    assert not told(BOOK, after).endswith(BOOK.dying), after.passage


@pytest.mark.parametrize("vigor", range(1, 6))
def test_a_passed_test_never_kills(vigor):
    for passage in PASSAGES:
        for choice in (choice for choice in passage.choices if choice.trial):
            assert engine.follow(BOOK, at(passage.name, vigor=vigor), choice).hero.alive


@pytest.mark.parametrize(
    ("passage", "label", "success", "survival"),
    [
        ("E174", "Take the fork for the tinker", True, "round your neck"),
        ("E169", "Dive between the paddles", False, "on the far side"),
        ("E161", "Go for the key", False, "begins to get up"),
    ],
)
def test_a_page_that_kills_does_not_tell_of_survival(passage, label, success, survival):
    assert survival in told(BOOK, go(at(passage), label, success=success))
    assert survival not in told(BOOK, go(at(passage, vigor=1), label, success=success))


@pytest.mark.parametrize(
    ("passage", "label", "words"),
    [
        ("E129", "Put her down the trapdoor", "your shoulder into her"),
        ("E129", "Look at her in the mirror", "The mirror"),
        ("E129", "Dry her, as you did the others", "the shawl"),
        ("E92", "Break your own nose", "your own nose go"),
        ("E150", "Meet it in the gap", "wedged in the gap"),
        ("E150", "Vault the hedge", "You go over"),
    ],
)
def test_a_page_follows_from_its_choice(passage, label, words):
    assert words in told(BOOK, go(at(passage, items=("MDI",), tags=("Thinned ranks",)), label))


def test_the_book_knows_what_the_hero_carries():
    assert "Find a clapper" in told(BOOK, at("E71"))
    assert "Find a clapper" not in told(BOOK, at("E71", items=("Clapper",)))
    for passage in ("Start", "E72"):
        assert "mirror" in told(BOOK, at(passage, items=("MDI",)))
        assert "mirror" not in told(BOOK, at(passage))


@pytest.mark.parametrize(
    ("passage", "label", "held", "news"),
    [
        (
            "E59",
            "Put your ear to the cuttings",
            {"tags": ("Her true words",)},
            "until you are sure",
        ),
        ("E80", "Light the candle and kneel", {"tags": ("Her true words",)}, "turns out"),
        ("E87", "Tip out the basins as you pass", {"items": ("Red cap",)}, "keep the last cap"),
    ],
)
def test_what_a_hero_already_has_is_not_told_as_news(passage, label, held, news):
    assert news in told(BOOK, go(at(passage), label))
    assert news not in told(BOOK, go(at(passage, **held), label))


def test_a_returning_reader_can_cut_both_interviews_short_and_lose_no_notes():
    again = replace(at("Dreamed knife"), memory=Memory(returning=True))
    hives = go(again, "Up to the cloister")
    assert len(told(BOOK, hives)) < len(told(BOOK, at("E38"))) * 2 / 3
    out = go(hives, "Ask the way, and get on", "The night stair", "The library", "Ask the way out")
    assert out.passage == "E160" and {"Notes on Dunnock", "Notes on Garrow"} <= set(out.hero.tags)


def test_a_returning_reader_can_be_in_the_cloister_in_three_presses():
    hero = new_hero("Nine", CLASSES[0])
    first, again = engine.begin(BOOK, hero), engine.begin(BOOK, hero, returning=True)
    assert len(told(BOOK, again)) < len(told(BOOK, first))
    way = ("Get up: you know the way out", "Fetch the knife they dropped", "Up to the cloister")
    assert way[0] not in [choice.label for choice in engine.open_choices(BOOK, first)]
    assert go(again, *way).passage == "E38"


@pytest.mark.parametrize(
    ("name", "way"),
    [
        ("Soldier", ("Find out what is clinking", "Take it off")),
        ("Pilgrim", ("Find out what is in your boot", "Keep the vow")),
    ],
)
def test_a_slow_class_can_trade_vigor_for_dex_once_on_waking_or_at_the_hives(name, way):
    hero = new_hero("Nine", CLASS_NAMED[name])
    awake = go(engine.begin(BOOK, hero), "Examine the binding")
    light = go(awake, *way, "Sit up")
    assert (light.hero.vigor, light.passage) == (hero.vigor - 2, "E5")
    assert (chance(hero, "Dex", 4), chance(light.hero, "Dex", 4)) == (0, 1)
    hives = "Snatch the light and run", "Follow the draught", "The stair", "Rush it"
    again = go(light, *hives, "Out into the air")
    assert way[0] not in [choice.label for choice in engine.open_choices(BOOK, again)]
    late = go(awake, "Sit up", *hives, "Out into the air", *way, "Sit down with the monk")
    assert late.passage == "E39" and chance(late.hero, "Dex", 4) == 1


@pytest.mark.parametrize(
    ("passage", "ending"),
    [
        ("E116", "A Clean Cut"),
        ("E127", "The Passing Bell"),
        ("E137", "Under New Management"),
        ("E138", "Under New Management"),
        ("E148", "Two Kinds of Pear"),
        ("E150", "One Sleeve Pinned"),
    ],
)
def test_xp_buys_a_way_past_a_test_on_the_road_to_each_good_ending(passage, ending):
    assert not any("XP" in each.label for each in engine.open_choices(BOOK, at(passage, xp=3)))
    (favour,) = (e for e in engine.open_choices(BOOK, at(passage, xp=4)) if "(4 XP)" in e.label)
    reading = go(at(passage, xp=4), favour.label)
    assert (favour.trial, reading.hero.xp) == (None, 0)
    while not reading.ending:
        reading = go(reading, engine.open_choices(BOOK, reading)[0].label)
    assert reading.passage == ending


def test_a_reader_on_any_page_of_the_first_edition_goes_on_to_its_culprit():
    """Their sheet has no hidden tags, so nothing says which places they have seen."""
    everything = {
        "items": ("WPN", "MDI", "Clapper", "Red cap"),
        "tags": (LEFT, CLOVES, "Her true words", "Hask owes you", "Margery", "Thinned ranks"),
    }
    # The first edition went by these stages, one place in each of the two that have three.
    stages = [range(45, 65), range(65, 80), range(80, 99), [99, *range(155, 161)]]
    stage_of = {f"E{number}": place for place, each in enumerate(stages) for number in each}
    for seed, (name, sheet) in enumerate(product(FIRST_EDITION, ({}, everything))):
        old = at(name, vigor=30, **sheet)
        assert engine.resume(BOOK, old) is old
        assert told(BOOK, old), name
        run = list(pages(read_at_random(seed, old)))
        assert run[-1].ending, name
        assert culprit(run[-1]) == "Dunnock"
        assert TALL not in run[-1].hero.tags
        if name in stage_of:
            went = [stage_of[each.passage] for each in run if each.passage in stage_of]
            assert went == sorted(went), name
            entered = [stage_of[each.passage] for each in run[1:] if each.passage in PLACES]
            assert stage_of[name] not in entered, name


def test_every_test_item_and_tag_of_the_rules_is_in_the_book():
    assert {choice.trial.stat for choice in CHOICES if choice.trial} == {"Hit", "Dex", "Wit"}
    gained = {effect.name or effect.kind for effect in EFFECTS if effect.verb == "Gain"}
    assert gained >= {"WPN", "SHD", "PFS", "SFKC", "MDI", "WARD", "KARMA", "XP", "Vigor"}
    assert {gate.name or gate.kind for gate in GATES} >= {"MDI", "WCF1", "WARD", "KARMA"}


def test_whatever_a_hero_finds_or_starts_with_opens_a_gate_or_has_a_rule():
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


def test_the_recorded_plays_hold_every_ending_and_every_victory_for_every_class():
    assert {play["ending"] for play in PLAYS} == {passage.name for passage in BOOK.endings}
    won = {(play["class"], play["ending"]) for play in PLAYS}
    assert won >= set(product(CLASS_NAMED, VICTORIES))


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
    for seed, run in enumerate(runs()):
        for reading in run:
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
    # Few of them bring clues and a favour to the right suspect, so some more start at the lodge.
    for seed, guilty in enumerate([*FITS] * 50):
        lodge = at("E107", GUILT[guilty], tags=("Hask owes you", *sorted(FITS[guilty])))
        read |= {reading.passage for reading in read_at_random(seed, lodge)}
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
    """Keep the first random play to reach each ending, and each class's to each Victory."""
    wanted = {passage.name for passage in BOOK.endings} | set(product(CLASS_NAMED, VICTORIES))
    lines = []
    plays = (play for play in map(random_play, range(100_000)) if play["ending"])
    while wanted:
        play = next(plays)
        shown = {play["ending"], (play["class"], play["ending"])}
        if shown & wanted:
            wanted -= shown
            lines.append(json.dumps(play))
    RECORDED.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


if __name__ == "__main__":
    record()
