"""/encounter: a fight from one typed line."""

import dataclasses
import re
from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.core.actions import action
from cogs.core.cards import Button, Card, Detour
from cogs.core.commands import Option, command
from cogs.core.table import Table
from cogs.referee import preparation
from cogs.referee.encounters import fight, moves
from data.records.base import EVERYONE
from data.records.referee import Encounter
from rules import limits
from rules.refusal import Refusal
from rules.text import find, shorten

_SO_FAR = re.compile(r"(?:.*[,;] *)?(?:\d+(?:d\d+)? +)?")


def _foe_lines(table: Table) -> list[str]:
    """What is typed so far, with its last foe completed."""
    so_far = _SO_FAR.match(table.typed.get("foes", "")[: limits.NAME])
    return [(so_far[0] if so_far else "") + name for name in preparation.NPCS.names(table)]


def _standing(table: Table) -> dict[str, int]:
    foes = enumerate(_running(table).foes)
    return {foe.label: at for at, foe in foes if foe.fate == "standing"}


Foes: TypeAlias = Annotated[str, Option("As in: 3 redcaps, ogre 4hd", _foe_lines, most=limits.TEXT)]


class Encounters(GroupCog, name="encounter", description="Run a fight"):
    @command("Start an encounter in this channel", referee=True)
    def start(self, table: Table, foes: Foes) -> Card:
        if moves.here(table):
            raise Refusal("An encounter is under way here; use /encounter add, or /encounter end.")
        return fight.show(table, moves.start(table, foes).id)

    @command("More foes join the encounter", referee=True)
    def add(self, table: Table, foes: Foes) -> Card:
        return Card(moves.add(table, _running(table), foes))

    @command("Harm a foe by name", referee=True)
    def harm(
        self, table: Table, foe: Annotated[str, Option("Which foe", _standing, most=limits.LINE)]
    ) -> Card:
        standing = _standing(table)
        label = find(foe, standing, f"No standing foe is called “{foe}”; see /encounter show.")
        return Card(moves.harm(table, _running(table), standing[label]))

    @command("Bring the encounter's card to the foot of the channel")
    def show(self, table: Table) -> Card:
        return fight.show(table, _running(table).id)

    @command("End the encounter and post a summary", referee=True)
    def end(self, table: Table) -> Card:
        summary, spoils = moves.end(table, _running(table))
        table.posts += filter(None, [spoils])
        return summary


@action("encounter-move", referee=True)
def bring_here(table: Table, id: int) -> Card:
    """For an encounter whose channel is gone, or that came in an imported campaign."""
    if moves.here(table):
        raise Refusal("An encounter is under way here; see it with /encounter show.")
    table.put(replace(fight.under_way(table, id), channel=table.caller.channel))
    table.log("An encounter moves to another channel")
    return dataclasses.replace(fight.show(table, id), fresh=True)


def _running(table: Table) -> Encounter:
    if encounter := moves.here(table):
        return encounter
    elsewhere = table.owned(Encounter, EVERYONE) if table.referee else []
    raise Detour(
        "No encounter is under way in this channel; a referee begins one with /encounter start.",
        *(
            Button(f"Move here: {shorten(fight.names(e.foes), 24)}", bring_here.to(e.id))
            for e in elsewhere
        ),
    )
