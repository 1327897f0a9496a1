"""A location's table, from lines, columns, rows or JSON. Its odds are read as any table's are."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from data.formats.cells import text_of
from data.formats.roll_tables import lists, rolls
from data.formats.roll_tables.entries import Given, Title, Unit, drafted
from data.formats.rows import heading
from rules import limits
from rules.dice import USUAL_DICE
from rules.language import later, tr
from rules.ozr.clock import TABLE_ENTRIES
from rules.ozr.foes_line import read_bands
from rules.ozr.locations import Location, TableEntry
from rules.refusal import Refusal
from rules.secrecy import Barred, barred, public, raw, rejoined, split_outside
from rules.tables import table_odds
from rules.tables.table import RollTable, parts
from rules.text import clean_lines, some_of

ALIASES = (
    dict.fromkeys(("entry", "encounter", "result"), "text")
    | dict.fromkeys(rolls.ROLL_HEADINGS, "roll")
    | dict.fromkeys(rolls.WEIGHT_HEADINGS, "weight")
    | {"signs": "sign", "foe": "foes"}
)

_DICE = re.compile(r"(?:dice|roll)?1??([2-9]?d(?:[1-9]\d{0,4}|00))(?:roll)?")
_WIDE = re.compile(r"(entry|encounter|text|roll|foes|sign)?(\d{1,3}(?:-\d{1,3})?)")
_NAME = later("The table")
_UNIT: Unit = "Entry"


def is_column(name: str) -> bool:
    known = name in ("table", "roll", "weight", "text", "foes", "sign")
    return known or bool(_DICE.fullmatch(name) or _WIDE.fullmatch(name))


def read(cells: Mapping[str, Any], notes: list[str]) -> tuple[TableEntry, ...]:
    """`notes` gains what the referee should know of how the odds were read."""
    given = cells.get("table")
    if isinstance(given, dict):
        given = _columns({heading(key): value for key, value in given.items()})
    elif given and not isinstance(given, list):
        text = clean_lines(str(given)).strip()
        given = split_outside(text, "\n" if "\n" in text else " ?; ?")
    given = [each for each in given or _columns(cells) if str(each).strip()]
    if not given:
        return ()
    limits.up_to(
        len(given) - 1, limits.ENTRIES, "The limit is {limit} entries in a table; use fewer."
    )
    keys = [*cells, *(key for each in given if isinstance(each, dict) for key in each)]
    dice = next(filter(None, (_DICE.fullmatch(heading(key)) for key in keys)), None)
    title = Title(tr(_NAME), dice[1].replace("d00", "d100") if dice else "")
    if any(isinstance(each, dict) for each in given):
        table, written = _from_cells(title, given, notes)
    else:
        table = _from_lines(title, [text_of(e, limits.TEXT, "an entry") for e in given], notes)
        written = [_parted(row.entry) for row in table.rows]
    entries = tuple(map(_entry, written, _weights(table, notes)))
    letters = sum(len(each.text) + len(each.foes) + len(each.sign) for each in entries)
    limits.up_to(
        letters,
        limits.TABLE_TEXT,
        "The limit is {limit} characters in a table; shorten its entries.",
    )
    return entries


def lines(location: Location) -> Barred:
    """What `read` reads back as the same."""
    texts = []
    for each in location.table:
        fields = [each.text, each.foes, each.sign]
        texts.append(raw(rejoined(" | ", fields[: 3 if each.sign else 2 if each.foes else 1])))
    if location.weights == (1,) * TABLE_ENTRIES and all(text[0].isalpha() for text in texts):
        return "\n".join(texts)
    return "\n".join(map("{}: {}".format, table_odds.spans(location.weights), texts))


def _columns(cells: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Entries that lie side by side, in columns headed 1, Entry 2, Foes 2, 3-5 and so on."""
    by_roll: dict[str, dict[str, Any]] = {}
    for name, value in cells.items():
        if found := _WIDE.fullmatch(name):
            entry = by_roll.setdefault(found[2], {})
            entry[found[1] if found[1] in ("foes", "sign") else "text"] = value
    return [
        _named(entry["text"] if entry.keys() == {"text"} else entry) | {"roll": roll}
        for roll, entry in by_roll.items()
    ]


def _from_lines(title: Title, texts: Sequence[str], notes: list[str]) -> RollTable:
    if [text.partition(" ")[0] for text in texts] == list("123456") and not any(
        map(rolls.MARKED.match, texts)
    ):  # "1 ogre", "2 rats" and so on are numbers of foes
        texts = [f"{roll}: {text}" for roll, text in enumerate(texts, 1)]
    return lists.read(title, list(enumerate(texts, 1)), notes, _UNIT).table


def _from_cells(
    title: Title, given: Sequence[object], notes: list[str]
) -> tuple[RollTable, list[Sequence[Any]]]:
    """The odds, and each row's text, foes and sign. A row's text in the table is only its index."""
    entries, placed = [_named(each) for each in given], []
    for at, cells in enumerate(entries):
        roll = next((cells[name] for name in cells if _DICE.fullmatch(name)), cells.get("roll"))
        if isinstance(roll, list):  # its lowest and highest
            roll = "-".join(map(str, roll))
        weight = text_of(cells.get("weight"), limits.NAME, "a weight")
        placed.append(Given(at + 1, str(at), text_of(roll, limits.NAME, "a roll"), weight, _UNIT))
    table = drafted(title, placed, notes).table
    ordered = (entries[int(raw(row.text))] for row in table.rows)
    return table, [[cells.get(name) for name in ("text", "foes", "sign")] for cells in ordered]


def _named(given: object) -> dict[str, Any]:
    if not isinstance(given, dict):
        line = re.sub(r"^[1-6][.):] ", "", text_of(given, limits.TEXT, "an entry"))
        return dict(zip(("text", "foes", "sign"), _parted(line), strict=True))
    named = {heading(key): value for key, value in given.items()}
    return {
        usual: named[name] for name, usual in reversed(ALIASES.items()) if name in named
    } | named


def _parted(line: Barred) -> Sequence[Barred]:
    """From "what is met | foes | sign", or from an entry with labels, as in "Foes: 2 eels"."""
    text, foes, loot, sign = parts(line)
    if text and (foes or loot or sign):
        line = barred(text, loot and f"Loot: {loot}")  # a location has no place for loot
    else:
        foes = sign = ""
    text, *more = split_outside(line, r"\|")
    return text, foes or rejoined("", more[:1]), sign or rejoined("|", more[1:])


def _weights(table: RollTable, notes: list[str]) -> list[int]:
    """A location is rolled on one die, on which each entry has as many faces as it has ways."""
    odds, rows = table.odds, table.rows
    if gaps := odds.spans(int(table.gaps, 16)):
        raise Refusal(
            tr("The table has no entry for {rolls}; give each roll one entry.", rolls=some_of(gaps))
        )
    ends = (end for row in rows for end in (row.low, row.high))
    if outside := [end for end in ends if not odds.low <= end <= odds.high]:
        raise Refusal(
            tr(
                "{roll} is outside the rolls of {dice}; correct one of them.",
                roll=str(outside[0]),
                dice=table.dice,
            )
        )
    limits.up_to(len(rows), limits.ENTRIES, "The limit is {limit} entries in a table; use fewer.")
    if len(rows) < 2:
        raise Refusal(tr("A table has only one entry; give it two or more."))
    spans = [(row.low - odds.low, row.high - odds.low + 1) for row in rows]
    weights = [sum(odds.ways[low:end]) if odds.sum_of else end - low for low, end in spans]
    if not all(weights):
        raise Refusal(tr("An entry cannot come up on {dice}; correct its rolls.", dice=table.dice))
    limits.up_to(
        sum(weights),
        limits.SIDES,
        "The limit is {limit} faces on a location's die; use smaller numbers.",
    )
    if odds.sum_of:
        notes.append(
            tr(
                "A table for {dice} keeps its odds, and is rolled on a d{sides}.",
                dice=table.dice,
                sides=str(sum(weights)),
            )
        )
    elif odds.high not in (*USUAL_DICE, len(rows)):
        notes.append(
            tr(
                "A table's rolls end at {sides}, so it is rolled on a d{sides}.",
                sides=str(odds.high),
            )
        )
    return weights


def _entry(fields: Sequence[Any], weight: int) -> TableEntry:
    text, foes, sign = (text_of(each, limits.LINE, "an entry") for each in fields)
    if not text:
        raise Refusal(tr("An entry of the table is empty; say what is met."))
    if public(foes):
        read_bands(foes, set())
    return TableEntry(text, sign, foes, weight)
