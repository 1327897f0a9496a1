import msgspec
import pytest

from rules.book import engine
from rules.book.check import check
from rules.book.engine import Reading
from rules.gamebook.effects import Change
from rules.gamebook.hero import Hero
from rules.gamebook.tests import AUTO, STOP, Move
from rules.refusal import Refusal
from tests.books import CELLAR, sound
from tests.dice import Scripted

END = "\n:: End [victory]"
ASH = Hero("Ash", hit=1, dex=2, wit=1, vigor=5)


def ash(**fields):
    return msgspec.structs.replace(ASH, **fields)


def stored(reading):
    again = msgspec.json.decode(msgspec.json.encode(reading), type=Reading)
    assert again == reading
    return again


def labels(book, reading):
    return [choice.label for choice in engine.open_choices(book, reading)]


def take(book, reading, label, *faces, pfs=False):
    (choice,) = (each for each in engine.open_choices(book, reading) if each.label == label)
    dice = Scripted(*faces)
    reading = engine.take(book, stored(reading), choice.key, dice, pfs)
    assert not dice.faces
    return stored(reading)


def test_the_authors_example_plays_to_both_endings():
    book, faults = check(CELLAR)
    assert faults == []
    start = engine.begin(book, ash(vigor=8))
    assert start.changes == (Change("KEY", 0, 1, "item"), Change("XP", 0, 2))
    shrine = take(book, start, "Unlock the hatch")
    shrine = take(book, take(book, shrine, "Swear to come back"), "Rise")
    assert labels(book, shrine) == ["Climb"]
    end = take(book, take(book, shrine, "Climb"), "Go on")
    assert (end.waiting, end.ending, end.hero.ward) == (None, "survival", 1)
    assert engine.ending_found(book, end).name == "E101"

    guilty = take(book, take(book, take(book, start, "Take the stairs"), "Fight", 4), "Fight", 5)
    assert labels(book, guilty) == ["Something answers"]
    end = take(book, guilty, "Something answers")
    assert (end.ending, end.hero.alive, labels(book, end)) == ("death", False, [])


@pytest.mark.parametrize(
    ("gates", "hero", "opens"),
    [
        ("[Item mdi]", ash(items=("MDI",)), True),
        ("[Item MDI]", ash(tags=("MDI",)), False),
        ("[No Tag WCF1]", ash(tags=("WCF1",)), False),
        ("[Vigor 5+]", ASH, True),
        ("[Vigor 6+]", ASH, False),
        ("[No Tag WARD]", ASH, True),
        ("[XP 1+] [WARD 1+]", ash(xp=1), False),
        ("[XP 1+] [WARD 1+]", ash(xp=1, ward=1), True),
    ],
)
def test_gates(gates, hero, opens):
    book = sound(f":: Start\n{gates} [[Gated->End]]\n[[End]]{END}")
    assert ("Gated" in labels(book, engine.begin(book, hero))) == opens


def test_a_choice_behind_either_of_two_gates_shows_once():
    book = sound(f":: Start\n[XP 1+] [[A->End]]\n[WARD 1+] [[A->End]]\n[[End]]{END}")
    assert labels(book, engine.begin(book, ash(xp=1, ward=1))) == ["A", "End"]


def test_a_shut_choice_cannot_be_taken_by_its_key():
    book = sound(f":: Start\n[XP 1+] [[A->End]]\n[[End]]{END}")
    key = book.passages["Start"].choices[0].key
    assert engine.take(book, engine.begin(book, ASH), key, Scripted()).passage == "Start"


def test_effects_run_in_order_and_stop_at_death_even_in_a_victory():
    book = sound(":: Start [victory]\n[Gain 1 XP] [Lose 5 Vigor] [Gain 9 Vigor] [Gain 1 XP]")
    reading = engine.begin(book, ASH)
    assert reading.changes == (Change("XP", 0, 1), Change("Vigor", 5, 0))
    assert (reading.ending, engine.ending_found(book, reading)) == ("death", None)


BITE = f":: Start\n[Gain 1 KARMA] [Lose 6 Vigor living] [Gain 1 XP]\n[[End]]{END}"


def test_sfkc_is_offered_after_shd_and_before_death():
    book = sound(BITE)
    paused = stored(engine.begin(book, ash(items=("SHD", "SFKC"))))
    assert (paused.waiting, paused.hero.vigor, labels(book, paused)) == ("sfkc", 5, [])
    saved = engine.use_sfkc(book, paused)
    assert saved.hero == ash(vigor=1, xp=1, items=("SHD",))
    assert [each.what for each in saved.changes] == [
        "KARMA",
        "SFKC",
        "Vigor",
        "KARMA",
        "Vigor",
        "XP",
    ]
    assert saved.waiting == "choice"
    dead = engine.refuse_sfkc(book, paused)
    assert (dead.ending, dead.hero.xp) == ("death", 0)


@pytest.mark.parametrize(("vigor", "waiting"), [(5, None), (7, "choice")])
def test_sfkc_is_not_offered_when_it_would_change_nothing(vigor, waiting):
    assert engine.begin(sound(BITE), ash(vigor=vigor, items=("SFKC",))).waiting == waiting


def test_sfkc_is_not_offered_in_a_death_ending():
    book = sound(":: Start [death]\n[Lose 5 Vigor]")
    reading = engine.begin(book, ash(items=("SFKC",)))
    assert reading.ending == "death"
    with pytest.raises(Refusal, match="story is over"):
        engine.use_sfkc(book, reading)


PUZZLE = f":: Start\n[Wit @ 2] [[Think->End]] else [[Lost]]\n:: Lost [death]{END}"


def test_a_wit_test_waits_for_moves_and_cannot_be_rolled_again():
    book = sound(PUZZLE)
    reading = take(book, engine.begin(book, ASH), "Think", 1, 5)
    assert (reading.waiting, reading.passage) == ("test", "Start")
    assert engine.resume(book, reading) == reading
    with pytest.raises(Refusal, match="finish the test"):
        engine.take(book, reading, reading.choice.key, Scripted())
    won = engine.play(book, reading, Move("flip", 5), Scripted())
    assert (won.ending, won.test.faces) == ("victory", (1, 2))
    assert engine.play(book, reading, STOP, Scripted()).passage == "Lost"


def test_pfs_is_paid_for_and_shown():
    book = sound(PUZZLE.replace("Wit @ 2", "Dex @ 4"))
    start = engine.begin(book, ash(ward=1, items=("PFS",)))
    assert take(book, start, "Think").ending == "death"
    won = take(book, start, "Think", pfs=True)
    assert won.ending == "victory"
    assert won.changes == (Change("PFS", 1, 0, "item"), Change("WARD", 1, 0))


def test_wcf1_returns_only_after_a_passage_with_no_hit_test():
    book = sound(f"""
:: Start
[Hit @ 6] [[Fight->End]] else [[Second]]
:: Second
[Hit @ 6] [[Fight->End]] else [[Rest]]
:: Rest
[[Start]]{END}""")
    reading = take(book, engine.begin(book, ash(tags=("WCF1",))), "Fight", 1)
    reading = engine.play(book, reading, AUTO, Scripted(2))
    reading = take(book, reading, "Fight", 1)
    assert (reading.passage, reading.waiting) == ("Rest", "choice")
    assert take(book, take(book, reading, "Start"), "Fight", 1).waiting == "test"


ESCAPE = ":: Start [checkpoint]\n[Gain 1 XP]\n[[Out]]\n:: Out\n[Gain 1 WARD]\n[[End]]" + END


@pytest.mark.parametrize(
    ("hero", "copied"), [(ash(xp=4), False), (ash(xp=5), True), (ash(vigor=6), True)]
)
def test_the_checkpoint_copies_a_hero_after_its_effects(hero, copied):
    reading = engine.begin(sound(ESCAPE), hero)
    assert reading.photocopied == copied
    assert (reading.copy and reading.copy.hero) == (reading.hero if copied else None)


def test_sfkc_at_the_checkpoint_can_earn_the_copy():
    book = sound(ESCAPE)
    assert engine.use_sfkc(book, engine.begin(book, ash(items=("SFKC",)))).copy.hero.vigor == 6


def test_a_restart_follows_the_checkpoints_link_and_the_copy_is_kept():
    book = sound(ESCAPE)
    copy = take(book, engine.begin(book, ash(vigor=6)), "Out").copy
    again = engine.restart(book, copy)
    assert (again.passage, again.hero, again.copy) == ("Out", ash(vigor=6, xp=1, ward=1), copy)
    assert engine.begin(book, ASH, copy).copy == copy
    assert engine.begin(book, ash(vigor=9), copy).copy.hero.vigor == 9
    assert engine.restart(sound(PUZZLE), copy).passage == "Start"


FIRST = f":: Start\n[[Hall]]\n:: Hall\n[Gain 1 XP]\n[[Well]]\n:: Well\n[[Drink->End]]{END}"


@pytest.fixture
def at_the_well():
    book = sound(FIRST)
    reading = take(book, take(book, engine.begin(book, ASH), "Hall"), "Well")
    return reading, engine.open_choices(book, reading)[0].key


def test_an_old_button_keeps_its_meaning_in_a_new_edition(at_the_well):
    reading, key = at_the_well
    book = sound(FIRST.replace("[[Drink", "New words.\n[[Back->Hall]]\n[[Drink"))
    assert engine.resume(book, reading) == reading
    assert engine.take(book, reading, key, Scripted()).ending == "victory"


@pytest.mark.parametrize(
    ("edition", "passage", "ending"),
    [
        (FIRST.replace("Drink", "Jump"), "Well", None),
        (FIRST.replace("Well", "WELL").replace("Drink", "Jump"), "WELL", None),
        (FIRST.replace("Well", "Pond"), "Hall", None),
        (f':: StoryData\n{{"start": "New"}}\n:: New\n[Gain 1 XP]\n[[End]]{END}', "New", None),
        (":: Start\n[[Well]]\n:: Well [survival]", "Well", "survival"),
    ],
)
def test_a_new_edition_strands_nobody_and_repeats_no_effect(at_the_well, edition, passage, ending):
    reading, key = at_the_well
    book = sound(edition)
    after = engine.take(book, reading, key, Scripted())
    assert (after.passage, after.ending, after.revised) == (passage, ending, True)
    assert after.hero == reading.hero
    assert ending or labels(book, after)


def test_a_test_and_an_offer_outlive_their_passages():
    old, new = sound(PUZZLE), sound(f":: Start\n[[End]]{END}")
    testing = take(old, engine.begin(old, ASH), "Think", 1, 5)
    assert engine.play(new, testing, AUTO, Scripted()).ending == "victory"
    assert labels(new, engine.play(new, testing, STOP, Scripted())) == ["End"]
    paused = engine.begin(sound(BITE), ash(vigor=6, items=("SFKC",)))
    assert engine.use_sfkc(new, engine.resume(new, paused)).hero == ash(vigor=1, xp=1)
