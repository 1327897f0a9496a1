"""The tables and lists of a Markdown file, each named by its heading. Plain lines count too."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import TypeAlias

from msgspec.structs import replace

from data.formats import outline
from data.formats.outline import Block
from data.formats.roll_tables import grids, lists
from data.formats.roll_tables.entries import Title, dice_in, tidy, title_of
from data.formats.rows import skipped
from data.formats.table_rolls import is_roll
from rules import limits
from rules.refusal import Refusal
from rules.tables.building import Draft, by_column
from rules.text import clean, fold, shorten

_Lines: TypeAlias = list[tuple[int, str]]

_A_LIST = 6  # lines that make a list a table, in a file that also has real ones
_CAPTION = re.compile(r"(\*\*|__)([^*_]{1,100})\1:?")
_NO_TEXT = re.compile(r"\s*+(?:[-=*_ ]{3,}+|\^[\w-]++|\{:.*\})?\s*+")  # rules, and Obsidian's ids
_ALIAS = re.compile(r"\[\[([^\[\]|]*)\|(?!\|)[^\[\]]*\]\]")


def read(lines: Sequence[str], name: str, notes: list[str], first: int = 1) -> list[Draft]:
    """`name` is for a table under no heading, and `first` is the number of the first line."""
    sections: list[tuple[str, list[Block]]] = [("", [])]
    for block in outline.blocks(lines, first):
        if block.kind == "heading":
            sections.append((block.lines[0], []))
        elif _filled(block):
            _add(sections[-1][1], block)
    sections = [(heading, blocks) for heading, blocks in sections if heading or blocks]
    kinds = {block.kind for _, blocks in sections for block in blocks}
    drafts: list[Draft] = []
    unread: list[int] = []
    for heading, blocks in sections:
        title = title_of(_plain(heading).removesuffix(":") or name)
        alone = "table" not in kinds and not heading and len(sections) == 1
        if alone or not kinds & {"table", "list"}:
            every = [line for block in blocks for line in _filled(block)]
            drafts += [_list(title, every, notes)] if blocks else []
        else:
            found = _section(title, blocks, unread, notes, _A_LIST if "table" in kinds else 1)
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


def _filled(block: Block) -> _Lines:
    return [(number, line) for number, line in block.numbered if not _NO_TEXT.fullmatch(line)]


def _add(blocks: list[Block], block: Block) -> None:
    """Lines such as “1-3: Rain” are a list to us, though not to Markdown."""
    last = blocks[-1] if blocks and blocks[-1].kind == "list" else None
    if block.kind == "quote" and last and last.lines[-1].strip():  # a remark on the last entry
        block = Block("list", block.first, [f"    {line.lstrip('> ')}" for line in block.lines])
    if block.kind == "paragraph":
        starts = (at for at, line in enumerate(block.lines) if lists.is_item(line))
        goes_on = block.lines[0][:2].isspace() and last
        if (at := 0 if goes_on else next(starts, None)) is not None:
            blocks += [block._replace(lines=block.lines[:at])] * bool(at)
            block = Block("list", block.first + at, block.lines[at:])
    blocks.append(block)


def _section(
    title: Title, blocks: Sequence[Block], unread: list[int], notes: list[str], least: int
) -> Iterator[Draft]:
    """A list of under `least` lines is taken for prose, unless it is given dice."""
    above: _Lines = []
    for block, *more in _runs(blocks):
        lines = [line for each in (block, *more) for line in _filled(each)]
        if block.kind not in ("list", "table"):
            above += lines
            continue
        own, said = title, []
        for _, line in above:
            if caption := _CAPTION.fullmatch(line.strip()):
                own = title_of(caption[2].removesuffix(":"))
            elif dice := dice_in(text := clean(_plain(line))):
                own = own._replace(dice=dice)
            else:
                said.append(text)
        own, above = own._replace(description=" ".join([own.description, *said]).strip()), []
        if block.kind == "list":
            if own.dice or own.deck or len(lines) >= least:
                yield _list(own, lines, notes)
            else:
                unread += [number for number, _ in lines]
            continue
        for draft in _grid(own, block, notes):
            apart = draft.table.columns and "each column" in own.description.lower()
            yield from by_column(draft.table) if apart else [draft]
    unread += [number for number, _ in above]


def _runs(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Each block by itself, but lists that follow one another are one."""
    for listed, run in groupby(blocks, lambda block: block.kind == "list"):
        alike = list(run)
        yield from [alike] if listed else ([block] for block in alike)


def _list(title: Title, lines: _Lines, notes: list[str]) -> Draft:
    def unstyled(line: str) -> str:
        return line[: len(line) - len(line.lstrip())] + _plain(line)

    return lists.read(title, [(number, unstyled(line)) for number, line in lines], notes)


def _grid(title: Title, table: Block, notes: list[str]) -> Iterator[Draft]:
    limits.at_most(len(table.lines) - 3, limits.TABLE_ROWS, "entries in a table", "split it in two")
    styled = dict(outline.rows(table))
    rows = [(number, plain) for number, cells in styled.items() if any(plain := _cells(cells))]
    if not rows:
        return
    (line, header), *body = rows
    ruled = line == table.first and any(map(outline.is_rule, table.lines[1:2]))
    bold = all("**" in cell for cell in styled[line] if cell.strip())
    if not (grids.is_header(header, body) or ((ruled or bold) and not is_roll(header[0]))):
        header, body = [], rows
    for number, cells in body:
        if any(cells[len(rows[0][1]) :]):
            raise Refusal(f"Line {number} has more cells than the first; write any “|” as “\\|”.")
    yield from grids.read(title, header, body, notes)


def _cells(cells: Sequence[str]) -> list[str]:
    limits.at_most(len(cells), limits.TABLE_COLUMNS, "columns in a table", "remove some")
    return [tidy(_plain(cell)) for cell in cells]


def _plain(text: str) -> str:
    return outline.unstyled(_ALIAS.sub(r"[[\1]]", text))
