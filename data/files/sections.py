"""A Markdown file as headings, each with its lines, and its prose as paragraphs."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from data.files import markdown_tables
from rules import limits
from rules.dungeon.key import QUOTE
from rules.refusal import Refusal
from rules.text import clean, clean_lines

BULLET = re.compile(r"(?:[-*+•‣◦–]|\d{1,3}[.)]) +")
MAP = "map"
"""What a fenced block of squares is marked as."""
BOLD = 7  # the level of a bold line, which may stand for a heading

_HEADING = re.compile(r" {0,3}(#{1,6})(?: +|(?<=##)(?=\w)|(?=[^\W\d]\w* \w))(?=\S)")
_BOLD = re.compile(r"(\*\*|__)([^*_]{1,120})\1:?")
_FENCE = re.compile(r" {0,3}(?:```|~~~)[`~]* *(\w*) *")
_RULE = re.compile(r"[-=*_ ]{3,}")
_COMMENT = re.compile(r"<!--.*?(-->|\Z)", re.DOTALL)
_CALLOUT = re.compile(r"\[!([\w -]*)\][+-]?")
_SAID = re.compile(r"(?i)read.?aloud|aloud|quote|cite|box(ed)?|description|players?")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?#?([^\[\]|]*)\]\]")
_SENTENCE_END = re.compile(r"[.!?:…。][\"”’')]?$")
_WRAPPED = 60  # a line this long is taken to run on, whatever it ends with


class Line(NamedTuple):
    number: int  # 0 in a form
    text: str


class Section(NamedTuple):
    level: int  # 0 before the first heading
    heading: Line
    lines: list[Line]


@contextmanager
def on_line(number: int) -> Iterator[None]:
    """Say where a refusal arose."""
    try:
        yield
    except Refusal as reason:
        raise Refusal(f"Line {number:,}: {reason}" if number else str(reason)) from None


def split(text: str) -> tuple[list[Section], list[Line]]:
    """The sections, and the lines of any map."""
    limits.at_most(text.count("\n"), limits.KEY_LINES, "lines in a key", "split it in two")
    lines = _COMMENT.sub(_blanked, clean_lines(text)).replace("\xa0", " ").split("\n")
    start = markdown_tables.front_matter(lines)
    sections, squares, in_map = [Section(0, Line(1, ""), [])], list[Line](), False
    for number, text in enumerate(map(str.rstrip, lines[start:]), start + 1):
        above = sections[-1].lines
        if len(text) > limits.DUNGEON_NOTES:
            with on_line(number):
                limits.at_most(len(text), limits.DUNGEON_NOTES, "characters in a line", "break it")
        if fence := _FENCE.fullmatch(text):
            in_map = fence[1].lower() == MAP
        elif in_map:
            squares += [Line(number, text)] if text else []
        elif found := _HEADING.match(text):
            heading = Line(number, plain(re.sub(r" #+$", "", text[found.end() :])))
            sections.append(Section(len(found[1]), heading, []))
        elif found := _BOLD.fullmatch(text):
            sections.append(Section(BOLD, Line(number, plain(found[2])), []))
        elif not _RULE.fullmatch(text):
            above.append(Line(number, text))
        elif _is_underlined(above, text):
            title = above.pop()
            level = 1 if "=" in text else 2
            sections.append(Section(level, Line(title.number, plain(title.text)), []))
        else:
            above.append(Line(number, ""))
    return sections, squares


def typed(text: str) -> list[Line]:
    """What was typed in a form."""
    return [Line(0, line.rstrip()) for line in text.split("\n")]


def unbulleted(text: str) -> str:
    return text[found.end() :] if (found := BULLET.match(text)) else text


def plain(text: str) -> str:
    """Without its styles and links. What is in [[double brackets]] stays so."""
    return clean(markdown_tables.plain(text))


def unlinked(text: str) -> str:
    return _WIKI_LINK.sub(r"\1", text)


def paragraphs(lines: Iterable[Line]) -> list[Line]:
    """Wrapped lines are joined. Each paragraph of a quotation starts with QUOTE.

    A quotation that is marked as a note to the referee, as in “> [!secret]”, is not one.
    """
    runs: list[tuple[int, str, list[str]]] = []  # a line's number, its mark, and its pieces
    mark, running = QUOTE, False
    for number, raw in lines:
        text = raw.lstrip()
        if quoted := text.startswith(">"):
            text = text.lstrip("> ")
            if callout := _CALLOUT.match(text):
                mark = QUOTE if _SAID.fullmatch(callout[1]) else ""
                text, running = "" if mark else text[callout.end() :].strip(), False
        else:
            mark = QUOTE
        own = mark if quoted else ""
        if running and text and _runs_on(runs[-1][2][-1], text, runs[-1][1], own, raw):
            runs[-1][2].append(text)
        elif text or (own and not (runs and runs[-1][1])):
            runs.append((number, own, [text]))
        running = bool(text)
    return [Line(number, mark + " ".join(pieces)) for number, mark, pieces in runs]


def _runs_on(last: str, text: str, mark: str, own: str, raw: str) -> bool:
    if BULLET.match(text) or text[0] in "|\\#" or last[0] in "|#" or (own and not mark):
        return False
    if not own and re.match(r"[*_]{0,2}\w+(?: \w+)?[*_]{0,2}:", text):  # a label
        return False
    unfinished = not _SENTENCE_END.search(last[-2:])
    if unfinished and (text[0].islower() or last.endswith(",")):
        return True
    if mark != own:  # what follows a quotation is the referee's
        return False
    return bool(own and len(last) >= _WRAPPED) or (not own and raw[0] == " ")


def _is_underlined(above: list[Line], rule: str) -> bool:
    alone = len(above) == 1 or (len(above) > 1 and not above[-2].text)
    text = above[-1].text if alone else ""
    titular = bool(text) and text[0] not in ">-*|" and len(text) <= limits.NAME and ":" not in text
    return titular and not rule.strip("=-") and not text.endswith(".")


def _blanked(comment: re.Match[str]) -> str:
    if not comment[1]:
        with on_line(comment.string.count("\n", 0, comment.start()) + 1):
            raise Refusal("A comment is never closed; end it with “-->”.")
    return "\n" * comment[0].count("\n")
