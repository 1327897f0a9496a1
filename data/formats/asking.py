"""Reading an import in a worker: what it holds, or the question to ask before that is certain."""

import base64
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from data.formats.documents import reading as documents
from data.formats.documents.blocks import as_markdown
from data.formats.doubts import Doubts, Question, settled
from data.formats.preparation import Imported, import_locations, import_monsters
from data.formats.roll_tables import links
from data.formats.roll_tables.reading import Read, read_file, read_typed
from data.formats.workbook import is_workbook
from data.records.tables import AskedImport
from rules import limits
from rules.language import tr, trn
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.secrecy import Barred, Secret, raw
from rules.tables.table import RollTable
from rules.tables.table_odds import Span
from rules.text import shorten

_WIDTH = 70  # of a row that is shown
_PART = 250  # tables


class Asked(NamedTuple):
    question: Question
    job: AskedImport  # to keep until it is answered


Got: TypeAlias = Read | Imported[Monster] | Imported[Location] | Asked


def from_file(content: bytes, job: AskedImport, known: frozenset[str]) -> Got:
    """`known` are the folded names of the campaign's tables."""
    if not (is_workbook(content, job.file_name) or documents.is_text(content, job.file_name)):
        content = as_markdown(documents.read(content, job.file_name).blocks).encode()
        job = replace(job, file_name=f"{PurePath(job.file_name).stem[: limits.NAME - 3]}.md")
    return _read(content, job, known)


def from_typed(entries: Barred, job: AskedImport) -> Got:
    return _read(raw(entries).encode(), job, frozenset())


def again(job: AskedImport, known: frozenset[str]) -> Got:
    return _read(zlib.decompress(base64.b64decode(job.packed)), job, known)


def _read(content: bytes, job: AskedImport, known: frozenset[str]) -> Got:
    got: Read | Imported[Monster] | Imported[Location] | Question
    if job.what == "table":
        got = _tables(content, job, known)
    elif job.what == "npc":
        monsters = partial(import_monsters, content, job.file_name, job.option)
        got = settled(monsters, job.answers, lambda read: read.entries, _monsters_shown)
    else:
        places = partial(import_locations, content, job.file_name)
        got = settled(places, job.answers, lambda read: read.entries, _locations_shown)
    if not isinstance(got, Question):
        return got
    packed = job.packed or base64.b64encode(zlib.compress(content)).decode()
    ways = tuple(way.value for way in got.ways)
    return Asked(got, replace(job, packed=packed, question=got.key, ways=ways))


def _tables(content: bytes, job: AskedImport, known: frozenset[str]) -> Read | Question:
    def read(doubts: Doubts) -> Read:
        if job.file_name:
            return read_file(content, job.file_name, job.option, doubts)
        return read_typed(content.decode(), job.option, doubts)

    got = settled(read, job.answers, lambda read: [e.table for e in read.drafts], _tables_shown)
    if isinstance(got, Question) or not job.file_name:
        return got
    if len(drafts := got.drafts) > limits.TABLES:
        parts = {str(at): drafts[at : at + _PART] for at in range(0, len(drafts), _PART)}
        labels = {
            at: tr("From {a} to {b}", a=shorten(e[0].table.name), b=shorten(e[-1].table.name))
            for at, e in parts.items()
        }
        prompt = tr("Which part? A campaign holds {most} tables", most=limits.TABLES)
        drafts = parts[(doubts := Doubts(dict(job.answers))).choose("part", prompt, labels)]
        if doubts.unanswered:
            return doubts.unanswered[0]
    cut: list[str] = []
    drafts = links.sound(drafts, known, cut)
    return Read(drafts, [*got.notes, *cut])


def _locations_shown(places: Sequence[Location]) -> Iterator[Secret]:
    yield " · ".join(shorten(each.name) for each in places[:3])


def _tables_shown(tables: Sequence[RollTable]) -> Iterator[Secret]:
    for table in tables[:1]:
        yield trn(
            "{name}, on {dice}",
            "{n} tables. The first is {name}, on {dice}",
            len(tables),
            name=shorten(table.name),
            dice=table.dice,
        )
        for row in table.rows:
            yield f"{Span(row.low, row.high)}: {shorten(raw(row.text), _WIDTH)}"


def _monsters_shown(monsters: Sequence[Monster]) -> Iterator[Secret]:
    said = (
        trn("{name} ({n} trait)", "{name} ({n} traits)", len(each.traits), name=shorten(each.name))
        for each in monsters[:3]
    )
    yield " · ".join(said)
