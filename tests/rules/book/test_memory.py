"""Gated lines, counters, rolls, fights, riddles and words for dying."""

import msgspec
import pytest

from rules.book import engine, prose, riddles
from rules.book.book import Choice
from rules.book.check import check
from rules.book.emphasis import BOLD, ITALIC
from rules.book.marks import read_mark
from rules.book.warnings import warnings
from rules.gamebook.tests import AUTO
from tests.books import FAIR, faults_of, sound
from tests.dice import Scripted
from tests.rules.book.test_engine import END, ash, labels, stored, take
from tests.rules.book.test_odds import victory


def first_page(story, *faces, **fields):
    book = sound(f":: Start\n{story}{END}")
    return book, stored(engine.begin(book, ash(**fields), dice=Scripted(*faces)))


def test_the_fair_has_twelve_passages_and_nothing_to_mend():
    book, faults = check(FAIR)
    assert (len(book.passages), faults, warnings(book)) == (12, [], [])


@pytest.mark.parametrize(
    "mark",
    [
        "Gain 10 Gold",
        "Lose 1d6 Gold",
        "Gain 2d6+1 Lamp oil",
        "Lose 1d3 Vigor living",
        "Gold 5+",
        "Gold under 5",
        "Vigor under 3",
        "Class Druid or Monk",
        "No Class Thief",
        "Roll 1-3",
        "Roll 6",
        "Once",
        "Else",
        "Not Returning",
        "Dying",
        "Round lost",
        "Wins 3",
        "Answer echo, voice",
        "Gain 1 Écu",
    ],
)
def test_a_mark_prints_as_it_is_written_whatever_its_case(mark):
    assert str(read_mark(mark)) == mark
    assert str(read_mark(mark.upper())).lower() == mark.lower()


def test_a_gate_sees_the_lines_above_it_and_else_takes_the_first_that_holds():
    book, page = first_page(
        "[Gain 3 Gold]\n[Vigor 9+] Rich. [Gain 1 XP]\n[Else] [Gold 3+] Fair. [Lose 9 Gold]\n"
        "[Else] Poor.\n\n[Gold under 1] Broke.\n[Class Druid] Moss.\n[[End]]"
    )
    assert (prose.told(book, page), page.hero.xp) == ("Fair.\n\nBroke.", 0)


def test_once_is_spent_by_showing_a_line_or_taking_a_choice():
    book, page = first_page(
        "[Once] New. [Gain 1 XP]\n[Once] You may [[pray->Start]].\n[[Wait->Start]] [[End]]"
    )
    assert prose.told(book, page) == "New.\nYou may pray."
    page = take(book, page, "Wait")
    assert (prose.told(book, page), page.hero.xp) == ("You may pray.", 1)
    page = take(book, page, "pray")
    assert (prose.told(book, page), labels(book, page)) == ("", ["Wait", "End"])


def test_what_is_hidden_is_not_in_the_stored_reading_and_the_photocopy_keeps_it():
    book, page = first_page(
        "[Roll 1d6 hidden]\n[Roll 1-3] [Gain Tag COOK] [Gain 1d4 Doubt]\n"
        "[Tag COOK] [Doubt 2+] [[On->Gate]]\n[[End]]\n"
        ":: Gate [checkpoint]\n[[Past]]\n:: Past\n[Tag cook] [Returning] Flour.\n[[End]]\n"
        ":: StoryGlossary\nHidden Tag COOK\nHidden Counter Doubt",
        *(3, 2),
        vigor=6,
    )
    assert page.changes == page.rolls == ()
    page = take(book, page, "On")
    assert not any(word in msgspec.json.encode(page) for word in (b"COOK", b"Doubt"))
    assert prose.told(book, take(book, page, "Past")) == ""
    assert prose.told(book, engine.restart(book, page.copy)) == "Flour."


@pytest.mark.parametrize(("face", "label"), [(3, "Low"), (4, "High")])
def test_a_roll_opens_one_branch(face, label):
    book, page = first_page("[Roll 1-3] [[Low->End]]\n[Roll 4+] [[High->End]]", face)
    assert (labels(book, page), page.rolls[0].faces) == ([label], (face,))


def test_a_new_edition_with_a_roll_and_gated_lines_strands_nobody():
    _, page = first_page("Old.\n[[End]]")
    book, _ = first_page("[Vigor 1+] New.\n[Roll 1-3] [[Low->End]]\n[Roll 4+] [[High->End]]", 6)
    assert (prose.told(book, page), labels(book, page)) == ("New.", ["Low"])


def test_a_fight_is_one_encounter_and_its_opening_runs_once():
    book, page = first_page(
        "A hound. [Gain 1 XP]\n[Round won] Yelp.\n[Round lost] Bite. [Lose 2 Vigor]\n"
        "[Wins 2] [Hit @ 5] [[Strike->End]]",
        tags=("WCF1",),
    )
    page = engine.play(book, take(book, page, "Strike", 1), AUTO, Scripted(5))
    assert (prose.told(book, page), page.won) == ("Yelp.", 1)
    page = take(book, page, "Strike", 1)
    assert (prose.told(book, page), page.hero.vigor, page.hero.xp) == ("Bite.", 3, 1)
    assert take(book, page, "Strike", 6).ending == "victory"


def test_wcf1_is_not_renewed_by_a_passage_that_leads_back_to_the_fight():
    story = "[Hit @ 6] [[Strike->End]] else [[Hurt]]\n:: Hurt\n[Lose 1 Vigor]\n[[Start]]"
    book, page = first_page(story, tags=("WCF1",))
    page = engine.play(book, take(book, page, "Strike", 1), AUTO, Scripted(2))
    for _ in range(3):
        page = take(book, take(book, page, "Start"), "Strike", 1)
        assert page.passage == "Hurt"


@pytest.mark.parametrize(
    ("more", "told"),
    [
        ("", "A fall.\nYou rise."),
        ("[Dying] You stay down.", "A fall.\n\nYou stay down."),
        (":: StoryDeath\nDark.", "A fall.\n\nDark."),
        ("[Dying] [XP 1+] Wasted.\n[Else] Down.\n:: StoryDeath\nDark.", "A fall.\n\nDown."),
    ],
)
def test_words_for_dying_take_the_place_of_the_rest(more, told):
    story = f"A fall. [Lose 1d6 Vigor]\nYou rise.\n[[End]]\n{more}"
    assert prose.told(*first_page(story, 5)) == told
    assert prose.told(*first_page(story, 4)) == "A fall.\nYou rise."


def test_the_lines_below_an_offer_of_sfkc_wait_for_it():
    book, page = first_page(
        "Ow. [Lose 1d6 Vigor]\n[Vigor under 2] Just. [Gain 2 Gold]\n[Dying] No.\n[[End]]",
        5,
        items=("SFKC",),
    )
    assert (page.waiting, prose.told(book, page), page.memory.counts) == ("sfkc", "Ow.", ())
    saved = engine.use_sfkc(book, page)
    assert (prose.told(book, saved), saved.memory.counts[0].value) == ("Ow.\nJust.", 2)
    assert prose.told(book, engine.refuse_sfkc(book, page)) == "Ow.\n\nNo."


@pytest.mark.parametrize(
    ("typed", "right"),
    [("ECHO!", True), ("It's an écho.", True), ("echoes", True), ("7", True), ("the", False)],
)
def test_a_riddle_takes_an_answer_as_people_type_it(typed, right):
    assert riddles.is_right(Choice("", "A", answers=("an echo", "seven")), typed) == right


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("**a** ''b'' *c* //d//", "<a< <b< /c/ /d/"),
        ("2 * 3 * 4, @#*$ing f*** \\*a\\*", "2 * 3 * 4, @#*$ing f*** *a*"),
        ("* * *", "* * *"),
    ],
)
def test_emphasis(typed, shown):
    told = prose.told(*first_page(f"{typed}\n[[End]]"))
    assert told.replace(BOLD, "<").replace(ITALIC, "/") == shown


@pytest.mark.parametrize(
    ("story", "chance"),
    [
        ("[Roll 1-2] [[Won]]\n[Roll 3-6] [[Lost]]", 1 / 3),
        ("[Gain 2d6 Gold]\n[Gold 11+] [[Won]]\n[Gold under 11] [[Lost]]", 3 / 36),
        ("[Answer echo] [[Won]] else [[Lost]]", 1 / 2),
        ("[Wins 2] [Hit @ 5] [[Won]] else [[Lost]]", 7 / 27),
        ("[Round lost] [Lose 2 Vigor]\n[Wins 2] [Hit @ 4] [[A]]\n:: A\n[[Won]] [[Lost]]", 1 / 4),
        ("[Once] [[Start]]\n[Class Thief] [[Won]]\n[[Lost]]", 0),
    ],
)
def test_the_chances_are_exact(story, chance):
    assert victory(story) == chance


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[Gold 5+] [[End]]", "never given"),
        ("[Gain 5 Gold] Hm. [Glod 5+] [[End]]", "write Gold if you meant that"),
        ("[Gain 5 Gold] Hm. [Gold 6+] [[End]]", "more than 5 Gold"),
        ("[Gain 5 Gold] [No Gold]", "[Gold under 5]"),
        ("[Gold > 5] Rich.", "[Gold 5+]"),
        ("[Gain 2 Vigr]", "write [Gain 2 Vigor]"),
        ("[Gain 2 Item KEY]", "not a mark"),
        ("[Gain 11d6 Gold]", "1 to 10 dice"),
        ("[Class Bard] La.", "no class of this book"),
        ("[Roll 5-7] Hm.", "rolls 1 to 6"),
        ("[Random] Hm.", "[Roll 1-3]"),
        ("[Onec] Hm.", "[Once]"),
        ("[Onse] Hm.", "[Once]"),
        ("[Sneaky] [[End]]", "not a mark"),
        ("[Once]", "nothing after it"),
        ("Hm. [Once] Hm.", "start of the line"),
        ("[Else] Hm.", "follows no gated line"),
        ("[Else] [[End]]", "use [Must]"),
        ("[Once] Hm. [Gain 1 XP] [[End]]", "a line of its own"),
        ("[Round won] Hm.", "no fight"),
        ("[Wins 2] [Hit @ 4] [[End]]", "cannot be lost"),
        ("[Wins 2] [[End]]", "needs a test"),
        ("[Answer echo] [[End]]", "needs an “else”"),
        ("[Dying] Oh.", "cannot happen here"),
    ],
)
def test_one_mistake_is_one_fault(line, cause):
    found = faults_of(f":: Start\n{line}\n[[On->End]]{END}")
    assert {number for number, _ in found} == {2}
    assert any(cause in text for _, text in found)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Hidden Item MDI", "shows on"), ("Tag MET: Hm.", "never given"), ("KEY", "cannot read")],
)
def test_faults_in_the_glossary(line, cause):
    ((number, text),) = faults_of(f":: StoryGlossary\n{line}\n:: Start [victory]")
    assert number == 2 and cause in text


@pytest.mark.parametrize(
    ("story", "cause"),
    [
        ("[Gain 1 XP]\n[[Start]]", "again and again"),
        ("[Once] [Gain 1 XP]\n[[Start]]", None),
        ("[Gain 1 XP] [Lose 1 Vigor]\n[[Start]]", None),
        ("[Gain 1 XP]\n[Once] [[Start]]", None),
        ("[Gain 1 Glod]", "No gate asks"),
        ("[No Tag MET] Hello. [Gain Tag MET]\n[Tag MET] Again.", "[Else]"),
    ],
)
def test_warnings(story, cause):
    found = warnings(sound(f":: Start\n{story}\n[[End]]{END}"))
    assert [cause in each.text for each in found] == ([True] if cause else [])
