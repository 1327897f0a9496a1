"""/journal and /note: what happened."""

import sys
from collections.abc import Iterator
from contextlib import aclosing
from itertools import groupby
from typing import Annotated

from discord.ext.commands import Cog, GroupCog

from cogs.campaigns import secret_notes
from cogs.core import downloads
from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command
from cogs.core.errands import Errand, hand_over
from cogs.core.markup import escape, small, struck
from cogs.core.table import Table
from cogs.rolls import fairness
from data.exports import counted
from data.files.json_file import file_name
from data.files.parts import Parts, Piece
from data.records.base import made_at
from data.records.campaign import Player
from data.records.entry import Entry
from data.store import journal
from data.store.ledger import Ledger
from rules import limits
from rules.text import shorten

_PAGE = 10


class Journal(GroupCog, name="journal", description="What has happened in this campaign"):
    @command("Show the latest entries")
    def show(self, table: Table) -> Card:
        return page(table, 0)

    @command("See how the dice have fallen, beside what chance predicts")
    def dice(self, table: Table) -> Card:
        return fairness.show(table, 0)

    @command("Get the whole journal as a Markdown file")
    def export(self, table: Table) -> Card:
        hand_over(_export, table.campaign.name, table.referee)


class Notes(Cog):
    @command("Write a line in the journal, for the recap")
    def note(
        self,
        table: Table,
        text: Annotated[str, Option("What to remember", most=limits.TEXT)],
        secret: Annotated[bool, Option("For referees alone; /session start recalls it")] = False,
    ) -> Card:
        if secret:
            return secret_notes.write(table, text)
        table.log(f"{table.caller.name} notes: {text}", kind="change", recap=True)
        return Card(f"{table.caller.name} notes", [text])


@action("journal")
def page(table: Table, before: int) -> Card:
    entries = journal.visible(table.ledger, secrets=table.referee, before=before, most=_PAGE + 1)
    shown = entries[:_PAGE]
    table.read_players(entry.author for entry in shown if entry.author)
    lines = []
    for entry in reversed(shown):
        by = f" · {table.name_of(entry.author)}" if entry.author else ""
        lines.append(small(f"{made_at(entry.id):%d %b %H:%M} UTC{by}"))
        for text in _parts(entry, table.user, table.referee):
            text = shorten(text, limits.TEXT + 2 * limits.NAME)
            lines.append(f"{struck(text)} (undone)" if entry.undone else text)
    buttons = [Button("Earlier", page.to(shown[-1].id))] if entries[_PAGE:] else []
    if before:
        buttons.append(Button("Latest", page.to(0)))
    empty = ["Nothing has happened yet."]
    return Card("Journal", lines or empty, [buttons], private=True, view=page.to(before))


def _parts(entry: Entry, reader: int, referee: bool) -> Iterator[str]:
    if entry.text and (not entry.private or entry.author == reader):
        yield entry.text.replace("\n", " · ") + (" (private)" if entry.private else "")
    if entry.secret and referee:
        yield entry.secret.replace("\n", " · ") + " (referees only)"


async def _export(errand: Errand, name: str, referee: bool) -> None:
    def render(lines: list[Piece], *_: object) -> Iterator[bytes]:
        yield f"# {_inert(name)}\n\nTimes are UTC.\n".encode()
        for day, some in groupby(lines, lambda line: line.section):
            yield f"\n## {day}\n\n".encode()
            yield from (line.text for line in some)

    def gather(ledger: Ledger) -> Parts:
        return Parts(
            counted(_lines(ledger, referee), errand.tell), render, errand.caller.file_limit
        )

    async with aclosing(await errand.store.long_read(errand.caller.place, gather)) as parts:
        lines = ["It holds the referees' secrets."] if referee else []
        title = f"The journal of {name}"
        await downloads.reply_with(errand, parts, file_name(name, "journal.md"), title, *lines)


def _lines(ledger: Ledger, referee: bool) -> Iterator[Piece]:
    """Each in Markdown, under its day."""
    names = {player.id: player.name for player in ledger.all(Player)}
    for entry in journal.everything(ledger):
        day, time = made_at(entry.id).isoformat(" ", "minutes")[:16].split()
        for part in _parts(entry, ledger.place.user, referee):
            by = f" ({names[entry.author]})" if entry.author in names else ""
            undone = " (undone)" if entry.undone else ""
            yield Piece(sys.intern(day), f"- {time}{_inert(f'{by} {part}')}{undone}\n".encode())


def _inert(text: str) -> str:
    """Unlike Discord, other readers of Markdown also know entities and bare addresses."""
    return escape(text).replace("&", "\\&").replace("www.", "www\\.")
