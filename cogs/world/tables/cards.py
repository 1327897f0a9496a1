"""A table's own card and form, the list of tables, and the changes that they lead to."""

from collections.abc import Sequence

from msgspec.structs import replace

from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Choice, Field, File, Form, Menu, Reply
from cogs.core.markup import bold, small, struck
from cogs.core.table import Table
from cogs.referee import tables
from cogs.referee.preparation import replaced
from cogs.world.tables import rolls
from data import tables as stored
from data.files.json_file import file_name
from data.files.roll_tables import lists
from data.files.roll_tables.reading import Read, as_file, read_typed
from data.records.referee import Site
from data.records.tables import Deck
from data.tables import Found
from rules import limits
from rules.refusal import Refusal
from rules.tables import building
from rules.tables.table import BRACKETED, RollTable, is_dice, unspoiled
from rules.tables.table_odds import Span
from rules.text import count, fold, listed, shorten

FORM_TEXT = 4_000
_START = -limits.TABLE_FACES
_PAGE = 1_500  # characters of entries, after which the rest wait behind a button
_NOTES = 8
_OFFERED = 25
_KINDS = Choice("Table", "table"), Choice("Deck: each entry comes up once", "deck")


@action("table")
def look(table: Table, id: int, low: int) -> Card:
    """From the entry for a roll on. A menu gives the table in place of `id`."""
    picked = [int(each) for each in table.picked if each.isdecimal() and len(each) < 19]
    return card(table, tables.by_id(table, picked[0] if picked else id), low=low)


@action("tables")
def listing(table: Table) -> Card:
    every = list(tables.visible(table).values())
    own = [_summary(each) for each in every if each.kept]
    shipped = [_summary(each) for each in every if not each.kept]
    lines = [*own, small("Shipped with Rushlight, and ours rather than OZR's"), *shipped]
    return Card("Tables", lines, [_menu(every)], private=True, view=listing.to())


@action("table-edit", referee=True)
def edit(table: Table, id: int) -> Reply:
    found = tables.by_id(table, id)
    whole = stored.whole(table.ledger, found)
    short = sum(len(row.text) for row in whole.rows) <= FORM_TEXT
    if short and len(entries := lists.written(whole)) <= FORM_TEXT:
        return form(whole.name, entries, whole.description, whole.deck, id)
    file = File(file_name(whole.name, "table.md"), as_file(whole))
    advice = "It is too long for a form. Change this file, and \v/table import it."
    if len(file.content) > table.caller.file_limit:
        raise Refusal(
            "That table is too large to send; change your own file and \v/table import it."
        )
    return Card(whole.name, [advice], private=True, fresh=True, files=[file])


@action("table-form", referee=True)
def submit(table: Table, id: int) -> Card:
    name, about = table.field("name", required=True), table.field("description", limits.TEXT)
    entries, deck = table.typed.get("entries", ""), table.typed.get("kind") == "deck"
    limits.at_most(len(entries), FORM_TEXT, "characters in a form", "use \v/table import")
    return typed_in(table, name, entries, about, deck, tables.by_id(table, id) if id else None)


@action("table-share", referee=True)
def share(table: Table, id: int, shared: bool) -> Card:
    found = tables.by_id(table, id)
    if not found.kept:
        raise Refusal(f"{found.table.name} ships with Rushlight, so players always have it.")
    name, notes = found.table.name, []
    if found.kept.shared != shared:
        table.put(replace(found.kept, shared=shared))
        table.log_secret(f"The table {name} is {'shared' if shared else 'secret again'}")
    inner = filter(None, (tables.named(table, each) for each in found.table.nested))
    if shared and (secret := [each.table.name for each in inner if not each.public]):
        notes = [f"Players will also see what comes up on {shorten(listed(secret), 300)}."]
    return card(table, tables.by_id(table, id), notes)


@action("table-gaps", referee=True)
def treat_gaps(table: Table, id: int, again: bool) -> Card:
    if not (kept := tables.by_id(table, id).kept):
        raise gone()
    if kept.cover.again != again:
        table.put(replace(kept, cover=replace(kept.cover, again=again)))
        table.log_secret(f"A gap in {kept.cover.name} is {'rolled again' if again else 'nothing'}")
    return card(table, tables.by_id(table, id))


@action("table-shuffle", referee=True)
def shuffle(table: Table, id: int) -> Card:
    tables.shuffle(table, found := tables.by_id(table, id))
    return card(table, found)


@action("table-split", referee=True)
def split(table: Table, id: int) -> Card:
    found = tables.by_id(table, id)
    if not found.table.columns:
        return card(table, found)
    return taken_in(table, Read(building.by_column(stored.whole(table.ledger, found)), []))


def form(name: str, entries: str, description: str, deck: bool, id: int = 0) -> Form:
    hint = (
        "A line each. For other odds, put the dice first (2d6) and start each with its rolls: 2-5:"
    )
    fields = [
        Field("name", "Name", name, required=True),
        Field("entries", "Entries", entries, hint, True, FORM_TEXT, paragraph=True),
        Field("description", "Description", description, limit=limits.TEXT),
        Field("kind", "Kind", _KINDS[deck].value, required=True, choices=_KINDS),
    ]
    return Form(name if id else "A table", submit.to(id), fields)


def typed_in(
    table: Table, name: str, entries: str, description: str, deck: bool, old: Found | None = None
) -> Card:
    """Keep what was typed: a new table, or in place of `old`."""
    drafts, notes = read_typed(entries, name)
    if len(drafts) == 1:
        made = drafts[0].table
        about, deck = description or made.description, deck or made.deck
        made = replace(made, description=about, deck=deck, columns=_columns(made, old))
        drafts = [drafts[0]._replace(table=made)]
    names = {fold(each.table.name) for each in drafts}
    for other in filter(None, (tables.named(table, each.table.name) for each in drafts)):
        if other.kept and not (old and old.id == other.id):
            raise Refusal(f"You have a table called {other.table.name}; use \v/table edit.")
    renamed = old if old and old.kept and fold(old.table.name) not in names else None
    if renamed:
        remove(table, renamed)
    kept = tables.keep(table, drafts, renamed.kept if renamed else None)
    table.log_secret(f"The table {kept[0].table.name} is {'changed' if old else 'prepared'}")
    return _kept_card(table, kept, notes)


def taken_in(table: Table, read: Read) -> Card:
    notes = [*replaced(tables.taken(table, read.drafts)), *read.notes]
    kept = tables.keep(table, read.drafts)
    table.log_secret(f"Imported {count(len(kept), 'table')}")
    return _kept_card(table, kept, notes)


def remove(table: Table, found: Found) -> None:
    """Refused while anything rolls on it, unless a shipped table is there to take its place."""
    name = found.table.name
    if not found.kept:
        raise Refusal(f"{name} is built in and cannot be deleted; you can just ignore it.")
    others = (each.table for each in tables.visible(table).values())
    users = [each.name for each in others if fold(name) in map(fold, each.nested)]
    users += [s.entry.name for s in table.all(Site) if fold(name) in map(fold, s.entry.tables)]
    if users and fold(name) not in stored.shipped():
        raise Refusal(f"{name} is rolled on by {shorten(listed(users), 300)}; change that first.")
    stored.remove(table.ledger, found.kept)


def card(table: Table, found: Found, notes: Sequence[str] = (), low: int = _START) -> Card:
    shown, id = found.table, found.id
    deck = table.get(Deck, id) if shown.deck and table.referee else None
    drawn = int(deck.drawn, 16) if deck else 0
    lines = [*filter(None, [shown.description]), small(_about(found))]
    lines += [*building.gaps_told(shown), *notes]
    buttons, room = [Button("Roll", rolls.again.to(id, 1, table.referee, 0), "main")], _PAGE
    for row in stored.rows_from(table.ledger, found, low):
        if room < 0:
            buttons.append(Button("More entries", look.to(id, row.low)))
            break
        spent = drawn & shown.odds.totals(row.low, row.high)
        entry = BRACKETED.sub(lambda inner: inner[1] if is_dice(inner[1]) else inner[0], row.entry)
        entry = entry if table.referee else unspoiled(entry)
        entry = "\n".join(map(struck, entry.split("\n"))) if spent else entry
        lines.append(f"{bold(str(Span(row.low, row.high)))} {entry}")
        room -= len(row.text) + 10
    buttons += [Button("First entries", look.to(id, _START))] * (low != _START)
    buttons += [Button("Shuffle", shuffle.to(id))] * bool(drawn)
    changes = _changes(found) if table.referee else []
    return Card(shown.name, lines, [buttons, changes], private=True, view=look.to(id, low))


def _changes(found: Found) -> list[Button]:
    id, shown, buttons = found.id, found.table, [Button("Edit", edit.to(found.id))]
    if found.kept:
        shared = found.kept.shared
        buttons.append(Button("Stop sharing" if shared else "Share", share.to(id, not shared)))
        if shown.gaps != "0":
            label = "Leave a gap empty" if shown.again else "Roll again on a gap"
            buttons.append(Button(label, treat_gaps.to(id, not shown.again)))
        if shown.columns:
            buttons.append(Button("Roll each column apart", split.to(id)))
    return buttons


def _kept_card(table: Table, kept: Sequence[Found], notes: Sequence[str]) -> Card:
    if len(kept) > 1:
        notes = [*(told for each in kept for told in building.gaps_told(each.table)), *notes]
    more = [f"And {count(len(notes) - _NOTES, 'more note')}."] * (len(notes) > _NOTES)
    notes = [*(shorten(note, 400) for note in notes[:_NOTES]), *more]
    if len(kept) == 1:
        return card(table, kept[0], notes)
    rest = [f"And {len(kept) - _OFFERED:,} more, in \v/table list."] * (len(kept) > _OFFERED)
    lines = [*map(_summary, kept[:_OFFERED]), *rest, *notes]
    return Card(f"{len(kept):,} tables are ready", lines, [_menu(kept)], private=True)


def _columns(made: RollTable, old: Found | None) -> tuple[str, ...]:
    """An edit keeps them while every line of every entry is still under one."""
    if made.columns or not old or not old.table.columns:
        return made.columns
    starts = tuple(f"{column}: " for column in old.table.columns)
    kept = all(line.startswith(starts) for row in made.rows for line in row.entry.split("\n"))
    return old.table.columns if kept else ()


def _about(found: Found) -> str:
    shown = found.table
    shared = ["shared"] if found.kept and found.kept.shared else []
    size = count(shown.size, "entry", "entries")
    odds = [size] if shown.dice == "d1" else [shown.dice, size]
    if shown.dice == "d1" and shown.nested:
        odds = [f"rolls on {count(len(shown.nested), 'table')}"]
    return " · ".join([*odds, *["deck"] * shown.deck, *shared])


def _summary(found: Found) -> str:
    return f"{bold(found.table.name)}: {_about(found)}"


def _menu(every: Sequence[Found]) -> Menu:
    choices = [Choice(each.table.name, str(each.id)) for each in every[:_OFFERED]]
    return Menu("Look at…", look.to(0, _START), choices)
