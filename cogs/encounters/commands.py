"""/encounter: a fight from one typed line."""

import re
from typing import Annotated, TypeAlias

from discord.ext.commands import GroupCog
from msgspec.structs import replace

from cogs.core.actions import action
from cogs.core.cards import Button, Card, Detour
from cogs.core.commands import Option, command
from cogs.core.context import Context
from cogs.encounters import fight, moves
from cogs.prepared import preparation
from cogs.saves import fights
from data.records.base import EVERYONE
from data.records.referee import Encounter
from rules import limits
from rules.language import tr
from rules.ozr import monsters
from rules.ozr.monsters import Foe
from rules.refusal import Refusal
from rules.secrecy import BARS, Barred, public
from rules.text import closest, fold, only, shorten

_SO_FAR = re.compile(r"(?:.*[,;] *)?(?:\d[\dd+\-–]* +)?")
_SUGGESTED = 25


def _foe_lines(ctx: Context) -> list[str]:
    """What is typed so far, with its last foe completed."""
    if BARS in ctx.typed.get("foes", ""):  # picking a suggestion would drop the secret
        return []
    typed, names = public(ctx.typed.get("foes", ""))[: limits.NAME], preparation.NPCS.names(ctx)
    lines: list[str] = []
    # The last comma may be inside a name, as in "Ant, Giant".
    for before in dict.fromkeys((typed.rpartition(",")[0] or typed, typed)):
        so_far = found[0] if (found := _SO_FAR.match(before)) else ""
        begun = fold(typed[len(so_far) :])
        fits = [n for n in names if begun in fold(n) and len(so_far + n) <= limits.NAME]
        fits.sort(key=lambda name: not fold(name).startswith(begun))
        lines += [so_far + name for name in fits[:_SUGGESTED]]
    return lines


def _standing(ctx: Context) -> dict[str, int]:
    foes = enumerate(_running(ctx).foes)
    return {foe.label: at for at, foe in foes if foe.fighting}


Foes: TypeAlias = Annotated[
    Barred, Option("As in: 3 redcaps, ogre 4hd", _foe_lines, most=limits.TEXT)
]


class Encounters(GroupCog, name="encounter", description="Run a fight"):
    @command("Start an encounter in this channel", referee=True)
    def start(self, ctx: Context, foes: Foes) -> Card:
        if fights.here(ctx):
            raise Refusal(
                tr("An encounter is under way here; use \v/encounter add, or \v/encounter end.")
            )
        return fight.show(ctx, moves.start(ctx, foes).id)

    @command("More foes, or allies, join the encounter", referee=True)
    def add(
        self,
        ctx: Context,
        foes: Foes,
        allies: Annotated[bool, Option("They are on the party's side")] = False,
    ) -> Card:
        moves.add(ctx, encounter := _running(ctx), foes, allies)
        return fight.show(ctx, encounter.id)

    @command("Harm a foe by name", referee=True)
    def harm(
        self, ctx: Context, foe: Annotated[str, Option("Which foe", _standing, most=limits.LINE)]
    ) -> Card:
        encounter = _running(ctx)
        moves.harm(ctx, encounter, [encounter.foes.index(_target(encounter, foe))])
        return fight.show(ctx, encounter.id)

    @command("Bring the encounter's card to the foot of the channel")
    def show(self, ctx: Context) -> Card:
        return fight.show(ctx, _running(ctx).id)

    @command("End the encounter and post a summary", referee=True)
    def end(self, ctx: Context) -> Card:
        summary, spoils = moves.end(ctx, _running(ctx))
        ctx.posts += filter(None, [spoils])
        return summary


@action("encounter-move", referee=True)
def bring_here(ctx: Context, id: int) -> Card:
    """For an encounter whose channel is gone, or that came in an imported campaign."""
    if fights.here(ctx):
        raise Refusal(tr("An encounter is under way here; see it with \v/encounter show."))
    ctx.put(replace(fight.under_way(ctx, id), channel=ctx.caller.channel))
    ctx.log(tr("An encounter moves to another channel"))
    return fight.brought_down(ctx, id)


def _target(encounter: Encounter, typed: str) -> Foe:
    """Defeated foes are matched too, so that naming one never harms another with a like name."""
    if not (found := monsters.called(typed, encounter.foes)):
        near = closest(typed, [foe.label for foe in encounter.foes if foe.fate == "standing"])
        raise Refusal(
            tr("No standing foe is called “{name}”; did you mean {near}?", name=typed, near=near)
            if near
            else tr("No standing foe is called “{name}”; see \v/encounter show.", name=typed)
        )
    if standing := [foe for foe in found if foe.fighting]:
        return only(typed, standing, lambda foe: foe.label)
    if len(found) > 1:
        raise Refusal(
            tr("Every foe called “{name}” is already out of the fight; name another.", name=typed)
        )
    if found[0].fate == "fled":
        raise Refusal(tr("{foe} has already fled; name another foe.", foe=found[0].label))
    raise Refusal(tr("{foe} is already defeated; name another foe.", foe=found[0].label))


def _running(ctx: Context) -> Encounter:
    if encounter := fights.here(ctx):
        return encounter
    elsewhere = ctx.owned(Encounter, EVERYONE) if ctx.referee else []
    raise Detour(
        tr(
            "No encounter is under way in this channel; "
            "a referee begins one with \v/encounter start."
        ),
        *(
            Button(
                tr("Move here: {foes}", foes=shorten(fight.names(e.foes), 24)), bring_here.to(e.id)
            )
            for e in elsewhere
        ),
    )
