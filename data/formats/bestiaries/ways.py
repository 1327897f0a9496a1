"""Monsters by a plain rule: the referee says where the names are, and the rest goes with each."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from typing import TypeAlias

from data.formats.bestiaries import labels as stat_labels
from data.formats.bestiaries import reading
from data.formats.bestiaries.census import Census, Count
from data.formats.bestiaries.figures import describes, is_figures, is_name, strength
from data.formats.bestiaries.labels import KINDS
from data.formats.bestiaries.monsters import monsters_of, numbered_row
from data.formats.bestiaries.pages import Page, page_of
from data.formats.doubts import NO_DOUBTS, Way
from data.formats.encoding import decode, unfenced
from data.formats.preparation import Imported
from data.formats.roll_tables.pieces import Piece, of_file
from data.formats.workbook import is_workbook
from rules import limits
from rules.language import tr
from rules.ozr import stat_lines
from rules.ozr.monsters import MOST_TRAITS, Monster
from rules.refusal import Refusal
from rules.text import fold, shorten, some_of

Found: TypeAlias = Iterable[tuple[str, Sequence[str]]]
"""Each name, with its lines."""

_LABEL = re.compile(r"[^\W\d_]+(?: [^\W\d_]+)?(?=\s*[:=]|\W{1,3}\d)")
_NAME = re.compile(
    r"(?:\d+[.)] )?([^\W\d_][^\d:;(\[|=\t–—]{1,60}?)(?:[.,]? *(?:[\d:;(\[|=–—]|$)| - )"
)
_ROLLED = re.compile(r"\b(\d{1,4})[,;]? \(?([1-9]\d?)d(\d\d?)( ?[+-] ?\d{1,4})?")
_LINES = 200  # of one monster
_ABOVE = 4  # lines, within which a name is looked for
_LABELS = 2
_USUAL = "stat lines"
_TRIED = 50  # ways
_FEW = 3  # monsters


def others(content: bytes, file_name: str, pieces: Sequence[Piece]) -> Iterator[Way]:
    """The ways that find something, each with a glimpse of it. The likeliest come first."""
    most = 0
    page = page_in(content, file_name)
    with suppress(Refusal):
        usual = (
            reading.as_laid_out(content, file_name, page, "", NO_DOUBTS).entries
            if page.lines
            else []
        )
        figures = [(each.name, len(each.traits)) for each in usual]
        yield from [Way(_USUAL, tr("By its stat lines and grids"), [_glimpse(figures)])] * bool(
            usual
        )
    for key, label, count in _counts(Census(page.lines)):
        beasts = [each for each in count().beasts if each.name]
        most = max(most, len(beasts))
        figures = [(each.name, min(each.hit_dice, MOST_TRAITS)) for each in beasts]
        yield from [Way(key, label, [_glimpse(figures)])] * bool(beasts)
    for key, label, found in islice(ways(pieces), _TRIED):
        glimpse = _shown(found())
        if glimpse and not (most > _FEW and glimpse.startswith("(1) ")):
            yield Way(key, label, [glimpse])


def _glimpse(figures: Sequence[tuple[str, int]]) -> str:
    some = [*figures[:2], *figures[2:][-1:]]
    return f"({len(figures)}) " + " · ".join(f"{shorten(name, 22)} ({n})" for name, n in some)


def page_in(content: bytes, file_name: str) -> Page:
    text = "" if is_workbook(content, file_name) else decode(content)
    with suppress(Refusal):
        return page_of(text if reading.is_prose(unfenced(text), file_name) else "")
    return Page([], [])


def _counts(census: Census) -> Iterator[tuple[str, str, Callable[[], Count]]]:
    best = census.best(guessing=True)
    label = best.label if best.guessed or best.kind == "level" else ""
    yield "count", tr("A monster for each “{label}”", label=shorten(best.label)), lambda: best
    shapes = {
        "lead": tr("The name is just before the figures"),
        "bold": tr("The name is in bold above the figures"),
        "line": tr("The line just above the figures"),
        "first": tr("The first of the short lines above them"),
    }
    for shape, said in shapes.items() if len(best.beasts) <= limits.NPCS else ():
        yield f"count {shape}", said, partial(census.count, label, "", shape)
    for at, label in enumerate(census.labels):
        kind = KINDS.get(fold(label))
        if kind in (None, "points"):
            said = tr("“{label}” is hit points", label=shorten(label))
            yield f"count points {at}", said, partial(census.count, label, "points")
        if kind != "points":
            said = tr("“{label}” is hit dice", label=shorten(label))
            yield f"count dice {at}", said, partial(census.count, label, kind or "dice")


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
        said = tr("The name below each “{label}”", label=shorten(label))
        yield f"below {at}", said, partial(_below, prose, label)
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
            yield f"column {at} {column}", label, partial(by_column, grid, column)


def _shown(found: Found) -> str:
    names = [name for name, _ in islice(found, limits.FILE_NPCS + 1)]
    worded = len({name for name in names if re.search(r"[^\W\d]{2}", name)})
    first = " · ".join(shorten(name, 25) for name in names[:4])
    return f"({len(names)}) {first}" if 2 * worded > len(names) else ""


def read(content: bytes, file_name: str, way: str) -> Imported[Monster]:
    census = Census((page := page_in(content, file_name)).lines)
    if way == _USUAL:
        usual = reading.as_laid_out(content, file_name, page, "", NO_DOUBTS)
        return reading.checked(usual, census.known, page)
    if way.startswith("count"):
        count = next((each() for key, _, each in _counts(census) if key == way), census.known)
        return reading.checked(reading.of_count(count._replace(guessed=False), page), count, page)
    pieces = of_file(content, file_name)
    found = next((each() for key, _, each in ways(pieces) if key == way), ())
    uses = Counter((name, tuple(lines)) for name, lines in found)
    rows, notes = [], []
    if twice := [shorten(name) for (name, _), times in uses.items() if times > 1]:
        notes.append(tr("These come twice, and are kept once: {names}", names=some_of(twice)))
    monsters = list(islice(uses, limits.FILE_NPCS + 1))
    strengths = _strengths([lines[:_LINES] for _, lines in monsters], notes)
    for number, ((name, lines), dice) in enumerate(zip(monsters, strengths, strict=True), 1):
        rows.append(
            numbered_row(number, shorten(name, limits.NAME), dice, " ".join(lines[:_LINES]))
        )
    return reading.checked(monsters_of(rows, "", notes, NO_DOUBTS), census.known, page)


def _strengths(monsters: Sequence[Sequence[str]], notes: list[str]) -> list[int | None]:
    """Where few have hit dice or hit points, the likeliest label that most of them have is used."""
    known = [strength(lines) for lines in monsters]
    if 2 * known.count(None) <= len(known):
        return known
    rolled = [_rolled(" ".join(lines)[: limits.TEXT]) for lines in monsters]
    if 2 * sum(fits for _, fits in rolled) > len(rolled):
        return [dice for dice, _ in rolled]
    figures = [
        {e.label: e.figure for e in [*stat_labels.marks(", ".join(lines)[: limits.TEXT])][::-1]}
        for lines in monsters
    ]
    uses = Counter(label for each in figures for label in each)
    shared = (label for label, n in uses.items() if 2 * n > len(monsters))
    if not (label := min(filter(stat_labels.A_STRENGTH.fullmatch, shared), default="")):
        return known
    notes.append(tr("I take “{label}” for hit points, which is a guess.", label=shorten(label)))
    return [stat_labels.dice_in(each.get(label, ""), "points") for each in figures]


def _rolled(text: str) -> tuple[int | None, bool]:
    """The dice after a number, as in “9, 2d8”, and whether it is their mean, as hit points are."""
    if not (found := _ROLLED.search(text)):
        return None, False
    points, dice, sides, more = (int(each.replace(" ", "")) for each in found.groups("0"))
    return dice, abs(dice * (sides + 1) / 2 + more - points) < 1


def _with_figures(every: Callable[[], Found]) -> Found:
    for name, lines in every():
        if any(map(is_figures, lines)) or strength(lines) is not None:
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
            if is_name(titles[at])
            and not titles[at].endswith(":")
            and not describes(titles[at])
            and uses[fold(titles[at])] < 3
        )
        starts += [next(names, mark - 1)] if near else []
    return [
        (titles[a], lines[a + (titles[a] == lines[a]) : b])
        for a, b in pairwise([*starts, len(lines)])
    ]


def _below(lines: Sequence[str], label: str) -> Found:
    marks = [at for at, line in enumerate(lines) if (e := _LABEL.match(line)) and e[0] == label]
    uses = Counter(map(fold, lines))
    for start, end in pairwise([*marks, len(lines)]):
        own = lines[start:end]
        names = (e for e in own[1 : 2 * _ABOVE] if is_name(e) and uses[fold(e)] < 3)
        if name := next(names, ""):
            yield name, [each for each in own if each != name]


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


def by_column(grid: Piece, column: int) -> Found:
    header = grid.rows[grid.top - 1] if grid.top else ()
    for row in grid.rows[grid.top :]:
        labels = header if len(row) <= len(header) else ()  # or they may be another column's
        if (name := "".join(row[column : column + 1])) and row != header:
            cells = ((at, cell) for at, cell in enumerate(row) if cell and at != column)
            yield name, [f"{''.join(labels[at : at + 1])} {cell},".strip() for at, cell in cells]


def _across(grid: Piece) -> Found:
    return by_column(grid._replace(rows=grid.columns), 0) if len(grid.rows) < _LINES else ()
