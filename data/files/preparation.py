"""People, monsters and locations, as a referee types them or keeps them in a spreadsheet."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from data.files.rows import Row, heading, read_rows
from rules import limits
from rules.ozr.clock import TABLE_ENTRIES
from rules.ozr.foes_line import read_bands
from rules.ozr.monsters import MOST_TRAITS, Location, Monster, TableEntry, with_hit_dice
from rules.refusal import Refusal
from rules.text import clean, clean_lines, fold, shorten

E = TypeVar("E", Monster, Location)

_FACES = [str(face) for face in range(1, TABLE_ENTRIES + 1)]
_NPC_ALIASES = (
    dict.fromkeys(("monster", "npc", "creature", "names"), "name")
    | dict.fromkeys(("hd", "hitdie"), "hitdice")
    | dict.fromkeys(("desc", "notes"), "description")
    | dict.fromkeys(("want", "motive"), "wants")
    | dict.fromkeys(("items", "equipment"), "gear")
    | {"trait": "traits"}
)
_NPC_COLUMNS = {"name", "traits", "hitdice", "description", "wants", "gear"} | {
    f"trait{face}" for face in _FACES
}
_LOCATION_ALIASES = (
    dict.fromkeys(("location", "place", "names"), "name")
    | dict.fromkeys(("desc", "notes"), "description")
    | dict.fromkeys(("entries", "encounters"), "table")
    | dict.fromkeys(("entry", "encounter"), "text")
    | dict.fromkeys(("d6", "die"), "roll")
    | {f"{word}{n}": n for n in _FACES for word in ("entry", "encounter", "text", "roll")}
)
_LOCATION_COLUMNS = {"name", "description", "table", "roll", "text", "foes", "sign"} | {
    f"{word}{face}" for face in _FACES for word in ("", "foes", "sign")
}
_UNNAMED = "?"


def monster(cells: Mapping[str, Any]) -> Monster:
    named = _list(cells.get("traits"), " and ") + [
        t for n in _FACES for t in _list(cells.get(f"trait{n}"))
    ]
    hit_dice = cells.get("hitdice")
    if len(named) == 1 and named[0][0].isdecimal() and hit_dice is None:
        named, hit_dice = [], named[0]
    limits.at_most(len(named), MOST_TRAITS, "traits", "list fewer")
    traits = tuple("" if name == _UNNAMED else name for name in named)
    if hit_dice is not None:
        traits = with_hit_dice(traits, max(_hit_dice(hit_dice), len(traits)))
    gear = _list(cells.get("gear"))
    limits.at_most(len(gear), limits.GEAR, "pieces of gear", "list fewer")
    return Monster(
        _name(cells),
        traits or (() if hit_dice is not None else ("",)),
        _text(cells.get("description"), limits.TEXT, "a description"),
        _text(cells.get("wants"), limits.LINE, "what it wants"),
        tuple(gear),
    )


def monster_cells(entry: Monster) -> dict[str, str]:
    """What `monster` reads back as the same."""
    return {
        "name": entry.name,
        "traits": ", ".join(name or _UNNAMED for name in entry.traits) or "0",
        "description": entry.description,
        "wants": entry.wants,
        "gear": ", ".join(entry.gear),
    }


def location(cells: Mapping[str, Any]) -> Location:
    table = cells.get("table") or [
        {"text": cells[n], "foes": cells.get(f"foes{n}"), "sign": cells.get(f"sign{n}")}
        if f"foes{n}" in cells or f"sign{n}" in cells
        else cells[n]
        for n in _FACES
        if n in cells
    ]
    if not isinstance(table, list):
        text = clean_lines(str(table)).strip()
        table = [line for line in text.split("\n" if "\n" in text else ";") if line.strip()]
    if len(table) != TABLE_ENTRIES:
        raise Refusal(
            f"A table needs {TABLE_ENTRIES} entries and this has {len(table)}; add or remove some."
        )
    description = _text(cells.get("description"), limits.TEXT, "a description")
    return Location(_name(cells), tuple(map(_table_entry, table)), description)


def location_cells(entry: Location) -> dict[str, str]:
    lines = (f"{each.text} | {each.foes} | {each.sign}".rstrip(" |") for each in entry.table)
    return {"name": entry.name, "description": entry.description, "table": "\n".join(lines)}


def read_monsters(raw: bytes) -> tuple[list[Monster], list[str]]:
    """The entries, and the columns that mean nothing here."""
    return _read(read_rows(raw, _NPC_ALIASES), monster, _NPC_COLUMNS, limits.NPCS)


def read_locations(raw: bytes) -> tuple[list[Location], list[str]]:
    rows = _gathered(read_rows(raw, _LOCATION_ALIASES))
    return _read(rows, location, _LOCATION_COLUMNS, limits.LOCATIONS)


def _read(
    rows: Iterable[Row], build: Callable[[Mapping[str, Any]], E], columns: set[str], limit: int
) -> tuple[list[E], list[str]]:
    entries: list[E] = []
    first_seen: dict[str, str] = {}
    ignored: dict[str, None] = {}
    for where, cells in rows:
        try:
            entries.append(build(cells))
            limits.at_most(len(entries), limit, "entries", "import fewer")
            if (first := first_seen.setdefault(fold(entries[-1].name), where)) != where:
                raise Refusal(f"{first} has the name {entries[-1].name} too; rename one.")
        except Refusal as reason:
            raise Refusal(f"{where}: {reason} Nothing was imported.") from None
        ignored |= dict.fromkeys(name for name in cells if name not in columns)
    if not entries:
        raise Refusal("That file has no entries; add a row for each below the header.")
    return entries, list(ignored)


def _gathered(rows: Iterable[Row]) -> Iterator[Row]:
    """A location may also take six rows, one for each entry, with its name on the first or all."""
    head: Row | None = None
    for row in rows:
        name = clean(str(row.cells.get("name", "")))
        if head and (name and fold(name) != fold(clean(str(head.cells.get("name", ""))))):
            yield _in_order(head)
            head = None
        if "text" not in row.cells and not head:
            yield row
            continue
        head = head or Row(row.where, row.cells | {"table": []})
        head.cells["table"].append(row.cells)
    if head:
        yield _in_order(head)


def _in_order(row: Row) -> Row:
    entries = row.cells["table"]
    rolls = [re.sub("[.,]0*$", "", fold(clean(str(each.get("roll", ""))))) for each in entries]
    if any(rolls) and len(rolls) == TABLE_ENTRIES:
        if sorted(rolls) != _FACES:
            raise Refusal(
                f"{row.where}: Its rolls must be 1 to 6, once each. Nothing was imported."
            )
        row.cells["table"] = [entries[rolls.index(face)] for face in _FACES]
    return row


def _table_entry(given: Any) -> TableEntry:
    if isinstance(given, dict):
        cells = {_LOCATION_ALIASES.get(heading(key), heading(key)): v for key, v in given.items()}
        parts = [cells.get(name) for name in ("text", "foes", "sign")]
    else:
        line = re.sub(r"^\s*[1-6][.):] ", "", _text(given, limits.TEXT, "an entry"))
        parts = [*line.split("|", 2), "", ""]
    text, foes, sign = (_text(part, limits.LINE, "an entry") for part in parts[:3])
    if not text:
        raise Refusal("An entry of the table is empty; write what the party meets.")
    if foes:
        read_bands(foes, set())
    return TableEntry(text, sign, foes)


def _name(cells: Mapping[str, Any]) -> str:
    if not (name := _text(cells.get("name"), limits.NAME, "a name")):
        raise Refusal("The name is empty; give it one.")
    return name


def _text(value: object, limit: int, what: str) -> str:
    if isinstance(value, list | dict):
        raise Refusal(f"There is a list or block where {what} belongs; write it as text.")
    text = "" if value is None else clean(str(value))
    limits.at_most(len(text), limit, f"characters in {what}", "shorten it")
    return text


def _list(value: object, *separators: str) -> list[str]:
    if not isinstance(value, list):
        value = re.split("|".join(["[,;|\n]", *separators]), _joined_lines(value))
    names = (_text(each, limits.NAME, "a name") for each in value)
    return [name for name in names if name.strip("-–—")]


def _joined_lines(value: object) -> str:
    return clean_lines(value) if isinstance(value, str) else _text(value, limits.TEXT, "a list")


def _hit_dice(value: object) -> int:
    """Other games write them as 4, 4+1, 4d8, 4 HD or 4*, and spreadsheets as 4.0."""
    text = _text(value, limits.NAME, "hit dice")
    if re.fullmatch(r"½|1/[248]|0[.,]\d+", text):
        return 1
    number = r"(\d{1,4})(?:[.,]0+|d\d+)? ?(?:[+-] ?\d{1,3})?\** ?(?:hd|traits?)?"
    if not (found := re.fullmatch(number, text, re.IGNORECASE)):
        raise Refusal(f"“{shorten(text)}” is not a number of hit dice; write a whole number.")
    return int(found[1])
