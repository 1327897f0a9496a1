"""Passing items or coins from one adventurer to another."""

from dataclasses import replace
from typing import Annotated, TypeAlias

from cogs.core.actions import action, gone
from cogs.core.cards import Card, Choice, Menu
from cogs.core.commands import Option
from cogs.core.context import Context
from cogs.items import followers
from cogs.players import actors, roster, words
from data.records.characters import Character
from rules.language import tr
from rules.ozr import gear
from rules.ozr.adventurer import Adventurer
from rules.refusal import Refusal


def _takers(ctx: Context) -> list[str]:
    return [
        label
        for label, each in actors.labels(ctx.all(Character)).items()
        if isinstance(each.sheet, Adventurer) and roster.in_play(each)
    ]


To: TypeAlias = Annotated[str, Option("The adventurer who gets it", _takers)]
Carrier: TypeAlias = Annotated[
    str, Option("Who gets it", lambda ctx: [*_takers(ctx), *followers.names(ctx)])
]


def giver_and_taker(ctx: Context, giver_name: str, taker_name: str) -> tuple[Character, Character]:
    giver = actors.seen(ctx, giver_name, Adventurer)
    if giver.sheet.alive:
        actors.require_playable(ctx, giver)
    elif not ctx.referee:
        raise Refusal(tr("{name} is dead; ask a referee to hand out their goods.", name=giver.name))
    taker = actors.seen(ctx, taker_name, Adventurer)
    if taker.id == giver.id or not roster.in_play(taker):
        state = roster.state_of(taker) or f" ({tr('the giver')})"
        raise Refusal(
            tr(
                "{name} cannot take it; name another adventurer.",
                name=taker.name + state,
            )
        )
    return giver, taker


def gift_card(
    ctx: Context,
    what: str,
    giver: tuple[Character, Adventurer],
    taker: tuple[Character, Adventurer],
) -> Card:
    lines = words.update_all(ctx, [giver, taker])
    title = tr(
        "{taker} gets {what} from {giver}", taker=taker[0].name, what=what, giver=giver[0].name
    )
    return Card(title, lines, tone="loot")


def heirs_menu(ctx: Context, dead: Character) -> Menu:
    party = roster.shown_party(ctx) if dead.adventurer.items or dead.adventurer.coins else []
    heirs = [Choice(each.name, str(each.id)) for each in party]
    return Menu(tr("Referee: hand all their goods to"), bequeath.to(dead.id), heirs)


@action("bequeath", referee=True)
def bequeath(ctx: Context, id: int) -> Card:
    dead = actors.clicked(ctx, id, Adventurer)
    heir = next((each for each in roster.party(ctx) if str(each.id) in ctx.picked), None)
    if dead.sheet.alive or not heir or not heirs_menu(ctx, dead).choices:
        raise gone()
    left, gained = gear.bequeath(dead.adventurer, heir.adventurer)
    ctx.put(dead.with_sheet(left))
    title = tr("{heir} gets {dead}'s goods", heir=heir.name, dead=dead.name)
    return replace(words.changed(ctx, heir, gained, title), fresh=True)
