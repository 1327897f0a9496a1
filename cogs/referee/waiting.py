"""/waiting: who owes which roll or choice, for slow play by post."""

import dataclasses
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from discord.ext.commands import Cog

from cogs.core.actions import action
from cogs.core.cards import Button, Card, Row
from cogs.core.commands import command
from cogs.core.markup import bold, link, mention, small
from cogs.core.table import Table
from cogs.ozr import saves, sheet
from cogs.ozr.harm import harm_card
from cogs.referee import calls, rolling
from cogs.sheets import roster
from data.records.base import EVERYONE, new_id
from data.records.campaign import Posted
from data.records.characters import Character, Save
from data.records.referee import Call
from rules import limits
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import listed, shorten

_CARDS_AT_ONCE = 4


class Debt(NamedTuple):
    character: Character
    what: str
    link: str
    card: Callable[[], Card]  # where it can be answered

    @property
    def line(self) -> str:
        return f"{bold(self.character.name)}: {self.what} {self.link}".strip()


class Waiting(Cog):
    @command("See who owes which roll or choice")
    def waiting(self, table: Table) -> Card:
        return show(table)


def debts(table: Table) -> list[Debt]:
    home = table.caller.place.home
    posted = {each.view: each for each in table.owned(Posted, EVERYONE)}
    playing = (each for each in table.all(Character) if roster.in_play(each))
    adventurers = {each.id: each for each in playing if isinstance(each.sheet, Adventurer)}
    rolled = table.owned(Save, *(each.owner for each in adventurers.values()))
    found = []
    for call in table.owned(Call, EVERYONE):
        card = posted.get(calls.show.to(call.id))
        where = link(home, card.channel, card.message) if card else link(home, call.channel)
        what = f"a save{call.stakes and f' ({shorten(call.stakes, 60)})'}"
        draw = partial(calls.show, table, call.id)
        found += [Debt(each, what, where, draw) for each in calls.roll_of(table, call).owing]
    for save in rolled:
        if save.open and (who := adventurers.get(save.character)):
            what = f"a failed save to answer{save.reason and f' ({shorten(save.reason, 60)})'}"
            found.append(
                Debt(who, what, link(home, save.channel), partial(saves.standing, table, who, save))
            )
    for who in adventurers.values():
        if harms := who.adventurer.harms:
            what = f"{listed([each.kind for each in harms])} to settle"
            found.append(Debt(who, what, "", partial(harm_card, table, who, harms[0].id)))
        if choices := list(sheet.due(who.adventurer)):
            found.append(
                Debt(who, f"{listed(choices)} to choose", "", partial(sheet.sheet_card, table, who))
            )
    return found


@action("waiting")
def show(table: Table) -> Card:
    if not (owed := debts(table)):
        return Card("Nobody is waiting on anybody", private=True)
    lines = [each.line for each in owed]
    mine = any(roster.plays(table, each.character) for each in owed)
    others = list(
        {e.character.id: e.character for e in owed if not roster.plays(table, e.character)}.values()
    )
    buttons = [Button("Answer mine", answer.to(False), "main")] * mine
    rows: list[Row] = [buttons + [Button("Nudge them", nudge.to(new_id()))] * bool(others)]
    if table.referee:
        rows.append(rolling.who_menu("Answer for someone", answer.to(True), others[: limits.PARTY]))
    return Card("Waiting on", lines, rows, private=True, view=show.to())


@action("waiting-answer")
def answer(table: Table, for_another: bool) -> Card:
    """Bring the open cards to the foot of the channel."""
    owed = debts(table)
    wanted = rolling.rollers(table, [each.character for each in owed])
    if not for_another:
        wanted = [each for each in wanted if roster.plays(table, each)]
    cards = [each.card() for each in owed if each.character in wanted][:_CARDS_AT_ONCE]
    if not cards:
        return show(table)
    table.posts += cards[1:]
    return dataclasses.replace(cards[0], fresh=True, pings=())


@action("waiting-nudge")
def nudge(table: Table, nonce: int) -> Card:
    owed = [each for each in debts(table) if not roster.plays(table, each.character)]
    if not owed:
        raise Refusal("Everyone else has answered; see /waiting.")
    table.once(nonce)
    players = [each.character.lent_to or each.character.owner for each in owed]
    lines = [
        f"{mention(player, table.name_of(player))} · {each.line}"
        for player, each in zip(players, owed, strict=True)
    ]
    title = f"{table.caller.name} is waiting on you"
    return Card(title, [*lines, small("/waiting brings up your cards.")], pings=players, fresh=True)
