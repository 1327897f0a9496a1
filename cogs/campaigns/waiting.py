"""/waiting: who owes which roll or choice, for slow play by post."""

import dataclasses
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from discord.ext.commands import Cog

from cogs import roster
from cogs.core.actions import action
from cogs.core.cards import Button, Card, Row
from cogs.core.commands import command
from cogs.core.markup import bold, link, small
from cogs.core.table import Table
from cogs.gamebook import rolls
from cogs.gamebook.attempts import attempt_card
from cogs.gamebook.sheet import blow_on
from cogs.ozr import saves, sheet
from cogs.ozr.harm import harm_card
from cogs.referee import calls, rolling
from cogs.sheets.show import sheet_card
from data.records.base import EVERYONE, new_id
from data.records.campaign import Posted
from data.records.characters import Character, Save
from data.records.gamebook import Attempt
from data.records.referee import Call
from rules import limits
from rules.gamebook.hero import Hero
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal
from rules.text import count, listed, shorten

_CARDS_AT_ONCE = 4


class Debt(NamedTuple):
    character: Character
    what: str
    link: str
    card: Callable[[], Card]  # where it can be answered


class Waiting(Cog):
    @command("See who owes which roll or choice")
    def waiting(self, table: Table) -> Card:
        return show(table)


def debts(table: Table) -> list[Debt]:
    playing = {each.id: each for each in table.all(Character) if roster.in_play(each)}
    owners = {each.owner for each in playing.values()}
    table.meet(owners)
    return [
        *_called(table),
        *(debt for save in table.owned(Save, *owners) for debt in _offered(table, playing, save)),
        *(debt for who in playing.values() for debt in _on_sheet(table, who)),
        *(
            Debt(who, f"{rolls.name(each.test)} to finish", "", partial(attempt_card, table, each))
            for each in table.owned(Attempt, *owners)
            if each.test.open and (who := playing.get(each.character))
        ),
    ]


@action("waiting")
def show(table: Table) -> Card:
    if not (owed := debts(table)):
        return Card("Nobody is waiting on anybody", private=True)
    lines = _lines(owed)
    mine = any(roster.plays(table, each.character) for each in owed)
    others = list(
        {e.character.id: e.character for e in owed if not roster.plays(table, e.character)}.values()
    )
    buttons = [Button("Answer mine", answer.to(False), "main")] if mine else []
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
    players = [each.character.player for each in owed]
    lines = [roster.mentions(table, *players), *_lines(owed)]
    title = f"{table.caller.name} is waiting on you"
    return Card(title, [*lines, small("/waiting brings up your cards.")], pings=players, fresh=True)


def _lines(owed: list[Debt]) -> list[str]:
    """Those who owe the same thing share a line."""
    owing: dict[str, list[str]] = {}
    for each in owed:
        owing.setdefault(f"{each.what} {each.link}".strip(), []).append(bold(each.character.name))
    return [f"{listed(list(dict.fromkeys(names)))}: {what}" for what, names in owing.items()]


def _called(table: Table) -> Iterator[Debt]:
    home = table.caller.place.home
    posted = {each.view: each for each in table.owned(Posted, EVERYONE)}
    for call in table.owned(Call, EVERYONE):
        card = posted.get(calls.show.to(call.id))
        where = link(home, card.channel, card.message) if card else link(home, call.channel)
        roll = calls.roll_of(table, call)
        for who in roll.owing:
            what = f"{count(roll.owed[who.id], 'save')} to roll{_about(call.stakes)}"
            draw = partial(calls.show, table, call.id)
            if not roster.plays(table, who):
                draw = partial(calls.on_behalf, table, call, who)
            yield Debt(who, what, where, draw)


def _offered(table: Table, playing: dict[int, Character], save: Save) -> Iterator[Debt]:
    who = playing.get(save.character)
    if save.open and who and isinstance(who.sheet, Adventurer):
        what, where = (
            f"a failed save to answer{_about(save.reason)}",
            link(table.caller.place.home, save.channel),
        )
        yield Debt(who, what, where, partial(saves.standing, table, who, save))


def _on_sheet(table: Table, who: Character) -> Iterator[Debt]:
    if isinstance(who.sheet, Hero):
        if blow_on(table, who):
            yield Debt(who, "SFKC or death to choose", "", partial(sheet_card, table, who))
        return
    if harms := who.sheet.harms:
        what = f"{listed([each.kind for each in harms])} to settle"
        yield Debt(who, what, "", partial(harm_card, table, who, harms[0].id))
    if choices := list(sheet.due(who.sheet)):
        yield Debt(who, f"{listed(choices)} to choose", "", partial(sheet_card, table, who))


def _about(text: str) -> str:
    return text and f" ({shorten(text.rstrip('.'), 60)})"
