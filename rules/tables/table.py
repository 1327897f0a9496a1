"""A random table, and what the text of an entry may hold."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Barred, raw, rejoined, split_outside
from rules.tables.throws import Odds, odds
from rules.values import BarredText, Name

Total: TypeAlias = Annotated[int, Meta(ge=-limits.TABLE_FACES, le=limits.TABLE_FACES)]
Totals: TypeAlias = Annotated[
    str, Meta(max_length=limits.TABLE_FACES // 4, pattern=r"^[0-9a-f]+\Z")
]
"""A set of totals (see `throws`), in hexadecimal."""
EntryText: TypeAlias = Annotated[Barred, Meta(max_length=limits.TABLE_ENTRY)]

BREAK = " ¶ "
BRACKETED = re.compile(r"\[\[ ?((?:(?!\|\|)[^\[\]\n])*?[^\[\]\s]) ?\]\]")
_ONLY_DICE = re.compile(r"(?i)\(?\d*d(?:\d|%)(?:[\d%d +\-*x×/()!]|k[hl]?|[hl](?=\d))*")
# A label starts a line, or follows a sentence or a part in bars, which is masked as NULs.
_BEFORE_LABEL = re.compile(
    r"(?im)(?:^|(?<=[.!?”\")\]\x00]) | ?[|;] ?)(?=(?:foes|loot|treasure|sign): )"
)


class TableRow(Struct, frozen=True):
    low: Total
    high: Total
    text: EntryText  # on one line, as all stored text is

    @property
    def entry(self) -> Barred:
        """With its line breaks."""
        return raw(self.text).replace(BREAK, "\n")

    def fault(self) -> str:
        return tr("“low” is above “high”") if self.low > self.high else ""


class RollTable(Struct, frozen=True):
    """Made by `building.build`, which orders its rows and works out `size`, `gaps` and `nested`."""

    name: Name
    dice: Name
    rows: Annotated[tuple[TableRow, ...], Meta(max_length=limits.TABLE_ROWS)] = ()
    size: Annotated[int, Meta(ge=0, le=limits.TABLE_ROWS)] = 0
    description: BarredText = ""
    deck: bool = False  # each entry comes up once
    gaps: Totals = "0"
    again: bool = False  # a roll in a gap is made again
    nested: Annotated[tuple[Name, ...], Meta(max_length=limits.NESTED_TABLES)] = ()
    # The headings of an entry's parts, each of which is a line of its text.
    columns: Annotated[tuple[Name, ...], Meta(max_length=limits.TABLE_COLUMNS)] = ()

    def fault(self) -> str:
        try:
            odds(self.dice)
        except Refusal:
            return tr("“dice” must be dice such as d20 or 2d6")
        return ""

    @property
    def odds(self) -> Odds:
        return odds(self.dice)

    def row_at(self, total: int) -> TableRow | None:
        return row_among(self.rows, total)


class Parts(NamedTuple):
    """Of "Wolves circle. Foes: 1d4 wolves. Sign: Howling"."""

    text: Barred
    foes: Barred = ""
    loot: Barred = ""
    sign: Barred = ""


def row_among(rows: Sequence[TableRow], total: int) -> TableRow | None:
    at = bisect_right(rows, total, key=lambda row: row.low)
    return rows[at - 1] if at and total <= rows[at - 1].high else None


def parts(entry: Barred) -> Parts:
    """A label that is within bars is only more of the secret."""
    text, *labelled = split_outside(entry, _BEFORE_LABEL)
    texts, found = [text], dict[str, list[str]]()
    for piece in labelled:
        line, *more = split_outside(piece, "\n")
        label, _, said = raw(line).partition(": ")
        name = label.casefold().replace("treasure", "loot")
        texts += more
        if said := said.strip() if name == "sign" else said.strip(" ."):
            found.setdefault(name, []).append(said)
    return Parts(
        rejoined("\n", filter(None, (each.strip() for each in texts))),
        *(rejoined(", ", found.get(name, ())) for name in Parts._fields[1:]),
    )


def is_dice(bracketed: str) -> bool:
    return bool(_ONLY_DICE.fullmatch(bracketed))


def bare_dice(entry: Barred) -> Barred:
    """For reading: [[2d6]] loses its brackets, and a [[table]] keeps them."""
    return BRACKETED.sub(lambda inner: inner[1] if is_dice(inner[1]) else inner[0], raw(entry))


def tables_named(entry: Barred) -> list[str]:
    return [name for name in BRACKETED.findall(raw(entry)) if not is_dice(name)]
