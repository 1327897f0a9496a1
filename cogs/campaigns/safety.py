"""/safety: lines, veils and a pause.

Discord names the caller on a public reply. So every answer is private, the bot posts separately,
and no name is stored.
"""

from typing import Annotated, Literal

from discord.ext.commands import GroupCog

from cogs.core.actions import action
from cogs.core.cards import Card
from cogs.core.commands import Option, command
from cogs.core.markup import small
from cogs.core.table import Table
from data.records.base import new_id
from data.records.referee import Topic
from rules import limits
from rules.refusal import Refusal
from rules.text import find, fold

_MEANINGS = {"line": "Lines (left out)", "veil": "Veils (kept off screen)"}


def _topics(table: Table) -> list[str]:
    return [topic.text for topic in table.all(Topic)]


class Safety(GroupCog, name="safety", description="Lines, veils and a pause, all anonymous"):
    @command("Add a line or a veil, anonymously")
    def add(
        self,
        table: Table,
        topic: Annotated[str, Option("What should stay out of the game")],
        kind: Annotated[
            Literal["line", "veil"], Option("A line is left out, and a veil kept off screen")
        ] = "line",
    ) -> Card:
        same = [each for each in table.all(Topic) if fold(each.text) == fold(topic)]
        if any(each.treatment == kind for each in same):
            raise Refusal(f"That is a {kind} already; see /safety list.")
        table.delete(*same)
        table.add(Topic(id=new_id(), treatment=kind, text=topic))
        limits.at_most(
            table.ledger.count(Topic), limits.SAFETY, "lines and veils", "remove one first"
        )
        return _tell(table, Card(f"A new {kind}: {topic}", agreed(table)))

    @command("Remove a line or a veil, anonymously")
    def remove(self, table: Table, topic: Annotated[str, Option("Which one", _topics)]) -> Card:
        missing = f"“{topic}” is no line or veil; see /safety list."
        found = find(topic, table.all(Topic), missing, lambda each: each.text)
        table.delete(found)
        return _tell(table, Card(f"No longer a {found.treatment}: {found.text}", agreed(table)))

    @command("Show the lines and veils", name="list")
    def list_all(self, table: Table) -> Card:
        return listing(table)

    @command("Ask the table to pause, anonymously")
    def pause(self, table: Table) -> Card:
        table.require_posting()
        lines = ["Someone would like to stop for a moment. Nobody needs to say who or why."]
        table.announcements.append(Card("Pause", lines, tone="wary"))
        return Card("Pause called", [small("Your name is neither shown nor kept.")], private=True)


def agreed(table: Table) -> list[str]:
    topics = table.all(Topic)
    groups = ((m, [t.text for t in topics if t.treatment == kind]) for kind, m in _MEANINGS.items())
    return [f"{meaning}: {'; '.join(texts)}" for meaning, texts in groups if texts]


@action("safety")
def listing(table: Table) -> Card:
    lines = agreed(table) or ["None yet. Anyone can add one, anonymously, with /safety add."]
    return Card("Lines and veils", lines, private=True, view=listing.to())


def _tell(table: Table, news: Card) -> Card:
    table.log_nobody()
    if table.caller.lacks:
        note = (
            f"It is on /safety list, but I could not announce it, as I lack {table.caller.lacks}."
        )
    else:
        table.announcements.append(news)
        note = "Your name is neither shown nor kept."
    return Card(news.title, [small(note)], private=True)
