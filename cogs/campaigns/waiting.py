"""/waiting: who owes which roll or choice, for slow play by post."""

import dataclasses
from collections.abc import Callable
from functools import partial

from discord.ext.commands import Cog

from cogs.books.overdue import open_votes
from cogs.campaigns import proposals
from cogs.core import places
from cogs.core.actions import action
from cogs.core.cards import Button, Card, Row
from cogs.core.commands import command
from cogs.core.context import Context
from cogs.core.hooks import DEBTS, Debt, aside
from cogs.core.markup import bold, moment, small
from cogs.players import actors, roster
from cogs.saves import rolling
from data.records.base import new_id
from data.records.characters import Character
from rules import limits
from rules.language import tr
from rules.refusal import Refusal
from rules.text import labelled, listed, shorten

_CARDS_AT_ONCE = 4


class Waiting(Cog):
    @command("See who owes which roll or choice")
    def waiting(self, ctx: Context) -> Card:
        return show(ctx)


def debts(ctx: Context) -> list[Debt]:
    playing = {each.id: each for each in ctx.all(Character) if roster.in_play(each)}
    ctx.read_players(each.owner for each in playing.values())
    return [debt for _, found in DEBTS for debt in found(ctx, playing)]


@action("waiting")
def show(ctx: Context) -> Card:
    owed, votes = debts(ctx), open_votes(ctx)
    proposed, to_the_room = proposals.here(ctx)
    if not (owed or votes or proposed):
        return Card(tr("Nobody is waiting on anybody"), private=True)
    lines = [*debt_lines(owed, partial(places.may_read, ctx)), *(each.line for each in votes)]
    lines += proposed
    mine = any(actors.plays(ctx, e.character) for e in owed) or any(e.card for e in votes)
    others = list(
        {e.character.id: e.character for e in owed if not actors.plays(ctx, e.character)}.values()
    )
    buttons = [answer_mine()] if mine else []
    rows: list[Row] = [buttons + ([Button(tr("Nudge them"), nudge.to(new_id()))] if others else [])]
    rows.append(to_the_room)
    if ctx.referee:
        rows.append(
            rolling.who_menu(tr("Answer for someone"), answer.to(True), others[: limits.PARTY])
        )
    return Card(tr("Waiting on"), lines, rows, private=True, view=show.to())


@action("waiting-answer")
def answer(ctx: Context, for_another: bool) -> Card:
    """Bring the open cards to the foot of the channel."""
    owed = debts(ctx)
    wanted = rolling.rollers(ctx, [each.character for each in owed])
    if not for_another:
        wanted = [each for each in wanted if actors.plays(ctx, each)]
    owed = [each for each in owed if each.character in wanted]
    draws = [each.card for each in owed if each.channel in places.around(ctx.caller)]
    draws += [] if for_another else [each.card for each in open_votes(ctx) if each.card]
    return _elsewhere(ctx, owed) if owed and not draws else _bring_up(ctx, draws)


@action("waiting-bring")
def bring_here(ctx: Context, character: int) -> Card:
    owed = [each for each in debts(ctx) if each.character.id == character]
    return _bring_up(ctx, [each.card for each in owed if _may_bring(ctx, each)])


def _elsewhere(ctx: Context, owed: list[Debt]) -> Card:
    """A card would show its stakes to everyone here, so it is not moved unasked."""
    lines = debt_lines(owed, partial(places.may_read, ctx))
    movable = {each.character.id: each.character for each in owed if _may_bring(ctx, each)}
    buttons = [
        Button(tr("Answer here: {name}", name=shorten(each.name, 24)), bring_here.to(each.id))
        for each in movable.values()
    ]
    if buttons:
        lines.append(small(tr("If you answer here, everyone here sees what is at stake.")))
    return Card(tr("Follow the link to answer"), lines, [buttons], private=True, fresh=True)


def _may_bring(ctx: Context, debt: Debt) -> bool:
    theirs = ctx.referee or actors.plays(ctx, debt.character)
    return theirs and debt.movable and places.may_read(ctx, debt.channel)


def _bring_up(ctx: Context, draws: list[Callable[[], Card]]) -> Card:
    if not (cards := [draw() for draw in draws[:_CARDS_AT_ONCE]]):
        return show(ctx)
    ctx.posts += cards[1:]
    return dataclasses.replace(cards[0], fresh=True, pings=())


def answer_mine() -> Button:
    return Button(tr("Answer mine"), answer.to(False), "main")


@action("waiting-nudge")
def nudge(ctx: Context, nonce: int) -> Card:
    owed = [each for each in debts(ctx) if not actors.plays(ctx, each.character)]
    if not owed:
        raise Refusal(tr("Everyone else has answered; see \v/waiting."))
    ctx.once(nonce)
    players = [each.character.player for each in owed]
    here = places.around(ctx.caller)
    lines = [roster.mentions(ctx, *players), *debt_lines(owed, lambda channel: channel in here)]
    title = tr("{name} is waiting on you", name=ctx.caller.name)
    lines.append(small(tr("\v/waiting brings up your cards.")))
    return Card(title, lines, [[answer_mine()]], pings=players, fresh=True)


def debt_lines(owed: list[Debt], readable: Callable[[int], bool]) -> list[str]:
    """Those who owe the same thing share a line, with the stakes if their channel is readable."""
    owing: dict[str, list[str]] = {}
    for each in owed:
        what = each.what + aside(each.stakes) if readable(each.channel) else each.what
        what = tr("{what}, due {moment}", what=what, moment=moment(each.due)) if each.due else what
        owing.setdefault(f"{what} {each.link}".strip(), []).append(bold(each.character.name))
    return [labelled(listed(list(dict.fromkeys(names))), what) for what, names in owing.items()]
