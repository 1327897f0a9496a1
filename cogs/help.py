"""/help: the pages in data/content/help, and a search through them."""

import re
from functools import cache
from itertools import pairwise
from typing import Annotated

from discord.ext.commands import Cog

from cogs import games
from cogs.core.actions import action, gone
from cogs.core.cards import Card, Choice, Menu, Row
from cogs.core.commands import Option, command, commands_of
from cogs.core.context import Context
from cogs.core.markup import COMMAND, bold, small
from cogs.dungeons.library import STARTER
from cogs.players import roster
from data.content import HelpPage, help_pages
from data.store.ledger import personal
from rules.ozr import lists
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import matches

_FIRST = "start"
_WITH_THE_STARTER = _FIRST, "referee", "dungeons"
_REFEREES = "referee", "travel", "monsters", "people", "campaigns", "tables", "dungeons"
_FOUND = 12


@cache
def _pages() -> dict[str, HelpPage]:
    commands = commands_of([*games.COGS, Help])
    lines = [f"**/{name}** {commands[name].description}" for name in sorted(commands)]
    wares = [
        f"{ware.name}{f' ×{ware.quantity}' if ware.quantity > 1 else ''}: **{ware.price}**"
        for ware in lists.WARES
    ]
    return help_pages() | {
        "prices": HelpPage("Prices, in coins", tuple(wares)),
        "commands": HelpPage("Every command", tuple(lines)),
    }


class Help(Cog):
    @command("A first-game guide, and a look-up of the rules")
    def help(
        self,
        ctx: Context,
        topic: Annotated[
            str, Option("A topic, or any word to look up", lambda _: _pages())
        ] = _FIRST,
    ) -> Card:
        by_title = matches(topic, _pages(), lambda each: _pages()[each].title)
        if len(found := matches(topic, _pages()) or by_title) == 1:
            return page(ctx, found[0])
        return _search(ctx, topic.lstrip("/"))


@action("help")
def page(ctx: Context, topic: str) -> Card:
    topic = next(iter(ctx.picked), topic)
    if not (found := _pages().get(topic)):
        raise gone()
    rows: list[Row] = [
        [STARTER] if topic in _WITH_THE_STARTER and ctx.referee else [],
        roster.NEW_ADVENTURER if topic == _FIRST and not roster.active(ctx) else [],
        _topics(ctx),
    ]
    lines = _theirs_first(ctx, found) if topic == _FIRST else found.lines
    return Card(found.title, list(map(_styled, lines)), rows, private=True, view=page.to(topic))


def _theirs_first(ctx: Context, first_page: HelpPage) -> list[str]:
    opening, playing, refereeing, alone = "\n".join(first_page.lines).split("\n\n")
    if _runs_the_game(ctx):
        parts = [refereeing, playing, alone]
    else:
        parts = [alone, playing] if _in_own_space(ctx) else [playing, alone]
        parts += [refereeing] if ctx.referee else []
    return "\n\n".join([opening, *parts]).split("\n")


def _in_own_space(ctx: Context) -> bool:
    return ctx.caller.place.home == personal(ctx.user)


def _runs_the_game(ctx: Context) -> bool:
    """Whoever manages a server has a referee's rights, even if they only play there."""
    return ctx.referee and not _in_own_space(ctx) and not roster.active(ctx, Adventurer)


def _search(ctx: Context, word: str) -> Card:
    pattern = re.compile(rf"(?<!\w){re.escape(word)}", re.IGNORECASE)
    hits = [
        # A heading alone says nothing, so the line below comes with it.
        (each.title, f"{line}\n{below}" if line.startswith("**") and line.endswith("**") else line)
        for each in _pages().values()
        for line, below in pairwise([*each.lines, ""])
        if pattern.search(line)
    ]
    if not hits:
        raise Refusal(f"There is no help on “{word}”; try \v/help for its topics.")
    lines, last = [], ""
    for title, line in hits[:_FOUND]:
        lines += [*([small(title)] if title != last else []), _styled(line)]
        last = title
    return Card(f"Help on “{word}”", lines, [_topics(ctx)], private=True)


def _topics(ctx: Context) -> Menu:
    runs = _runs_the_game(ctx)
    topics = sorted(_pages(), key=lambda each: each != _FIRST and (each in _REFEREES) != runs)
    options = [Choice(_pages()[topic].title, topic) for topic in topics]
    return Menu("Read about…", page.to(""), options)


def _styled(line: str) -> str:
    line = re.sub(r"(?<![\w/])(?=/[a-z])", COMMAND, line)  # no page holds users' text
    styled = re.sub(r"\*\*(.+?)\*\*", lambda found: bold(found[1]), line)
    return small(styled) if line.startswith("Ruling:") else styled
