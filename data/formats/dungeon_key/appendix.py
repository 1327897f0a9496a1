"""The people, locations and tables that a key brings along, each under a heading of its kind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from data.formats import outline, preparation, sections
from data.formats.dungeon_key.rooms import guarded, unguarded
from data.formats.roll_tables import lists, markdown
from data.formats.roll_tables.entries import dice_in, title_of
from data.formats.rows import heading
from data.formats.sections import BULLET, Line, Section, on_line, plain
from rules import limits
from rules.dungeon.key import QUOTE
from rules.language import tr
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.refusal import Refusal
from rules.secrecy import Secret, raw
from rules.tables.building import Draft
from rules.tables.table import BRACKETED, RollTable
from rules.text import fold, shorten

KIND = re.compile(
    r"(?i)(?:(?P<npc>npc|monster)|(?P<location>location)|(?P<table>table)) ?: *(?=\S)"
)

_FIELD = re.compile(r"(?i)(traits?|wants?|gear|hd|hit dice) ?: *")
_WANDERERS = re.compile(r"(?i)wandering|encounters")
_COLUMNS = {"trait": "traits", "want": "wants", "hd": "hitdice"}


@dataclass
class Appendix:
    npcs: list[Monster] = field(default_factory=list)
    locations: list[Location] = field(default_factory=list)
    tables: list[Draft] = field(default_factory=list)
    _lines: dict[tuple[str | None, str], int] = field(default_factory=dict, compare=False)

    def add(self, section: Section, notes: list[str]) -> None:
        at, title = section.heading
        found = KIND.match(title)
        assert found
        name = title[found.end() :]
        with on_line(at):
            if (first := self._lines.setdefault((found.lastgroup, fold(name)), at)) != at:
                raise Refusal(tr("Line {line} has that name too; rename one.", line=first))
            limits.up_to(
                len(self._lines),
                limits.BROUGHT,
                "The limit is {limit} NPCs, locations and tables in a key; "
                "import some by themselves.",
            )
            if found["npc"]:
                self.npcs.append(_npc(name, section.lines))
            elif found["location"]:
                self.locations.append(_location(name, section.lines, notes))
        if found["table"]:
            self.tables += _tables(name, section, notes)
            limits.up_to(
                len(self.tables),
                limits.BROUGHT,
                "The limit is {limit} tables in a key; bring fewer.",
            )

    def tables_lifted(self, page: Section, dungeon: str, notes: list[str]) -> Section:
        """Take a table out of a page whose heading or grid names dice, and leave a `Roll:` line."""
        at, title = page.heading
        gridded = _in_grids(page.lines)
        rows = [line for line in page.lines if line in gridded or lists.is_item(line.text)]
        header = "".join(outline.cells_of(rows[0].text)[:1]) if rows else ""
        diced = title_of(title).dice or dice_in(plain(header))
        if not (page.level and rows and diced) or len(self.tables) >= limits.BROUGHT:
            return page
        remarks: list[str] = []
        try:
            draft, *others = _tables(title, page._replace(lines=rows), remarks)
        except Refusal as reason:
            notes.append(
                tr(
                    "{fault} So {title} is only a page to read.",
                    fault=str(reason),
                    title=shorten(title),
                )
            )
            return page
        # Many keys have “Rumours”, so the name says whose they are.
        name = f"{shorten(draft.table.name)} ({shorten(dungeon, limits.NAME - 43)})"
        if others or any(fold(each.table.name) == fold(name) for each in self.tables):
            return page
        notes += remarks
        self.tables.append(draft._replace(table=replace(draft.table, name=name)))
        cues = [
            f"Roll: {name}",
            *[f"Wandering: {name}"] * bool(_WANDERERS.search(title)),
        ]
        taken = set(rows)
        rest = [line for line in page.lines if line not in taken]
        return page._replace(lines=[*rest, *(Line(at, e) for cue in cues for e in ("", cue))])


def npc_lines(npc: Monster) -> Iterator[str]:
    cells = {name: _escaped(text) for name, text in preparation.monster_cells(npc).items()}
    yield from (f"## NPC: {cells['name']}", *_described(npc.description))
    yield from (f"- {n.title()}: {cells[n]}" for n in ("traits", "wants", "gear") if cells[n])


def location_lines(location: Location) -> Iterator[str]:
    yield from (f"## Location: {_escaped(location.name)}", *_described(location.description))
    entries = preparation.location_cells(location)["table"].split("\n")
    yield from (f"- {_escaped(line)}" for line in entries if line)


def table_lines(table: RollTable) -> Iterator[str]:
    yield f"## Table: {_escaped(table.name)}{' (deck)' if table.deck else ''}"
    yield from [_escaped(table.description)] if table.description else []
    yield from ("", f"| {table.dice} | Entry |", "|---|---|")
    for row in table.rows:
        rolls = f"{row.low}-{row.high}" if row.low < row.high else row.low
        yield f"| {rolls} | {outline.cell(raw(row.entry))} |"


def _escaped(text: Secret) -> str:
    return outline.escaped(raw(text))


def _described(text: Secret) -> list[str]:
    line = _escaped(text)
    return [guarded(line) if re.match(r"\W|\d", line) or _FIELD.match(line) else line] * bool(line)


def _in_grids(lines: list[Line]) -> set[Line]:
    if not any("|" in line.text for line in lines):
        return set()
    blocks = outline.blocks([line.text for line in lines], first=0)
    return {lines[at] for block in blocks if block.kind == "table" for at, _ in block.numbered}


def _npc(name: str, lines: list[Line]) -> Monster:
    cells, said = {"name": name}, []
    for _, paragraph in sections.paragraphs(lines):
        text = plain(unguarded(sections.unbulleted(paragraph.removeprefix(QUOTE))))
        if not paragraph.startswith("\\") and (found := _FIELD.match(text)):
            cells[_COLUMNS.get(fold(found[1]), fold(found[1]))] = text[found.end() :]
        else:
            said.append(text)
    return preparation.monster(cells | {"description": " ".join(said)})


def _location(name: str, lines: list[Line], notes: list[str]) -> Location:
    entries: list[Any] = []
    said = []
    for (_, header), *rows in outline.grids([line.text for line in lines]):
        entries += [dict(zip(map(heading, header), row, strict=False)) for _, row in rows]
    gridded = _in_grids(lines) if entries else set()
    for _, text in sections.paragraphs(line for line in lines if line not in gridded):
        if gridded or not (bullet := BULLET.match(text)):
            said.append(plain(unguarded(text.removeprefix(QUOTE))))
        else:
            entries.append(plain(text if text[0].isdecimal() else text[bullet.end() :]))
    if len(entries) == 1 and (named := BRACKETED.fullmatch(str(entries[0]))):
        return preparation.location_on({"name": name, "description": " ".join(said)}, named[1])
    return preparation.location(
        {"name": name, "description": " ".join(said), "table": entries}, notes
    )


def _tables(name: str, section: Section, notes: list[str]) -> list[Draft]:
    first = section.heading.number
    lines = [f"# {_escaped(name)}"]
    for number, text in section.lines:
        lines += [*[""] * (number - first - len(lines)), text]  # so that lines keep their numbers
    if not (drafts := markdown.read(lines, name, notes, first)):
        with on_line(first):
            raise Refusal(tr("That table has no entries; list them below its heading."))
    return drafts
