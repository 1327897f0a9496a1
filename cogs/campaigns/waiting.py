"""/waiting: who owes which roll or choice, for slow play by post."""

import dataclasses

from discord.ext.commands import Cog

from cogs import actors, roster
from cogs.books.overdue import open_votes
from cogs.core.actions import action
from cogs.core.cards import Button, Card, Row
from cogs.core.commands import command
from cogs.core.hooks import DEBTS, Debt
from cogs.core.markup import bold, moment, small
from cogs.core.table import Table
from cogs.referee import rolling
from data.records.base import new_id
from data.records.characters import Character
from rules import limits
from rules.refusal import Refusal
from rules.text import listed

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
    lines = [*debt_lines(owed), *(each.line for each in votes)]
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
    draws = [each.card for each in owed if each.character in wanted]
    draws += [] if for_another else [each.card for each in open_votes(table) if each.card]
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
    lines = [roster.mentions(table, *players), *debt_lines(owed)]
    title = f"{table.caller.name} is waiting on you"
    lines.append(small("\v/waiting brings up your cards."))
    return Card(title, lines, [[ANSWER_MINE]], pings=players, fresh=True)


def debt_lines(owed: list[Debt]) -> list[str]:
    """Those who owe the same thing share a line."""
    owing: dict[str, list[str]] = {}
    for each in owed:
        what = f"{each.what}, due {moment(each.due)}" if each.due else each.what
        owing.setdefault(f"{what} {each.link}".strip(), []).append(bold(each.character.name))
    return [f"{listed(list(dict.fromkeys(names)))}: {what}" for what, names in owing.items()]
