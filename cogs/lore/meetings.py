"""Whom the party has fought, if they were somebody in particular."""

from cogs.core.context import Context
from cogs.encounters import moves, scars
from cogs.players import lore
from cogs.prepared.preparation import NPCS
from data.records.referee import Encounter
from rules.text import fold


@moves.at_the_end
def _met(ctx: Context, encounter: Encounter) -> None:
    """That is one of a kind, or a lone NPC of the referee's who wants something."""
    own = NPCS.own(ctx)
    for foe in (each for each in encounter.foes if not each.twin):
        npc = own.get(fold(foe.name))
        if (npc and npc.entry.wants) or scars.is_named(ctx, foe):
            lore.meet(ctx, foe.name)
