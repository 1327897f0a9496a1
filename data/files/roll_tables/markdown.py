"""The tables and lists of a Markdown file, each named by its heading. Plain lines count too."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from data.files import markdown_tables
from data.files.roll_tables import grids, lists
from data.files.roll_tables.entries import Title, dice_in, tidy, title_of
from data.files.rows import skipped
from data.files.table_rolls import is_roll
from rules import limits
from rules.refusal import Refusal
from rules.tables.building import Draft, by_column
from rules.text import clean, fold, shorten

_Lines: TypeAlias = list[tuple[int, str]]

_A_LIST = 6  # lines that make a list a table, in a file that also has real ones
_HEADING = re.compile(r" {0,3}#{1,6}(?: |(?=[^\W\d]))")
_CAPTION = re.compile(r"(\*\*|__)([^*_]{1,100})\1:?")
_NO_TEXT = re.compile(r"\s*+(?:[-=*_ ]{3,}+|\^[\w-]++|\{:.*\}|<!--.*-->)?\s*+")
_ALIAS = re.compile(r"\[\[([^\[\]|]*)\|[^\[\]]*\]\]")


class _Section(NamedTuple):
    heading: str
    lines: _Lines


class _Block(NamedTuple):
    kind: str  # "grid", "list" or "prose"
    lines: _Lines


def read(lines: Sequence[str], name: str, notes: list[str], first: int = 1) -> list[Draft]:
    """`name` is for a table under no heading, and `first` is the number of the first line."""
    sections = [(each, _blocks(each.lines)) for each in _sections(lines, first)]
    marked = sum(block.kind != "prose" for _, blocks in sections for block in blocks)
    diced = any(block.kind == "grid" for _, blocks in sections for block in blocks)
    drafts: list[Draft] = []
    unread: list[int] = []
    for section, blocks in sections:
        title = title_of(_plain(section.heading).removesuffix(":") or name)
        gridded = any(block.kind == "grid" for block in blocks)
        alone = not gridded and not section.heading and len(sections) == 1
        if alone or not marked:
            drafts += [_list(title, section.lines, notes)] if blocks else []
        else:
            found = _section(title, blocks, unread, notes, _A_LIST if diced else 1)
            drafts += islice(found, limits.TABLES + 1)
        limits.at_most(len(drafts), limits.TABLES, "tables", "import fewer")
    skipped(notes, "prose, or a short list with no dice above it", sorted(unread))
    return named_apart(drafts, notes)


def named_apart(drafts: Sequence[Draft], notes: list[str]) -> list[Draft]:
    """Namesakes are numbered, so that none replaces another."""
    seen, apart = Counter[str](), []
    for draft in drafts:
        name = was = draft.table.name
        while seen[fold(name)]:
            seen[fold(was)] += 1
            name = f"{shorten(was, limits.NAME - 5)} {seen[fold(was)]}"
        seen[fold(name)] = 1
        if name != was:
            notes.append(f"Another table is also called {was}, so it is named {name}.")
        apart.append(draft._replace(table=replace(draft.table, name=name)))
    return apart


def _sections(lines: Sequence[str], first: int) -> list[_Section]:
    start = markdown_tables.front_matter(lines)
    sections = [_Section("", [])]
    for number, line in enumerate(lines[start:], first + start):
        above = sections[-1].lines
        if found := _HEADING.match(line):
            sections.append(_Section(line[found.end() :].strip("# "), []))
        elif line.startswith("===") and above and above[-1][1]:
            sections.append(_Section(above.pop()[1], []))
        elif not _NO_TEXT.fullmatch(line):
            above.append((number, line))
        elif above and above[-1][1]:
            above.append((number, ""))
    return [each for each in sections if each.heading or each.lines]


def _blocks(lines: _Lines) -> list[_Block]:
    blocks: list[_Block] = []
    for filled, run in groupby(lines, lambda line: bool(line[1])):
        paragraph = list(run) if filled else []
        kind = "prose"
        for at, (number, line) in enumerate(paragraph):
            was, below = kind, "".join(text for _, text in paragraph[at + 1 : at + 2])
            if "|" in line and (
                was == "grid" or line.lstrip()[0] == "|" or markdown_tables.is_rule(below)
            ):
                kind = "grid"
            elif lists.is_item(line) or (
                line[:2].isspace() and blocks and blocks[-1].kind == "list"
            ):
                kind = "list"
            elif was == "grid":
                kind = "prose"
            # Blank lines between its items do not end a list.
            if not blocks or blocks[-1].kind != kind or (kind != "list" and not at):
                blocks.append(_Block(kind, []))
            blocks[-1].lines.append((number, line))
    return blocks


def _section(
    title: Title, blocks: Sequence[_Block], unread: list[int], notes: list[str], least: int
) -> Iterator[Draft]:
    """A list of under `least` lines is taken for prose, unless it is given dice."""
    above: _Lines = []
    for block in blocks:
        if block.kind == "prose":
            above += block.lines
            continue
        own, said = title, []
        for _, line in above:
            if caption := _CAPTION.fullmatch(line.strip()):
                own = title_of(caption[2].removesuffix(":"))
            elif dice := dice_in(text := clean(_plain(line))):
                own = own._replace(dice=dice)
            else:
                said.append(text)
        own, above = own._replace(description=" ".join(said)), []
        if block.kind == "list":
            if own.dice or own.deck or len(block.lines) >= least:
                yield _list(own, block.lines, notes)
            else:
                unread += [number for number, _ in block.lines]
            continue
        for draft in _grid(own, block.lines, notes):
            apart = draft.table.columns and "each column" in own.description.lower()
            yield from by_column(draft.table) if apart else [draft]
    unread += [number for number, _ in above]


def _list(title: Title, lines: _Lines, notes: list[str]) -> Draft:
    def unstyled(line: str) -> str:
        return line[: len(line) - len(line.lstrip())] + _plain(line)

    return lists.read(title, [(number, unstyled(line)) for number, line in lines], notes)


def _grid(title: Title, lines: _Lines, notes: list[str]) -> Iterator[Draft]:
    limits.at_most(len(lines) - 3, limits.TABLE_ROWS, "entries in a table", "split it in two")
    rows = [(number, _cells(line)) for number, line in lines if not markdown_tables.is_rule(line)]
    if not (rows := [row for row in rows if any(row[1])]):
        return
    (line, header), *body = rows
    ruled = any(markdown_tables.is_rule(text) and number == line + 1 for number, text in lines[:2])
    bold = all("**" in cell for cell in markdown_tables.cells_of(dict(lines)[line]) if cell.strip())
    if not (grids.is_header(header, body) or ((ruled or bold) and not is_roll(header[0]))):
        header, body = [], rows
    for number, cells in body:
        if any(cells[len(rows[0][1]) :]):
            raise Refusal(f"Line {number} has more cells than the first; write any “|” as “\\|”.")
    yield from grids.read(title, header, body, notes)


def _cells(line: str) -> list[str]:
    cells = markdown_tables.cells_of(line)
    limits.at_most(len(cells), limits.TABLE_COLUMNS, "columns in a table", "remove some")
    return [tidy(_plain(cell)) for cell in cells]


def _plain(text: str) -> str:
    return markdown_tables.plain(_ALIAS.sub(r"[[\1]]", text))
