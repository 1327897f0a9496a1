"""Stories as Twine's authors write and publish them."""

import re
from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.book import engine, prose, steps
from rules.book.check import examine
from rules.book.emphasis import BOLD, ITALIC
from rules.book.published import one_story
from rules.refusal import Refusal
from tests.books import faults_of, source
from tests.rules.book.test_parse import returns_or_refuses

END = "\n:: End\nDone."


def read(story):
    """The first page's words and choices, and the warnings."""
    book, faults, warnings = examine(source(story))
    assert faults == []
    page = engine.begin(book, steps.READER)
    told = prose.told(book, page).replace(BOLD, "*").replace(ITALIC, "_")
    labels = [choice.label for choice in engine.open_choices(book, page)]
    return told, labels, " ".join(warning.text for warning in warnings)


def published(*passages, name="Fog &amp; Rain"):
    body = "".join(
        f'<tw-passagedata pid="{pid}" name="{escape(title)}" tags="">{escape(text)}'
        "</tw-passagedata>"
        for pid, (title, text) in enumerate(passages, 1)
    )
    return (
        f'<tw-storydata name="{name}" startnode="1" format="Harlowe" hidden>'
        f'<style role="stylesheet">.spoiler {{ display: none }}</style>{body}</tw-storydata>'
    )


@pytest.mark.parametrize(
    ("typed", "shown", "note"),
    [
        ("A /* a\nnote */b /% c %/", "A\nb", "Comments"),
        ("A|secret)[The [old] butler.] b[Or the cook.](also|", "A b", "Hidden text"),
        ("A<script>if (a < b) $('[[x]]')</script>", "A", "Scripts"),
        ('A<div style="display: none">B<div>C</div>[[D]]</div>', "A", "Hidden text"),
        ("A<span hidden>B", "A", "Hidden text"),
        ("A@@display:none;B@@ @@color:red;C@@", "A C", "Hidden text"),
        ("<b>A</b> &amp; ''b'' //c// &lt;i&gt; &#91;Once]", "*A* & *b* _c_ <i> [Once]", ""),
        ("//A\nb//<br>c", "_A_\n_b_\nc", ""),
        ("(bg: red)[Blood.] (font: 'A')+(color: (rgb: 1, 2, 3))[Ink.]", "Blood. Ink.", "Styling"),
        ("A[img[cave.png]]<img src='data:image/png;base64," + "A" * 70_000 + "'>", "A", "Pictures"),
        ("Ask [[a friend->https://example.org]].", "Ask a friend.", "the web"),
        ("See http://a.example/b_c_ or http://d.example", None, ""),
        ("Oh, @#*$ing rats. I don`t and can`t. 1 < 2 > 0 (size: big) #1", None, ""),
        ("# Night\n* one\n`[[two]]`", "*Night*\n• one\n[[two]]", ""),
    ],
    ids=lambda text: str(text)[:20],
)
def test_no_markup_or_hidden_text_is_shown(typed, shown, note):
    told, labels, warnings = read(f":: Start\n[[End]]\n{typed}{END}")
    assert (told, labels) == (shown or typed, ["End"])
    assert note in warnings if note else not warnings


@pytest.mark.parametrize(
    "link",
    [
        '<a data-passage="End"><b>Left</b></a>',
        "<img data-passage=End alt=Left>",
        "(color: red)[[[Left->End]]]",
        "(t8n: 'dissolve')[[Left->End]]",
        "<center>''[[<i>Left</i>|End]]''</center>",
        '(link-goto: "Left", "End")',
        '(link: "Left")[(go-to: "End")]',
        '<<button "Left" "End">><</button>>',
    ],
)
def test_a_link_in_any_dress_is_a_choice(link):
    assert read(f":: Start\nA fork.\n{link}{END}")[:2] == ("A fork.", ["Left"])


@pytest.mark.parametrize(
    ("story", "endings", "heroless"),
    [
        ("[[A]]\n:: A\nOver.", ["A"], True),
        ("[[A]] [[B]]\n:: A\n[[Try again->Start]]\n:: B\n[[Back->Start]]", ["A"], True),
        ("[[A]] [[B]]\n:: A\n[[Play again->Start]]\n:: B\nOver.", ["A", "B"], True),
        ("[[A]]\n:: A\n[[B]]\n:: B\n[[A]]", [], True),
        ("[Gain 1 XP]\n[[A]]\n:: A\nOver.", ["A"], False),
        ("[[A]]\n:: A [death]\n[[Try again->Start]]", ["A"], False),
        ("[[A]] [[B]]\n:: A\n[[Try again->Start]]\n:: B [victory]", ["B"], False),
    ],
)
def test_endings_need_no_tag(story, endings, heroless):
    book, faults, _ = examine(source(f":: Start\n{story}"))
    assert (faults, list(book.ending_kinds), book.heroless) == ([], endings, heroless)


def test_what_stands_around_a_story_is_left_out_with_a_note():
    extras = ":: StoryCaption\n$gold\n:: Top [header]\nHello\n:: Draft\n[[Nowhere]]"
    warnings = read(f":: Start\n[[End]]{END}\n{extras}")[2]
    assert "special passages are left out, on lines 5 and 7" in warnings
    assert "“Draft”, so it is left out" in warnings


def test_variables_are_one_fault_with_their_lines_and_the_marks_to_use():
    story = ":: Start\n(set: $a to\n[1, [2]])\n[[End]]\n:: End\n(if: $a)[Yes]\n{now.day}"
    ((line, text),) = faults_of(story + '\n:: StoryData\n{"format": "Harlowe"}')
    assert line == 2 and "on lines 2, 6 and 7" in text
    assert "[Gain 5 Gold] to set" in text and "[Gold 5+] before a line" in text


def test_a_published_story_reads_as_its_twee_does():
    page = '<!DOCTYPE html>\n<script>"<tw-storydata>"</script>' + published(
        ("The {gate}", 'A & b<span class="spoiler">c</span>\n:: d\n[[On->Last]]'), ("Last", "<img>")
    )
    book, faults, warnings = examine(page)
    assert (faults, book.title, book.start) == ([], "Fog & Rain", "The {gate}")
    assert book.passages[book.start].text == "A & b\n:: d"
    assert "Pictures, sound and video are left out, in “Last”." in [w.text for w in warnings]
    (fault,) = examine(page.replace("On-&gt;Last", "Last]] [[Nope"))[1]
    assert fault.line == 2 and fault.text.startswith("In “The {gate}”: There is no passage “Nope”")


def test_twine_1():
    book, faults, _ = examine(
        '<html><div id="storeArea"><div tiddler="StoryTitle">Old</div>'
        '<div tiddler="Start" tags="">A\\nb\\sn</div></div>'
    )
    assert (faults, book.title, book.passages["Start"].text) == ([], "Old", "A\nb\\n")


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        (published(("A", "a")) + published(("A", "a"), name="B"), "holds 2 stories"),
        (published(("A", "a"), ("B", "b"))[:-20], "cut short"),
    ],
    ids=["archive", "cut"],
)
def test_html_that_is_not_one_whole_story_is_refused(page, cause):
    with pytest.raises(Refusal, match=cause):
        examine(page)


@pytest.mark.parametrize("gap", ["", "\r\n\r\n"])
@pytest.mark.parametrize("title", ["Fog & Rain", "Éclair", "Sun"])
def test_one_story_is_taken_from_an_archive_by_its_title(title, gap):
    names = ["Fog & Rain", "Éclair", "Sun"]
    archive = gap.join(published(("A", f"Of {name}."), name=escape(name)) for name in names)
    book, faults, _ = examine(one_story(archive, title.lower()))
    page = book.passages["A"]
    assert (faults, book.title, page.text) == ([], title, f"Of {title}.")
    (note,) = examine(one_story(archive, title))[2]
    assert note.line == 1 + names.index(title) * gap.count("\n")


@pytest.mark.parametrize(
    ("page", "cause"),
    [(published(("A", "a")), "no story called “Snow”; pick “Fog & Rain”"), (END, "leave it out")],
    ids=["archive", "twee"],
)
def test_a_title_that_picks_nothing_is_refused(page, cause):
    with pytest.raises(Refusal, match=cause):
        one_story(page, "Snow")


@pytest.mark.parametrize(
    ("story", "cause"),
    [
        ("Hi, ?name\n:: StoryInit\n<<script>>Template.add('name', f)<</script>>", "“?name” is"),
        ("[JavaScript]\nengine.extend(f)\n[continue]\n[slowly 9]\nHi", "“[slowly]” is"),
        ("<audio src=a.ogg></audio>", "nothing to read"),
    ],
)
def test_a_story_that_needs_its_scripts_or_sound_is_refused_with_that_cause(story, cause):
    ((_, text),) = faults_of(f":: Start\n{story}")
    assert cause in text


PIECES = st.sampled_from(
    [
        *'[]{}<>|`*_\\\n a"',
        *("[[Start]]", "[[", "]]", "->", "''", "//", "@@", "/*", "*/", "&#0;", "&#10;", "<![", "#"),
        *("<b>", "</b>", "<p hidden>", "</p>", "<a data-passage='Start'>", "</a>", "<br>"),
        *("(bg: red)", "|a)", "|a>", "(a|", "<script>", "[Once]", "[Else]", "[Dying]", "[Roll 2]"),
        *("[Lose 1d6 Vigor]", "[Gain 1 Gold]", "[Wins 2]", "[Hit @ 4]", "[Answer a]", " else "),
    ]
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(PIECES, max_size=25))
def test_any_markup_is_read_or_refused(pieces):
    returns_or_refuses(source(f":: Start\n{''.join(pieces)}"))
    returns_or_refuses(published(("Start", "".join(pieces))) + "".join(pieces))


def ways_out(text):
    """The words that each choice on the first page leads to."""
    book, faults, _ = examine(text)
    assert faults == []
    choices = engine.open_choices(book, engine.begin(book, steps.READER))
    return [book.find(choice.target).text for choice in choices]


@pytest.mark.parametrize(
    "names",
    [
        ["Go on", "GO ON", "go on"],
        ["Go on ", "Go on", " Go on", "Go  on", "Go on  "],
        ["Go on ", " Go on"],
        [" ", "  ", "End"],
    ],
    ids=repr,
)
@pytest.mark.parametrize("link", ["[[On->{}]]", "[[{}]]", '<a data-passage="{}">On</a>'])
def test_passages_differ_by_case_and_spacing_as_they_do_in_twine(names, link):
    ends = [(name, f"Ending {number}.") for number, name in enumerate(names)]
    passages = [("Start", "\n".join(map(link.format, names))), *ends]
    assert ways_out(published(*passages)) == [text for _, text in ends]

    def header(name):  # as Twine exports it
        return re.sub("^ +| +$", lambda spaces: "\\ " * len(spaces[0]), name)

    twee = "".join(f":: {header(name)} {{}}\n{text}\n" for name, text in passages)
    assert ways_out(source(twee)) == [text for _, text in ends]


def test_a_link_may_still_differ_from_the_only_passage_like_it():
    assert ways_out(published(("Start", "[[On -> go ON ]]"), ("Go on ", "Far."))) == ["Far."]
    ((_, fault),) = faults_of(":: Start\n[[go on]] [[Go on]] [[GO ON]]\n:: Go on\nA\n:: GO ON\nB")
    assert "no passage “go on”" in fault


def test_a_choice_taken_once_in_one_passage_is_open_in_its_lookalike():
    twin = "\n[Once] [[Rest->Start]]\n[[End]]\n"
    book, _, _ = examine(source(f":: Start\n[[Inn]] [[INN]]\n:: Inn{twin}:: INN{twin}{END}"))
    first, second = (book.passages[name].choices[0].gates[0] for name in ("Inn", "INN"))
    assert first.key != second.key


def test_colons_at_the_start_of_a_line_are_read_as_twine_escapes_them():
    assert read(f":: Start\n\\:\\: A sign\n[[End]]{END}")[0] == ":: A sign"
