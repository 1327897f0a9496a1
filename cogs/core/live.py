"""Live cards: boards, calls and encounters, redrawn when what they show has changed."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from cogs.core.actions import key, perform
from cogs.core.cards import Card, Reply
from cogs.core.caveats import gone_still
from cogs.core.context import Context
from cogs.core.fit import fit
from cogs.core.markup import link
from data.records.base import EVERYONE, new_id
from data.records.campaign import Posted
from data.repositories import groups
from rules.language import later, tr
from rules.refusal import Refusal

_WITHDRAWN = later("This card was withdrawn.")
_MOVED = later("This card continues further down.")


class Edit(NamedTuple):
    posted: Posted
    card: Card


def redraw(ctx: Context) -> list[Edit]:
    """The edits that bring every live card up to date."""
    cards = ctx.owned(Posted, EVERYONE)
    return _redraw(ctx, cards) if cards else []


def _redraw(ctx: Context, cards: Iterable[Posted]) -> list[Edit]:
    @cache
    def drawing(view: str, channel: int) -> Reply:
        with groups.seen_from(ctx.ledger, channel):
            return perform(ctx, view)

    edits, fitted = [], dict[tuple[str, int], Card]()
    apart = {each.channel for each in groups.every(ctx.ledger)}
    for posted in cards:
        if not posted.message:
            continue  # `card_sent` catches it up
        which = posted.view, posted.channel if posted.channel in apart else groups.REST
        try:
            card = drawing(*which)
        except Refusal:
            ctx.delete(posted)
            if posted.has_controls and _within_reach(ctx, posted):
                edits.append(Edit(posted, Card("", [tr(_WITHDRAWN)])))
            continue
        assert isinstance(card, Card)
        digest = _digest(card)
        if digest != posted.digest and _within_reach(ctx, posted):
            drawn = replace(posted, digest=digest, has_controls=bool(card.rows), asleep=False)
            fitted[which] = fitted.get(which) or fit(card)
            edits.append(Edit(ctx.put(drawn), fitted[which]))
        elif digest != posted.digest and not posted.asleep:
            ctx.put(replace(posted, digest="", asleep=True))
            notice = gone_still(ctx.caller.lacks)  # a clicked card says so itself
            if posted.message != ctx.caller.message and notice not in ctx.posts:
                ctx.posts.append(notice)
        if not card.live:
            ctx.delete(posted)
    return edits


def follow(ctx: Context, card: Card) -> tuple[Posted, list[Edit]]:
    """Follow a live card that is about to be sent, in place of its older copy in the channel."""
    here = card.view, ctx.caller.channel
    older = [each for each in ctx.owned(Posted, EVERYONE) if (each.view, each.channel) == here]
    ctx.delete(*older)
    posted = Posted(
        id=new_id(),
        view=card.view,
        channel=here[1],
        digest="" if ctx.caller.blind else _digest(card),
        has_controls=bool(card.rows),
        asleep=ctx.caller.blind,
    )
    moved = [
        Edit(each, Card("", [tr(_MOVED)]))
        for each in older
        if each.message and _within_reach(ctx, each)
    ]
    return ctx.add(posted), moved


def link_to(ctx: Context, channel: int, record: int) -> str:
    """To the live card of a call or an encounter or, if it has none, to its channel."""
    cards = [each for each in ctx.owned(Posted, EVERYONE) if each.view.endswith(f":{record}")]
    home = ctx.caller.place.home
    return (
        link(home, cards[-1].channel, cards[-1].message)
        if record and cards
        else link(home, channel)
    )


def card_sent(ctx: Context, id: int, message: int) -> list[Edit]:
    """Note which message a live card became. The campaign may have moved on meanwhile."""
    posted = ctx.get(Posted, id)
    return _redraw(ctx, [ctx.put(replace(posted, message=message))]) if posted else []


def edit_failed(ctx: Context, id: int, lost: bool, asleep: bool = False) -> None:
    """Stop following a card that is lost. Any other is tried again when it is within reach."""
    if (posted := ctx.get(Posted, id)) and lost:
        ctx.delete(posted)
    elif posted:
        ctx.put(replace(posted, digest="", asleep=asleep))


def _within_reach(ctx: Context, posted: Posted) -> bool:
    """Only play in a sleeping card's own channel shows that it can be edited again."""
    return not (ctx.caller.blind if posted.channel == ctx.caller.channel else posted.asleep)


def _digest(card: Card) -> str:
    pictured = (card.picture.alt, card.picture.subject) if card.picture else ()
    return key(card.heading, card.tone, list(card.lines), list(card.rows), *pictured)
