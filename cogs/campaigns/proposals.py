"""Once one player has proposed an exit, the others owe their word, as they would a roll."""

from collections.abc import Iterator
from functools import partial

from cogs.core import deadlines
from cogs.core.cards import Button
from cogs.core.context import Context
from cogs.core.hooks import Debt, Playing, lists_debts
from cogs.core.markup import bold, link
from cogs.dungeons import room_card
from cogs.players import roster
from data.records.away import Timer
from data.records.characters import Character
from data.records.dungeons import Proposals
from data.repositories import dungeons, groups
from data.repositories.dungeons import Opened
from rules.language import tr
from rules.text import listed


def here(ctx: Context) -> tuple[list[str], list[Button]]:
    """The ways that players would take from the party's room, and the card to answer on."""
    dungeon = None if roster.own_channel(ctx) else dungeons.occupied(ctx.ledger)
    if not dungeon or not (lines := room_card.proposed(ctx, dungeon)):
        return [], []
    if not room_card.undecided(ctx, dungeon):
        lines.append(tr("Everyone has said which way, so the referee moves the party."))
    return lines, [Button(tr("Show the room"), room_card.show.to(dungeon.id))]


@lists_debts(rank=9)
def _owed(ctx: Context, _: Playing) -> Iterator[Debt]:
    together = not groups.every(ctx.ledger)
    for kept in ctx.all(Proposals):
        with groups.seen_from(ctx.ledger, kept.channel):
            _dungeon, owing = _open(ctx, kept)
        where, due = link(ctx.caller.place.home, kept.channel), deadlines.due_at(ctx, kept.id)
        draw = partial(room_card.show, ctx, kept.dungeon)
        for who in owing:
            yield Debt(who, tr("a way to choose"), where, draw, due, "", kept.channel, together)


@deadlines.falls_due("way")
def _overdue(ctx: Context, timer: Timer) -> deadlines.Pending | None:
    if not (kept := ctx.get(Proposals, timer.about)):
        return None
    dungeon, owing = _open(ctx, kept)
    if not dungeon or not owing:
        return None
    line = tr("Yet to say which way: {names}", names=listed([bold(each.name) for each in owing]))

    def settle() -> list[str]:
        ctx.posts.append(room_card.for_the_referees(ctx, dungeon, tr("Time is up"), line))
        return []

    return deadlines.Pending(line, [each.player for each in owing], settle)


def _open(ctx: Context, kept: Proposals) -> tuple[Opened | None, list[Character]]:
    dungeon = dungeons.occupied(ctx.ledger)
    if kept.channel and dungeon and dungeon.delve.id == kept.id:
        return dungeon, room_card.undecided(ctx, dungeon)
    return None, []
