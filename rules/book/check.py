"""Every fault of a book: those in reading it, and those in its structure."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from rules.book import published
from rules.book.book import Book, Fault
from rules.book.endings import with_endings
from rules.book.parse import Found, read_story
from rules.book.structure import structural_faults
from rules.book.warnings import warnings
from rules.language import later, tr, trn
from rules.text import listed, shorten

_PLACES_NAMED = 12
_NOTHING_LEFT = later(
    "The story has nothing to read, once any scripts, pictures and hidden text are left out; "
    "write its words in its passages."
)
_LEFT_OUT = {
    "styling": later("Styling is left out, and its words are kept"),
    "comments": later("Comments are left out"),
    "scripts": later("Scripts and their buttons are left out"),
    "pictures": later("Pictures, sound and video are left out"),
    "hidden": later("Hidden text is left out"),
    "addresses": later("Links to the web are left as plain words"),
    "passages": later("Sidebars, headers and other special passages are left out"),
}
# The marks that do what a piece of code does, by the words in its name.
_INSTEAD = {
    r"\b(?:set|put|move|unset|run)\b|: \S": later(
        "[Gain Item KEY] or [Gain 5 Gold] to set a variable"
    ),
    r"\b(?:if|unless|else|elseif|switch)\b": later(
        "[Item KEY] or [Gold 5+] before a line to test one"
    ),
    r"\b(?:random|either)\b": later("[Roll 1-3] for chance"),
    r"\b(?:prompt|textbox|textarea|input)\b": later("[Answer echo] for a typed answer"),
    r"\b(?:visited|visits|history)\b": later("[Once] for a first visit"),
    r"\b(?:link|click|go-?to|button|a)\b": later("[[Go on->E2]] for a link"),
}


class Checked(NamedTuple):
    book: Book
    faults: list[Fault]  # only a book with none may be played
    warnings: list[Fault]  # with what was left out; for a book with no faults


class _Places(NamedTuple):
    names: list[str]
    passages: bool  # or else they are the numbers of lines


def check(source: str) -> tuple[Book, list[Fault]]:
    """The book, and its faults in order of line."""
    book, faults, _ = examine(source, warn=False)
    return book, faults


def examine(source: str, warn: bool = True) -> Checked:
    twee = published.as_twee(source) if published.is_published(source) else None
    book, found = read_story(twee.text if twee else source)
    passages = list(book.passages.values())
    starts = [passage.line for passage in passages]
    hiding = [fault.line for fault in found.faults if fault.hides]
    places = (bisect_right(starts, line) for line in hiding + [line for line, _, _ in found.code])
    unread = frozenset(passages[place - 1].name for place in places if place)
    notes: list[Fault] = []
    book = with_endings(book, unread, notes)

    def where(lines: Iterable[int]) -> _Places:
        """Line numbers, or passage names for published HTML, whose lines authors never see."""
        said = (f"“{shorten(twee.place(n)[1])}”" if twee else str(n) for n in sorted(lines))
        names = list(dict.fromkeys(said))
        if more := names[_PLACES_NAMED:]:
            names[_PLACES_NAMED:] = [tr("{n} more", n=len(more))]
        return _Places(names, passages=bool(twee))

    def placed(single: Iterable[Fault], summaries: list[Fault]) -> list[Fault]:
        if not twee:
            return sorted({*single, *summaries})
        named = (
            each
            if (name := f"“{twee.place(each.line)[1]}”") in each.text
            else replace(each, text=tr("In {passage}: {fault}", passage=name, fault=each.text))
            for each in single
        )
        return sorted({replace(e, line=twee.place(e.line)[0]) for e in (*named, *summaries)})

    faults = placed([*found.faults, *structural_faults(book, unread)], _code(found, where))
    if not faults and not any(page.text or page.choices for page in book.passages.values()):
        faults = [Fault(1, tr(_NOTHING_LEFT))] if book.heroless else []
    if faults or not warn:
        return Checked(book, faults, [])
    left_out = [
        Fault(min(lines), _left_out(tr(_LEFT_OUT[kind]), where(lines)))
        for kind, lines in found.left_out.items()
    ]
    return Checked(book, [], placed([*notes, *warnings(book)], left_out))


def _left_out(sentence: str, places: _Places) -> str:
    names = listed(places.names)
    if places.passages:
        return tr("{sentence}, in {passages}.", sentence=sentence, passages=names)
    return trn(
        "{sentence}, on line {lines}.",
        "{sentence}, on lines {lines}.",
        len(places.names),
        sentence=sentence,
        lines=names,
    )


def _code(found: Found, where: Callable[[Iterable[int]], _Places]) -> list[Fault]:
    """One fault for all the story's macros and variables."""
    if not found.code:
        return []
    line, story_format, name = min(found.code)
    names = " ".join({name for _, _, name in found.code})
    instead = [mark for words, mark in _INSTEAD.items() if re.search(words, names)]
    places = where(line for line, _, _ in found.code)
    formats = listed(story_format.split(" or "), "or")
    marks = listed([tr(each) for each in instead or list(_INSTEAD.values())[:2]])
    if places.passages:
        problem = tr(
            "“{name}” is {story_format} code, and Rushlight runs no code or variables, which this "
            "story has in {places}; use {instead}, or put \\ before it if it is prose.",
            name=name,
            story_format=formats,
            places=listed(places.names),
            instead=marks,
        )
    else:
        problem = trn(
            "“{name}” is {story_format} code, and Rushlight runs no code or variables, which this "
            "story has on line {places}; use {instead}, or put \\ before it if it is prose.",
            "“{name}” is {story_format} code, and Rushlight runs no code or variables, which this "
            "story has on lines {places}; use {instead}, or put \\ before it if it is prose.",
            len(places.names),
            name=name,
            story_format=formats,
            places=listed(places.names),
            instead=marks,
        )
    return [Fault(line, problem, hides=True)]
