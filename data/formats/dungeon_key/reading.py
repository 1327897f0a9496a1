"""Our own Markdown key, whose labelled lines say what each room holds and where it leads."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal, NamedTuple

from data.formats import outline, sections
from data.formats.dungeon_key import exits, rooms, squares
from data.formats.dungeon_key.appendix import KIND, Appendix
from data.formats.sections import BOLD, MAP, Line, Section, on_line, plain, unlinked
from rules import limits
from rules.book.emphasis import unmarked
from rules.dungeon.cues import cues
from rules.dungeon.key import HEADING, Dungeon, Key, Scene, joined
from rules.dungeon.plan import Plan, Room
from rules.language import tr, trc
from rules.refusal import Refusal
from rules.secrecy import Secret, public, raw
from rules.text import fold, listed, shorten

_NUMBERED = re.compile(
    rf"(?:(?i:room|area) )?[#(]?(?:({rooms.REF})(?:[.):]+ ?| [-–—] | ?[–—] ?| |$)"
    r"|([A-Z])[.)](?: |$))(.*)"
)
_BETWEEN_NAMES = re.compile(r"(?i)[,;:.()\[\]]|\b(?:to the|to|and) |(?<=[,;:] )the |^ ?the ")
_COUNT = re.compile(r"\d+ [^\W\d]")  # as in “3 ghouls”, under a room that is headed “7. Crypt”
_PAGE = "Page: "
_OUR_LINES = re.compile(rf"(?m)^(?:```{MAP}\b|## {_PAGE}|- Journey: )")
_ANYBODYS_LINES = re.compile(
    r"(?m)^(?:(?:- )?(?:Foes|Sign|Wandering|Journey)|- (?:Exits|Trap|Treasure)"
    r"|## (?:Location|NPC|Table)): "
)
_OUR_LABELS = re.compile(r"(?m)^(?:- Foes|- Sign|(?:- )?Wandering|Journey|## NPC): ")
# Any title but our own kinds, which our key would leave inside the room above it.
_OTHER_TITLES = re.compile(
    r"(?m)^(?:## (?![A-Z]?\d|(?:NPC|Location|Table): )|###"
    r"|\*\*(?:\w+ )?[A-Z]?\d|[A-Z]?\d+[a-z]?\. )"
)
_PLAIN_EXITS = re.compile(r"(?:- )?Exits?: ")
_NAMED = 8  # rooms, in a note


class Read(NamedTuple):
    dungeon: Dungeon
    appendix: Appendix
    notes: list[str]  # whatever was skipped, changed or assumed
    treasures: Sequence[Line] = ()  # those that name tables, each with its room's line
    pages: Sequence[Scene] = ()  # only to be read, and so kept apart from its story


def is_key(text: str) -> Literal["yes", "perhaps", "no"]:
    """Anybody may write `Foes:` or `Exits:`, so such a file must be just as we write one."""
    if _OUR_LINES.search(text) or (_OUR_LABELS.search(text) and not _OTHER_TITLES.search(text)):
        return "yes"
    likely = bool(_ANYBODYS_LINES.search(text))
    if not likely and not re.search(r"(?i)exits?\W|connections?\W", text):
        return "no"
    try:
        chambers = [each for kind, each in _sorted(sections.split(text)[0]) if kind == "room"]
        numbered = _numbered([each.heading for each in chambers[: limits.ROOMS]])
    except Refusal:
        return "perhaps" if likely else "no"
    index, reached, exact = exits.Index(numbered), set[int](), True
    for room, section in zip(numbered, chambers, strict=False):
        lines = rooms.labelled(section.lines)[: limits.ROOM_LINES]
        plain = sum(bool(_PLAIN_EXITS.match(line.text)) for line in section.lines)
        exact &= section.level == 2 and plain >= len(lines)
        for line in lines:
            try:
                ways = [] if line.strip() == "none" else index.mentions(room.number, Line(0, line))
            except Refusal:
                exact = False
            else:
                reached |= {room.number, *(each.way.end or room.number for each in ways)}
    if 2 * len(reached) >= len(chambers) > 0:
        return "yes" if exact else "perhaps"
    return "perhaps" if likely else "no"


def is_structure(heading: str) -> bool:
    """Whether such a heading would be read as more than a part of the text above it."""
    marked = _NUMBERED.match(heading) or KIND.match(heading) or heading.startswith(_PAGE)
    return bool(marked) or rooms.is_label(heading)


def read(text: str, name: str = "Dungeon") -> Read:
    """`name` is for a key with no title."""
    found, grid = sections.split(text)
    notes: list[str] = []
    appendix, pages, chambers = Appendix(), list[Section](), list[Section]()
    title, apart = None, list[Scene]()
    for kind, section in _sorted(found):
        if kind == "room":
            chambers.append(section)
            with on_line(section.heading.number):
                limits.up_to(
                    len(chambers),
                    limits.ROOMS,
                    "The limit is {limit} rooms; split the dungeon in two.",
                )
        elif kind == "appendix":
            appendix.add(section, notes)
        elif kind == "page":
            apart.append(_page(section))
        elif not title and not chambers and _is_title(section, found):
            title = section.heading
            pages.append(section._replace(level=0))
        else:
            pages.append(section)
    if not chambers:
        raise Refusal(tr("I found no rooms; give each a heading such as “## 1. Wheel room”."))
    if title:
        with on_line(title.number):
            limits.up_to(
                len(name := title.text),
                limits.NAME,
                "The limit is {limit} characters in a name; shorten it.",
            )
    plan, keys = _keyed(chambers, grid, appendix, notes)
    pages = [appendix.tables_lifted(page, public(name), notes) for page in pages]
    aloud, story, wandering = _overview([line for page in pages for line in _with_heading(page)])
    reached = plan.depths()
    if plan.exits and (lost := [e.ref for e in plan.rooms if e.number not in reached]):
        notes.append(
            tr(
                "No exit leads from the first room to {rooms}. In play, “Go to a room…” reaches "
                "them.",
                rooms=_some(lost),
            )
        )
    dungeon = Dungeon(name or "Dungeon", plan, keys, story, wandering, aloud)
    held = (keys.get(room.number, Key()).treasure for room in plan.rooms)
    treasures = [
        Line(e.heading.number, raw(t)) for e, t in zip(chambers, held, strict=True) if "[[" in t
    ]
    return Read(dungeon, appendix, notes, treasures, apart)


def _page(section: Section) -> Scene:
    text = joined(rooms.note(each.text) for each in sections.paragraphs(section.lines))
    with on_line(section.heading.number):
        limits.up_to(
            len(text),
            limits.DUNGEON_NOTES,
            "The limit is {limit} characters on a page; split it in two.",
        )
    return Scene(shorten(section.heading.text.removeprefix(_PAGE), limits.NAME), text)


def _overview(lines: Sequence[Line]) -> tuple[str, Secret, str]:
    """Of all that is in no room: what is read at the entrance, the notes, and what wanders."""
    aloud, rest = rooms.opening(lines)
    wandering, notes = "", []
    for _, text in rest:
        if (named := rooms.wandering(text)) is None or wandering:
            linked = plain(rooms.unguarded(text))
            cued, note = cues(linked), rooms.note(text)
            notes.append(linked if cued.treasure else unmarked(note) if any(cued) else note)
        elif len(named) <= limits.NAME:
            wandering = public(named)
        else:
            notes.append(plain(text))
    said, story = rooms.kept(aloud, notes)
    limits.up_to(
        len(story),
        limits.DUNGEON_NOTES,
        "The limit is {limit} characters of notes outside the rooms; shorten them.",
    )
    return said, story, wandering


def _sorted(found: Sequence[Section]) -> Iterator[tuple[str, Section]]:
    """Each section as “room”, “appendix”, “page” or “prose”, with its subsections within it."""
    headed = any(each.level < BOLD and _NUMBERED.match(each.heading.text) for each in found[2:])
    headed |= any(1 < each.level < BOLD and _NUMBERED.match(each.heading.text) for each in found)
    first = next((each for each in found if each.level), None)
    ways = () if headed else (text for each in found for text in rooms.labelled(each.lines))
    led_to = {fold(name) for text in ways for name in _BETWEEN_NAMES.split(text)}
    kind, held = "prose", found[0]
    for section in found[1:]:
        numbered = _NUMBERED.match(section.heading.text) and not (headed and section.level == BOLD)
        if section is first and section.level == 1 and not rooms.labelled(section.lines):
            numbered = numbered and all(each.level == 1 for each in found[1:])  # “# 13 Doors”
        within = section.level > held.level and (kind != "prose" or section.level == BOLD)
        if within and kind == "room" and _COUNT.match(section.heading.text):
            numbered = numbered and bool(_COUNT.match(held.heading.text))
        if section.level < BOLD and KIND.match(section.heading.text):
            own = "appendix"
        elif section.level == 2 and section.heading.text.startswith(_PAGE):
            own = "page"
        elif numbered and not (within and kind in ("appendix", "page")):
            own = "room"
        elif within and (held.level or section is not first):
            held.lines.extend(_with_heading(section, kind == "appendix"))
            continue
        else:
            own = "room" if rooms.labelled(section.lines) or _is_named(section, led_to) else "prose"
        yield kind, held
        kind, held = own, section
    yield kind, held


def _is_title(section: Section, found: Sequence[Section]) -> bool:
    if section.level == 2 and section is found[1]:
        return all(each.level > 2 for each in found[2:])
    return section.level == 1


def _is_named(section: Section, led_to: set[str]) -> bool:
    return section.level > 1 and fold(re.sub("(?i)^the ", "", section.heading.text)) in led_to


def _with_heading(section: Section, bold: bool = False) -> list[Line]:
    number, text = section.heading
    if not section.level:
        return section.lines
    if bold or section.level == BOLD or rooms.is_label(text):
        return [Line(number, ""), Line(number, f"**{text}**"), Line(number, ""), *section.lines]
    return [Line(number, HEADING + outline.escaped(text)), *section.lines]


def _keyed(
    chambers: Sequence[Section], grid: Sequence[Line], appendix: Appendix, notes: list[str]
) -> tuple[Plan, dict[int, Key]]:
    numbered = _numbered([each.heading for each in chambers])
    index = exits.Index(numbered)
    known = {fold(each.name) for each in appendix.npcs}
    keys: dict[int, Key] = {}
    mentions = []
    for room, section in zip(numbered, chambers, strict=True):
        at, lines = section.heading.number, section.lines
        key, named = rooms.read(room.number, at, lines, index, known, notes)
        keys |= {room.number: key} if key != Key() else {}
        mentions += named
    # On a map, a corridor may bend and have a different door at each end.
    ways_out = exits.joined(mentions, index, [] if grid else notes)
    plan = squares.placed(Plan(tuple(numbered), tuple(ways_out)), grid, index)
    return plan, keys


def _some(refs: list[str]) -> str:
    return listed(refs[:_NAMED] + [trc("other rooms", "others")] * (len(refs) > _NAMED))


def _numbered(headings: Sequence[Line]) -> list[Room]:
    """A room that the key calls 2a, or only by its name, gets a number that is free."""
    found = [_NUMBERED.match(each.text) for each in headings]
    refs = [re.sub(r"^0+(?=\d)", "", each[1] or each[2]) if each else "" for each in found]
    taken = {int(ref) for ref in refs if ref.isdecimal()}
    free = (number for number in count(1) if number not in taken)
    lines: dict[str, int] = {}
    numbered = []
    for (line, text), match, ref in zip(headings, found, refs, strict=True):
        name = unlinked(match[3] if match else text).strip()
        with on_line(line):
            if ref and (first := lines.setdefault(ref.casefold(), line)) != line:
                raise Refusal(
                    tr(
                        "Line {line} is room {room} too; renumber one of them.",
                        line=first,
                        room=shorten(ref),
                    )
                )
            limits.up_to(
                len(name), limits.NAME, "The limit is {limit} characters in a name; shorten it."
            )
        if ref.isdecimal() and int(ref):
            numbered.append(Room(int(ref), name))
        else:
            numbered.append(Room(next(free), name, ref))
    return numbered
