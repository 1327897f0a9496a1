"""Changes to all of a file's tables, which a referee picks where they were read nearly right."""

from collections.abc import Sequence
from itertools import pairwise

from rules.tables import building
from rules.tables.building import Draft, Written
from rules.tables.table_odds import Span
from rules.tables.throws import one_die


def apart(drafts: Sequence[Draft]) -> list[Draft]:
    return [
        e
        for each in drafts
        for e in (building.by_column(each.table) if each.table.columns else [each])
    ]


def joined(drafts: Sequence[Draft], name: str) -> Draft:
    """Rolls that go on from each table to the next are kept."""
    rows = [row for each in drafts for row in each.table.rows]
    if all(a.high < b.low for a, b in pairwise(rows)) and rows[0].low == 1:
        entries = [Written(name, Span(row.low, row.high), row.entry) for row in rows]
        return building.build(name, one_die(rows[-1].high), entries)
    weights = [row.high - row.low + 1 for row in rows]
    return building.weighed(name, [(name, row.entry) for row in rows], weights)
