"""Taking in a file of tables, NPCs or locations, after asking how to read it if need be."""

from msgspec.structs import replace

from cogs.core.actions import action, gone
from cogs.core.cards import Card, Choice, Menu, referee_card
from cogs.core.context import Context, Upload
from cogs.core.markup import bold, sections, small
from cogs.prepared import imports, tables
from cogs.world.tables import cards
from data.formats import asking
from data.formats.asking import Asked, Got
from data.formats.roll_tables.reading import Read, is_pasted_file
from data.records.base import new_id
from data.records.tables import AskedImport, ImportKind
from data.repositories.tables import Found
from rules import limits
from rules.language import tr
from rules.secrecy import Barred

_PREVIEWED = 5  # ways; the menu has them all


def from_file(ctx: Context, what: ImportKind, file: Upload, option: str = "") -> Card:
    """`option` is a name for the file's only table, or a bestiary's column of hit dice."""
    job = AskedImport(id=0, what=what, file_name=file.name[-limits.NAME :], option=option)
    limit = limits.ROLL_TABLE_FILE if what == "table" else limits.TABLE_FILE
    got = ctx.read_file(asking.from_file, file, limit, job, _known(ctx, job))
    return _taken(ctx, job, got)


def typed_table(
    ctx: Context, name: str, entries: Barred, about: Barred, deck: bool, old: Found | None = None
) -> Card:
    """A new table, or one in place of `old`."""
    job = AskedImport(
        id=0, what="table", option=name, description=about, deck=deck, replaces=old.id if old else 0
    )
    if is_pasted_file(entries):  # it may hold many tables, each with odds to work out
        return _taken(ctx, job, ctx.in_worker(asking.from_typed, entries, job))
    return _taken(ctx, job, asking.from_typed(entries, job))


@action(cards.submit, referee=True)
def submit(ctx: Context, id: int) -> Card:
    name, about = ctx.field("name", required=True), ctx.barred_field("description", limits.TEXT)
    entries, deck = ctx.typed.get("entries", ""), ctx.typed.get("kind") == "deck"
    limits.up_to(
        len(entries),
        cards.FORM_TEXT,
        "The limit is {limit} characters in a form; use \v/table import.",
    )
    return typed_table(ctx, name, entries, about, deck, tables.by_id(ctx, id) if id else None)


@action("import-answer", referee=True)
def answer(ctx: Context, id: int) -> Card:
    """The pick is a way's place among those that were offered."""
    if not (job := ctx.get(AskedImport, id)):
        raise gone()
    ways = {str(at): value for at, value in enumerate(job.ways)}
    if len(ctx.picked) != 1 or ctx.picked[0] not in ways:
        raise gone()
    job = replace(job, answers=(*job.answers, (job.question, ways[ctx.picked[0]])))
    got = ctx.in_worker(asking.again, job, _known(ctx, job))
    ctx.delete(job)
    return _taken(ctx, job, got)


def _known(ctx: Context, job: AskedImport) -> frozenset[str]:
    return frozenset(tables.visible(ctx) if job.what == "table" else ())


def _taken(ctx: Context, job: AskedImport, got: Got) -> Card:
    if isinstance(got, Asked):
        return _question(ctx, got)
    if not isinstance(got, Read):
        return imports.entries_card(ctx, got)
    if job.file_name:
        return cards.taken_in(ctx, got)
    old = tables.by_id(ctx, job.replaces) if job.replaces else None
    return cards.typed_in(ctx, got, job.description, job.deck, old)


def _question(ctx: Context, asked: Asked) -> Card:
    question = asked.question
    ctx.make_room(ctx.all(AskedImport), limits.ASKED_IMPORTS)
    job = ctx.add(replace(asked.job, id=new_id()))
    ctx.notes.unrecorded = True
    fault = tr("The likeliest way fails. {fault}", fault=question.fault) if question.fault else ""
    previews = [
        [bold(way.label), *(small(row) for row in way.rows)] for way in question.ways[:_PREVIEWED]
    ]
    choices = [
        Choice(way.label, str(at), way.rows[-1] if way.rows else "")
        for at, way in enumerate(question.ways)
    ]
    return referee_card(
        question.prompt,
        sections([fault], *previews),
        [Menu(question.prompt, answer.to(job.id), choices)],
        above=tr("Nothing is kept until you answer"),
    )
