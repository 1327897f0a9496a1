"""Monsters by a plain rule: the referee says where the names are, and the rest goes with each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import TypeAlias

from data.formats import preparation, stat_figures
from data.formats.doubts import NO_DOUBTS
from data.formats.loose.pieces import Piece
from data.formats.rows import Row
from rules import limits
from rules.language import tr
from rules.ozr import stat_lines
from rules.ozr.monsters import Monster
from rules.text import fold, shorten, some_of

Found: TypeAlias = Iterable[tuple[str, Sequence[str]]]
"""Each name, with its lines."""

_LABEL = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)?(?=\s*[:=]|\W{1,3}\d)")
_NAME = re.compile(
    r"(?:\d+[.)] )?([^\W\d_][^\d:;(\[|=\t–—]{1,60}?)(?:[.,]? *(?:[\d:;(\[|=–—]|$)| - )"
)
_LINES = 200  # of one monster
_ABOVE = 4  # lines, within which a name is looked for
_LABELS = 2


def ways(pieces: Sequence[Piece]) -> Iterator[tuple[str, str, Callable[[], Found]]]:
    """The key, label and reading of each."""
    lines = [line for each in pieces for line in [each.name] * bool(each.level) + each.lines]
    for level in sorted({each.level for each in pieces if each.level}):
        some = partial(_by_headings, pieces, level)
        yield f"figures {level}", tr("Headings with figures below"), partial(_with_figures, some)
        yield f"level {level}", tr("All headings of one size"), some
    prose = [line for e in pieces for line in [e.name] * bool(e.level) + e.lines * (not e.is_grid)]
    labels = Counter(found[0] for line in prose if (found := _LABEL.match(line)))
    # Each monster has the same labels, so those come up about as often as one another.
    shares = Counter(times for times in labels.values() for _ in range(times) if times > 1)
    usual = [
        e
        for e, n in labels.items()
        for most, _ in shares.most_common(1)
        if 0.9 * most <= n <= 1.1 * most
    ]
    for at, label in enumerate(usual[:_LABELS]):
        said = tr("The name above each “{label}”", label=shorten(label))
        yield f"above {at}", said, partial(_above, prose, label)
        yield (
            f"at {at}",
            tr("The name after each “{label}”", label=shorten(label)),
            partial(_after, prose, label),
        )
    every = partial(_by_lines, prose)
    yield "figured lines", tr("Each line with figures is a monster"), partial(_with_figures, every)
    yield "lines", tr("Each line is a monster"), every
    yield "one", tr("It is all one monster"), lambda: [(pieces[0].name, lines)] if pieces else []
    headed = [each for each in pieces if each.level][:1]
    yield "titled", tr("It is all one monster"), lambda: [(each.name, lines) for each in headed]
    grids = sorted(enumerate(pieces), key=lambda pair: -len(pair[1].rows))
    for at, grid in ((at, each) for at, each in grids if each.is_grid):
        name = shorten(grid.name)
        yield (
            f"across {at}",
            tr("Each column of {part} is a monster", part=name),
            partial(_across, grid),
        )
        for column in range(min(len(grid.columns), 3)):
            label = tr("Column {n} of {part} has the names", n=column + 1, part=name)
            yield f"column {at} {column}", label, partial(_by_column, grid, column)


def shown(found: Found) -> str:
    names = [name for name, _ in islice(found, limits.NPCS + 1)]
    worded = len({name for name in names if re.search(r"[^\W\d]{2}", name)})
    first = " · ".join(shorten(name, 25) for name in names[:4])
    return f"({len(names)}) {first}" if 2 * worded > len(names) else ""


def read(pieces: Sequence[Piece], way: str) -> preparation.Imported[Monster]:
    found = next((each() for key, _, each in ways(pieces) if key == way), ())
    uses = Counter((name, tuple(lines)) for name, lines in found)
    rows, notes = [], []
    if twice := [shorten(name) for (name, _), times in uses.items() if times > 1]:
        notes.append(tr("These come twice, and are kept once: {names}", names=some_of(twice)))
    for number, (name, lines) in enumerate(islice(uses, limits.NPCS + 1), 1):
        dice = stat_figures.strength(lines[:_LINES])
        cells = {"name": shorten(name, limits.NAME), "description": " ".join(lines[:_LINES])}
        where = tr("Entry {n}", n=number)
        rows.append(Row(where, cells | {"hitdice": "" if dice is None else dice}))
    return preparation.monsters_of(rows, "", notes, NO_DOUBTS)


def _with_figures(every: Callable[[], Found]) -> Found:
    for name, lines in every():
        if any(map(stat_figures.is_figures, lines)) or stat_figures.strength(lines) is not None:
            yield name, lines


def _by_headings(pieces: Sequence[Piece], level: int) -> Found:
    starts = [at for at, each in enumerate(pieces) if 0 < each.level <= level]
    for start, end in pairwise([*starts, len(pieces)]):
        if pieces[start].level == level:
            own = pieces[start:end]
            lines = [line for e in own for line in [e.name] * bool(e.level) + _labelled(e)]
            yield pieces[start].name, lines[1:]


def _labelled(piece: Piece) -> list[str]:
    """Figures below their labels are put after them."""
    return (
        [", ".join(map(" ".join, piece.columns))]
        if piece.is_grid and len(piece.rows) == 2
        else piece.lines
    )


def _above(lines: Sequence[str], label: str) -> Found:
    """What most monsters have in common, such as their size, is no name."""
    marks = [at for at, line in enumerate(lines) if (e := _LABEL.match(line)) and e[0] == label]
    titles = [re.split(" [—–·] ", line)[0] for line in lines]
    uses, starts = Counter(map(fold, titles)), []
    for before, mark in pairwise([-1, *marks]):
        near = range(mark - 1, max(before, mark - 1 - _ABOVE), -1)
        names = (
            at
            for at in near
            if stat_figures.is_name(titles[at])
            and not titles[at].endswith(":")
            and not stat_figures.describes(titles[at])
            and uses[fold(titles[at])] < 3
        )
        starts += [next(names, mark - 1)] if near else []
    return [
        (titles[a], lines[a + (titles[a] == lines[a]) : b])
        for a, b in pairwise([*starts, len(lines)])
    ]


def _after(lines: Sequence[str], label: str) -> Found:
    marks = [at for at, line in enumerate(lines) if (e := _LABEL.match(line)) and e[0] == label]
    for start, end in pairwise([*marks, len(lines)]):
        if (name := lines[start].removeprefix(label).strip(" :=\"',"))[:1].isalpha():
            yield name, lines[start + 1 : end]


def _by_lines(lines: Sequence[str]) -> Found:
    for line in lines:
        stats = stat_lines.find(line)
        if found := _NAME.match(line[: stats.start].rstrip() if stats else line):
            yield found[1], [line[found.end(1) :].strip(" .,:;–—-")]


def _by_column(grid: Piece, column: int) -> Found:
    header = grid.rows[grid.top - 1] if grid.top else ()
    for row in grid.rows[grid.top :]:
        labels = header if len(row) <= len(header) else ()  # or they may be another column's
        if (name := "".join(row[column : column + 1])) and row != header:
            cells = ((at, cell) for at, cell in enumerate(row) if cell and at != column)
            yield name, [f"{''.join(labels[at : at + 1])} {cell},".strip() for at, cell in cells]


def _across(grid: Piece) -> Found:
    return _by_column(grid._replace(rows=grid.columns), 0) if len(grid.rows) < _LINES else ()
