"""Drawing a card's picture, once its command is committed."""

from dataclasses import replace

from cogs.core.cards import Card
from cogs.core.markup import small
from cogs.core.slow import SlowWork
from rules import limits


async def painted(work: SlowWork, card: Card) -> Card:
    if not (picture := card.picture) or picture.png:
        return card
    png = await (work.in_worker if picture.slow else work.brief)(picture.paint, picture.subject)
    if len(png) > limits.PICTURE_FILE:
        return in_words(card)
    return replace(card, picture=picture._replace(png=png))


def in_words(card: Card) -> Card:
    """The card with its picture's alt text in place of the picture."""
    if not card.picture:
        return card
    return replace(card, lines=[*card.lines, small(card.picture.alt)], picture=None)
