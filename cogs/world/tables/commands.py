"""/table: random tables of any size and dice."""

from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.core.cards import Card, Reply, referee_card
from cogs.core.commands import Option, command
from cogs.core.markup import small
from cogs.core.table import Table, Upload
from cogs.referee import tables
from cogs.world.tables import cards, rolls
from data import tables as stored
from data.files.roll_tables.reading import read_file
from rules import limits
from rules.secrecy import Barred, rejoined, split_outside
from rules.tables.building import Draft

Which: TypeAlias = Annotated[str, Option("Which table", tables.names)]
Entries: TypeAlias = Annotated[
    Barred,
    Option(
        "Between semicolons: Rain; Fog; Sun. Or: 2d6; 2-5: Rain; 6-12: Sun", most=cards.FORM_TEXT
    ),
]
IsDeck: TypeAlias = Annotated[bool | None, Option("Each entry comes up once")]


class Tables(GroupCog, name="table", description="Random tables"):
    @command("Roll on a table")
    def roll(
        self,
        table: Table,
        name: Which,
        times: Annotated[int, Option("How many times", least=1, most=limits.REPEATS)] = 1,
        private: Annotated[
            bool | None, Option("Only you see it; so for a referee unless you say otherwise")
        ] = None,
    ) -> Card:
        found = tables.find(table, name)
        return rolls.roll(table, found, times, table.referee if private is None else private)

    @command("Make a table; with no entries, by a form that you can paste into", referee=True)
    def new(
        self,
        table: Table,
        name: Annotated[str, Option("Its name")] = "",
        entries: Entries = "",
        deck: IsDeck = None,
    ) -> Reply:
        if name and entries:
            return cards.typed_in(table, name, _lines(entries), "", bool(deck))
        return cards.form(name, _lines(entries), "", bool(deck))

    @command("Change one; with only its name, by a form", referee=True)
    def edit(self, table: Table, name: Which, entries: Entries = "", deck: IsDeck = None) -> Reply:
        found = tables.find(table, name)
        old = found.table
        if entries:
            deck = old.deck if deck is None else deck
            return cards.typed_in(table, found.name, _lines(entries), old.description, deck, found)
        if deck is None:
            return cards.edit(table, found.id)
        whole = replace(stored.whole(table.ledger, found), deck=deck)
        draft = Draft(whole, dict.fromkeys(old.nested, old.name))
        (kept,) = tables.keep(table, [draft], shared=found.shared)
        table.log_secret(f"The table {old.name} is changed")
        return cards.card(table, kept)

    @command("Look at one")
    def show(self, table: Table, name: Which) -> Card:
        return cards.card(table, tables.find(table, name))

    @command("List the tables that you can roll on", name="list")
    def list_all(self, table: Table) -> Card:
        return cards.listing(table)

    @command("Delete one of yours", referee=True)
    def delete(self, table: Table, name: Which) -> Card:
        found = tables.find(table, name)
        cards.remove(table, found)
        table.log_secret(f"The table {found.table.name} is deleted")
        lines = [small("\v/undo brings it back.")]
        return referee_card(f"{found.name} is deleted", lines)

    @command("Let players read one and roll on it", referee=True)
    def share(
        self,
        table: Table,
        name: Which,
        shared: Annotated[bool, Option("False makes it secret again")] = True,
    ) -> Card:
        return cards.share(table, tables.find(table, name).id, shared)

    @command("Add one table or many from a file", name="import", referee=True)
    def import_file(
        self,
        table: Table,
        file: Annotated[Upload, Option("CSV, Markdown, a plain list or Foundry JSON")],
        name: Annotated[str, Option("A name for the file's only table")] = "",
    ) -> Card:
        read = table.read_file(read_file, file, limits.ROLL_TABLE_FILE, file.name, name)
        return cards.taken_in(table, read)


def _lines(entries: Barred) -> Barred:
    """An option holds one line, so semicolons part its entries."""
    return rejoined("\n", split_outside(entries, " ?; ?"))
