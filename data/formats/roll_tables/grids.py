"""Tables from rows of cells, which come from a spreadsheet or from Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from data.formats.doubts import Doubts
from data.formats.outline import Cells
from data.formats.roll_tables.entries import Given, Title, dice_in, drafted, title_of
from data.formats.rows import heading, skipped
from data.formats.table_rolls import (
    ROLL_HEADINGS,
    WEIGHT_HEADINGS,
    is_roll,
    is_run,
    is_weight,
    span_of,
    without_zero,
)
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import raw, rejoined
from rules.tables.building import Draft
from rules.text import shorten

_ROLL = {"roll", "no", "number", *ROLL_HEADINGS}
_WEIGHT = {"weight", "frequency", *WEIGHT_HEADINGS}
_GROUP = {"table", "tablename"}
_TEXT = {"text", "entry", "entries", "result", "results", "encounter", "description", "outcome"}
_TEXT |= {"name", "item", "effect", "event"}
_LABELS = {"foes": "Foes", "foe": "Foes", "loot": "Loot", "treasure": "Loot", "sign": "Sign"}
_COUNTS = {"no", "number"}  # these may be how many appear
_DATE = re.compile(r"\d+[-/][A-Za-z]{3}(?:-\d+)?|\d+[-/.]\d+[-/.]\d+|\w{3}-\d+|\d[\d.,]*E\+\d+")
_LONGEST_HEADING = 40


class _Column(NamedTuple):
    heading: str
    cells: list[str]
    job: str  # "roll", "weight" or "text"


def is_header(row: Sequence[str], below: Sequence[Cells]) -> bool:
    """For a spreadsheet, which may have none."""
    if any(is_roll(cell) for cell in row):
        return False
    if any(map(dice_in, row)) and any(is_roll(cell) for _, cells in below[:9] for cell in cells):
        return True
    if any(heading(cell) in _ROLL | _WEIGHT | _GROUP | _TEXT for cell in row):
        return True
    return any(
        cell and len(below) > 1 and all(is_roll("".join(r[at : at + 1])) for _, r in below[:20])
        for at, cell in enumerate(row)
    )


def read(
    title: Title,
    header: Sequence[str],
    rows: Sequence[Cells],
    notes: list[str],
    doubts: Doubts,
    records: bool = False,
) -> Iterator[Draft]:
    """The rows of `records` are surely the entries, as in JSON."""
    if not records:
        header, rows = _unfolded(*_upright(header, rows))
    every = [(0, list(header))] * bool(header) + list(rows)
    if not records and len(every) > 1 and len(every[0][1]) > 3 and _is_across(every):
        yield from _across(title, every, notes, doubts)
        return
    repeats = {line for line, cells in rows if header and cells == header}
    skipped(notes, "a repeat of the header", sorted(repeats))
    totals = {line for line, cells in rows[-1:] if header and _is_total(cells)}
    skipped(notes, "a total", sorted(totals))
    rows = [row for row in rows if row[0] not in repeats and row[0] not in totals]
    columns, lines = _columns(header, rows, doubts), [line for line, _ in rows]
    ours = any(heading(each) in _LABELS for each in header)
    if {each.job for each in columns} == {"text"} and not (records or ours or _groups(columns)):
        yield from _without_odds(title, columns, lines, notes, doubts)
        return
    if not any(each.job == "text" for each in columns):
        if not (worded := [each for each in columns if not _job(each.heading)]):
            raise Refusal(f"{title.name or 'A table'} has no entries; give it some, a row each.")
        columns[columns.index(worded[-1])] = worded[-1]._replace(job="text")  # a table of numbers
    if not (_groups(columns) or _weighed_in_groups(columns, doubts)):
        yield from _side_by_side(title, columns, lines, notes, doubts)
        return
    groups: dict[str, list[int]] = {}
    name = title.name
    for at, cell in enumerate(columns[0].cells):
        groups.setdefault(name := cell or name, []).append(at)
    limits.at_most(len(groups), limits.TABLES, "tables", "import fewer")
    for name, places in groups.items():
        some = [each._replace(cells=[each.cells[at] for at in places]) for each in columns[1:]]
        with doubts.attempt(name):
            own = [lines[at] for at in places]
            yield from _side_by_side(title_of(name), some, own, notes, doubts)


def _upright(header: Sequence[str], rows: Sequence[Cells]) -> tuple[Sequence[str], Sequence[Cells]]:
    """Rows of nothing but rolls, each with its entries in the row below, become two columns."""
    every = [(0, list(header))] * bool(header) + list(rows)
    rolls = [cell for _, cells in every[::2] for cell in cells if cell]
    if (
        len(every) % 2
        or len(rolls) <= len(every)
        or not (is_run(rolls) and is_roll(every[0][1][0]))
    ):
        return header, rows
    pairs = zip(every[::2], every[1::2], strict=True)
    return [], [
        (line, [roll, text])
        for (_, above), (line, below) in pairs
        for roll, text in zip_longest(above, below, fillvalue="")
        if roll or text
    ]


def _unfolded(
    header: Sequence[str], rows: Sequence[Cells]
) -> tuple[Sequence[str], Sequence[Cells]]:
    """One long table that was folded to fit a page: its rolls go on in further columns."""
    width = max((len(cells) for _, cells in rows), default=0)
    for step in (each for each in range(2, width // 2 + 1) if not width % each):
        parts = [
            (line, cells[at : at + step])
            for at in range(0, width, step)
            for line, cells in rows
            if any(cells[at : at + step])
        ]
        spans = [span for _, cells in parts if (span := span_of(cells[0], None))]
        spans = without_zero(spans) if len(rows) < len(spans) == len(parts) else []
        known = sorted(spans)
        gaps = sum(b.low != a.high + 1 for a, b in pairwise(known))
        tens = all(1 <= each.low % 10 <= 6 for each in known) and gaps < 6  # a d66
        if known and len(set(known)) == len(known) and (not gaps or (tens and len(known) == 36)):
            return header[:step], [part for _, part in sorted(zip(spans, parts, strict=True))]
    return header, rows


def names_rolls(cell: str) -> bool:
    return _job(cell) == "roll"


def names_a_column(cell: str) -> bool:
    return bool(title_of(cell).dice or _job(cell)) or heading(cell) in _GROUP | _TEXT


def _is_across(rows: Sequence[Cells]) -> bool:
    """Whether the rolls run along the rows, and not down a column."""
    top, *below = (cells for _, cells in rows)
    along = [is_run(cells[1:]) and sum(map(is_roll, cells[1:])) > 1 for cells in (top, *below)]
    if sum(
        _has_ranges(column) for column in zip_longest(top, *below, fillvalue="")
    ) > 1 and not all(along[1:]):
        return False
    return (along[0] and not is_roll(top[0])) or (all(along[1:]) and not _runs_down(below))


def _has_ranges(cells: Sequence[str]) -> bool:
    """Rolls that follow on, of which some are ranges, can be nothing else."""
    spans = [span for cell in cells if (span := span_of(cell, None))]
    return len(spans) > 2 and any(low < high for low, high in spans) and is_run(cells)


def _runs_down(rows: Sequence[Sequence[str]]) -> bool:
    return len(rows) > 1 and is_run(["".join(cells[1:2]) for cells in rows])


def _across(
    title: Title, rows: Sequence[Cells], notes: list[str], doubts: Doubts
) -> Iterator[Draft]:
    """Each row is a table. Either its cells are the rolls, or the header's are."""
    (_, (corner, *top)), *below = rows
    dice = dice_in(corner) or title.dice
    if len(below) > 1 and is_run([cells[0] for _, cells in below]) and not is_run(below[0][1][1:]):
        labels = {"cells": tr("Each cell is an entry"), "rows": tr("Each row is a table")}
        prompt = tr("Which way should I read a grid with numbers on two sides?")
        if dice == "d66" or doubts.choose("square", prompt, labels) == "cells":
            cells = [Given(line, cell) for line, row in below for cell in row[1:] if cell]
            yield drafted(title._replace(dice=dice if dice == "d66" else ""), cells, notes)
            return
    for line, (label, *row) in below:
        if is_run(row):
            said = [f"{title.name} {cell}" if is_roll(cell) else cell for cell in top]
            pairs = zip(said, row, strict=False)
        else:
            pairs = zip(row, top, strict=False)
        given = [Given(line, text, roll) for text, roll in pairs if text and roll.strip("-–—")]
        part = f"{corner} {label}" if is_roll(label) else label
        own = _part(title, part or str(line)) if len(below) > 1 or not title.name else title
        with doubts.attempt(own.name):
            yield drafted(own._replace(dice=dice), given, notes)


def _without_odds(
    title: Title, columns: Sequence[_Column], lines: Sequence[int], notes: list[str], doubts: Doubts
) -> Iterator[Draft]:
    """Nothing but the referee can tell a list of things from several lists side by side."""
    labels = {"rows": tr("Each row is an entry")}
    headed = any(each.heading for each in columns)
    if not headed:
        labels["headed rows"] = tr("Each row is an entry, below a header")
    if len(columns) > 1:
        labels["headed columns"] = tr("Each column is a table, named by its header")
        labels["cells"] = tr("Each cell is an entry of one table")
        labels["none"] = tr("Leave out whatever has no rolls")
    way = doubts.choose("grid", tr("Which way should I read rows with no rolls?"), labels)
    if way.startswith("headed") and not headed:
        columns, lines = [_Column(c.cells[0], c.cells[1:], c.job) for c in columns], lines[1:]
    if way.endswith("rows"):
        yield _table(title, columns, lines, notes)
    elif way == "cells":
        cells = [Given(n, c.cells[at]) for c in columns for at, n in enumerate(lines)]
        yield drafted(title, [each for each in cells if each.text], notes)
    elif way != "none":
        for number, column in enumerate(columns, 1):
            own = _part(title, column.heading or str(number))
            with doubts.attempt(own.name):
                yield _table(own, [column], lines, notes)


def _is_total(cells: Sequence[str]) -> bool:
    words = [heading(cell) for cell in cells if cell and not is_weight(cell)]
    return words in (["total"], ["sum"]) and not any(is_roll(cell) for cell in cells[:1])


def _columns(header: Sequence[str], rows: Sequence[Cells], doubts: Doubts) -> list[_Column]:
    width = max((len(cells) for _, cells in rows), default=0)
    limits.at_most(width, limits.TABLE_COLUMNS, "columns in a table", "remove some")
    columns = []
    for at in range(width):
        name = " ".join("".join(header[at : at + 1]).split())
        cells = [row[at] if at < len(row) else "" for _, row in rows]
        if filled := [cell for cell in cells if cell.strip("-–—")]:
            columns.append(_Column(name, cells, _job_by(name, filled)))
    columns = _with_numbers_placed(columns, doubts)
    named = {each.job for each in columns if _job(each.heading) == each.job}
    texts = sum(each.job == "text" for each in columns)
    # Beside a column that is headed as the odds, other numbers are prices, levels or the like.
    if named or texts > 1:
        first = next((each for each in columns if each.job != "text"), None)
        runs = [
            c
            for c in columns
            if c.job == "roll" and (title_of(c.heading).dice or _has_ranges(c.cells))
        ]
        kept = [c for c in columns if _job(c.heading) or c in runs or (c is first and not named)]
        columns = [each if each in kept else each._replace(job="text") for each in columns]
    return columns


def _with_numbers_placed(columns: list[_Column], doubts: Doubts) -> list[_Column]:
    """Numbers that do not count up may be rolls, weights, or just a price or a level."""

    def sure(column: _Column) -> bool:
        if column.job == "weight":  # but a thing has a weight too
            return heading(column.heading) != "weight" or len(columns) < 4
        by_name = _job(column.heading) and heading(column.heading) not in _COUNTS
        return column.job == "roll" and bool(
            by_name or title_of(column.heading).dice or is_run(column.cells)
        )

    def as_text(some: Sequence[_Column]) -> list[_Column]:
        return [each._replace(job="text") if each in some else each for each in columns]

    unsure = [each for each in columns if each.job != "text" and not sure(each)]
    if any(map(sure, columns)):
        return as_text([c for c in unsure if heading(c.heading) in _COUNTS or not _dated(c.cells)])
    numbers = (c for c in columns if all(is_weight(cell) for cell in c.cells if cell))
    column = next(iter(unsure), None) or next(numbers, None)
    if not column or len(columns) < 2 or _dated(column.cells):
        return columns
    labels = {
        "text": tr("They are part of the entries"),
        "roll": tr("They are the rolls"),
        "weight": tr("They are weights: more is likelier"),
    }
    prompt = tr("Which way should I read the column of numbers?")
    job = doubts.choose("numbers", prompt, {column.job: labels[column.job]} | labels)
    at, placed = columns.index(column), as_text(unsure)
    placed[at] = column._replace(job=job)
    return placed


def _dated(cells: Sequence[str]) -> bool:
    """Whether a spreadsheet has turned some rolls into dates or powers of ten."""
    return any(_DATE.fullmatch(cell) and not is_roll(cell) for cell in cells)


def _job(name: str) -> str:
    if name == "#" or dice_in(name) or heading(name) in _ROLL:
        return "roll"
    return "weight" if heading(name) in _WEIGHT else ""


def _job_by(name: str, cells: Sequence[str]) -> str:
    if (job := _job(name)) and any(is_roll(c) or is_weight(c) or _DATE.fullmatch(c) for c in cells):
        return job
    if (title_of(name).dice and is_roll(cells[0])) or (len(cells) > 3 and is_run(cells)):
        return "roll"
    if all(cell.endswith("%") and is_weight(cell) for cell in cells):
        return "weight"
    if all(re.fullmatch(r"\d(?:[.,]\d+)?E\+\d+", cell) for cell in cells):  # to be refused
        return "roll"
    rolls = [cell for cell in cells if is_roll(cell)]
    dates = sum(bool(re.fullmatch(r"\d+[-/. ]\w+(?:[-/.]\d+)?|\w{3}-\d+", c)) for c in cells)
    starts = any(re.match(r"0*[0-3](?!\d)|11\b", cell) for cell in rolls)
    if (starts and 2 * len(rolls) > len(cells)) or (
        rolls and len(rolls) + dates >= len(cells) and dates
    ):
        return "roll"
    return "text"


def _groups(columns: Sequence[_Column]) -> bool:
    """Whether the first column names several tables: the rolls start again where it changes."""
    first, *rest = columns
    if first.job != "text" or not any(each.job == "text" for each in rest):
        return False
    if heading(first.heading) in _GROUP | _LABELS.keys():
        return heading(first.heading) in _GROUP
    rolls = next((each.cells for each in rest if each.job == "roll"), [])
    names = [name for name, _ in groupby(filter(None, first.cells))]
    same = len(names) == 1 and bool(rolls)
    return 2 * len(names) <= len(rolls) and (same or len(set(rolls)) < len(rolls))


def _weighed_in_groups(columns: Sequence[_Column], doubts: Doubts) -> bool:
    """Weights never start again, so a first column that repeats may or may not name tables."""
    first, *rest = columns
    names = [name for name, _ in groupby(filter(None, first.cells))]
    repeats = 1 < len(names) == len(set(names)) <= len(first.cells) / 2
    if not (repeats and first.job == "text" and {each.job for each in rest} == {"text", "weight"}):
        return False
    labels = {"names": tr("It names several tables"), "text": tr("It is part of the entries")}
    return (
        doubts.choose("groups", tr("Which way should I read the first column?"), labels) == "names"
    )


def _side_by_side(
    title: Title, columns: Sequence[_Column], lines: Sequence[int], notes: list[str], doubts: Doubts
) -> Iterator[Draft]:
    rolls = [at for at, each in enumerate(columns) if each.job == "roll"]
    if len(rolls) < 2:
        yield _table(title, columns, lines, notes)
        return
    blocks = [columns[a:b] for a, b in zip(rolls, [*rolls[1:], len(columns)], strict=True)]
    if rolls[0] or any(len(block) < 2 for block in blocks):
        # One list of entries, with other odds in each column: by terrain, say.
        texts = [each for each in columns if each.job == "text"]
        for number, at in enumerate(rolls, 1):
            cells = [cell if cell.strip("-–—") else "" for cell in columns[at].cells]
            kept = [n for n, cell in enumerate(cells) if cell]
            some = [c._replace(cells=[c.cells[n] for n in kept]) for c in (columns[at], *texts)]
            named = _part(title, columns[at].heading or str(number))
            with doubts.attempt(named.name):
                yield _table(named, some, [lines[n] for n in kept], notes)
        return
    firsts = [block[0].cells[0] for block in blocks]
    if len({tuple(c.heading for c in b) for b in blocks}) == 1 and len(set(firsts)) == len(firsts):
        # One long table, folded to fit a page.
        folded = [
            same[0]._replace(cells=[cell for each in same for cell in each.cells])
            for same in zip(*blocks, strict=True)
        ]
        yield _table(title, folded, [*lines] * len(blocks), notes)
        return
    for number, block in enumerate(blocks, 1):
        named = _part(title, block[1].heading or str(number))
        with doubts.attempt(named.name):
            yield _table(named, block, lines, notes)


def _part(title: Title, part: str) -> Title:
    part = shorten(title_of(part).name or part, _LONGEST_HEADING)
    whole = shorten(title.name, limits.NAME - len(part) - 2)
    return title._replace(name=f"{whole}: {part}" if whole else part)


def _table(
    title: Title, columns: Sequence[_Column], lines: Sequence[int], notes: list[str]
) -> Draft:
    none = _Column("", [""] * len(lines), "")
    rolls, weights = (next((c for c in columns if c.job == j), none) for j in ("roll", "weight"))
    texts = [each for each in columns if each.job == "text" or each not in (rolls, weights)]
    texts.sort(key=lambda each: heading(each.heading) in _LABELS)
    labels = _labels(texts)
    given = [
        Given(line, _text(labels, [each.cells[at] for each in texts]), roll, weight)
        for at, (line, roll, weight) in enumerate(
            zip(lines, rolls.cells, weights.cells, strict=True)
        )
    ]
    if len(texts) > 1:  # a row that is blank in every part is a roll on which there is nothing
        given = [each._replace(text=each.text or "—" * bool(each.roll)) for each in given]
    dice = dice_in(rolls.heading) or title_of(rolls.heading).dice or title.dice
    name = title.name or next((each.heading for each in texts), "")
    given = [each for each in given if each.text or each.roll or each.weight]
    draft = drafted(title._replace(name=name, dice=dice), given, notes)
    parts = tuple(labels) if len(labels) > 1 and all(labels) else ()
    return draft._replace(table=replace(draft.table, columns=parts))


def _labels(columns: Sequence[_Column]) -> list[str]:
    """What goes before each part of an entry. The only part, or the main one, needs nothing."""
    names = [heading(each.heading) for each in columns]
    labels: list[str] = []
    for name, column in zip(names, columns, strict=True):
        label = _LABELS.get(name) or shorten(column.heading.strip(" :"), _LONGEST_HEADING)
        labels.append(f"{label} {len(labels) + 1}" if label and label in labels else label)
    plain = [at for at, name in enumerate(names) if name not in _LABELS]
    if len(plain) == 1 or len(labels) == 1:
        labels[plain[0] if plain else 0] = ""
    elif main := [at for at, name in enumerate(names) if name in ("text", "entry", "result")]:
        labels[main[0]] = ""
    return labels


def _text(labels: Sequence[str], cells: Sequence[str]) -> str:
    if len(cells) == 1 and not labels[0]:
        return cells[0]
    lines = (
        f"{label}: {' '.join(cell.split())}" if label else cell
        for label, cell in zip(labels, cells, strict=True)
        if cell.strip("-–—")
    )
    return raw(rejoined("\n", lines))
