"""A random table, and what the text of an entry may hold."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import Annotated, NamedTuple, TypeAlias

from msgspec import Meta, Struct

from rules import limits
from rules.refusal import Refusal
from rules.tables.throws import Odds, odds
from rules.values import Name, Text

Total: TypeAlias = Annotated[int, Meta(ge=-limits.TABLE_FACES, le=limits.TABLE_FACES)]
Totals: TypeAlias = Annotated[
    str, Meta(max_length=limits.TABLE_FACES // 4, pattern=r"^[0-9a-f]+\Z")
]
"""A set of totals (see `throws`), in hexadecimal."""
EntryText: TypeAlias = Annotated[str, Meta(max_length=limits.TABLE_ENTRY)]

BREAK = " ¶ "
BRACKETED = re.compile(r"\[\[ ?([^\[\]\n]*?[^\[\]\s]) ?\]\]")
_ONLY_DICE = re.compile(r"(?i)\(?\d*d(?:\d|%)(?:[\d%d +\-*x×/()!]|k[hl]?|[hl](?=\d))*")
_SPOILER = re.compile(r" ?\|\|.*?(?:\|\||\Z)", re.DOTALL)
_LABEL = re.compile(r"(?im)(?:^|(?<=[.!?”\")\]]) | ?[|;] ?)(foes|loot|treasure|sign): ")


class TableRow(Struct, frozen=True):
    low: Total
    high: Total
    text: EntryText  # on one line, as all stored text is

    @property
    def entry(self) -> str:
        """With its line breaks."""
        return self.text.replace(BREAK, "\n")

    def fault(self) -> str:
        return "“low” is above “high”" if self.low > self.high else ""


class RollTable(Struct, frozen=True):
    """Made by `building.build`, which orders its rows and works out `size`, `gaps` and `nested`."""

    name: Name
    dice: Name
    rows: Annotated[tuple[TableRow, ...], Meta(max_length=limits.TABLE_ROWS)] = ()
    size: Annotated[int, Meta(ge=0, le=limits.TABLE_ROWS)] = 0
    description: Text = ""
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
            return "“dice” must be dice such as d20 or 2d6"
        return ""

    @property
    def odds(self) -> Odds:
        return odds(self.dice)

    def row_at(self, total: int) -> TableRow | None:
        return row_among(self.rows, total)


class Parts(NamedTuple):
    """Of "Wolves circle. Foes: 1d4 wolves. Sign: Howling"."""

    text: str
    foes: str = ""
    loot: str = ""
    sign: str = ""


def row_among(rows: Sequence[TableRow], total: int) -> TableRow | None:
    at = bisect_right(rows, total, key=lambda row: row.low)
    return rows[at - 1] if at and total <= rows[at - 1].high else None


def parts(entry: str) -> Parts:
    text, *rest = _LABEL.split(entry)
    found: dict[str, list[str]] = {}
    for label, part in zip(rest[::2], rest[1::2], strict=True):
        name = label.casefold().replace("treasure", "loot")
        line, _, more = part.partition("\n")
        text = f"{text.strip()}\n{more}"
        if said := line.strip() if name == "sign" else line.strip(" ."):
            found.setdefault(name, []).append(said)
    return Parts(text.strip(), *(", ".join(found.get(name, ())) for name in Parts._fields[1:]))


def unspoiled(entry: str) -> str:
    """Without what is ||the referee's||."""
    return _SPOILER.sub("", entry).strip()


def is_dice(bracketed: str) -> bool:
    return bool(_ONLY_DICE.fullmatch(bracketed))


def tables_named(entry: str) -> list[str]:
    return [name for name in BRACKETED.findall(entry) if not is_dice(name)]
