"""/find, its card, and the opening of a result."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Annotated, TypeVar

from discord.ext.commands import Cog

from cogs.campaigns import journal
from cogs.core import places
from cogs.core.actions import action, gone, perform
from cogs.core.cards import IN_A_MENU, Button, Card, Choice, Menu, referee_card
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.core.markup import bold, sections, small
from cogs.find import sources
from cogs.find.ranking import ranked
from cogs.find.sources import Thing
from data.records.base import made_at
from data.store.journal_search import Reading, said_anywhere, said_in
from data.store.ledger import Ledger
from rules.finding import Search
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Secret
from rules.text import shorten

Words = TypeVar("Words", str, Secret)

_SHOWN = 4
_ENTRIES = 10
_NAME = 60


class Find(Cog):
    @command("Search the people, places, things, journal and rules that you may read")
    def find(
        self,
        ctx: Context,
        words: Annotated[str, Option("Any word of a name or a text; spelling is forgiven")],
    ) -> Card:
        search, title = Search(words), tr("Found for “{words}”", words=shorten(words))
        if ctx.referee:
            entries: list[Thing[Secret]] = _journal(ctx, partial(said_anywhere, words=words))
            every: Iterable[Thing[Secret]] = chain(
                sources.for_referees(ctx), entries, sources.reference(ctx)
            )
            all_lines, all_menu = _listed(ctx, search, every)
            return referee_card(title, all_lines, [all_menu], fresh=True)
        said = _journal(ctx, partial(said_in, words=words, places=places.known(ctx)))
        known = chain(sources.for_players(ctx), said, sources.reference(ctx))
        lines, menu = _listed(ctx, search, known)
        return Card(title, lines, [menu], private=True, fresh=True)


@action("find-open")
def _open(ctx: Context, which: str) -> Card:
    """Looking something up tells nobody else. `which` is an action's id, with spaces for colons."""
    which, picked = next(iter(ctx.picked), which), bool(ctx.picked)
    ctx.picked = ()
    if which.partition(" ")[0] not in sources.LOOKS:
        raise gone()
    card = perform(ctx, which.replace(" ", ":"))
    assert isinstance(card, Card)
    if not card.private:  # its own buttons answer in public, so they stay off it
        rows = [[Button(tr("Post it here"), card.view)] if card.view else []]
        card = replace(card, rows=rows, private=True, live=False, view=_open.to(which))
    return replace(card, fresh=picked)


def _journal(
    ctx: Context, read_on: Callable[[Ledger, Reading[Words]], Reading[Words]]
) -> list[Thing[Words]]:
    reading: Reading[Words] = Reading(_ENTRIES)
    while reading.before:
        reading = ctx.long_read(read_on, reading)
    found: list[Thing[Words]] = []
    for each in reading.best:
        kind = tr("Journal, {date}", date=f"{made_at(each.id):%Y-%m-%d}")
        found.append(Thing("", kind, each.text, journal.page.to(min(each.id + 1, 2**63 - 1))))
    return found


def _listed(
    ctx: Context, search: Search, things: Iterable[Thing[Words]]
) -> tuple[list[Words], Menu[Words]]:
    if not (found := ranked(ctx, search, things)):
        raise Refusal(tr("Nothing that you may read has those words; try another, or its start."))
    shown: list[list[Words]] = []
    notes: list[Words] = []
    choices: dict[str, Choice[Words]] = {}
    for at, (thing, *_) in enumerate(found[:IN_A_MENU]):
        runs, name = search.excerpt(thing.text), shorten(thing.name, _NAME)
        if at < _SHOWN:
            head = f"{bold(name)} · {shorten(thing.kind)}" if name else small(thing.kind)
            told = "".join(bold(run) if matches else run for run, matches in runs)
            shown.append([head, told])
        if thing.opens:
            value, label = thing.opens.replace(":", " "), "".join(run for run, _ in runs)
            choices.setdefault(value, Choice(name or label or thing.kind, value, thing.kind))
    if any(each.held < len(search.words) for each in found[:_SHOWN]):
        notes.append(small(tr("Not every result has all of those words.")))
    if found[_SHOWN:]:
        notes.append(small(tr("The menu has more. Another word would narrow them.")))
    return sections(*shown, notes), Menu(tr("Open…"), _open.to(""), list(choices.values()))
