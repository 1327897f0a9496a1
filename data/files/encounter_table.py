"""A location's table, with its odds, from lines, columns, rows or JSON."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from data.files import table_rolls
from data.files.cells import text_of
from data.files.rows import heading
from data.files.table_rolls import BARE, DIE, MARKED, dice_among
from rules import limits
from rules.dice import USUAL_DICE
from rules.ozr.clock import TABLE_ENTRIES
from rules.ozr.foes_line import read_bands
from rules.ozr.locations import Location, TableEntry
from rules.refusal import Refusal
from rules.tables import table_odds
from rules.tables.table_odds import Span, TableDice
from rules.text import clean_lines, shorten

ALIASES = (
    dict.fromkeys(("entry", "encounter", "result"), "text")
    | dict.fromkeys(table_rolls.ROLL_HEADINGS, "roll")
    | dict.fromkeys(table_rolls.WEIGHT_HEADINGS, "weight")
    | {"signs": "sign", "foe": "foes"}
)

_WIDE = re.compile(r"(entry|encounter|text|roll|foes|sign)?(\d{1,3}(?:-\d{1,3})?)")


class _Given(NamedTuple):
    """An entry as it was written."""

    parts: Sequence[Any]  # text, foes, sign
    roll: str = ""
    weight: str = ""


def is_column(name: str) -> bool:
    known = name in ("table", "roll", "weight", "text", "foes", "sign")
    return known or bool(DIE.fullmatch(name) or _WIDE.fullmatch(name))


def read(cells: Mapping[str, Any], notes: list[str]) -> tuple[TableEntry, ...]:
    """`notes` gains what the referee should know of how the odds were read."""
    table = cells.get("table")
    if isinstance(table, dict):
        table = _columns({heading(key): value for key, value in table.items()})
    elif table and not isinstance(table, list):
        text = clean_lines(str(table)).strip()
        table = [line for line in text.split("\n" if "\n" in text else ";") if line.strip()]
    table = list(table or _columns(cells))
    dice = dice_among([*cells, *(key for each in table if isinstance(each, dict) for key in each)])
    if table and isinstance(table[0], str) and (named := dice_among(table[:1])):
        numbered = all(MARKED.match(str(e)) or BARE.match(str(e)) for e in table[1:])
        dice, table = (named, table[1:]) if numbered else (dice, table)
    limits.at_most(len(table), limits.ENTRIES, "entries in a table", "use fewer")
    entries = _weighed(_given(table), dice, notes)
    letters = sum(len(each.text + each.foes + each.sign) for each in entries)
    limits.at_most(letters, limits.TABLE_TEXT, "characters in a table", "shorten its entries")
    return tuple(entries)


def lines(location: Location) -> str:
    """What `read` reads back as the same."""
    plain = location.weights == (1,) * TABLE_ENTRIES
    rolls = [f"{span}: " for span in table_odds.spans(location.weights)]
    # Under six numbered lines would otherwise look like a d6 table that is not finished.
    die = f"d{location.sides}\n" if location.sides < TABLE_ENTRIES else ""
    return die + "\n".join(
        f"{'' if plain else roll}{each.text} | {each.foes} | {each.sign}".rstrip(" |")
        for roll, each in zip(rolls, location.table, strict=True)
    )


def _columns(cells: Mapping[str, Any]) -> list[_Given]:
    """Entries that lie side by side, in columns headed 1, Entry 2, Foes 2, 3-5 and so on."""
    by_roll: dict[str, dict[str, Any]] = {}
    for name, value in cells.items():
        if found := _WIDE.fullmatch(name):
            part = found[1] if found[1] in ("foes", "sign") else "text"
            by_roll.setdefault(found[2], {})[part] = value
    return [
        _one(parts["text"] if parts.keys() == {"text"} else parts)._replace(roll=roll)
        for roll, parts in by_roll.items()
    ]


def _given(table: Sequence[Any]) -> list[_Given]:
    if any(isinstance(each, dict | _Given) for each in table):
        return [_one(each) for each in table]
    texts = [text_of(each, limits.TEXT, "an entry") for each in table]
    found = [MARKED.match(text) or BARE.match(text) for text in texts]
    # "2-8 wolves" starts as rolls do, so a bare number is a roll only if all lines rise in turn.
    lows = [int(each[2]) or limits.SIDES for each in found if each]
    if (
        len(lows) < len(texts)
        or any(a >= b for a, b in pairwise(lows[1:]))
        or lows[:1] == lows[1:2]
    ):
        found = [MARKED.match(text) for text in texts]
    if len(texts) == TABLE_ENTRIES and all(re.fullmatch("[1-6]", e[1]) for e in found if e):
        return [_one(text) for text in texts]
    return [
        _Given(text[each.end() :].split("|", 2), each[1]) if each else _one(text)
        for text, each in zip(texts, found, strict=True)
    ]


def _one(given: object) -> _Given:
    if isinstance(given, _Given):
        return given
    if not isinstance(given, dict):
        line = re.sub(r"^\s*[1-6][.):] ", "", text_of(given, limits.TEXT, "an entry"))
        return _Given(line.split("|", 2))
    named = {heading(key): value for key, value in given.items()}
    cells = {usual: named[name] for name, usual in reversed(ALIASES.items()) if name in named}
    cells |= named
    roll = next((cells[name] for name in cells if DIE.fullmatch(name)), cells.get("roll"))
    if isinstance(roll, list):  # its lowest and highest
        roll = "-".join(map(str, roll))
    return _Given(
        [cells.get(name) for name in ("text", "foes", "sign")],
        text_of(roll, limits.NAME, "a roll"),
        text_of(cells.get("weight"), limits.NAME, "a weight"),
    )


def _weighed(given: list[_Given], dice: TableDice | None, notes: list[str]) -> list[TableEntry]:
    rolled, weighted = any(e.roll for e in given), any(e.weight for e in given)
    numbered = all(each.roll.isdecimal() for each in given)
    if weighted and (not rolled or (numbered and not dice)):
        weights = table_rolls.weights_of([each.weight for each in given])
    elif rolled and (
        dice or not numbered or len(given) in USUAL_DICE or len(given) > TABLE_ENTRIES
    ):
        spans = _spans([each.roll for each in given], dice)
        weights = table_odds.weights_of_spans(spans, dice := dice or _likely_dice(spans))
        order = sorted(range(len(given)), key=lambda at: spans[at])
        given, weights = [given[at] for at in order], [weights[at] for at in order]
        if dice.sides != sum(weights):
            notes.append(f"A table for {dice} keeps its odds, and is rolled on a d{sum(weights)}.")
        elif dice.sides not in USUAL_DICE:
            notes.append(f"A table's rolls end at {dice.sides}, so it is rolled on a {dice}.")
        if weighted:
            notes.append("Where a table has both rolls and weights, its rolls decide.")
    elif len(given) == TABLE_ENTRIES:
        weights = [1] * TABLE_ENTRIES
    else:
        raise Refusal(
            f"A table needs {TABLE_ENTRIES} entries and this has {len(given)}; make it six, or "
            "give each entry its rolls, as in “1-2: Wolves”."
        )
    if len(given) < 2:
        raise Refusal("A table has only one entry; give it two or more.")
    return [_entry(each.parts, weight) for each, weight in zip(given, weights, strict=True)]


def _spans(rolls: Sequence[str], dice: TableDice | None) -> list[Span]:
    spans, ends = [], Span(dice.number, dice.number * dice.sides) if dice else None
    for roll in rolls:
        if not (span := table_rolls.span_of(roll, ends)):
            faces = f" 1 to {len(rolls)}, or" if len(rolls) > 1 else ""
            cause = f"“{shorten(roll)}” is neither" if roll else "an entry has none"
            raise Refusal(
                f"Its rolls must be{faces} ranges such as 1-2, but {cause}; correct it, and keep "
                "a spreadsheet from making dates of them by setting the column to text."
            )
        spans.append(span)
    if any(low > high for low, high in spans):
        raise Refusal("One of its ranges runs backwards; put the lower roll first.")
    return table_rolls.without_zero(spans)


def _likely_dice(spans: Sequence[Span]) -> TableDice:
    single = all(low == high for low, high in spans)
    sides = len(spans) if single else max(span.high for span in spans)
    return table_rolls.dice_known_by(spans) or TableDice(1, sides)


def _entry(parts: Sequence[Any], weight: int) -> TableEntry:
    text, foes, sign = (text_of(part, limits.LINE, "an entry") for part in [*parts, "", ""][:3])
    if not text:
        raise Refusal("An entry of the table is empty; say what is met.")
    if foes:
        read_bands(foes, set())
    return TableEntry(text, sign, foes, weight)
