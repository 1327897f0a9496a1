"""/help: the pages in data/content/help, by task or by the asker's own words."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Annotated

from discord.ext.commands import Cog

from cogs import games
from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Choice, Menu, Row
from cogs.core.commands import Option, command, commands_of, of_a_command
from cogs.core.context import Context
from cogs.core.markup import COMMAND, bold, small
from cogs.dungeons.library import starter
from cogs.find.commands import Find
from cogs.players import roster
from cogs.players.words import stack_name
from cogs.screen.commands import Screen
from data.content import HelpPage, help_pages
from data.languages import ENGLISH, language_for
from data.store.ledger import personal
from rules import search
from rules.language import Language, speaking, tr, trc
from rules.ozr import lists
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal

_FIRST = "start"
_WITH_THE_STARTER = _FIRST, "referee", "dungeons"
_WITH_THE_SCREEN = _FIRST, "referee"
_FOUND = 12
_ALSO = 2
# A heading alone says nothing, so the line below comes with it.
_PASSAGE = re.compile(r"^(?:\*\*[^*\n]+\*\*\n)?.+", re.MULTILINE)


@cache
def _descriptions() -> dict[str, str]:
    commands = commands_of([*games.COGS, Find, Screen, Help])
    return {name: commands[name].description for name in sorted(commands)}


def _line_of(command: str) -> str:
    return f"**/{command}** {of_a_command(_descriptions()[command])}"


@cache
def _pages(language: Language) -> dict[str, HelpPage]:
    with speaking(language):
        wares = tuple(f"{stack_name(ware.item())}: **{ware.price}**" for ware in lists.WARES)
        lines = tuple(map(_line_of, _descriptions()))
        costs = trc("typed", "price, cost, price list, how much is, equipment list")
        every = trc("typed", "command, list of commands, slash")
        return {topic: _translated(each) for topic, each in help_pages().items()} | {
            "prices": HelpPage(
                tr("Prices, in coins"), wares, tr("See what things cost"), _apart(costs)
            ),
            "commands": HelpPage(
                tr("Every command"), lines, tr("See every command"), _apart(every)
            ),
        }


def _translated(page: HelpPage) -> HelpPage:
    theirs = page.translated()
    lines = (
        small(line.replace("**", "")) if english.startswith("Ruling:") else line
        for english, line in zip(page.lines, theirs.lines, strict=True)
    )
    return theirs._replace(lines=tuple(lines))


def _apart(words: str) -> tuple[str, ...]:
    return tuple(words.split(","))


@cache
def _index(*known: Language) -> search.Index:
    claims = {name: [name] for name in _pages(ENGLISH)}
    for name, each in (pair for language in known for pair in _pages(language).items()):
        claims[name] += [each.title, *each.words]
    return search.Index(claims)


class Help(Cog):
    @command("A first-game guide, and a look-up of the rules")
    def help(
        self,
        ctx: Context,
        topic: Annotated[
            str, Option("What you want to do, in your own words", lambda _: _pages(ENGLISH))
        ] = _FIRST,
    ) -> Card:
        asked = topic.lstrip("/").casefold()
        if asked in _pages(ctx.reader):
            return page(ctx, asked)
        # Not every language at once: a word of one may mean something else in another.
        index = _index(ENGLISH, ctx.reader, language_for(ctx.campaign.language))
        found = index.best(asked) or _pages_on_command(asked)
        if not found and (card := _lines_with(ctx, asked)):
            return card
        if not (found := found or index.guess(asked)):
            raise Refusal(
                tr("There is no help on “{word}”; try \v/help for its topics.", word=topic)
            )
        # A command's name is answered by its own line, above the page.
        about = [_line_of(asked), ""] if asked in _descriptions() else []
        return _draw(ctx, found[0], about, found[1 : 1 + _ALSO])


@action(action_ids.help)
def page(ctx: Context, topic: str) -> Card:
    topic = next(iter(ctx.picked), topic)
    if topic not in _pages(ctx.reader):
        raise gone()
    return _draw(ctx, topic, [], [])


def _draw(ctx: Context, topic: str, about: list[str], also: Sequence[str]) -> Card:
    found, buttons = _pages(ctx.reader)[topic], list[Button]()
    if ctx.referee and topic in _WITH_THE_STARTER:
        buttons.append(starter())
    if ctx.referee and topic in _WITH_THE_SCREEN:
        buttons.append(Button(tr("Open the screen"), action_ids.screen.to(), icon="referee"))
    if topic == _FIRST and not roster.active(ctx):
        plain = [each._replace(style="plain") for each in roster.new_adventurer()]
        buttons += plain[:1] if buttons else roster.new_adventurer()
    buttons += [Button(_pages(ctx.reader)[each].title, page.to(each)) for each in also]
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


def _pages_on_command(name: str) -> list[str]:
    """For a command whose name no page claims, as "hit" means other things in a question."""
    if name not in _descriptions():
        return []
    pages = help_pages().items()
    titled = [topic for topic, each in pages if name in re.findall(r"\w+", each.title.lower())]
    naming = [topic for topic, each in pages if re.search(rf"/{name}\b", "\n".join(each.lines))]
    return [*dict.fromkeys(titled + naming)]


def _lines_with(ctx: Context, word: str) -> Card | None:
    """For words that no page claims."""
    pattern = re.compile(rf"(?<!\w){re.escape(word)}", re.IGNORECASE)
    hits = [
        (each.title, passage)
        for each in _pages(ctx.reader).values()
        for passage in _PASSAGE.findall("\n".join(each.lines))
        if pattern.search(passage)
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
        theirs = (pair for pair in _pages(ctx.reader).items() if pair[1].refereeing == refereeing)
        return Menu(prompt, page.to(mark), [Choice(each.task, name) for name, each in theirs])

    menus = [
        menu(tr("As a player, I want to…"), "", False),
        menu(tr("As a referee, I want to…"), "-", True),  # no two controls may share an id
    ]
    return menus[::-1] if _runs_the_game(ctx) else menus


def _styled(line: str) -> str:
    line = re.sub(r"(?<![\w/])(?=/[a-z])", COMMAND, line)  # no page holds users' text
    return re.sub(r"\*\*(.+?)\*\*", lambda found: bold(found[1]), line)
