"""Passing items or coins from one adventurer to another."""

from typing import Annotated, TypeAlias

from cogs.core.cards import Card
from cogs.core.commands import Option
from cogs.core.table import Table
from cogs.ozr import words
from cogs.sheets import roster
from data.records.characters import Character
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal


def _takers(table: Table) -> list[str]:
    return [
        label
        for label, each in roster.labels(table.all(Character)).items()
        if isinstance(each.sheet, Adventurer) and roster.in_play(each)
    ]


To: TypeAlias = Annotated[str, Option("The adventurer who gets it", _takers)]


def giver_and_taker(table: Table, giver_name: str, taker_name: str) -> tuple[Character, Character]:
    giver = roster.seen(table, giver_name, Adventurer)
    if giver.sheet.alive:
        roster.require_playable(table, giver)
    elif not table.referee:
        raise Refusal(f"{giver.name} is dead; ask a referee to hand out their goods.")
    taker = roster.seen(table, taker_name, Adventurer)
    if taker.id == giver.id or not roster.in_play(taker):
        state = roster.state_of(taker) or " (the giver)"
        raise Refusal(f"{taker.name}{state} cannot take it; name another adventurer.")
    return giver, taker


def gift_card(
    table: Table,
    what: str,
    giver: tuple[Character, Adventurer],
    taker: tuple[Character, Adventurer],
) -> Card:
    lines = words.update_all(table, [giver, taker])
    return Card(f"{taker[0].name} gets {what} from {giver[0].name}", lines)
