"""Private and blind rolls. The journal holds their results, so their buttons never expire."""

from dataclasses import replace

from cogs.core.actions import action
from cogs.core.cards import Button, Card, referee_card
from cogs.core.context import Context
from cogs.core.markup import icon, small
from data.records.base import new_id
from data.records.entry import Entry
from data.store import journal
from rules.language import tr
from rules.refusal import Refusal
from rules.secrecy import Secret


def private(ctx: Context, card: Card, buttons: list[Button]) -> Card:
    ctx.notes.entry = new_id()
    ctx.log(card.title, *card.lines, private=True)
    return replace(card, rows=[[Button(tr("Reveal"), reveal.to(ctx.notes.entry)), *buttons]])


def blind(ctx: Context, card: Card, told: list[str], buttons: list[Button]) -> Card:
    """Of the result's card, nothing is shown: only the lines in `told`."""
    ctx.notes.entry = new_id()
    title = icon("roll", tr("{name} rolls blind", name=ctx.caller.name))
    ctx.log(title, *told)
    ctx.log_secret(card.title, *card.lines)
    lines = [*told, small(tr("Only referees see the result."))]
    return Card(title, lines, [[Button(tr("Look (referee)"), look.to(ctx.notes.entry)), *buttons]])


@action("roll-look", referee=True)
def look(ctx: Context, id: int) -> Card:
    title, *lines = _blind_result(_entry(ctx, id)).split("\n")
    return referee_card(title, lines, [[Button(tr("Reveal"), reveal.to(id))]], fresh=True)


@action("roll-reveal")
def reveal(ctx: Context, id: int) -> Card:
    entry = _entry(ctx, id)
    title, *lines = _result(ctx, entry).split("\n")
    if entry.private:
        lines.append(small(tr("Rolled in private, and revealed by {name}.", name=ctx.caller.name)))
    else:
        lines.append(small(tr("Rolled blind, and revealed by {name}.", name=ctx.caller.name)))
    ctx.once(id)
    ctx.log(title, *lines)
    if entry.author:
        ctx.player(entry.author)  # so that erasing the roller's data finds this entry too
    return Card(icon("roll", title), lines, fresh=True)


def _entry(ctx: Context, id: int) -> Entry:
    entry = journal.entry(ctx.ledger, id)
    if not entry or entry.kind != "roll" or entry.undone:
        raise _no_roll()
    return entry


def _result(ctx: Context, entry: Entry) -> str:
    if entry.private and entry.text and entry.author == ctx.user:
        return entry.text
    return ctx.reveal(_blind_result(entry))


def _blind_result(entry: Entry) -> Secret:
    if entry.private or not entry.secret:
        raise _no_roll()
    return entry.secret


def _no_roll() -> Refusal:
    return Refusal(tr("That roll was taken back or erased; roll it again with \v/roll."))
