"""A campaign's NPCs, locations or tables in a file of our own, which imports just as it was."""

import re
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from data.formats.json_file import check_format, convert, read_json
from data.records.tables import ImportKind
from rules import limits
from rules.language import tr
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.refusal import Refusal
from rules.tables import building
from rules.tables.building import Draft, Written
from rules.tables.table import RollTable
from rules.tables.table_odds import Span
from rules.text import fold, shorten

_FORMAT = 1
_OURS = re.compile(r'\s*\{\s*"rushlight"\s*:\s*"(npc|location|table)s"')
_WORKED_OUT = "size", "gaps", "nested"


def written(kind: ImportKind, entries: Sequence[Monster | Location | RollTable]) -> bytes:
    """An entry to a line."""
    blocks = (msgspec.to_builtins(each) for each in entries)
    kept = ({key: each[key] for key in each if key not in _WORKED_OUT} for each in blocks)
    lines = b",\n".join(map(msgspec.json.encode, kept))
    return (
        f'{{"rushlight": "{kind}s", "format": {_FORMAT}, "entries": [\n'.encode()
        + lines
        + b"\n]}\n"
    )


def is_ours(content: bytes) -> bool:
    return bool(_OURS.match(content[:200].decode("utf-8-sig", "replace")))


def monsters_in(text: str) -> list[Monster] | None:
    """None if it is not such a file. So too for locations and tables."""
    return _entries(text, "npc", Monster, limits.NPCS)


def locations_in(text: str) -> list[Location] | None:
    found = _entries(text, "location", Location, limits.LOCATIONS)
    for each in found or ():
        _check(each.name, each, *each.table)
    return found


def tables_in(text: str) -> list[Draft] | None:
    if (found := _entries(text, "table", RollTable, limits.TABLES)) is None:
        return None
    drafts = []
    for each in found:
        _check(each.name, each, *each.rows)
        rows = [Written(each.name, Span(row.low, row.high), row.entry) for row in each.rows]
        made, where = building.build(each.name, each.dice, rows)
        table = replace(each, rows=made.rows, size=made.size, gaps=made.gaps, nested=made.nested)
        drafts.append(Draft(table, where))
    return drafts


def _entries(text: str, kind: ImportKind, struct: Any, limit: int) -> list[Any] | None:
    if not (found := _OURS.match(text)):
        return None
    if found[1] != kind:
        raise Refusal(tr("That export is for /{kind} import; send it there.", kind=found[1]))
    file = read_json(text, "an export")
    check_format(file.get("format"), _FORMAT)
    entries: list[Any] = convert(file.get("entries"), list[struct], tr("That export"))
    limits.up_to(len(entries), limit, "The limit is {limit} entries; import fewer.")
    if not entries or len({fold(each.name) for each in entries}) < len(entries):
        raise Refusal(tr("That export is empty or gives a name twice; export it again."))
    return entries


def _check(name: str, *values: Any) -> None:
    if fault := next(filter(None, (each.fault() for each in values)), ""):
        raise Refusal(tr("In {name}, {fault}; correct that.", name=shorten(name), fault=fault))
