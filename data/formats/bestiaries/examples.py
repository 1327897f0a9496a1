"""Monsters by example: the referee names one or two, and the rest are whatever lies as those do."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice, pairwise
from typing import NamedTuple

from data.formats.bestiaries import checks, reading, ways
from data.formats.bestiaries import figures as stat_figures
from data.formats.bestiaries import labels as stat_labels
from data.formats.bestiaries.census import SHAPES, Census, Count
from data.formats.bestiaries.labels import Kind
from data.formats.bestiaries.monsters import monsters_of, numbered_row
from data.formats.bestiaries.ways import Found
from data.formats.doubts import NO_DOUBTS
from data.formats.preparation import Imported
from data.formats.roll_tables.pieces import Piece, of_file
from rules import limits
from rules.language import tr
from rules.ozr.monsters import Monster
from rules.refusal import Refusal
from rules.text import fold, shorten

_NEAR = 6  # lines, between a name and one that every monster has
_USES = 3  # of an example, that are learnt from
_TRIED = 30  # of the plain ways
_LINES = 200  # of one monster
_SHORT = 3_000  # lines, in a file that is counted again for each place that a name may have
_BEFORE = 20  # letters, before a name in its line
_OPENING = re.compile(r"\W*([^\W\d]+|\d)")


class Told(NamedTuple):
    names: Sequence[str]
    label: str = ""  # of a monster's strength, if it is not a usual one
    kind: Kind = ""


class _Beast(NamedTuple):
    name: str
    hit_dice: int | None
    text: str


def read(content: bytes, file_name: str, told: Told) -> Imported[Monster]:
    return _read(content, file_name, told)[0]


def surely(content: bytes, file_name: str, told: Told) -> Imported[Monster] | None:
    """Nothing, if a name is in doubt, or if the file seems to hold other monsters than these."""
    got, count = _read(content, file_name, told)
    names = {checks.key(each.name) for each in got.entries}
    most = len(count.beasts)
    if not told.label:
        with suppress(Refusal):
            usual = reading.import_monsters(content, file_name, "", NO_DOUBTS)
            most = max(most, len(usual.entries))
    is_a_guess = (count.guessed and not told.label) or any(e.gridded for e in count.beasts)
    has_examples = names.issuperset(map(checks.key, told.names))
    is_whole = most <= len(got.entries) <= limits.NPCS
    return got if has_examples and is_whole and not (got.odd or is_a_guess) else None


def _read(content: bytes, file_name: str, told: Told) -> tuple[Imported[Monster], Count]:
    """Every rule is tried, and of those that find the examples the most fruitful is taken."""
    pieces = of_file(content, file_name)
    census = Census((page := ways.page_in(content, file_name)).lines)
    best = census.best(guessing=True)
    rules = _rules(pieces, census, told.names[0], [told.label, best.label])
    strength = cache(partial(_strength, told) if told.label else partial(_usual, best))
    tried = (_beasts(islice(each(), limits.TABLE_LINES), told.names, strength) for each in rules)
    if not (beasts := max(tried, key=partial(_worth, told), default=[])):
        raise Refusal(
            tr(
                "I found no monsters like {names}; spell each name as the file does.",
                names=checks.names(told.names),
            )
        )
    figured = [each for each in beasts if each.hit_dice is not None]
    if told.label and not figured:
        raise Refusal(
            tr(
                "I found no figure beside “{label}”; spell it as the file does.",
                label=shorten(told.label),
            )
        )
    rows = [numbered_row(at, *each) for at, each in enumerate(dict.fromkeys(figured or beasts), 1)]
    notes = []
    if figured and (bare := [each.name for each in beasts if each.hit_dice is None]):
        notes.append(tr("Skipped, with no stat line: {names}", names=checks.names(bare)))
    got = monsters_of(rows[: limits.FILE_NPCS + 1], "", notes, NO_DOUBTS)
    count = census.count(told.label, told.kind) if told.label else best
    got.notes.extend(() if told.label else checks.basis(count))
    count = _renamed(count, {each.name for each in beasts})
    return reading.checked(got, count, page._replace(lines=[])), count


def _renamed(count: Count, names: set[str]) -> Count:
    """The census checks the result, so its names are cut as the examples were."""

    def cut(name: str) -> str:
        starts = (name[:end] for end in range(min(len(name), limits.NAME), 0, -1))
        return next((e for e in starts if e in names and not name[len(e) :][:1].isalpha()), name)

    return count._replace(beasts=[each._replace(name=cut(each.name)) for each in count.beasts])


def _worth(told: Told, beasts: Sequence[_Beast]) -> tuple[bool, int, float]:
    figured = {fold(each.name) for each in beasts if each.hit_dice is not None}
    sound = {
        fold(e.name) for e in beasts if e.hit_dice is not None and not stat_figures.is_odd(e.name)
    }
    examples = len(figured.intersection(map(fold, told.names)))
    return bool(beasts), examples, len(sound) - (len(beasts) - len(sound)) / 10


def _beasts(
    every: Found, names: Sequence[str], strength: Callable[[Sequence[str]], int | None]
) -> list[_Beast]:
    """Nothing, unless each example is among them."""
    found = list(every)
    for shape in _shapes([title for title, _ in found], names):
        named = [(e, lines) for title, lines in found if (e := shape.match(title[: limits.TEXT]))]
        if {fold(each[1]) for each, _ in named}.issuperset(map(fold, names)):
            break
    else:
        return []
    beasts = []
    for each, lines in named:
        own = [line for line in (each.string[each.end(1) :].strip(" :,.—–-"), *lines) if line]
        name, text = shorten(each[1].strip(" *#"), limits.NAME), " ".join(own[:_LINES])
        beasts.append(_Beast(name, strength(tuple(own[:_LINES])), text))
    return beasts


def _shapes(titles: Sequence[str], names: Sequence[str]) -> Iterator[re.Pattern[str]]:
    """Where a name starts and ends within its title, going by what is around the examples."""
    for name in names:
        uses = _uses(titles, name)
        for _, use in sorted(uses, key=lambda pair: len(pair[1].string))[:_USES]:
            before, after = use.string[: use.start()], use.string[use.end() :].lstrip()
            start = re.sub(r"\d+", r"\\d+", re.escape(before))
            if not after:
                end = "$"
            elif after[0].isdecimal():
                end = r" \d"
            elif not after[0].isalpha():
                end = " " * (after[0] in "-'") + re.escape(after[0])
            elif not name[-1].isalnum():
                end = f"(?<={re.escape(name[-1])})"
            elif use[0].isupper():
                end = r" \w?[a-zà-ÿ]"
            else:
                end = rf" {re.escape(after.split()[0])}(?!\w)"
            yield re.compile(rf"{start}([^\W\d_].{{0,{limits.NAME}}}?)(?: ?{end}|$)")


def _uses(lines: Sequence[str], name: str) -> Iterator[tuple[int, re.Match[str]]]:
    pattern = re.compile(rf"(?i)(?<![^\W\d]){re.escape(name)}(?![^\W\d])")
    for at, line in enumerate(lines):
        if use := pattern.search(line, 0, _BEFORE + len(name) + 1):
            yield at, use


def _usual(count: Count, lines: Sequence[str]) -> int | None:
    """By the label that the file's stat blocks have, or else by any that is known."""
    is_first = count.guessed or count.kind == "level"
    own = _strength(Told((), count.label, count.kind), lines) if count.label else None
    known = stat_figures.strength(lines)
    return own if known is None or (is_first and own is not None) else known


def _strength(told: Told, lines: Sequence[str]) -> int | None:
    label = rf"(?<![^\W\d]){re.escape(told.label)}(?![^\W\d])"
    after = rf"{label}[^\w,;½¼]{{0,4}}((?:[\d½¼]|[dw]\d).{{0,20}})"
    before = rf"(?<![\w/+])(\d[\dd/+-]{{0,9}}) ?{label}"
    text = " ".join(lines)
    # In “3 Grit 2 Armour”, the figures come first.
    own = islice((each for each in lines if re.search(f"(?i){before}", each)), 1)
    marks = (mark for line in own for mark in stat_labels.marks(line[: limits.TEXT]))
    leads = any(each.before and fold(each.label) == fold(told.label) for each in marks)
    for flags in re.NOFLAG, re.IGNORECASE:
        for pattern in (before, after) if leads else (after, before):
            if found := re.search(pattern, text, flags):
                return stat_labels.dice_in(found[1], told.kind)
    return None


def _rules(
    pieces: Sequence[Piece], census: Census, name: str, labels: Sequence[str]
) -> Iterator[Callable[[], Found]]:
    """Of two that do as well, the earlier is taken."""
    lines, places = list[str](), list[str]()
    for piece in pieces:
        lines += [piece.name] * bool(piece.level) + _labelled(piece)
        places += [f"heading {piece.level}"] * bool(piece.level)
        is_grid = piece.is_grid
        for at in range(len(piece.rows)):
            is_first = not at or at in piece.gaps
            places.append(f"row {at}" if is_grid else "first" if is_first else "line")
    uses = sorted(_uses(lines, name), key=lambda pair: pair[1].start())[:_USES]
    grids = [each for each in pieces if each.is_grid]
    heads = (
        "".join(column[:top][-1:])
        for grid, top in ((each, each.top) for each in grids)
        for column in grid.columns
        if any(_uses(column[top:], name))
    )
    for head in islice(dict.fromkeys(heads), _USES):
        yield partial(_by_heading, grids, head)
    for place in dict.fromkeys(places[at] for at, _ in uses):
        yield partial(_from, lines, [n for n, each in enumerate(places) if each == place])
    for label in dict.fromkeys(labels):
        for shape in ("", *SHAPES) if len(lines) <= _SHORT else ("",):
            yield partial(_counted, partial(census.count, label, "", shape))
    for key, _, way in islice(ways.ways(pieces), _TRIED):
        yield from [way] * (not key.startswith("figures"))  # which would drop some, unsaid
    openings = [found[1] if (found := _OPENING.match(each)) else "" for each in lines]
    times = Counter(openings)
    anchors = (
        (openings[near], at - near)
        for at, _ in uses
        for near in range(max(at - 1, 0), min(at + _NEAR, len(lines)))
        if times[openings[near]] > 1
    )
    for word, step in dict.fromkeys(anchors):
        starts = (n + step for n, each in enumerate(openings) if each == word)
        yield partial(_from, lines, [n for n in starts if 0 <= n < len(lines)])


def _labelled(piece: Piece) -> list[str]:
    """A line for each row. In a row of figures, each is put after the label above it."""
    lines = []
    for above, row in pairwise([(), *piece.rows]):
        figures = sum(cell[:1].isdecimal() for cell in row)
        if 2 * figures > len(row) == len(above) > 1 and not any(e[:1].isdecimal() for e in above):
            row = [f"{label} {cell}" for label, cell in zip(above, row, strict=True)]
        lines.append(" | ".join(filter(None, row)))
    return lines


def _from(lines: Sequence[str], starts: Sequence[int]) -> Found:
    return ((lines[a], lines[a + 1 : b]) for a, b in pairwise([*starts, len(lines)]))


def _by_heading(grids: Sequence[Piece], head: str) -> Found:
    """The column with that heading, wherever it is in each grid."""
    for grid in grids:
        if head in (header := grid.rows[max(grid.top - 1, 0)]):
            rows = [row[: len(header)] for row in grid.rows[max(grid.top - 1, 0) :]]
            yield from ways.by_column(grid._replace(rows=rows), header.index(head))


def _counted(count: Callable[[], Count]) -> Found:
    return ((each.name, [each.text]) for each in count().beasts if each.name)
