import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import limits
from rules.book.book import Book, Effect, Gate, Trial
from rules.book.check import check
from rules.book.marks import read_mark
from rules.book.parse import read_story
from rules.gamebook.classes import CLASSES
from rules.gamebook.creation import HeroClass
from rules.refusal import Refusal
from tests.books import CELLAR, faults_of, sound, source

END = "\n:: End [victory]\nDone.\n"
SIX = "\n".join(f"{name}: Hit 1, Dex 2, Wit 3, Vigor 4" for name in "ABCDEF")


def start(text):
    book, found = read_story(source(f":: Start\n{text}{END}"))
    assert found.faults == found.code == []
    return book.passages["Start"]


@pytest.mark.parametrize(
    ("typed", "mark"),
    [
        ("Hit @ 4", ("Hit", 4)),
        ("hit@4", ("Hit", 4)),
        (" DEX\xa0≥ 3 ", ("Dex", 3)),
        ("must", "Must"),
        ("Item KEY", Gate("Item", "KEY")),
        ("item “Iron key”", Gate("Item", "Iron key")),
        ("No Tag OATH", Gate("Tag", "OATH", absent=True)),
        ("no item KEY", Gate("Item", "KEY", absent=True)),
        ("KARMA 2+", Gate("KARMA", least=2)),
        ("XP ≥ 6", Gate("XP", least=6)),
        ("vigour>=6", Gate("Vigor", least=6)),
        ("ward 1 +", Gate("WARD")),
        ("Tag KARMA", Gate("KARMA")),
        ("No Tag WARD", Gate("WARD", absent=True)),
        ("Gain 2 XP", Effect("Gain", "XP", amount=2)),
        ("gain +1 Hit", Effect("Gain", "Hit")),
        ("Gain Tag karma", Effect("Gain", "KARMA")),
        ("Lose 3 Vigor living", Effect("Lose", "Vigor", amount=3, living=True)),
        ("LOSE ITEM Rope", Effect("Lose", "Item", "Rope")),
    ],
)
def test_marks(typed, mark):
    assert read_mark(typed) == mark
    if isinstance(mark, Gate | Effect):
        assert read_mark(str(mark)) == mark


@pytest.mark.parametrize(
    "line",
    [
        "[Gian 2 XP]",
        "[Loose Item KEY]",
        "[Gain two XP]",
        "[Gain KEY]",
        "[+2 XP]",
        "[Get Item KEY]",
        "[Gain 2 XP living]",
        "[Gain 1000 XP]",
        "[Gain 2 XP",
        "[Gain 2 XP]]",
        "[Luck @ 3] [[End]] else [[End]]",
        "[KARMA 2] [[End]]",
        "[Item A, Item B] [[End]]",
        "[Tag KARMA 2+] [[End]]",
        "[Item] [[End]]",
        "[Msut] [[End]]",
        "[Go->End]",
        "[[Go->End]",
        "[Go->End]]",
        "[[End]] [Item PFS]",
        "[Hit @ 4] [[End]]",
        "[Hit @ 4] [Dex @ 2] [[End]] else [[End]]",
        "[[End]] else [[End]]",
        "[Gain 1 XP] [[Pay->End]]",
        "  :: Indented",
    ],
)
def test_a_near_miss_is_one_fault_on_its_line(line):
    assert [number for number, _ in faults_of(f":: Start\nDark.\n{line}\n[[End]]{END}")] == [3]


@pytest.mark.parametrize(
    "prose",
    [
        "Hee [sic] came.",
        "[The rest is torn away]",
        "It costs $5 (note: cheap).",
        "a --> b",
        "<<Oi>>",
    ],
)
def test_prose_stays(prose):
    assert start(f"{prose}\n[[End]]").text == prose


def test_escapes_and_comments():
    passage = start("\\[Gain 2 XP] \\$gold\n<!-- [[Nowhere]]\n(set: $a) -->\\:: b\n[[End]]")
    assert (passage.text, passage.effects) == ("[Gain 2 XP] $gold\n\n\\:: b", ())
    assert passage.choices[0].line == 5
    assert start("\\:: b\n[[End]]").text == ":: b"


@pytest.mark.parametrize(
    "link", ["Go on->End", "Go on|End", "End<-Go on", " Go on -> end ", "Go on→END", "Go on–>End"]
)
def test_link_forms(link):
    (choice,) = start(f"[[{link}]]").choices
    assert (choice.label, choice.target) == ("Go on", "End")


def test_the_outermost_arrow_divides_a_link():
    assert [each.label for each in start("[[a->b->End]] [[End<-c<-d]]").choices] == ["a->b", "c<-d"]


def test_marks_leave_the_prose_and_a_link_in_a_sentence_leaves_its_words():
    passage = start("A coin [Gain 1 XP]. You may [[leave->End]].\n\n\n* [[A->End]] or [[B->End]]")
    assert passage.text == "A coin. You may leave."
    assert [choice.label for choice in passage.choices] == ["leave", "A", "B"]


def test_gates_and_a_test_belong_to_the_next_link():
    first, second = start(
        "[Must][Item A] [XP 2+] [Wit@3] [[X->End]] ELSE [[start]] [[End]]"
    ).choices
    assert first.gates == (Gate("Item", "A"), Gate("XP", least=2))
    assert (first.must, first.trial) == (True, Trial("Wit", 3, "Start"))
    assert (second.must, second.gates, second.trial) == (False, (), None)


def test_a_book_as_twine_exports_it():
    book = sound(r"""
        :: StoryData
        {
          "ifid": "00000000-0000-4000-8000-000000000000",
          "format": "Harlowe",
          "start": "The {odd} \\ door",
          "tag-colors": {"victory": "green"},
          "zoom": 1
        }

        :: StoryAuthor
        By Ann

        :: D'Arcy [Victory blue] {"position":"600,400","size":"100,100"}
        Home.

        :: The \{odd\} \\ door {"position":broken}
        [[Knock->d’arcy]]

        :: StoryScript [script]
        a[[0]] = $("<<b>>");

        :: StoryStylesheet [stylesheet]
        a[href] { color: red }
    """)
    assert (book.start, book.about) == ("The {odd} \\ door", "By Ann")
    assert list(book.passages) == ["D'Arcy", book.start]
    assert book.passages["D'Arcy"].ending == "victory"


def test_story_data_in_curly_quotes():
    assert sound(":: StoryData\n{“start”: “End”}" + END).start == "End"


def test_names_that_differ_only_in_hyphens_are_two_passages():
    book = sound(":: Start\n[[1-11]] [[11-1]]\n:: 1-11 [death]\n:: 11-1 [victory]")
    assert [choice.target for choice in book.passages["Start"].choices] == ["1-11", "11-1"]


@pytest.mark.parametrize(
    ("code", "named"),
    [
        ("(set: $gold to 5)", "“(set:)” is Harlowe"),
        ("(if: $key)[[[End]]]", "“(if:)” is Harlowe"),
        ('(dialog: "Hi")', "“(dialog:)” is Harlowe"),
        ("<<set $gold to 5>>", "“<<set>>” is SugarCube"),
        ("[[Go|End][$gold to 5]]", "“$gold” is Harlowe or SugarCube"),
        ("<%= s.gold %>", "“<%= %>” is Snowman"),
        ("[if gold > 2]", "“[if]” is Chapbook"),
        ("{embed passage: 'End'}", "“{embed passage}” is Chapbook"),
        ("gold: 5\n--", "“gold: 5” is Chapbook"),
    ],
)
def test_a_macro_is_named(code, named):
    ((line, text),) = faults_of(f":: Start\n{code}\n[[End]]{END}")
    assert line == 2
    assert text.startswith(named)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no passages"),
        ("Once upon a time", "no passages"),
        ('<!DOCTYPE html>\n<style>\n::selection {}</style><tw-storydata name="A">', "published"),
        (":: A\n" * (limits.PASSAGES + 1), "20,000 passages"),
    ],
    ids=["empty", "prose", "html", "long"],
)
def test_a_file_that_is_no_book_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        check(text)


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("a" * limits.PASSAGE_TEXT, "characters"),
        ("[[End]]\n" * limits.CHOICES, "choices"),
        ("[Gain 1 XP]" * (limits.EFFECTS + 1), "effects"),
        ("[XP 1+]" * (limits.EFFECTS + 1) + "[[End]]", "gates"),
    ],
    ids=lambda text: text[:10],
)
def test_limits_of_a_passage(text, what):
    ((line, problem),) = faults_of(f":: Start\n{text}\n[[End]]{END}")
    assert line == 1
    assert f"{what} and the limit is" in problem


def test_a_book_needs_a_title_and_a_start():
    title, beginning = read_story(END)[1].faults[::-1]
    assert "no title" in title.text
    assert "no passage “Start”" in beginning.text


def test_control_characters_never_reach_a_book():
    assert start("a\x1b[31m\x00\u202e\ud800\n[[End]]").text == "a\ufffd[31m\ufffd\ufffd"


def test_classes():
    assert sound(":: Start [victory]").classes == CLASSES
    table = SIX.replace("Vigor 4", "vigor 9, Tag WCF1, Item Oak staff.", 1)
    classes = sound(f":: Start [victory]\n:: Classes\n{table}").classes
    assert classes[0] == HeroClass("A", 1, 2, 3, 9, ("WCF1",), ("Oak staff",))
    assert classes[5] == HeroClass("F", 1, 2, 3, 4)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("A: Hit 1, ", "A: ", 3, "has no Hit"),
        ("A: ", "A: Luck 2, ", 3, "“Luck 2” cannot be part"),
        ("Vigor 4", "Vigor 0", 3, "start dead"),
        ("Hit 1", "Hit 31", 3, "limit is 30"),
        ("B:", "a:", 4, "already a class"),
        ("\nB", ", B", 2, "six lines"),
    ],
)
def test_faulty_classes(old, new, line, cause):
    first = faults_of(f":: Start [victory]\n:: Classes\n{SIX.replace(old, new, 1)}")[0]
    assert first[0] == line
    assert cause in first[1]


PIECES = st.one_of(
    st.text(max_size=4),
    st.sampled_from(
        [
            *"[]{}\\|@+:,\n “",
            *("[[", "]]", "->", "<-", "\n:: ", " else ", "<!--", "-->", "(if:", "9" * 5000),
            *("Start", "Classes", "StoryData", "Gain ", "Lose ", "Item ", "No ", "Tag ", "Must"),
            *("Hit", "Wit", "KARMA", "Vigor", " living", "0", "7", "[checkpoint]", "[death]"),
        ]
    ),
)


def returns_or_refuses(text):
    try:
        book, faults = check(text)
    except Refusal as refusal:
        assert str(refusal).endswith(".")
        return
    assert all(fault.line >= 1 and fault.text.endswith(".") for fault in faults)
    assert msgspec.json.decode(msgspec.json.encode(book), type=Book) == book


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(PIECES, max_size=40))
def test_any_text_is_read_or_refused(pieces):
    returns_or_refuses(":: " + "".join(pieces))


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.tuples(st.integers(0, len(CELLAR)), st.integers(0, 9), PIECES), max_size=6))
def test_any_damaged_book_is_read_or_refused(edits):
    text = CELLAR
    for place, cut, piece in edits:
        text = text[:place] + piece + text[place + cut :]
    returns_or_refuses(text)
