"""Drawing a card's picture: in a thread of its own, so that it waits for no import."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from cogs.core.cards import Card, Picture
from cogs.core.markup import small
from data import worker
from data.turns import Turns
from rules import limits

_threads = ThreadPoolExecutor(2, "pictures")


class Easel:
    """Servers take turns at it. Slow pictures have a queue of their own, and hold up no others."""

    def __init__(self) -> None:
        self._quick, self._slow = Turns(1), Turns(1)

    async def painted(self, home: int, card: Card) -> Card:
        if not (picture := card.picture) or picture.png:
            return card
        paint = _in_a_process if picture.slow else _here
        async with (self._slow if picture.slow else self._quick).turn(home):
            png = await asyncio.get_running_loop().run_in_executor(_threads, paint, picture)
        if len(png) > limits.PICTURE_FILE:
            return in_words(card)
        return replace(card, picture=picture._replace(png=png))


def in_words(card: Card) -> Card:
    """The card with its picture's alt text in place of the picture."""
    if not card.picture:
        return card
    return replace(card, lines=[*card.lines, small(card.picture.alt)], picture=None)


def _here(picture: Picture) -> bytes:
    return picture.paint(picture.subject)


def _in_a_process(picture: Picture) -> bytes:
    """A thread would compete with the event loop for Python's lock all that while."""
    return worker.call(picture.paint, picture.subject)
