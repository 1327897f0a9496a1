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
from cogs.core.context import Context
from cogs.core.markup import small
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


def _topics(ctx: Context) -> list[str]:
    return [topic.text for topic in ctx.all(Topic)]


class Safety(GroupCog, name="safety", description="Lines, veils and a pause, all anonymous"):
    @command("Add a line or a veil, anonymously")
    def add(
        self,
        ctx: Context,
        topic: Annotated[str, Option("What should stay out of the game")],
        kind: Annotated[
            Literal["line", "veil"], Option("A line is left out, and a veil kept off screen")
        ] = "line",
    ) -> Card:
        same = [each for each in ctx.all(Topic) if fold(each.text) == fold(topic)]
        if any(each.treatment == kind for each in same):
            raise Refusal(f"That is a {kind} already; see \v/safety list.")
        ctx.delete(*same)
        ctx.add(Topic(id=new_id(), treatment=kind, text=topic))
        return _tell(ctx, Card(f"A new {kind}: {topic}", agreed(ctx)))

    @command("Remove a line or a veil, anonymously")
    def remove(self, ctx: Context, topic: Annotated[str, Option("Which one", _topics)]) -> Card:
        missing = f"“{topic}” is not a line or a veil; see \v/safety list."
        found = find(topic, ctx.all(Topic), missing, lambda each: each.text)
        ctx.delete(found)
        return _tell(ctx, Card(f"No longer a {found.treatment}: {found.text}", agreed(ctx)))

    @command("Show the lines and veils", name="list")
    def list_all(self, ctx: Context) -> Card:
        return listing(ctx)

    @command("Ask the table to pause, anonymously")
    def pause(self, ctx: Context) -> Card:
        def unheard(cause: str) -> Card:
            lines, rows = [cause, "Ask for the pause yourself."], []
            if not ctx.caller.hushed:
                lines[1] = "Ask for the pause yourself, or post it with this button."
                rows = [[Button("Post it (others may see it was you)", open_pause.to(), "main")]]
            return Card(
                "Your pause was not posted, so nobody has seen it",
                lines,
                rows,
                tone="bad",
                private=True,
            )

        return _announce(ctx, _PAUSE, "Pause called", unheard)


@action("safety-pause")
def open_pause(ctx: Context) -> Card:
    """A reply needs no permission, but Discord keeps with it who pressed."""
    return _PAUSE


def agreed(ctx: Context) -> list[str]:
    topics = ctx.all(Topic)
    groups = ((m, [t.text for t in topics if t.treatment == kind]) for kind, m in _MEANINGS.items())
    return [f"{meaning}: {'; '.join(texts)}" for meaning, texts in groups if texts]


@action("safety")
def listing(ctx: Context) -> Card:
    lines = agreed(ctx) or ["None yet. Anyone can add one, anonymously, with \v/safety add."]
    return Card("Lines and veils", lines, private=True, view=listing.to())


def _tell(ctx: Context, news: Card) -> Card:
    def unheard(cause: str) -> Card:
        lines = ["\v/safety list shows the change, but I could not announce it.", cause]
        return Card(news.title, lines, tone="wary", private=True)

    ctx.log_nobody()
    return _announce(ctx, news, news.title, unheard)


def _announce(ctx: Context, news: Card, done: str, unheard: Callable[[str], Card]) -> Card:
    if ctx.caller.lacks:
        return unheard(ctx.caller.lacks)
    ctx.announcements.append(news)
    ctx.unheard = unheard(_REFUSED)
    return Card(done, [small("Your name is neither shown nor kept.")], private=True)
