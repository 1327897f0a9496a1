"""Twee 3 text to a Book."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import NamedTuple

import msgspec

from rules import limits
from rules.book import emphasis, twee
from rules.book.book import Book, Fault, Passage, key_of
from rules.book.glossary import read_glossary
from rules.book.marks import counters_in, read_class
from rules.book.passages import Names, read_passage
from rules.book.styling import Dress, hidden_by, undress
from rules.gamebook.classes import CLASSES
from rules.gamebook.creation import HeroClass
from rules.language import tr
from rules.refusal import Refusal
from rules.text import clean, closest, fold, shorten

_NOT_STORY = frozenset(
    {"storytitle", "storysubtitle", "storyauthor", "storydata", "storysettings", "classes"}
    | {"storyglossary", "storydeath"}
)
_EMBEDDED = re.compile(r"data:[\w/+.-]{1,40};base64,[\w+/=]++")  # a picture or a sound
_FAULTS_A_PASSAGE = 20
_STRAIGHT_QUOTES = str.maketrans("“”„\xa0", '""" ')


# What Twine's story formats show around a passage, or run before one.
_AROUND = re.compile(
    r"story(?:init|caption|menu|banner|share|interface|includes|displaytitle)"
    r"|passage(?:header|footer|ready|done)"
)
_AROUND_TAGS = frozenset({"header", "footer", "startup", "init", "widget", "annotation"})


class _StoryData(msgspec.Struct):
    start: str | None = None
    format: object = None


class Found(NamedTuple):
    """What reading a story turned up."""

    faults: list[Fault]
    code: list[tuple[int, str, str]]  # each piece's line, story format and name
    left_out: defaultdict[str, list[int]]  # lines, by what was there


def read_story(source: str) -> tuple[Book, Found]:
    found = Found([], [], defaultdict(list))
    faults, sections = found.faults, twee.all_sections(emphasis.unmarked(source))
    story = _by_name(_of_the_story(sections, source, found), faults)
    special = {name: story.pop(name) for name in _NOT_STORY & story.keys()}
    data = _story_data(special.get("storydata"), faults)
    sheets = ("\n".join(each.lines) for each in sections if "stylesheet" in each.tags)
    story_format = data.format.lower() if isinstance(data.format, str) else twee.format_of(source)
    dress = Dress(story_format, hidden_by(sheets))
    # The title stays as it is typed, since readers' places are kept under it.
    for name in special.keys() & {"storysubtitle", "storyauthor"}:
        special[name] = _in_plain_words(special[name], dress)
    spelled = _speller(story.values())
    glossary = read_glossary(special.get("storyglossary"), faults)
    hidden = frozenset((term.kind, key_of(term.name)) for term in glossary if term.hidden)
    names = Names(frozenset(counters_in(source)), hidden, _lookalikes(story))
    passages = {each.name: _passage(each, spelled, names, dress, found) for each in story.values()}
    start = spelled(data.start or "Start")
    if start not in passages:
        line = special["storydata"].line if "storydata" in special else 1
        problem = tr(
            "There is no passage “{start}” to start at; give the first that name.",
            start=shorten(start),
        )
        faults.append(Fault(line, problem))
    title = _title(special.get("storytitle"), faults)
    classes = _classes(special["classes"], faults) if "classes" in special else CLASSES
    about = (_text(special.get(name)) for name in ("storysubtitle", "storyauthor"))
    blurb = shorten(clean(" ".join(about)), limits.TEXT)
    dying = _dying(special["storydeath"], dress, found) if "storydeath" in special else ""
    return Book(title, start, passages, classes, blurb, glossary, dying), found


def _of_the_story(sections: list[twee.Section], source: str, found: Found) -> list[twee.Section]:
    """Without scripts, stylesheets, pictures, and what stands around the story unlinked."""

    @cache
    def linked() -> set[str]:
        return {fold(twee.link(inside)[1]) for inside in re.findall(r"\[\[([^\[\]]*+)\]\]", source)}

    kept = []
    for section in sections:
        tags = {tag.removeprefix("debug-") for tag in section.tags}
        around = tags & _AROUND_TAGS or _AROUND.fullmatch(section.name.lower())
        if tags & twee.CODE_TAGS:
            kind = (
                "scripts" if "script" in tags else "styling" if "stylesheet" in tags else "hidden"
            )
        elif "twine.image" in tags:
            kind = "pictures"
        elif around and fold(section.name) not in linked() and section.name != "Start":
            kind = "passages"
        else:
            kept.append(twee.uncommented(section))
            continue
        if any(map(str.strip, section.lines)):
            found.left_out[kind].append(section.line)
    return kept


def _in_plain_words(section: twee.Section, dress: Dress) -> twee.Section:
    text = emphasis.unmarked(emphasis.marked(_text(undress(section, dress).section)))
    return section._replace(lines=[re.sub(rf"\\([{twee.ESCAPABLE}])", r"\1", text)])


def _dying(section: twee.Section, dress: Dress, found: Found) -> str:
    words, faults = _passage(section, clean, Names(), dress, found), found.faults
    if words.effects or words.choices or words.parts or len(words.text) > limits.TEXT:
        problem = tr(
            "StoryDeath holds up to {limit} characters, and no marks or links; "
            "use [Dying] in a passage for more.",
            limit=limits.TEXT,
        )
        faults.append(Fault(section.line, problem))
    return words.text[: limits.TEXT]


def _by_name(sections: list[twee.Section], faults: list[Fault]) -> dict[str, twee.Section]:
    """Special passages are keyed in lower case. As in Twine, others differ by case or spacing."""
    named: dict[str, twee.Section] = {}
    unspaced = {section.name for section in sections if section.exact == section.name}
    for section in sections:
        if not section.name or section.name in unspaced:
            section = section._replace(name=section.exact)
        unspaced.add(section.name)
        name, problem, lower = shorten(section.name), "", section.name.casefold()
        key = lower if lower in _NOT_STORY else section.name
        if not 0 < len(section.name) <= limits.NAME:
            problem = tr(
                "A passage's name has 1 to {limit} characters; rename this one.", limit=limits.NAME
            )
        elif (first := named.setdefault(key, section)) is not section:
            problem = tr(
                "There is already a passage “{name}”, on line {line}; rename one.",
                name=name,
                line=str(first.line),
            )
        elif section.stray:
            problem = tr(
                "I cannot read “{stray}” in this header; "
                "write it like “:: {name} [death]”, with the text on the next line.",
                stray=shorten(section.stray),
                name=name,
            )
        elif tag := _misspelt_checkpoint(section.tags):
            problem = tr(
                "The tag “{tag}” is not one that I know; write “checkpoint”, or remove it.", tag=tag
            )
        if problem:
            faults.append(Fault(section.line, problem))
        for number, line in section.numbered():
            if line[:1].isspace() and line.lstrip().startswith("::"):
                problem = tr("This header is indented; move its :: to the start of the line.")
                faults.append(Fault(number, problem, hides=True))
                break
    return named


def _misspelt_checkpoint(tags: frozenset[str]) -> str:
    """A misspelt ending is found as a dead end, but a misspelt checkpoint would go unseen."""
    return closest("checkpoint", sorted(tags - {"checkpoint"}), 0.85) if tags else ""


def _speller(sections: Collection[twee.Section]) -> Callable[[str], str]:
    """Finds the passage that a link means: by its exact name, or else the only one like it."""
    exact = {name: each.name for each in sections for name in (each.name, each.exact)}
    any_case, loose = (_unique(sections, way) for way in (str.casefold, fold))

    def spelled(typed: str) -> str:
        name = clean(typed) or twee.spaced(typed)
        found = exact.get(twee.spaced(typed)) or exact.get(name)
        return found or any_case.get(name.casefold()) or loose.get(fold(name)) or name

    return spelled


def _unique(sections: Iterable[twee.Section], way: Callable[[str], str]) -> dict[str, str]:
    """Each name by a simpler spelling of it. One that two names share leads to neither."""
    names: dict[str, str] = {}
    for each in sections:
        names[way(each.name)] = "" if way(each.name) in names else each.name
    return names


def _lookalikes(names: Collection[str]) -> frozenset[str]:
    """The names that differ from an earlier one only in case, accents or spacing."""
    return frozenset(names).difference({fold(name): name for name in [*names][::-1]}.values())


def _passage(
    section: twee.Section, spelled: Callable[[str], str], names: Names, dress: Dress, found: Found
) -> Passage:
    code: list[tuple[int, str, str]] = []
    if "data:" in (text := "\n".join(section.lines)):
        text = _EMBEDDED.sub("", text)
    if len(text) <= limits.PASSAGE_SOURCE:
        section, left_out, code = undress(section._replace(lines=text.split("\n")), dress)
        text = "\n".join(section.lines)
        for line, kind in left_out:
            found.left_out[kind].append(line)
    if (size := len(text.rstrip())) > limits.PASSAGE_TEXT:
        problem = tr(
            "“{name}” has {size} characters and the limit is {limit}; split it.",
            name=section.name,
            size=size,
            limit=limits.PASSAGE_TEXT,
        )
        found.faults.append(Fault(section.line, problem, hides=True))
        return Passage(section.name, line=section.line)
    faults: list[Fault] = []
    passage = read_passage(section, spelled, faults, names)
    if code := code + list(twee.macros(section, dress.story_format)):
        # Code explains whatever else is wrong here, and its brackets may only look like links.
        found.code.extend(code)
        return Passage(section.name, passage.text, line=section.line)
    found.faults.extend(sorted(faults)[:_FAULTS_A_PASSAGE])
    return passage


def _text(section: twee.Section | None) -> str:
    return clean(" ".join(section.lines)) if section else ""


def _title(section: twee.Section | None, faults: list[Fault]) -> str:
    title = _text(section)
    if not title:
        problem = tr("The book has no title; add “:: StoryTitle”, with the title on the next line.")
    elif len(title) > limits.NAME:
        problem = tr("The title is over {limit} characters; shorten it.", limit=limits.NAME)
    else:
        return title
    faults.append(Fault(section.line if section else 1, problem))
    return shorten(title) or "Untitled"


def _story_data(section: twee.Section | None, faults: list[Fault]) -> _StoryData:
    if not section or not (text := _text(section)):
        return _StoryData()
    for attempt in (text, text.translate(_STRAIGHT_QUOTES)):
        try:
            return msgspec.json.decode(attempt, type=_StoryData)
        except (msgspec.DecodeError, RecursionError):
            continue
    # Twee's advice is to carry on without it, but then the book might start in the wrong place.
    problem = tr(
        "I cannot read StoryData; write it like {example}, or remove the passage.",
        example='{"start": "Start"}',
    )
    faults.append(Fault(section.line, problem))
    return _StoryData()


def _classes(section: twee.Section, faults: list[Fault]) -> tuple[HeroClass, ...]:
    lines = [(number, line) for number, line in section.numbered() if line.strip()]
    if len(lines) != len(CLASSES):
        problem = tr(
            "Classes needs six lines, one for each face of a die, and has {count}; "
            "write six, or remove it to use ours.",
            count=len(lines),
        )
        faults.append(Fault(section.line, problem))
    classes: dict[str, HeroClass] = {}
    for number, line in lines[: len(CLASSES)]:
        try:
            hero_class = read_class(line)
            if classes.setdefault(fold(hero_class.name), hero_class) is not hero_class:
                raise Refusal(
                    tr("There is already a class “{name}”; rename one.", name=hero_class.name)
                )
        except Refusal as refusal:
            faults.append(Fault(number, str(refusal)))
    return tuple(classes.values()) if len(classes) == len(CLASSES) else CLASSES
