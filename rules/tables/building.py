"""From entries as they were written to tables that are fit to roll."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from rules import limits, notation
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, raw, split_outside
from rules.tables import table_odds
from rules.tables.table import BRACKETED, BREAK, RollTable, TableRow, is_dice, tables_named
from rules.tables.table_odds import Span
from rules.tables.throws import odds, one_die
from rules.text import closest, fold, shorten, some_of


class Written(NamedTuple):
    where: str  # as in "Line 4"
    rolls: Span
    text: Barred
    at: str = ""  # `where` within a sentence, as in "line 4"


class Draft(NamedTuple):
    """A table whose nested tables have yet to be looked for."""

    table: RollTable
    where: Mapping[str, str]  # by the name of each of those, the line that first names it


def build(name: str, dice: str, entries: Sequence[Written]) -> Draft:
    """Refuses an overlap. A gap is kept as one: see `gaps_told`."""
    check_name(name)
    if not entries:
        raise Refusal(tr("{name} has no entries; give it some, a line each.", name=name))
    limits.up_to(
        len(entries), limits.TABLE_ROWS, "The limit is {limit} entries in a table; split it in two."
    )
    chances, nested = odds(dice), dict[str, tuple[str, str]]()
    rolled: set[str] = set()
    for entry in entries:
        _check(entry, rolled)
        for other in tables_named(entry.text):
            nested.setdefault(fold(other), (other, entry.where))
    if len(unclosed := [each for each in entries if raw(each.text).count(BARS) % 2]) > 1:
        raise Refusal(
            tr(
                "{where} opens a secret with || and does not close it; "
                "close it there, or indent the lines that belong to it.",
                where=unclosed[0].where,
            )
        )
    limits.up_to(
        len(nested),
        limits.NESTED_TABLES,
        "The limit is {limit} tables named in one table; name fewer.",
    )
    ordered = sorted(entries, key=lambda entry: entry.rolls.low)
    gaps = chances.totals(chances.low, ordered[0].rolls.low - 1)
    gaps |= chances.totals(ordered[-1].rolls.high + 1, chances.high)
    for first, second in pairwise(ordered):
        if second.rolls.low <= first.rolls.high:
            raise Refusal(
                tr(
                    "{where} overlaps {other}, as both are for a roll of {roll} on {name}; "
                    "give each roll one entry.",
                    where=second.where,
                    other=first.at or first.where,
                    roll=str(second.rolls.low),
                    name=name,
                )
            )
        if second.rolls.low > first.rolls.high + 1:
            gaps |= chances.totals(first.rolls.high + 1, second.rolls.low - 1)
    if gaps == chances.possible:
        raise Refusal(
            tr(
                "No entry of {name} can come up on {dice}; correct its dice or its rolls.",
                name=name,
                dice=dice,
            )
        )
    rows = tuple(TableRow(*entry.rolls, raw(entry.text).replace("\n", BREAK)) for entry in ordered)
    names = tuple(other for other, _ in nested.values())
    table = RollTable(name, dice, rows, len(rows), gaps=f"{gaps:x}", nested=names)
    return Draft(table, dict(nested.values()))


def weighed(name: str, entries: Sequence[tuple[str, Barred]], weights: Sequence[int] = ()) -> Draft:
    """From where each entry is and its text. With no weights, all are as likely."""
    limits.up_to(
        len(entries), limits.TABLE_ROWS, "The limit is {limit} entries in a table; split it in two."
    )
    spans = table_odds.spans(weights or [1] * len(entries))
    written = [Written(at, span, text) for (at, text), span in zip(entries, spans, strict=True)]
    return build(name, one_die(spans[-1].high if spans else 1), written)


def check_name(name: str) -> None:
    limits.up_to(
        len(name), limits.NAME, "The limit is {limit} characters in a table's name; shorten it."
    )
    if BARS in name:
        raise Refusal(
            tr("A table's name cannot keep a secret; move the part in || to its description.")
        )
    if not name:
        raise Refusal(
            tr("A table has no name; give it one, or put a heading such as # Omens above.")
        )


def rewritten(table: RollTable, name: str, change: Callable[[Barred], Barred]) -> Draft:
    """A whole table under a new name, with a change made to each entry."""
    entries = [Written(name, Span(row.low, row.high), change(row.entry)) for row in table.rows]
    made, where = build(name, table.dice, entries)
    return Draft(replace(table, name=name, rows=made.rows, nested=made.nested), where)


def gaps_told(table: RollTable) -> list[str]:
    if table.gaps == "0":
        return []
    gaps = table.odds.spans(int(table.gaps, 16))
    name, rolls = table.name, some_of(gaps)
    if table.again:
        return [
            tr("{name} has no entry for {rolls}, which is rolled again.", name=name, rolls=rolls)
        ]
    return [tr("{name} has no entry for {rolls}, where nothing comes up.", name=name, rolls=rolls)]


def out_of_reach(table: RollTable) -> list[str]:
    chances = table.odds
    rolls = (Span(row.low, row.high) for row in table.rows)
    unsure = (s for s in rolls if chances.sum_of or s.low < chances.low or s.high > chances.high)
    if never := [span for span in unsure if not chances.totals(*span)]:
        return [
            tr(
                "{name} is rolled on {dice}, so {rolls} cannot come up without a modifier.",
                name=table.name,
                dice=table.dice,
                rolls=some_of(never),
            )
        ]
    return []


def by_column(table: RollTable) -> list[Draft]:
    """First a table of the old name that rolls on each column, then a table for each column."""
    names = {
        column: f"{shorten(table.name, limits.NAME - len(column) - 2)}: {column}"
        for column in table.columns
    }
    whole = "\n".join(f"{column}: [[{name}]]" for column, name in names.items())
    first = weighed(table.name, [(table.name, whole)])
    drafts = [first._replace(table=replace(first.table, description=table.description))]
    for column, name in names.items():
        cells = [
            Written(table.name, Span(row.low, row.high), line.removeprefix(f"{column}: "))
            for row in table.rows
            for line in map(raw, split_outside(row.entry, "\n"))
            if line.startswith(f"{column}: ")
        ]
        made, where = build(name, table.dice, cells)
        drafts.append(Draft(replace(made, deck=table.deck, again=table.again), where))
    return drafts


def check_nesting(drafts: Sequence[Draft], others: Mapping[str, RollTable]) -> None:
    """Refuses a table that names a missing one, or leads back to itself. Keys are folded names."""
    known = {**others, **{fold(draft.table.name): draft.table for draft in drafts}}
    depths: dict[str, int] = {}
    for table, where in drafts:
        for name in table.nested:
            if fold(name) not in known:
                near = closest(name, [each.name for each in known.values()])
                raise Refusal(
                    tr(
                        "{where} names [[{name}]], which is no table; did you mean {other}?",
                        where=where[name],
                        name=name,
                        other=near,
                    )
                    if near
                    else tr(
                        "{where} names [[{name}]], which is no table; "
                        "add that one first, or with this.",
                        where=where[name],
                        name=name,
                    )
                )
            _depth([table.name, name], known.get, depths, where[name])


def _depth(
    path: list[str], find: Callable[[str], RollTable | None], depths: dict[str, int], where: str
) -> int:
    """How many tables deep a roll on the last of these may go."""
    key = fold(path[-1])
    if key in map(fold, path[:-1]):
        loop = " → ".join(map(shorten, path))
        raise Refusal(
            tr("{where} makes a loop, {loop}; take one of those names out.", where=where, loop=loop)
        )
    if key not in depths and len(path) <= limits.TABLE_DEPTH:
        inner = table.nested if (table := find(key)) else ()
        depths[key] = 1 + max((_depth([*path, n], find, depths, where) for n in inner), default=0)
    if len(path) - 1 + depths.get(key, 1) > limits.TABLE_DEPTH:
        raise Refusal(
            tr(
                "{where} nests tables over {table_depth} deep; nest fewer.",
                where=where,
                table_depth=limits.TABLE_DEPTH,
            )
        )
    return depths[key]


def _check(entry: Written, rolled: set[str]) -> None:
    """`rolled` gathers the [[dice]] that are known to be sound."""
    if fault := next(_faults(entry, rolled), ""):
        raise Refusal(fault)


def _faults(entry: Written, rolled: set[str]) -> Iterator[str]:
    where = entry.where
    if not entry.text:
        yield tr("{where} has a roll and no entry; say what comes up.", where=where)
    if len(raw(entry.text).replace("\n", BREAK)) > limits.TABLE_ENTRY:
        yield tr(
            "{where} is over the limit of {limit} characters in an entry; shorten it.",
            where=where,
            limit=limits.TABLE_ENTRY,
        )
    if entry.rolls.low > entry.rolls.high:
        yield tr("{where} has a range that runs backwards; put the lower roll first.", where=where)
    if max(map(abs, entry.rolls)) > limits.TABLE_FACES:
        yield tr(
            "{where} has a roll over the limit of {limit}; use a smaller die.",
            where=where,
            limit=limits.TABLE_FACES,
        )
    for inner in BRACKETED.findall(raw(entry.text)):
        if len(inner) > limits.NAME:
            yield tr(
                "{where} has over {limit} characters between [[ and ]]; "
                "name a table or dice there.",
                where=where,
                limit=limits.NAME,
            )
        if inner not in rolled and is_dice(inner):
            rolled.add(inner)
            limits.up_to(
                len(rolled),
                limits.NESTED_DICE,
                "The limit is {limit} different [[dice]]; use fewer.",
            )
            try:
                notation.read(inner)
            except Refusal:
                yield tr(
                    "{where} has dice that I cannot roll, “{dice}”; write them like 2d6+1.",
                    where=where,
                    dice=shorten(inner),
                )
