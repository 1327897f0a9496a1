"""/waiting: who owes which roll or choice, for slow play by post."""

import dataclasses
from collections.abc import Callable
from functools import partial

from discord.ext.commands import Cog

from cogs import actors, roster
from cogs.books.overdue import open_votes
from cogs.core import places
from cogs.core.actions import action
from cogs.core.cards import Button, Card, Row
from cogs.core.commands import command
from cogs.core.hooks import DEBTS, Debt, aside
from cogs.core.markup import bold, moment, small
from cogs.core.table import Table
from cogs.referee import rolling
from data.records.base import new_id
from data.records.characters import Character
from rules import limits
from rules.refusal import Refusal
from rules.text import listed, shorten

_CARDS_AT_ONCE = 4


class Waiting(Cog):
    @command("See who owes which roll or choice")
    def waiting(self, table: Table) -> Card:
        return show(table)


def debts(table: Table) -> list[Debt]:
    playing = {each.id: each for each in table.all(Character) if roster.in_play(each)}
    table.read_players(each.owner for each in playing.values())
    return [debt for _, found in DEBTS for debt in found(table, playing)]


@action("waiting")
def show(table: Table) -> Card:
    owed, votes = debts(table), open_votes(table)
    if not owed and not votes:
        return Card("Nobody is waiting on anybody", private=True)
    lines = [*debt_lines(owed, partial(places.may_read, table)), *(each.line for each in votes)]
    mine = any(actors.plays(table, e.character) for e in owed) or any(e.card for e in votes)
    others = list(
        {e.character.id: e.character for e in owed if not actors.plays(table, e.character)}.values()
    )
    buttons = [ANSWER_MINE] if mine else []
    rows: list[Row] = [buttons + ([Button("Nudge them", nudge.to(new_id()))] if others else [])]
    if table.referee:
        rows.append(rolling.who_menu("Answer for someone", answer.to(True), others[: limits.PARTY]))
    return Card("Waiting on", lines, rows, private=True, view=show.to())


@action("waiting-answer")
def answer(table: Table, for_another: bool) -> Card:
    """Bring the open cards to the foot of the channel."""
    owed = debts(table)
    wanted = rolling.rollers(table, [each.character for each in owed])
    if not for_another:
        wanted = [each for each in wanted if actors.plays(table, each)]
    owed = [each for each in owed if each.character in wanted]
    draws = [each.card for each in owed if each.channel in places.around(table.caller)]
    draws += [] if for_another else [each.card for each in open_votes(table) if each.card]
    return _elsewhere(table, owed) if owed and not draws else _bring_up(table, draws)


@action("waiting-bring")
def bring_here(table: Table, character: int) -> Card:
    owed = [each for each in debts(table) if each.character.id == character]
    return _bring_up(table, [each.card for each in owed if _may_bring(table, each)])


def _elsewhere(table: Table, owed: list[Debt]) -> Card:
    """A card would show its stakes to everyone here, so it is not moved unasked."""
    lines = debt_lines(owed, partial(places.may_read, table))
    movable = {each.character.id: each.character for each in owed if _may_bring(table, each)}
    buttons = [
        Button(f"Answer here: {shorten(each.name, 24)}", bring_here.to(each.id))
        for each in movable.values()
    ]
    if buttons:
        lines.append(small("If you answer here, everyone here sees what is at stake."))
    return Card("Follow the link to answer", lines, [buttons], private=True, fresh=True)


def _may_bring(table: Table, debt: Debt) -> bool:
    theirs = table.referee or actors.plays(table, debt.character)
    return theirs and places.may_read(table, debt.channel)


def _bring_up(table: Table, draws: list[Callable[[], Card]]) -> Card:
    if not (cards := [draw() for draw in draws[:_CARDS_AT_ONCE]]):
        return show(table)
    table.posts += cards[1:]
    return dataclasses.replace(cards[0], fresh=True, pings=())


ANSWER_MINE = Button("Answer mine", answer.to(False), "main")


@action("waiting-nudge")
def nudge(table: Table, nonce: int) -> Card:
    owed = [each for each in debts(table) if not actors.plays(table, each.character)]
    if not owed:
        raise Refusal("Everyone else has answered; see \v/waiting.")
    table.once(nonce)
    players = [each.character.player for each in owed]
    here = places.around(table.caller)
    lines = [roster.mentions(table, *players), *debt_lines(owed, lambda channel: channel in here)]
    title = f"{table.caller.name} is waiting on you"
    lines.append(small("\v/waiting brings up your cards."))
    return Card(title, lines, [[ANSWER_MINE]], pings=players, fresh=True)


def debt_lines(owed: list[Debt], readable: Callable[[int], bool]) -> list[str]:
    """Those who owe the same thing share a line, with the stakes if their channel is readable."""
    owing: dict[str, list[str]] = {}
    for each in owed:
        what = each.what + aside(each.stakes) if readable(each.channel) else each.what
        what = f"{what}, due {moment(each.due)}" if each.due else what
        owing.setdefault(f"{what} {each.link}".strip(), []).append(bold(each.character.name))
    return [f"{listed(list(dict.fromkeys(names)))}: {what}" for what, names in owing.items()]
