"""Saves, and the offer that a failed one makes."""

import dataclasses
from typing import Annotated

from discord.ext.commands import Cog
from msgspec.structs import replace

from cogs import roster
from cogs.core.actions import action, gone
from cogs.core.cards import Button, Card, Detour
from cogs.core.commands import Option, command
from cogs.core.markup import small, verdict
from cogs.core.table import Table
from cogs.ozr import words
from cogs.ozr.harm import harm_card, save_card
from cogs.roster import Who
from data.records.base import EVERYONE, new_id
from data.records.characters import Character, Save
from data.records.referee import Call
from rules import limits
from rules.ozr import harm
from rules.ozr.adventurer import Adventurer, AnyHarm, Harm, spend_luck
from rules.ozr.saves import can_buy, roll_save
from rules.refusal import Refusal

_FINISHED_KEPT = 5  # for each player, so that their latest cards can still be drawn


class Saves(Cog):
    @command("Roll a save: a d6 at or under your luck")
    def save(
        self,
        table: Table,
        advantage: Annotated[
            bool, Option("A trait, item or friend helps: keep the lower of two dice")
        ] = False,
        reason: Annotated[str, Option("What is at stake", most=limits.LINE)] = "",
        luck: Annotated[int | None, Option("Roll against this luck, with no sheet")] = None,
        character: Who = "",
    ) -> Card:
        if luck is not None:
            if character:
                raise Refusal(
                    "“luck” is for rolling with no sheet; give “luck” or “character”, not both."
                )
            return _sheetless(table, luck, advantage, reason)
        if not character and not roster.active(table, Adventurer) and not roster.borrowed(table):
            raise Detour(
                "You have no adventurer yet; get one here, or roll with no sheet: /save luck:3.",
                *roster.NEW_ADVENTURER,
            )
        who = roster.acting(table, character, Adventurer)
        card = standing(table, *roll(table, who, advantage, reason=reason))
        if _owes_a_call(table, who):
            note = small("A save that the referee called is still to be rolled: /waiting.")
            return dataclasses.replace(card, lines=[*card.lines, note])
        return card


def roll(
    table: Table,
    character: Character,
    advantage: bool,
    *,
    reason: str = "",
    helped_by: str = "",
    parent: int = 0,
    named_harm: AnyHarm | None = None,
    id: int = 0,
) -> tuple[Character, Save]:
    """Roll and journal a save. Failure is an offer or, if the harm was named, a debt at once.

    A success is stored only if something will look for it: its parent, or a button with its id.
    """
    thrown = roll_save(table.dice, character.adventurer.luck, advantage)
    save = Save(
        id=id or new_id(),
        owner=character.owner,
        character=character.id,
        roll=thrown,
        reason=reason,
        helped_by=helped_by,
        parent=parent,
        channel=table.caller.channel,
        open=not thrown.success,
    )
    if save.open and named_harm:
        character, save = _harmed(table, character, save, named_harm)
    if not thrown.success or parent or id:
        _make_room(table, character)
        table.add(save)
    result = f"{verdict(thrown.success)}, {words.roll_line(thrown)}"
    table.log(f"{character.name} saves{reason and f' ({reason})'}: {result}")
    return character, save


def standing(table: Table, character: Character, save: Save) -> Card:
    """A save's card, with exactly the choices that are open."""
    if save.harm:
        return harm_card(table, character, save.id)
    if not save.open:
        return save_card(character, save, [], [])
    buyable = can_buy(save.roll, character.adventurer.luck)
    buttons = [
        *([Button("Spend 1 luck", buy.to(save.id), "main")] if buyable else []),
        Button("Injury", take_harm.to(save.id, "injury"), "danger"),
        Button("Exhaustion", take_harm.to(save.id, "exhaustion"), "danger"),
        Button("Other consequence", accept.to(save.id)),
    ]
    ask = "Spend 1 luck to succeed, or take" if buyable else "No luck to spend, so take"
    return save_card(character, save, [f"{ask} what the referee named."], [buttons])


@action("save-luck")
def buy(table: Table, id: int) -> Card:
    character, save = _offer(table, id)
    if save.open:
        if not can_buy(save.roll, character.adventurer.luck):
            raise Refusal(
                f"{character.name} has no luck for this save; take a consequence instead."
            )
        character, (change,) = words.update(table, character, spend_luck(character.adventurer))
        save = table.put(replace(save, open=False, bought=True, outcome=f"Spent 1 luck. {change}"))
        table.log(f"{character.name} spends 1 luck to succeed. {change}")
    return standing(table, character, save)


@action("save-harm")
def take_harm(table: Table, id: int, kind: str) -> Card:
    character, save = _offer(table, id)
    if save.open:
        character, save = _harmed(
            table, character, save, "injury" if kind == "injury" else "exhaustion"
        )
        table.put(save)
        table.log(f"{character.name} suffers {save.harm}")
    return standing(table, character, save)


@action("save-other")
def accept(table: Table, id: int) -> Card:
    character, save = _offer(table, id)
    if save.open:
        save = table.put(replace(save, open=False, outcome="The referee says what follows"))
        table.log(f"{character.name} takes another consequence")
    return standing(table, character, save)


def _sheetless(table: Table, luck: int, advantage: bool, reason: str) -> Card:
    thrown = roll_save(table.dice, luck, advantage)
    title = f"{table.caller.name}: {verdict(thrown.success)}"
    table.log(f"{title}, {words.roll_line(thrown)}{reason and f' ({reason})'}")
    lines = ([reason] if reason else []) + words.roll_lines(thrown)
    if newcomer := not table.owned(Character, table.user):
        lines.append(small("With an adventurer, I keep your luck for you."))
    return Card(
        title,
        lines,
        [roster.NEW_ADVENTURER] if newcomer else [],
        "good" if thrown.success else "bad",
    )


def _owes_a_call(table: Table, character: Character) -> bool:
    calls = (each for each in table.owned(Call, EVERYONE) if character.id in each.called)
    return any(character.id in call.owed(table.owned(Save, character.owner)) for call in calls)


def _offer(table: Table, id: int) -> tuple[Character, Save]:
    if not (save := table.get(Save, id)):
        raise gone()
    return roster.clicked(table, save.character, Adventurer), save


def _harmed(
    table: Table, character: Character, save: Save, kind: AnyHarm
) -> tuple[Character, Save]:
    sheet = harm.suffer(character.adventurer, Harm(save.id, kind))
    return table.put(character.with_sheet(sheet)), replace(save, open=False, harm=kind)


def _make_room(table: Table, character: Character) -> None:
    """Drop a player's oldest saves, sparing those that a call or a debt still shows."""
    saves = table.owned(Save, character.owner)
    if len(saves) < _FINISHED_KEPT:
        return
    shown = {call.id for call in table.owned(Call, EVERYONE)}
    owed = {harm.id for harm in character.adventurer.harms}
    spare = [save for save in saves if save.parent not in shown and save.id not in owed]
    table.make_room([save for save in spare if save.open], limits.OFFERS)
    table.make_room([save for save in spare if not save.open], _FINISHED_KEPT)
