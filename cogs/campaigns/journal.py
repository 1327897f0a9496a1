"""/journal and /note: what happened."""

from collections.abc import Callable, Iterator
from contextlib import aclosing
from itertools import groupby
from typing import Annotated, TypeVar

from discord.ext.commands import Cog, GroupCog

from cogs.campaigns import secret_notes
from cogs.core import downloads, places
from cogs.core.actions import action
from cogs.core.cards import Button, Card, referee_card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.jobs import Job, start_job
from cogs.core.markup import escape, small, struck
from cogs.dice import fairness
from data.formats.json_file import file_name
from data.formats.parts import Parts, Piece
from data.languages import day_of
from data.records.base import made_at
from data.records.campaign import Campaign, Player
from data.records.entry import Entry
from data.repositories.exports import counted, journal_line
from data.store import journal
from data.store.ledger import Ledger
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Barred, Secret
from rules.text import shorten

Words = TypeVar("Words", str, Secret)

_PAGE = 10


class Journal(GroupCog, name="journal", description="What has happened in this campaign"):
    @command("Show the latest entries")
    def show(self, ctx: Context) -> Card:
        return page(ctx, 0)

    @command("See how the dice have fallen, beside what chance predicts")
    def dice(self, ctx: Context) -> Card:
        return fairness.show(ctx, 0)

    @command("Get the whole journal as a Markdown file")
    def export(self, ctx: Context) -> Card:
        start_job(_export, ctx.campaign, None if ctx.referee else places.known(ctx))


class Notes(Cog):
    @command("Write a line in the journal, for the recap")
    def note(
        self,
        ctx: Context,
        text: Annotated[
            Barred,
            Option(
                "What to remember; words in double bars are for referees alone", most=limits.TEXT
            ),
        ],
        secret: Annotated[bool, Option("For referees alone; /session start recalls it")] = False,
    ) -> Card:
        if secret:
            return secret_notes.write(ctx, text)
        noted = secret_notes.open_part(ctx, text)
        if not noted:
            return secret_notes.for_referees()
        ctx.log(
            tr("{name} notes: {text}", name=ctx.caller.name, text=noted),
            kind="change",
            recap="noted",
        )
        return Card(tr("{name} notes", name=ctx.caller.name), [noted])


@action("journal")
def page(ctx: Context, before: int) -> Card:
    most = _PAGE + 1
    if ctx.referee:
        entries = journal.visible(ctx.ledger, secrets=True, before=before, most=most)
    else:
        entries = journal.visible_in(ctx.ledger, places.known(ctx), before=before, most=most)
    shown, view = entries[:_PAGE], page.to(before)
    buttons = [Button(tr("Earlier"), page.to(shown[-1].id))] if entries[_PAGE:] else []
    if before:
        buttons.append(Button(tr("Latest"), page.to(0)))
    if ctx.referee:
        return referee_card(tr("Journal"), _lines(ctx, shown, _all_parts), [buttons], view=view)
    return Card(tr("Journal"), _lines(ctx, shown, _open_parts), [buttons], private=True, view=view)


def _lines(
    ctx: Context, entries: list[Entry], parts: Callable[[Entry, int], list[Words]]
) -> list[Words]:
    ctx.read_players(entry.author for entry in entries if entry.author)
    lines: list[Words] = []
    for entry in reversed(entries):
        by = f" · {ctx.name_of(entry.author)}" if entry.author else ""
        lines.append(small(_when(entry) + by))
        for text in parts(entry, ctx.user):
            text = shorten(text, limits.TEXT + 2 * limits.NAME)
            lines.append(f"{struck(text)} {tr('(undone)')}" if entry.undone else text)
    return lines or [tr("Nothing has happened here yet.")]


def _when(entry: Entry) -> str:
    at = made_at(entry.id)
    return f"{day_of(at)} {at:%H:%M} UTC"


def _open_parts(entry: Entry, reader: int) -> list[str]:
    if not entry.text or (entry.private and entry.author != reader):
        return []
    return [entry.text.replace("\n", " · ") + (f" {tr('(private)')}" if entry.private else "")]


def _all_parts(entry: Entry, reader: int) -> list[Secret]:
    only = tr("(referees only)")
    secret = [entry.secret.replace("\n", " · ") + f" {only}"] if entry.secret else []
    return [*_open_parts(entry, reader), *secret]


async def _export(job: Job, campaign: Campaign, known: set[int] | None) -> None:
    """`known` holds the places that a player may read, and is None for a referee."""

    preface = tr("Times are UTC.")

    def render(lines: list[Piece], *_: object) -> Iterator[bytes]:
        yield f"# {_inert(campaign.name)}\n\n{preface}\n".encode()
        for day, some in groupby(lines, lambda line: line.section):
            yield f"\n## {day}\n\n".encode()
            yield from (line.text for line in some)

    def gather(ledger: Ledger) -> Parts:
        if ledger.campaign.id != campaign.id:  # while the export waited for its turn
            raise Refusal(tr("This channel has just changed its campaign; see \v/campaign show."))
        lines = counted(_markdown(ledger, known), job.tell)
        return Parts(lines, render, job.caller.file_limit)

    async with aclosing(await job.long_read(gather)) as parts:
        lines = [tr("It holds the referees' secrets.")] if known is None else []
        title, name = (
            tr("The journal of {name}", name=campaign.name),
            file_name(campaign.name, "journal.md"),
        )
        await downloads.reply_with(job, parts, name, title, *lines)


def _markdown(ledger: Ledger, known: set[int] | None) -> Iterator[Piece]:
    names = {player.id: player.name for player in ledger.all(Player)}
    parts = _all_parts if known is None else _open_parts
    for entry in journal.everything(ledger):
        if known is not None and entry.place not in known:
            continue
        day, time = made_at(entry.id).isoformat(" ", "minutes")[:16].split()
        for part in parts(entry, ledger.place.user):
            by = f" ({names[entry.author]})" if entry.author in names else ""
            undone = f" {tr('(undone)')}" if entry.undone else ""
            yield journal_line(day, f"- {time}{_inert(f'{by} {part}')}{undone}")


def _inert(text: Words) -> Words:
    """Unlike Discord, other readers of Markdown also know entities and bare addresses."""
    return escape(text).replace("&", "\\&").replace("www.", "www\\.")
