"""Drawing a card's picture: in a thread of its own, so that it waits for no import."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from cogs.core.cards import Card
from cogs.core.markup import small
from data.turns import Turns
from rules import limits

_thread = ThreadPoolExecutor(1, "pictures")


class Easel:
    """Servers take turns at it."""

    def __init__(self) -> None:
        self._turns = Turns(1)

    async def painted(self, home: int, card: Card) -> Card:
        if not (picture := card.picture) or picture.png:
            return card
        async with self._turns.turn(home):
            loop = asyncio.get_running_loop()
            png = await loop.run_in_executor(_thread, picture.paint, picture.subject)
        if len(png) > limits.PICTURE_FILE:
            return in_words(card)
        return replace(card, picture=picture._replace(png=png))


def in_words(card: Card) -> Card:
    """The card with its picture's alt text in place of the picture."""
    if not card.picture:
        return card
    return replace(card, lines=[*card.lines, small(card.picture.alt)], picture=None)
