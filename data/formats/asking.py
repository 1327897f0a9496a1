"""Reading an import in a worker: what it holds, or the question to ask before that is certain."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from data.formats.doubts import Answers, Doubts, Question, settled
from data.formats.preparation import Imported, import_locations, import_monsters
from data.formats.roll_tables import links
from data.formats.roll_tables.reading import Read, read_file, read_typed
from rules import limits
from rules.language import tr, trn
from rules.ozr.locations import Location
from rules.ozr.monsters import Monster
from rules.secrecy import Secret, raw
from rules.tables.table import RollTable
from rules.tables.table_odds import Span
from rules.text import shorten

_WIDTH = 70  # of a row that is shown
_PART = 250  # tables


class Source(NamedTuple):
    content: bytes
    file_name: str  # nothing for what was typed
    option: str  # a name for its only table, or its column of hit dice


def tables(source: Source, answers: Answers, known: frozenset[str]) -> Read | Question:
    """`known` are the folded names of the campaign's tables."""

    def read(doubts: Doubts) -> Read:
        if source.file_name:
            return read_file(*source, doubts)
        return read_typed(source.content.decode(), source.option, doubts)

    got = settled(read, answers, lambda read: [each.table for each in read.drafts], _tables_shown)
    if isinstance(got, Question) or not source.file_name:
        return got
    if len(drafts := got.drafts) > limits.TABLES:
        parts = {str(at): drafts[at : at + _PART] for at in range(0, len(drafts), _PART)}
        labels = {
            at: tr("From {a} to {b}", a=shorten(e[0].table.name), b=shorten(e[-1].table.name))
            for at, e in parts.items()
        }
        prompt = tr("Which part? A campaign holds {most} tables", most=limits.TABLES)
        drafts = parts[(doubts := Doubts(dict(answers))).choose("part", prompt, labels)]
        if doubts.unanswered:
            return doubts.unanswered[0]
    cut: list[str] = []
    return Read(links.sound(drafts, known, cut), [*cut, *got.notes])


def monsters(source: Source, answers: Answers) -> Imported[Monster] | Question:
    return settled(
        lambda doubts: import_monsters(*source, doubts),
        answers,
        lambda read: read.entries,
        _monsters_shown,
    )


def locations(source: Source, answers: Answers) -> Imported[Location] | Question:
    return settled(
        lambda doubts: import_locations(source.content, source.file_name, doubts),
        answers,
        lambda read: read.entries,
        lambda places: (each.name for each in places),
    )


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
