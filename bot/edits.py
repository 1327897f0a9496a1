"""Editing a shared card so that it ends up newest, in whatever order Discord applies the edits."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias

from cogs.core.cards import Card

Send: TypeAlias = Callable[[Card], Awaitable[object]]

_REMEMBERED = 1_000


@dataclass
class _Newest:
    order: int
    card: Card


class Edits:
    """A server's clicks all reach one process, so this needs no database."""

    def __init__(self) -> None:
        self._newest: dict[int, _Newest] = {}

    def offer(self, message: int, order: int, card: Card) -> _Newest:
        """Say what a message should show. Do it before any wait, as soon as that is known."""
        newest = self._newest.pop(message, None) or _Newest(order, card)
        if order > newest.order:
            newest.order, newest.card = order, card
        if not card.files:
            self._newest[message] = newest
        if len(self._newest) > _REMEMBERED:
            del self._newest[next(iter(self._newest))]
        return newest

    async def show(self, message: int, order: int, card: Card, send: Send) -> None:
        """Whoever finds that what they sent is no longer the newest sends again."""
        newest = self.offer(message, order, card)
        sent = None
        while sent is not newest.card:
            sent = newest.card
            await send(sent)
