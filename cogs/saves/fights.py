"""Saves and harm during an encounter: results gather on its card, and choices come privately."""

import dataclasses

from msgspec.structs import replace

from cogs.core import action_ids
from cogs.core.actions import action, gone, perform
from cogs.core.cards import Card, Menu, Row
from cogs.core.context import Context
from cogs.players import actors, roster
from data.records.base import EVERYONE
from data.records.characters import Character
from data.records.referee import Encounter
from rules import limits
from rules.text import shorten

_LATEST = 3
# The actions whose results the encounter's card shows.
_ADVENTURERS = {"save-luck", "save-harm", "save-other"}
_ADVENTURERS |= {"harm", "harm-lose", "harm-luck", "harm-dismiss", "harm-die", "harm-die-ask"}
_FOLLOWERS = {"follower", "follower-pick", "follower-save", "follower-harm", "follower-die"}
_FOLLOWERS |= {"follower-take"}


def here(ctx: Context) -> Encounter | None:
    """Each channel and each thread has its own."""
    encounters = ctx.owned(Encounter, EVERYONE)
    return next((each for each in encounters if each.channel == ctx.caller.channel), None)


def around(ctx: Context, who: Character) -> int:
    """The id of the encounter here that an adventurer is in, or 0."""
    return encounter.id if (encounter := here(ctx)) and roster.is_here(ctx, who) else 0


def gathered(ctx: Context, card: Card, who: Character | None = None) -> Card:
    """The reply to a save or a harm of an adventurer or, with no `who`, of a follower.

    In an encounter that is the encounter's card, brought to the foot of the channel.
    """
    if not (encounter := here(ctx)) or (who and not around(ctx, who)):
        return card
    if not who:
        tell(ctx, encounter)
    if keep_in_view(ctx, encounter.id):
        return card
    if who and actors.plays(ctx, who):
        offer(ctx, card)
    return dataclasses.replace(_drawn(ctx, encounter.id), fresh=True, pings=card.pings)


def offer(ctx: Context, card: Card) -> None:
    """Give the caller the choices on a card of a save or a harm, if it has any."""
    if any(card.rows):
        ctx.posts.append(aside(ctx, card))


def aside(ctx: Context, card: Card) -> Card:
    """The card for the caller alone, unless the encounter's card cannot show what comes of it."""
    if ctx.caller.blind or not here(ctx):
        return card
    rows = [row_aside(row) for row in card.rows]
    view = card.view and _wrapped(card.view)
    return dataclasses.replace(card, rows=rows, view=view, private=True, fresh=False)


def row_aside(row: Row) -> Row:
    if isinstance(row, Menu):
        return row._replace(action=_wrapped(row.action))
    return [button._replace(action=_wrapped(button.action)) for button in row]


def keep_in_view(ctx: Context, id: int) -> bool:
    """Post the encounter's card again if other cards are about to bury it. Returns whether."""
    if buried := any(not card.private for card in ctx.posts):
        ctx.posts.append(_drawn(ctx, id))
    return buried


def with_news(encounter: Encounter, news: str) -> Encounter:
    return replace(encounter, latest=(*encounter.latest, shorten(news, limits.TEXT))[-_LATEST:])


@action("aside")
def _answer(ctx: Context, wrapped: str) -> Card:
    """Run another action, and keep its card private."""
    name = wrapped.partition(" ")[0]
    if name not in _ADVENTURERS | _FOLLOWERS:
        raise gone()
    card = perform(ctx, wrapped.replace(" ", ":"))
    assert isinstance(card, Card)
    if encounter := here(ctx):
        if name in _FOLLOWERS:
            tell(ctx, encounter)
        keep_in_view(ctx, encounter.id)
    return aside(ctx, card)


def _wrapped(custom_id: str) -> str:
    shown = custom_id.partition(":")[0] in _ADVENTURERS | _FOLLOWERS
    return _answer.to(custom_id.replace(":", " ")) if shown else custom_id


def tell(ctx: Context, encounter: Encounter) -> None:
    """A follower's saves are not stored, so the card repeats what the journal says."""
    if ctx.notes.text:
        ctx.put(with_news(encounter, " · ".join(dict.fromkeys(ctx.notes.text))))


def _drawn(ctx: Context, id: int) -> Card:
    card = perform(ctx, action_ids.encounter.to(id))
    assert isinstance(card, Card)
    return card
