"""Drawing a card's picture, once its command is committed."""

from dataclasses import replace

from cogs.core.cards import Card
from cogs.core.markup import small
from cogs.core.slow import SlowWork
from data.store import blobs
from rules import limits
from rules.language import tr

_SMALL = 500_000  # bytes that may be read on the event loop


async def painted(work: SlowWork, card: Card) -> Card:
    if not (picture := card.picture) or picture.png:
        return card
    subject = picture.subject
    if span := picture.stored:
        read = work.small_read if span.end - span.start <= _SMALL else work.long_read
        if not (content := await read(blobs.read, span)):
            gone = small(tr("This picture was cleared away to make room; upload it again."))
            return replace(card, lines=[*card.lines, gone], picture=None)
        subject = subject, content
    png = await (work.in_worker if picture.slow else work.brief)(picture.paint, subject)
    if len(png) > limits.PICTURE_FILE:
        return in_words(card)
    return replace(card, picture=picture._replace(png=png))


def in_words(card: Card) -> Card:
    """The card with its picture's alt text in place of the picture."""
    if not card.picture:
        return card
    return replace(card, lines=[*card.lines, small(card.picture.alt)], picture=None)
