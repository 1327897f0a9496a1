"""The tables and monsters in a document that is mostly something else, such as a module."""

from contextlib import suppress
from typing import NamedTuple

from data.formats.bestiaries import blocks
from data.formats.bestiaries.monsters import monsters_of
from data.formats.bestiaries.pages import page_of
from data.formats.doubts import NO_DOUBTS, Doubts
from data.formats.roll_tables import links, markdown
from rules import limits
from rules.ozr.monsters import Monster
from rules.refusal import Refusal
from rules.tables.building import Draft


class Offered(NamedTuple):
    tables: list[Draft]
    monsters: list[Monster]
    notes: list[str]


def in_markdown(text: str, name: str) -> Offered:
    """Only tables that name their dice, and monsters with a stat line. It refuses nothing.

    `name` is for a table under no heading.
    """
    tables: list[Draft] = []
    monsters: list[Monster] = []
    notes: list[str] = []
    with suppress(Refusal):
        # A numbered list of rooms or of advice has no dice, so it is no table.
        found = markdown.read(text.split("\n"), name, [], doubts=Doubts(), diced=True)
        tables = links.sound(found[: limits.BROUGHT], (), notes)
    with suppress(Refusal):
        rows = blocks.read(page_of(text), NO_DOUBTS)
        distinct = {(row.cells["name"], row.cells["hitdice"]): row for row in rows}
        rows = list(distinct.values())[: limits.BROUGHT]
        monsters = monsters_of(rows, "", [], NO_DOUBTS).entries
    return Offered(tables, monsters, notes)
