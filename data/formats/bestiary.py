"""Rows of a bestiary as it was published, made fit to be read as people and monsters."""

import re
from collections import Counter
from collections.abc import Sequence

from data.formats.rows import Row, heading
from rules import limits
from rules.ozr import hit_dice
from rules.refusal import Refusal
from rules.text import clean, count, fold, listed, shorten

_LEVELS = "level", "lvl", "lv"
_HIT_POINT_DICE = "hpdice", "hpformula", "hitpointsroll"
_HIT_POINTS = "hp", "hitpoints", "maxhp", "hpmax", "hpaverage", "hitprotection"
STRENGTHS = (*_LEVELS, *_HIT_POINT_DICE, *_HIT_POINTS)
"""Columns that stand in for hit dice, best first."""

_UNSTATED = re.compile(r"[-–—?*]*|n/?a|none|null|special|varies|variable|see .*", re.IGNORECASE)
_FIGURE = re.compile(r"-?\d{1,12}(?:[.,]\d+)?")
_TOTALS = "total", "totals", "grandtotal", "subtotal"
_OFFERED = 8
_SAMPLE = 50


def fitted(rows: Sequence[Row], column: str, notes: list[str]) -> None:
    """Changes the rows in place, and says how in `notes`. `column` names their hit dice, if any."""
    _refuse_sums(rows)
    _number_namesakes(rows, notes)
    _take_strength(rows, column, notes)
    _shorten(rows, "description", limits.TEXT, notes)
    _shorten(rows, "wants", limits.LINE, notes)


def _name(row: Row) -> str:
    name = row.cells.get("name")
    return clean(str(name)[: limits.TEXT]) if isinstance(name, str | int | float) else ""


def _names(rows: Sequence[Row]) -> str:
    return shorten(" · ".join(map(_name, rows[:20])), 100)


def _refuse_sums(rows: Sequence[Row]) -> None:
    """Someone may be called Sum, so that row is a sum only if its figures add up."""
    totals: Counter[str] = Counter()
    for row in rows:
        cells = {key: str(value).strip() for key, value in row.cells.items() if key != "name"}
        figures = {
            key: round(100 * float(text.replace(",", ".")))
            for key, text in cells.items()
            if _FIGURE.fullmatch(text)
        }
        name = fold(_name(row)).rstrip(":")
        adds_up = row is rows[-1] and any(0 < totals[key] == n for key, n in figures.items())
        if len(figures) == len(cells) and (name in _TOTALS or (name == "sum" and adds_up)):
            raise Refusal(
                f"{row.where} looks like a spreadsheet's sum; remove it, or if it is someone, "
                "give them a trait or a description."
            )
        totals.update(figures)


def _number_namesakes(rows: Sequence[Row], notes: list[str]) -> None:
    """Bestiaries give one name to a monster's several sizes. A mere repeat stays a fault."""
    taken = {fold(_name(row)) for row in rows}
    kinds: dict[str, set[str]] = {}
    numbered = []
    for row in rows:
        rest = repr([pair for pair in row.cells.items() if pair[0] != "name"])
        seen = kinds.setdefault(fold(name := _name(row)), set())
        if name and seen and rest not in seen:
            labels = (f"{shorten(name, limits.NAME - 6)} #{n}" for n in range(len(seen) + 1, 9999))
            row.cells["name"] = next(label for label in labels if fold(label) not in taken)
            taken.add(fold(row.cells["name"]))
            numbered.append(row)
        seen.add(rest)
    if numbered:
        notes.append(f"Numbered {len(numbered):,}, as their names repeat: {_names(numbered)}")


def _take_strength(rows: Sequence[Row], asked: str, notes: list[str]) -> None:
    columns: dict[str, list[object]] = {}
    for row in rows:
        for name, value in row.cells.items():
            columns.setdefault(name, []).append(value)
    usable = [name for name, values in columns.items() if _hold_hit_dice(values[:_SAMPLE], name)]
    offer = listed([f"“{shorten(name)}”" for name in usable[:_OFFERED]], "or")
    column = "hitdice" if heading(asked) in ("hd", "hitdie") else heading(asked)
    if asked and column not in usable:
        advice = f"try {offer}" if offer else "add one called “hd”"
        raise Refusal(f"No column called “{shorten(asked)}” holds hit dice; {advice}.")
    if not asked:
        standins = (name for name in STRENGTHS if name in usable)
        column = "hitdice" if "hitdice" in columns else next(standins, "")
    taken, weak = 0, []
    for row in rows:
        has_traits = any(re.fullmatch("traits|trait[1-6]", name) for name in row.cells)
        if column in _HIT_POINTS and has_traits and not asked:
            continue
        value = row.cells.pop(column, "")
        row.cells.pop("hitdice", None)
        if column == "hitdice" and not _UNSTATED.fullmatch(clean(str(value))):
            row.cells["hitdice"] = value
        elif (number := _hit_dice(value, column)) is not None:
            row.cells["hitdice"] = number
            taken += 1
        elif not has_traits:
            weak.append(row)
    if taken and column in _HIT_POINTS:
        notes.append(
            f"Hit dice are taken from “{column}”: one for every {hit_dice.HIT_POINTS_A_DIE} hit "
            "points. To use another column, import again and name it in hd."
        )
    elif taken:
        notes.append(f"Hit dice are taken from “{shorten(column)}”.")
    if len(weak) == len(rows) > 0:
        notes.append("I found no traits or hit dice, so each has one trait.")
        if offer:
            notes.append(f"If their strength is in {offer}, import again and name it in hd.")
    elif weak:
        notes.append(f"With no traits or hit dice given, these have one trait: {_names(weak)}")


def _hold_hit_dice(values: Sequence[object], column: str) -> bool:
    read = sum(_hit_dice(value, column) is not None for value in values)
    return column != "name" and 2 * read >= len(values)


def _hit_dice(value: object, column: str) -> int | None:
    if isinstance(value, list | dict) or len(text := clean(str(value))) > limits.NAME:
        return None
    if column in _HIT_POINTS and (
        points := re.fullmatch(r"(\d{1,9})(?:[.,]0+)?(?: ?\([^d]*)?", text)
    ):
        return min(hit_dice.of_hit_points(int(points[1])), limits.STAT)
    return hit_dice.read(text)


def _shorten(rows: Sequence[Row], column: str, limit: int, notes: list[str]) -> None:
    cut = 0
    for row in rows:
        value = row.cells.get(column)
        if isinstance(value, list) and all(isinstance(each, str) for each in value):  # paragraphs
            value = " ".join(value)
        if isinstance(value, str):
            cut += len(text := clean(value)) > limit
            row.cells[column] = shorten(text, limit)
    if cut:
        notes.append(f"Cut “{column}” to {limit:,} characters in {count(cut, 'entry', 'entries')}.")
