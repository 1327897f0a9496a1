"""Several tables on one sheet, however they are placed: each is found by its column of rolls."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from data.formats.outline import Cells
from data.formats.roll_tables.counting import FIRST_ROLLS
from data.formats.roll_tables.rolls import is_run, span_of
from rules import limits
from rules.tables.table_odds import Span

_ANY_DICE = Span(1, limits.TABLE_FACES)
_ABOVE = 3  # rows that may be a table's title, a remark and its header


class Region(NamedTuple):
    above: list[Cells]
    body: list[Cells]


class _Run(NamedTuple):
    column: int
    places: range  # of its rows


def of_sheet(rows: Sequence[Cells]) -> list[Region]:
    """Nothing where the sheet is one grid, or where most of it is in no such table."""
    runs = [run for run in _runs(rows) if _has_entries(rows, run)]
    if not 1 < len(runs) <= limits.TABLES or not all(_is_headed(rows, run) for run in runs):
        return []
    starts: dict[int, set[int]] = defaultdict(set)  # by row, the columns where a table starts
    for run in runs:
        for at in run.places:
            starts[at].add(run.column)
    widths = [_columns(rows, run, starts) for run in runs]
    touch = all(b.start == a.stop for a, b in pairwise(widths))
    top, *other_tops = {run.places.start for run in runs}
    if touch and not other_tops and not _is_titled(rows, top, widths):
        return []
    owned = {(at, c) for run, w in zip(runs, widths, strict=True) for at in run.places for c in w}
    regions = []
    for run, width in sorted(zip(runs, widths, strict=True), key=lambda e: e[0].places.start):
        above: list[Cells] = []
        for at in reversed(range(max(run.places.start - _ABOVE, 0), run.places.start)):
            cells = rows[at][1][width.start : width.stop]
            if (at, run.column) in owned or (above and not any(cells)):
                break
            above[:0] = [(rows[at][0], cells)] * any(cells)
        body = [(rows[at][0], rows[at][1][width.start : width.stop]) for at in run.places]
        regions.append(Region(above, [row for row in body if any(row[1])]))
    held = sum(_filled([*each.above, *each.body]) for each in regions)
    return regions if 4 * held >= 3 * _filled(rows) else []


def _filled(rows: Sequence[Cells]) -> int:
    return sum(bool(cell) for _, cells in rows for cell in cells)


def _cell(rows: Sequence[Cells], at: int, column: int) -> str:
    return "".join(rows[at][1][column : column + 1])


def _runs(rows: Sequence[Cells]) -> Iterator[_Run]:
    columns: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for at, (_, cells) in enumerate(rows):
        for column, cell in enumerate(cells):
            columns[column] += [(at, cell)] * bool(cell)
    for column, filled in sorted(columns.items()):
        groups: list[list[tuple[int, str]]] = [[]]
        last = None
        for at, cell in filled:
            span = span_of(cell, _ANY_DICE)
            if not (span and last and (span.low > last.low or not span.high)):
                groups.append([])
            groups[-1] += [(at, cell)] * bool(last := span)
        for group in (each for each in groups if each[1:]):
            first = span_of(group[0][1], _ANY_DICE)
            if first and first.low in FIRST_ROLLS and is_run([cell for _, cell in group]):
                yield _Run(column, range(group[0][0], group[-1][0] + 1))


def _has_entries(rows: Sequence[Cells], run: _Run) -> bool:
    cells = [_cell(rows, at, run.column + 1) for at in run.places]
    return 2 * sum(bool(each.strip("-–—")) for each in cells) >= len(cells) and not is_run(cells)


def _is_headed(rows: Sequence[Cells], run: _Run) -> bool:
    """Rolls that start again with no break are one grid, whose first column names the tables."""
    at = run.places.start
    return not (
        at and rows[at][0] == rows[at - 1][0] + 1 and span_of(_cell(rows, at - 1, run.column), None)
    )


def _is_titled(rows: Sequence[Cells], top: int, widths: Sequence[range]) -> bool:
    """Whether some row above has one cell for each of them."""
    return any(
        all(sum(map(bool, cells[each.start : each.stop])) == 1 for each in widths)
        for _, cells in rows[max(top - 2, 0) : top]
    )


def _columns(rows: Sequence[Cells], run: _Run, starts: dict[int, set[int]]) -> range:
    """Up to the next table or an empty column, unless its rolls go on beyond that."""
    end = min(
        (each for at in run.places for each in starts[at] if each > run.column),
        default=max(len(rows[at][1]) for at in run.places),
    )
    for column in range(run.column + 1, end):
        if not any(_cell(rows, at, column) for at in run.places):
            beyond = [_cell(rows, at, column + 1) for at in run.places]
            if not (column + 1 < end and is_run(beyond)):
                return range(run.column, column)
    return range(run.column, end)
