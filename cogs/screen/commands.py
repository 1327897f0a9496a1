"""/screen and its controls."""

import dataclasses
from collections.abc import Iterable, Mapping

from discord.ext.commands import Cog

from cogs.core import action_ids
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Form, Menu, Reply, Row, referee_card
from cogs.core.commands import command
from cogs.core.context import Context
from cogs.core.journal import word_entry
from cogs.core.markup import small
from cogs.screen import acts, asking, moment, summary
from cogs.screen.acts import Act
from data.records.base import new_id
from rules.language import tr
from rules.secrecy import Secret

_LISTED = 100  # names in the menus of one act


class Screen(Cog):
    @command("Run the whole evening from one private panel", referee=True)
    def screen(self, ctx: Context) -> Card:
        return _front(ctx)


@action(action_ids.screen, referee=True)
def _open(ctx: Context) -> Card:
    """From another card, which stays."""
    return dataclasses.replace(_front(ctx), fresh=True)


@action("screen-front", referee=True)
def _front(ctx: Context) -> Card:
    now = moment.read(ctx)
    first, *others = _buttons(moment.foremost(ctx, now))
    turns = [Button(tr("More"), _more.to()), Button(tr("Refresh"), _front.to())]
    rows = [[first._replace(style="main"), *others, *turns]]
    lines = summary.lines(ctx, now)
    return referee_card(
        summary.where(ctx, now), lines, rows, above=summary.when(now), view=_front.to()
    )


@action("screen-more", referee=True)
def _more(ctx: Context) -> Card:
    """Buttons, since a pick from a private card's menu cannot open a form."""
    now = moment.read(ctx)
    in_front = {each.name for each in moment.foremost(ctx, now)}
    rest = (act for name, act in moment.possible(now).items() if name not in in_front)
    lines = [small(tr("A picture needs a file, so it has a command: \v/show."))]
    return referee_card(tr("More"), lines, [[*_buttons(rest), _back()]], view=_more.to())


@action("screen-act", referee=True)
def _press(ctx: Context, name: str, nonce: int) -> Reply:
    if not (act := _act(ctx, name)):
        return _too_late(ctx)
    if act.picks:
        return _menu(ctx, act)
    return _ask(ctx, name) if act.asks else _do(ctx, act, {}, nonce)


@action("screen-ask", referee=True)
def _ask(ctx: Context, name: str) -> Reply:
    if not (act := _act(ctx, name)) or not act.asks:
        return _too_late(ctx)
    return asking.form(ctx, act, _answer.to(name, new_id()))


@action("screen-answer", referee=True)
def _answer(ctx: Context, name: str, nonce: int) -> Reply:
    """A form is read even if its moment has passed: its command says why, and keeps the draft."""
    if not (act := acts.of_commands().get(name)):
        raise gone()
    return _do(ctx, act, asking.read(ctx, act), nonce)


def _do(ctx: Context, act: Act, given: Mapping[str, object], nonce: int) -> Reply:
    """The act's cards go below. The screen follows them, unless the last is there to be played."""
    if isinstance(result := act.run(ctx, given), Form):
        return result
    if word_entry(ctx, result) and not ctx.notes.once:
        ctx.once(nonce)
    ctx.posts.insert(0, result)
    if ctx.posts[-1].rows and ctx.posts[-1].tone != "story":  # whose buttons only tell more
        return _front(ctx)
    ctx.posts.append(_front(ctx))
    return Card("", [small(tr("Your screen is further down."))], private=True)


def _menu(ctx: Context, act: Act) -> Card:
    (ask,) = act.asks
    names = asking.choices(ctx, act, ask)
    by_name = [Button(tr("Type a name"), _ask.to(act.name))] if names[_LISTED:] else []
    menu = Menu(ask.label, _answer.to(act.name, new_id()), names[:_LISTED])
    rows: list[Row[Secret]] = [menu, [*by_name, _back()]]
    return referee_card(act.label, [], rows)


def _act(ctx: Context, name: str) -> Act | None:
    return moment.possible(moment.read(ctx)).get(name)


def _too_late(ctx: Context) -> Card:
    card = _front(ctx)
    notice = tr("Things had moved on, so nothing was done. This is how they stand.")
    return dataclasses.replace(card, lines=[small(notice), *card.lines])


def _buttons(offered: Iterable[Act]) -> list[Button]:
    nonce = new_id()  # one for all, so that a double tap acts once
    return [Button(each.label, _press.to(each.name, nonce), icon=each.icon) for each in offered]


def _back() -> Button:
    return Button(tr("Back"), _front.to())
