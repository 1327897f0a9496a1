import argparse
import io
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bot.cli.book_commands import add_commands
from data.repositories import books
from rules.refusal import Refusal
from tests.books import AUTHORS_PAGE, CELLAR
from tests.rules.book.test_twine import published

SVG = "{http://www.w3.org/2000/svg}"
LOOP = ":: StoryTitle\nLoop\n:: Start\n[[Start]] [[A]] [[B]]\n:: A [victory]\n:: B [death]\n"


@pytest.fixture
def rushlight_book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(command, text, *options):
        if text is not None:
            Path("cellar.twee").write_text(text, encoding="utf-8")
        parser = argparse.ArgumentParser()
        add_commands(parser.add_subparsers())
        args = parser.parse_args(["book", command, "cellar.twee", *options])
        return args.run(args)

    return run


def words_of(path):
    return [text.text.strip() for text in ElementTree.parse(path).iter(f"{SVG}text") if text.text]


def test_check_prints_what_the_authors_page_shows(rushlight_book, capsys):
    assert rushlight_book("check", CELLAR) == 0
    shown = re.search(r"\$ rushlight book check cellar.twee\n(.*?)```", AUTHORS_PAGE, re.DOTALL)[1]
    out, err = capsys.readouterr()
    assert out.split()[: len(shown.split())] == shown.split()
    assert err == "", "no progress bar without a terminal"


def test_a_title_picks_a_story_from_an_archive(rushlight_book, capsys):
    archive = published(("A", "Wet.")) + published(("A", "Dry."), name="Sun")
    for command in "check", "map":
        assert rushlight_book(command, archive, "--title", "Sun") == 0
    assert "Sun: 1 passage" in capsys.readouterr().out


def test_check_says_when_it_samples(rushlight_book, capsys):
    assert rushlight_book("check", LOOP, "--plays", "50", "--seed", "7", "--xp", "3") == 0
    out = capsys.readouterr().out
    assert "Sampled: 50 plays for each class, with seed 7" in out
    assert "inherits 3 XP" in out


def test_faults_have_their_lines_and_exit_1(rushlight_book, capsys):
    assert rushlight_book("check", CELLAR.replace("Hit @ 5", "Wit @ 9")) == 1
    fault, total = capsys.readouterr().out.splitlines()
    assert fault.startswith("cellar.twee:11: [Wit @ 9] is impossible")
    assert total.startswith("1 fault. Check again")


def test_book_text_is_neither_markup_nor_escapes(rushlight_book, capsys):
    rushlight_book("check", CELLAR.replace("The Short Cellar", "[/b][red] :smile: \x1b[2J"))
    assert capsys.readouterr().out.startswith("[/b][red] :smile: \ufffd[2J: 7 passages")


@pytest.mark.parametrize(
    ("old", "new", "shown"), [("E101", "Ω1", b"  ?1"), ("->E2", "->Ω", b'no passage "?"')]
)
def test_an_ascii_console(rushlight_book, monkeypatch, old, new, shown):
    console = io.TextIOWrapper(io.BytesIO(), "ascii", write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    rushlight_book("check", CELLAR.replace(old, new))
    assert shown in console.buffer.getvalue()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("check", None), "cannot read cellar.twee"),
        (("check", CELLAR, "--xp", "-1"), "0 to 999 XP"),
        (("check", CELLAR, "--plays", "0"), "1 to 100,000 plays"),
        (("map", CELLAR, "-o", "cellar.twee"), "ends in .svg"),
        (("map", CELLAR, "-o", "nowhere/map.svg"), "cannot write"),
    ],
)
def test_refusals(rushlight_book, arguments, cause):
    with pytest.raises(Refusal, match=cause):
        rushlight_book(*arguments)


def test_the_map_marks_tests_gates_and_endings(rushlight_book):
    assert rushlight_book("map", CELLAR) == 0
    words = words_of("cellar.svg")
    assert {"The Short Cellar", "E100", "Hit @ 5", "failed", "Must", "KARMA 2+"} <= set(words)
    assert [words.count(kind) for kind in ("VICTORY", "SURVIVAL", "CHECKPOINT")] == [1, 2, 2]


def test_a_faulty_book_is_drawn_with_its_missing_passages(rushlight_book):
    assert rushlight_book("map", CELLAR.replace("->E2]]", "->Gone]] [[]]"), "-o", "m.svg") == 1
    assert {"Gone", "MISSING"} <= set(words_of("m.svg"))


@pytest.mark.parametrize(
    "text", ["<script>a</script>", '&amp; &#0; "b" <', "\\N \\G \\l \\", "😀é"]
)
def test_book_text_stays_text_in_the_map(rushlight_book, text):
    prose = text.replace("<", "\\<").replace("&", "\\&")  # or it would be read as HTML
    book = CELLAR.replace("The Short Cellar", text).replace("Daylight.", prose)
    rushlight_book("map", book.replace("Climb", text))
    assert words_of("cellar.svg").count(text) == 2
    assert not list(ElementTree.parse("cellar.svg").iter(f"{SVG}script"))


def test_adding_the_commands_imports_nothing_heavy():
    code = "import sys, bot.cli.book_commands; print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert not {"pygraphviz", "rich", "rules.book"} & set(loaded)


def test_without_pygraphviz_the_map_names_its_extra(rushlight_book, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(Refusal, match="“map” extra"):
        rushlight_book("map", CELLAR)


def test_with_no_file_the_shipped_adventure_is_checked(capsys):
    parser = argparse.ArgumentParser()
    add_commands(parser.add_subparsers())
    args = parser.parse_args(["book", "check", "--plays", "5"])
    assert args.run(args) == 0
    assert capsys.readouterr().out.startswith(f"{books.adventure().title}: ")
