"""Rows of named cells, from a CSV file as any spreadsheet saves it, or from JSON."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from data.files.encoding import decode, unfenced
from data.files.json_file import read_json
from rules.refusal import Refusal
from rules.text import clean, fold, shorten

_DELIMITERS = ",;\t|"
_SUMS = ("total", "totals", "sum", "grandtotal")
_TITLE_LINES = 30  # that may come before the header


class Row(NamedTuple):
    where: str  # as in "Line 4"
    cells: dict[str, Any]


def heading(text: str) -> str:
    """A column's name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", fold(clean(text)))


def read_rows(raw: bytes, aliases: Mapping[str, str]) -> Iterator[Row]:
    """`aliases` maps other headings to the usual ones. Some column must be the name."""
    text = unfenced(decode(raw))
    if not text.strip():
        raise Refusal("That file is empty; attach a CSV or JSON file with a “name” column.")
    if re.match(r'\s*(\{\s*["“}]|\[\s*[{\]"])', text):
        return _json_rows(text, aliases)
    return _csv_rows(text.replace("\x00", "\ufffd"), aliases)


def _json_rows(text: str, aliases: Mapping[str, str]) -> Iterator[Row]:
    found = read_json(text, "a list of entries")
    if isinstance(found, dict):
        lists = [each for each in found.values() if isinstance(each, list)]
        found = lists[0] if len(lists) == 1 and "name" not in found else [found]
    for number, entry in enumerate(found, 1):
        if not isinstance(entry, dict):
            raise Refusal(
                f"Entry {number} is not a {{…}} block with a name; correct it and import again."
            )
        named = ((aliases.get(heading(key), heading(key)), value) for key, value in entry.items())
        yield Row(
            f"Entry {number}", {key: value for key, value in named if value not in (None, "")}
        )


def _csv_rows(text: str, aliases: Mapping[str, str]) -> Iterator[Row]:
    def headings(cells: list[str]) -> list[str]:
        return [aliases.get(heading(cell), heading(cell)) for cell in cells]

    # The header is the widest early row that has a name column, under any delimiter.
    lines = text.split("\n")
    candidates = [
        (sum(map(bool, names)), -at, -_DELIMITERS.index(delimiter), delimiter, names)
        for at, line in enumerate(lines[:_TITLE_LINES])
        for delimiter in _DELIMITERS
        if "name" in (names := headings(line[:10_000].split(delimiter)))
    ]
    if not candidates:
        raise Refusal("That file has no “name” column; put the columns' names in its first row.")
    _, back, _, delimiter, names = max(candidates)
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise Refusal(f"Line {1 - back} has two columns for “{shorten(twice)}”; remove one.")
    for line, cells in _records("\n".join(lines[1 - back :]), delimiter, 2 - back):
        filled = {at: cell for at, cell in enumerate(cells) if clean(cell)}
        if any(at >= len(names) for at in filled):
            raise Refusal(
                f"Line {line} has more cells than the header; put quotes round any cell that "
                f"holds “{clean(delimiter) or 'tab'}”."
            )
        row = {names[at]: cell for at, cell in filled.items() if names[at]}
        if fold(row.get("name", "")).rstrip(":") in _SUMS:
            raise Refusal(
                f"Line {line} looks like a spreadsheet's sum; remove it and import again."
            )
        if row and headings(cells[: len(names)]) != names:
            yield Row(f"Line {line}", row)


def _records(text: str, delimiter: str, first: int) -> Iterator[tuple[int, list[str]]]:
    """Each record with the line that it starts on."""
    # Strict reading finds an unclosed quote, but would also refuse spaces after a closed one.
    text = re.sub(rf'(?<=") +(?={re.escape(delimiter)}|$)', "", text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error:
        raise Refusal(
            f"Line {line} has a stray or unclosed quote, or a huge cell; fix it and import again."
        ) from None
