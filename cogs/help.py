"""/help: the pages in data/content/help, by task or by the asker's own words."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Annotated

from discord.ext.commands import Cog

from cogs import games
from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Choice, Menu, Row
from cogs.core.commands import Option, command, commands_of
from cogs.core.context import Context
from cogs.core.markup import COMMAND, bold, small
from cogs.dungeons.library import STARTER
from cogs.find.commands import Find
from cogs.players import roster
from cogs.screen.commands import Screen
from data.content import HelpPage, help_pages
from data.store.ledger import personal
from rules import search
from rules.language import tr
from rules.ozr import lists
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal

_FIRST = "start"
_WITH_THE_STARTER = _FIRST, "referee", "dungeons"
_WITH_THE_SCREEN = _FIRST, "referee"
_FOUND = 12
_ALSO = 2


@cache
def _commands() -> dict[str, str]:
    """Each command's line, by its name."""
    commands = commands_of([*games.COGS, Find, Screen, Help])
    return {name: f"**/{name}** {commands[name].description}" for name in sorted(commands)}


@cache
def _pages() -> dict[str, HelpPage]:
    wares = tuple(
        f"{ware.name}{f' ×{ware.quantity}' if ware.quantity > 1 else ''}: **{ware.price}**"
        for ware in lists.WARES
    )
    costs = "price", "cost", "price list", "how much is", "equipment list"
    every = "command", "list of commands", "slash"
    return help_pages() | {
        "prices": HelpPage("Prices, in coins", wares, "See what things cost", costs),
        "commands": HelpPage("Every command", (*_commands().values(),), "See every command", every),
    }


@cache
def _index() -> search.Index:
    return search.Index({name: (name, page.title, *page.words) for name, page in _pages().items()})


class Help(Cog):
    @command("A first-game guide, and a look-up of the rules")
    def help(
        self,
        ctx: Context,
        topic: Annotated[
            str, Option("What you want to do, in your own words", lambda _: _pages())
        ] = _FIRST,
    ) -> Card:
        asked = topic.lstrip("/").casefold()
        if asked in _pages():
            return page(ctx, asked)
        if not (found := _index().best(asked)) and (card := _lines_with(ctx, asked)):
            return card
        if not (found := found or _index().guess(asked)):
            raise Refusal(
                tr("There is no help on “{word}”; try \v/help for its topics.", word=topic)
            )
        # A command's name is answered by its own line, above the page.
        about = [_commands()[asked], ""] if asked in _commands() else []
        return _draw(ctx, found[0], about, found[1 : 1 + _ALSO])


@action(action_ids.help)
def page(ctx: Context, topic: str) -> Card:
    topic = next(iter(ctx.picked), topic)
    if topic not in _pages():
        raise gone()
    return _draw(ctx, topic, [], [])


def _draw(ctx: Context, topic: str, about: list[str], also: Sequence[str]) -> Card:
    found, buttons = _pages()[topic], list[Button]()
    if ctx.referee and topic in _WITH_THE_STARTER:
        buttons.append(STARTER)
    if ctx.referee and topic in _WITH_THE_SCREEN:
        buttons.append(Button(tr("Open the screen"), action_ids.screen.to(), icon="referee"))
    if topic == _FIRST and not roster.active(ctx):
        plain = [each._replace(style="plain") for each in roster.new_adventurer()]
        buttons += plain[:1] if buttons else roster.new_adventurer()
    buttons += [Button(_pages()[each].title, page.to(each)) for each in also]
    lines = [*about, *(_theirs_first(ctx, found) if topic == _FIRST else found.lines)]
    rows: list[Row] = [buttons, *_tasks(ctx)]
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


def _lines_with(ctx: Context, word: str) -> Card | None:
    """For words that no page claims."""
    pattern = re.compile(rf"(?<!\w){re.escape(word)}", re.IGNORECASE)
    hits = [
        # A heading alone says nothing, so the line below comes with it.
        (each.title, f"{line}\n{below}" if line.startswith("**") and line.endswith("**") else line)
        for each in _pages().values()
        for line, below in pairwise([*each.lines, ""])
        if pattern.search(line)
    ]
    if not hits:
        return None
    lines, last = [], ""
    for title, line in hits[:_FOUND]:
        lines += [*([small(title)] if title != last else []), _styled(line)]
        last = title
    return Card(tr("Help on “{word}”", word=word), lines, _tasks(ctx), private=True)


def _tasks(ctx: Context) -> list[Menu]:
    def menu(prompt: str, mark: str, refereeing: bool) -> Menu:
        theirs = (pair for pair in _pages().items() if pair[1].refereeing == refereeing)
        return Menu(prompt, page.to(mark), [Choice(each.task, name) for name, each in theirs])

    menus = [
        menu(tr("As a player, I want to…"), "", False),
        menu(tr("As a referee, I want to…"), "-", True),  # no two controls may share an id
    ]
    return menus[::-1] if _runs_the_game(ctx) else menus


def _styled(line: str) -> str:
    line = re.sub(r"(?<![\w/])(?=/[a-z])", COMMAND, line)  # no page holds users' text
    styled = re.sub(r"\*\*(.+?)\*\*", lambda found: bold(found[1]), line)
    return small(styled) if line.startswith("Ruling:") else styled
