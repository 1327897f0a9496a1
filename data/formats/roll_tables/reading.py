"""Tables from a file or a form, in whichever format they turn out to be."""

import re
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from msgspec.structs import replace

from data.formats import outline
from data.formats.encoding import decode, unfenced
from data.formats.json_file import is_json
from data.formats.roll_tables import foundry, lists, markdown, spreadsheet
from data.formats.roll_tables.entries import title_of
from rules import limits
from rules.refusal import Refusal
from rules.secrecy import Barred, raw
from rules.tables import building
from rules.tables.building import Draft
from rules.tables.table import RollTable
from rules.tables.table_odds import Span
from rules.text import clean, shorten

_MARKDOWN = re.compile(r"(?m)^(?: {0,3}#{1,6} ++\S| *+\|(?!\|[^|]).*\|| *+:?-{2,}+:? *+\|)")
_SPREADSHEETS = ".csv", ".tsv"


class Read(NamedTuple):
    drafts: list[Draft]
    notes: list[str]  # whatever was skipped, changed or assumed


def read_file(content: bytes, file_name: str, name: str = "") -> Read:
    """`name` is for a file's only table. One with no name at all is called after the file."""
    notes: list[str] = []
    path = PurePath(clean(file_name))
    stem = " ".join(re.split(r"[-_ ]+", path.stem)).strip()
    called = name or shorten(stem[:1].upper() + stem[1:], limits.NAME)
    text, surely = unfenced(decode(content)), path.suffix.lower() in _SPREADSHEETS
    if not is_json(text):
        limits.at_most(text.count("\n"), limits.TABLE_LINES, "lines in a file", "split it")
    drafts = _structured(text, called, notes, surely)
    if drafts is None and surely:
        drafts = [lists.read(title_of(called), _numbered(spreadsheet.one_column(text)), notes)]
    elif drafts is None:
        drafts = markdown.read(text.split("\n"), called, notes)
    return _finished(drafts, name, notes)


def read_typed(typed: Barred, name: str) -> Read:
    """A line an entry, just as it is typed, unless it is pasted from a file of another kind."""
    notes: list[str] = []
    text = unfenced(raw(typed))
    drafts = _structured(text, name, notes, False)
    if drafts is None:
        drafts = [lists.read(title_of(name), _numbered(text.split("\n")), notes)]
    return _finished(drafts, name, notes)


def is_pasted_file(typed: Barred) -> bool:
    """Whether it is JSON, Markdown or a spreadsheet, and not just a line for each entry."""
    text = unfenced(raw(typed))
    return bool(is_json(text) or _MARKDOWN.search(text) or spreadsheet.delimiter_of(text, False))


def as_file(table: RollTable) -> bytes:
    """Markdown that is read back as the same table."""

    def escaped(text: Barred) -> str:
        return outline.escaped(raw(text)).replace("\n", "\n  ")

    head = f"# {escaped(table.name)}{' (deck)' * table.deck}"
    rows = "\n".join(f"{Span(r.low, r.high)}: {escaped(r.entry)}" for r in table.rows)
    parts = head, escaped(table.description), table.dice, rows
    return ("\n\n".join(filter(None, parts)) + "\n").encode()


def _numbered(lines: list[str]) -> list[tuple[int, str]]:
    return list(enumerate(lines, 1))


def _structured(text: str, name: str, notes: list[str], surely: bool) -> list[Draft] | None:
    if is_json(text):
        found = foundry.read(text, name, notes)
    elif not surely and _MARKDOWN.search(text):
        return markdown.read(text.split("\n"), name, notes)
    elif delimiter := spreadsheet.delimiter_of(text, surely):
        found = spreadsheet.read(text, delimiter, name, notes)
    else:
        return None
    drafts = list(islice(found, limits.TABLES + 1))
    limits.at_most(len(drafts), limits.TABLES, "tables", "import fewer")
    return markdown.named_apart(drafts, notes)


def _finished(drafts: list[Draft], name: str, notes: list[str]) -> Read:
    if not drafts:
        raise Refusal("I found no table there; give a line for each entry, or see /help tables.")
    if name and len(drafts) == 1:
        title, table = title_of(name), drafts[0].table
        building.check_name(title.name)
        table = replace(table, name=title.name, deck=table.deck or title.deck)
        drafts = [drafts[0]._replace(table=table)]
    remarks = [remark for draft in drafts for remark in building.out_of_reach(draft.table)]
    if len(drafts) > 1:  # a single table's card tells of its gaps
        remarks = [*(told for each in drafts for told in building.gaps_told(each.table)), *remarks]
    return Read(drafts, list(dict.fromkeys([*remarks, *notes])))
