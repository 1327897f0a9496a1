"""A story that Twine has published or archived as HTML, written out as Twee."""

import json
import re
from bisect import bisect_right
from contextlib import suppress
from html.parser import HTMLParser
from typing import NamedTuple

from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.text import clean, clean_lines, find, listed, shorten

_HTML = re.compile(r"\s*+<")
_STORY = re.compile(r"<tw-storydata\b|<div id=[\"']?store-?area", re.IGNORECASE)
_TITLES_NAMED = 8
_TWINE_1 = {"n": "\n", "t": " ", "s": "\\"}  # what it writes after a backslash


class _Passage(NamedTuple):
    line: int
    name: str
    tags: str
    text: list[str]


class Twee(NamedTuple):
    text: str
    starts: list[int]  # the line of each header in `text`
    passages: list[_Passage]

    def place(self, line: int) -> tuple[int, str]:
        """For a line of the Twee: where its passage starts in the HTML, and that passage's name."""
        passage = self.passages[max(bisect_right(self.starts, line) - 1, 0)]
        return passage.line, passage.name


def is_published(source: str) -> bool:
    return bool(_HTML.match(source) and _STORY.search(source))


def one_story(source: str, title: str) -> str:
    """An archive cut down to the story of this title, which keeps its lines' numbers."""
    source = clean_lines(source)
    if not is_published(source) or not (reader := _read(source)).stories:
        raise Refusal(
            tr("A title picks one story from a Twine archive; leave it out for this file.")
        )
    missing = tr(
        "That file has no story called “{title}”; pick {titles}.",
        title=shorten(title),
        titles=_titles(reader, "or"),
    )
    place = find(title, range(len(reader.stories)), missing, lambda n: _title(reader.stories[n]))
    lines = [0, *(found.end() for found in re.finditer("\n", source))]
    starts = [*(lines[line - 1] + column for line, column in reader.starts), len(source)]
    return "\n" * (reader.starts[place][0] - 1) + source[starts[place] : starts[place + 1]]


def _read(source: str) -> "_Reader":
    reader = _Reader()
    # Never closed, as that would read an unfinished tag again from each of its characters.
    with suppress(AssertionError):  # the parser's answer to a broken <![ section
        reader.feed(source)
    return reader


def _title(story: dict[str, str]) -> str:
    return clean(story.get("name", ""))


def _titles(reader: "_Reader", last: str) -> str:
    names = [f"“{shorten(_title(story))}”" for story in reader.stories[:_TITLES_NAMED]]
    more = len(reader.stories) - len(names)
    return listed([*names, tr("{n} more", n=more)] if more else names, last)


def as_twee(source: str) -> Twee:
    reader = _read(clean_lines(source))
    if len(reader.stories) > 1:
        raise Refusal(
            tr(
                "That archive holds {count} stories, {titles}; pick one with the “title” option.",
                count=len(reader.stories),
                titles=_titles(reader, "and"),
            )
        )
    if not reader.pids or reader.inside or reader.unfinished:
        raise Refusal(
            tr("That published Twine story has no passages, or is cut short; publish it again.")
        )
    passages = reader.passages
    for story in reader.stories:
        start = reader.pids.get(story.get("startnode", ""))
        data = json.dumps({"start": start, "format": story.get("format")})
        passages = [each for each in passages if each.name not in ("StoryTitle", "StoryData")]
        passages.append(_Passage(reader.line, "StoryTitle", "", [story.get("name", "")]))
        passages.append(_Passage(reader.line, "StoryData", "", [data]))
    rows: list[str] = []
    starts = []
    for passage in passages:
        starts.append(len(rows) + 1)
        rows.append(f":: {_escaped(passage.name)} [{_escaped(clean(passage.tags))}]")
        text = "".join(passage.text)
        if not reader.stories:
            text = re.sub(r"\\([nts])", lambda found: _TWINE_1[found[1]], text)
        rows += [f"\\{row}" if row[:2] == "::" else row for row in clean_lines(text).split("\n")]
    return Twee("\n".join(rows), starts, passages)


def _escaped(words: str) -> str:
    return re.sub(r"[\\\[\]{}]|\A | \Z", r"\\\g<0>", clean_lines(words).replace("\n", " "))


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.stories: list[dict[str, str]] = []  # the attributes of each; Twine 1 has none
        self.starts: list[tuple[int, int]] = []  # the line and column of each
        self.passages: list[_Passage] = []
        self.pids: dict[str, str] = {}
        self.inside = ""  # the element whose text is being kept
        self.unfinished = False
        self.line = 1

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        said = {name: value or "" for name, value in attrs}
        name, tags = said.get("tiddler", said.get("name", "")), said.get("tags", "")
        if tag == "tw-storydata":
            self.stories.append(said)
            self.starts.append(self.getpos())
            self.line, self.unfinished = self.getpos()[0], True
            return
        if tag == "tw-passagedata" or (tag == "div" and "tiddler" in said):
            self.pids[said.get("pid", name)] = name
        elif tag in ("style", "script") and self.unfinished:
            name, tags = f"Story {tag}", "stylesheet" if tag == "style" else "script"
        else:
            return
        self.inside = tag
        self.passages.append(_Passage(self.getpos()[0], name, tags, []))
        limits.up_to(
            len(self.passages),
            limits.PASSAGES,
            "The limit is {limit} passages in a book; split it in two.",
        )

    def handle_endtag(self, tag: str) -> None:
        if tag == self.inside:
            self.inside = ""
        elif tag == "tw-storydata":
            self.unfinished = False

    def handle_data(self, data: str) -> None:
        if self.inside:
            self.passages[-1].text.append(data)
