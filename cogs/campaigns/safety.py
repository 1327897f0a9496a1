"""/safety: lines, veils and a pause.

Discord names the caller on a public reply. So every answer is private, the bot posts separately,
and no name is stored.
"""

from collections.abc import Callable
from typing import Annotated, Literal

from discord.ext.commands import GroupCog

from cogs.core.actions import action
from cogs.core.cards import Button, Card
from cogs.core.commands import Option, command
from cogs.core.markup import small
from cogs.core.table import Table
from data.records.base import new_id
from data.records.referee import Topic
from rules.refusal import Refusal
from rules.text import find, fold

_MEANINGS = {"line": "Lines (left out)", "veil": "Veils (kept off screen)"}
_PAUSE = Card(
    "Pause",
    ["Someone would like to stop for a moment. Nobody needs to say who or why."],
    tone="wary",
)
_REFUSED = "Discord would not let me post here; ask a server manager to check my permissions."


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
            raise Refusal(f"That is a {kind} already; see \v/safety list.")
        table.delete(*same)
        table.add(Topic(id=new_id(), treatment=kind, text=topic))
        return _tell(table, Card(f"A new {kind}: {topic}", agreed(table)))

    @command("Remove a line or a veil, anonymously")
    def remove(self, table: Table, topic: Annotated[str, Option("Which one", _topics)]) -> Card:
        missing = f"“{topic}” is not a line or a veil; see \v/safety list."
        found = find(topic, table.all(Topic), missing, lambda each: each.text)
        table.delete(found)
        return _tell(table, Card(f"No longer a {found.treatment}: {found.text}", agreed(table)))

    @command("Show the lines and veils", name="list")
    def list_all(self, table: Table) -> Card:
        return listing(table)

    @command("Ask the table to pause, anonymously")
    def pause(self, table: Table) -> Card:
        def unheard(cause: str) -> Card:
            lines, rows = [cause, "Ask for the pause yourself."], []
            if not table.caller.hushed:
                lines[1] = "Ask for the pause yourself, or post it with this button."
                rows = [[Button("Post it (others may see it was you)", open_pause.to(), "main")]]
            return Card(
                "Your pause was not posted, so nobody has seen it",
                lines,
                rows,
                tone="bad",
                private=True,
            )

        return _announce(table, _PAUSE, "Pause called", unheard)


@action("safety-pause")
def open_pause(table: Table) -> Card:
    """A reply needs no permission, but Discord keeps with it who pressed."""
    return _PAUSE


def agreed(table: Table) -> list[str]:
    topics = table.all(Topic)
    groups = ((m, [t.text for t in topics if t.treatment == kind]) for kind, m in _MEANINGS.items())
    return [f"{meaning}: {'; '.join(texts)}" for meaning, texts in groups if texts]


@action("safety")
def listing(table: Table) -> Card:
    lines = agreed(table) or ["None yet. Anyone can add one, anonymously, with \v/safety add."]
    return Card("Lines and veils", lines, private=True, view=listing.to())


def _tell(table: Table, news: Card) -> Card:
    def unheard(cause: str) -> Card:
        lines = ["\v/safety list shows the change, but I could not announce it.", cause]
        return Card(news.title, lines, tone="wary", private=True)

    table.log_nobody()
    return _announce(table, news, news.title, unheard)


def _announce(table: Table, news: Card, done: str, unheard: Callable[[str], Card]) -> Card:
    if table.caller.lacks:
        return unheard(table.caller.lacks)
    table.announcements.append(news)
    table.unheard = unheard(_REFUSED)
    return Card(done, [small("Your name is neither shown nor kept.")], private=True)
