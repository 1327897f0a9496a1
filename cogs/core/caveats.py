"""What a card must admit where Discord keeps it from working as it usually does."""

from dataclasses import replace

from cogs.core.cards import Button, Card
from cogs.core.context import Caller
from cogs.core.markup import small
from rules.language import later, tr

_STILL = later("This card does not update by itself here; press Refresh to see the latest.")
_HUSHED = later(
    "Only you see this, as apps on your own account may not post here. "
    "A server manager can allow Use External Apps, or add me to the server."
)


def with_caveats(caller: Caller, card: Card) -> Card:
    if card.live and caller.blind:
        lines = [*card.lines, small(tr(_STILL)), *([] if caller.hushed else [small(caller.lacks)])]
        card = replace(card, lines=lines, rows=[*card.rows, [Button(tr("Refresh"), card.view)]])
    if caller.hushed and not card.private:
        card = replace(card, lines=[*card.lines, small(tr(_HUSHED))])
    return card


def gone_still(cause: str) -> Card:
    """For whoever finds that a live card can be edited no longer."""
    lines = [tr("A board, call or encounter here has stopped updating."), cause]
    return Card("", lines, tone="wary", private=True)
