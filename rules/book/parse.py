"""Twee 3 text to a Book."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

import msgspec

from rules import limits
from rules.book import emphasis, twee
from rules.book.book import Book, Fault, Passage, key_of
from rules.book.glossary import read_glossary
from rules.book.marks import counters_in, read_class
from rules.book.passages import Names, read_passage
from rules.gamebook.classes import CLASSES
from rules.gamebook.creation import HeroClass
from rules.refusal import Refusal
from rules.text import clean, fold, shorten

_NOT_STORY = frozenset(
    {"storytitle", "storysubtitle", "storyauthor", "storydata", "storysettings", "classes"}
    | {"storyglossary", "storydeath"}
)
_FAULTS_A_PASSAGE = 20
_STRAIGHT_QUOTES = str.maketrans("“”„\xa0", '""" ')


class _StoryData(msgspec.Struct):
    start: str | None = None


def parse(source: str) -> tuple[Book, list[Fault]]:
    """The book as far as it can be read, and what could not be. Refuses a file that is no book."""
    faults: list[Fault] = []
    story = _by_name(twee.sections(emphasis.unmarked(source)), faults)
    special = {name: story.pop(name) for name in _NOT_STORY & story.keys()}
    spelled = _speller(section.name for section in story.values())
    glossary = read_glossary(special.get("storyglossary"), faults)
    hidden = frozenset((term.kind, key_of(term.name)) for term in glossary if term.hidden)
    names = Names(frozenset(counters_in(source)), hidden)
    passages = {each.name: _passage(each, spelled, names, faults) for each in story.values()}
    start = spelled(_start(special.get("storydata"), faults))
    if start not in passages:
        line = special["storydata"].line if "storydata" in special else 1
        problem = f"There is no passage “{shorten(start)}” to start at; give the first that name."
        faults.append(Fault(line, problem))
    title = _title(special.get("storytitle"), faults)
    classes = _classes(special["classes"], faults) if "classes" in special else CLASSES
    about = (_text(special.get(name)) for name in ("storysubtitle", "storyauthor"))
    blurb = shorten(clean(" ".join(about)), limits.TEXT)
    dying = _dying(special["storydeath"], faults) if "storydeath" in special else ""
    return Book(title, start, passages, classes, blurb, glossary, dying), faults


def _dying(section: twee.Section, faults: list[Fault]) -> str:
    words = _passage(section, str, Names(), faults)
    if words.effects or words.choices or words.parts or len(words.text) > limits.TEXT:
        problem = f"StoryDeath holds up to {limits.TEXT:,} characters, and no marks or links"
        faults.append(Fault(section.line, f"{problem}; use [Dying] in a passage for more."))
    return words.text[: limits.TEXT]


def _by_name(sections: list[twee.Section], faults: list[Fault]) -> dict[str, twee.Section]:
    named: dict[str, twee.Section] = {}
    for section in sections:
        name, problem = shorten(section.name), ""
        if not 0 < len(section.name) <= limits.NAME:
            problem = f"A passage's name has 1 to {limits.NAME} characters; rename this one."
        elif (first := named.setdefault(section.name.casefold(), section)) is not section:
            problem = f"There is already a passage “{name}”, on line {first.line}; rename one."
        elif section.stray:
            problem = (
                f"I cannot read “{shorten(section.stray)}” in this header; write it like "
                f"“:: {name} [death]”, with the text on the next line."
            )
        elif tag := _misspelt_checkpoint(section.tags):
            problem = f"The tag “{tag}” is not one that I know; write “checkpoint”, or remove it."
        if problem:
            faults.append(Fault(section.line, problem))
        for number, line in section.numbered():
            if line[:1].isspace() and line.lstrip().startswith("::"):
                problem = "This header is indented; move its :: to the start of the line."
                faults.append(Fault(number, problem, hides=True))
                break
    return named


def _misspelt_checkpoint(tags: frozenset[str]) -> str:
    """A misspelt ending is found as a dead end, but a misspelt checkpoint would go unseen."""
    others = tags - {"checkpoint"}
    return "".join(get_close_matches("checkpoint", others, n=1, cutoff=0.85)) if others else ""


def _speller(names: Iterable[str]) -> Callable[[str], str]:
    """Finds a name whatever its case and, where only one fits, its spacing and apostrophes."""
    exact = {name.casefold(): name for name in names}
    loose: dict[str, str] = {}
    for name in exact.values():
        loose[fold(name)] = "" if fold(name) in loose else name
    return lambda typed: exact.get(typed.casefold()) or loose.get(fold(typed)) or typed


def _passage(
    section: twee.Section, spelled: Callable[[str], str], names: Names, faults: list[Fault]
) -> Passage:
    if (size := len("\n".join(section.lines).rstrip())) > limits.PASSAGE_TEXT:
        problem = (
            f"“{section.name}” has {size:,} characters and the limit is {limits.PASSAGE_TEXT:,}"
        )
        faults.append(Fault(section.line, f"{problem}; split it.", hides=True))
        return Passage(section.name, line=section.line)
    found: list[Fault] = []
    passage = read_passage(section, spelled, found, names)
    # A macro explains whatever else is wrong with its line.
    macros = {line: _macro(line, *named) for line, *named in twee.macros(section)}
    found = [*macros.values(), *(fault for fault in found if fault.line not in macros)]
    faults += sorted(found)[:_FAULTS_A_PASSAGE]
    return passage


def _macro(line: int, story_format: str, name: str) -> Fault:
    return Fault(
        line,
        f"“{name}” is {story_format} code, which Rushlight does not run; use a mark like "
        "[Gain Item KEY] or [Item KEY], or put \\ before it if it is prose.",
        hides=True,
    )


def _text(section: twee.Section | None) -> str:
    return clean(" ".join(section.lines)) if section else ""


def _title(section: twee.Section | None, faults: list[Fault]) -> str:
    title = _text(section)
    if not title:
        problem = "The book has no title; add “:: StoryTitle”, with the title on the next line."
    elif len(title) > limits.NAME:
        problem = f"The title is over {limits.NAME} characters; shorten it."
    else:
        return title
    faults.append(Fault(section.line if section else 1, problem))
    return shorten(title) or "Untitled"


def _start(section: twee.Section | None, faults: list[Fault]) -> str:
    if not section or not (text := _text(section)):
        return "Start"
    for attempt in (text, text.translate(_STRAIGHT_QUOTES)):
        try:
            return clean(msgspec.json.decode(attempt, type=_StoryData).start or "") or "Start"
        except (msgspec.DecodeError, RecursionError):
            continue
    # Twee's advice is to carry on without it, but then the book might start in the wrong place.
    problem = 'I cannot read StoryData; write it like {"start": "Start"}, or remove the passage.'
    faults.append(Fault(section.line, problem))
    return "Start"


def _classes(section: twee.Section, faults: list[Fault]) -> tuple[HeroClass, ...]:
    lines = [(number, line) for number, line in section.numbered() if line.strip()]
    if len(lines) != len(CLASSES):
        problem = f"Classes needs six lines, one for each face of a die, and has {len(lines)}"
        faults.append(Fault(section.line, f"{problem}; write six, or remove it to use ours."))
    classes: dict[str, HeroClass] = {}
    for number, line in lines[: len(CLASSES)]:
        try:
            hero_class = read_class(line)
            if classes.setdefault(fold(hero_class.name), hero_class) is not hero_class:
                raise Refusal(f"There is already a class “{hero_class.name}”; rename one.")
        except Refusal as refusal:
            faults.append(Fault(number, str(refusal)))
    return tuple(classes.values()) if len(classes) == len(CLASSES) else CLASSES
