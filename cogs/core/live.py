"""Live cards: boards, calls and encounters, redrawn when what they show has changed."""

from typing import NamedTuple

from msgspec.structs import replace

from cogs.core.actions import key, perform
from cogs.core.cards import Card
from cogs.core.fit import fit
from cogs.core.table import Table
from data.records.base import EVERYONE, new_id
from data.records.campaign import Posted
from rules.refusal import Refusal

_WITHDRAWN = Card("", ["This card was withdrawn."])
_MOVED = Card("", ["This card continues further down."])


class Edit(NamedTuple):
    posted: Posted
    card: Card


def redraw(table: Table) -> list[Edit]:
    """The edits that bring every live card up to date."""
    edits = []
    for posted in table.owned(Posted, EVERYONE):
        if not posted.message:
            continue  # `landed` catches it up
        try:
            card = perform(table, posted.view)
        except Refusal:
            table.delete(posted)
            if posted.has_controls:
                edits.append(Edit(posted, _WITHDRAWN))
            continue
        assert isinstance(card, Card)
        if _digest(card) != posted.digest:
            drawn = replace(posted, digest=_digest(card), has_controls=bool(card.rows))
            edits.append(Edit(table.put(drawn), fit(card)))
        if not card.live:
            table.delete(posted)
    return edits


def follow(table: Table, card: Card) -> tuple[Posted, list[Edit]]:
    """Follow a live card that is about to be sent, in place of its older copy in the channel."""
    here = card.view, table.caller.channel
    older = [each for each in table.owned(Posted, EVERYONE) if (each.view, each.channel) == here]
    table.delete(*older)
    posted = Posted(
        id=new_id(),
        view=card.view,
        channel=here[1],
        digest=_digest(card),
        has_controls=bool(card.rows),
    )
    return table.add(posted), [Edit(each, _MOVED) for each in older if each.message]


def landed(table: Table, id: int, message: int) -> list[Edit]:
    """Note which message a live card became. The campaign may have moved on meanwhile."""
    if posted := table.get(Posted, id):
        table.put(replace(posted, message=message))
    return redraw(table)


def missed(table: Table, id: int, lost: bool) -> None:
    """Stop following a card that is lost. Any other is tried again at the next change."""
    if (posted := table.get(Posted, id)) and lost:
        table.delete(posted)
    elif posted:
        table.put(replace(posted, digest=""))


def _digest(card: Card) -> str:
    return key(card.title, list(card.lines), list(card.rows))
