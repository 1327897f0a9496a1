"""/table: random tables of any size and dice."""

from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.core.cards import Card, Reply, referee_card
from cogs.core.commands import Option, command
from cogs.core.context import Context, Upload
from cogs.core.markup import small
from cogs.prepared import tables
from cogs.world.tables import cards, rolls
from data.formats.roll_tables.reading import read_file
from data.repositories import tables as stored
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
        ctx: Context,
        name: Which,
        times: Annotated[int, Option("How many times", least=1, most=limits.REPEATS)] = 1,
        private: Annotated[
            bool | None, Option("Only you see it; so for a referee unless you say otherwise")
        ] = None,
    ) -> Card:
        found = tables.find(ctx, name)
        return rolls.roll(ctx, found, times, ctx.referee if private is None else private)

    @command("Make a table; with no entries, by a form that you can paste into", referee=True)
    def new(
        self,
        ctx: Context,
        name: Annotated[str, Option("Its name")] = "",
        entries: Entries = "",
        deck: IsDeck = None,
    ) -> Reply:
        if name and entries:
            return cards.typed_in(ctx, name, _lines(entries), "", bool(deck))
        return cards.form(name, _lines(entries), "", bool(deck))

    @command("Change one; with only its name, by a form", referee=True)
    def edit(self, ctx: Context, name: Which, entries: Entries = "", deck: IsDeck = None) -> Reply:
        found = tables.find(ctx, name)
        old = found.table
        if entries:
            deck = old.deck if deck is None else deck
            return cards.typed_in(ctx, found.name, _lines(entries), old.description, deck, found)
        if deck is None:
            return cards.edit(ctx, found.id)
        whole = replace(stored.whole(ctx.ledger, found), deck=deck)
        draft = Draft(whole, dict.fromkeys(old.nested, old.name))
        (kept,) = tables.keep(ctx, [draft], shared=found.shared)
        ctx.log_secret(f"The table {old.name} is changed")
        return cards.card(ctx, kept)

    @command("Look at one")
    def show(self, ctx: Context, name: Which) -> Card:
        return cards.card(ctx, tables.find(ctx, name))

    @command("List the tables that you can roll on", name="list")
    def list_all(self, ctx: Context) -> Card:
        return cards.listing(ctx)

    @command("Delete one of yours", referee=True)
    def delete(self, ctx: Context, name: Which) -> Card:
        found = tables.find(ctx, name)
        cards.remove(ctx, found)
        ctx.log_secret(f"The table {found.table.name} is deleted")
        lines = [small("\v/undo brings it back.")]
        return referee_card(f"{found.name} is deleted", lines)

    @command("Let players read one and roll on it", referee=True)
    def share(
        self,
        ctx: Context,
        name: Which,
        shared: Annotated[bool, Option("False makes it secret again")] = True,
    ) -> Card:
        return cards.share(ctx, tables.find(ctx, name).id, shared)

    @command("Add one table or many from a file", name="import", referee=True)
    def import_file(
        self,
        ctx: Context,
        file: Annotated[Upload, Option("CSV, Markdown, a plain list or Foundry JSON")],
        name: Annotated[str, Option("A name for the file's only table")] = "",
    ) -> Card:
        read = ctx.read_file(read_file, file, limits.ROLL_TABLE_FILE, file.name, name)
        return cards.taken_in(ctx, read)


def _lines(entries: Barred) -> Barred:
    """An option holds one line, so semicolons part its entries."""
    return rejoined("\n", split_outside(entries, " ?; ?"))
