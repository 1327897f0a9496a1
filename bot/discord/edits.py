"""Editing a shared card so that it ends up newest, in whatever order Discord applies the edits."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TypeAlias

from cachetools import FIFOCache

from cogs.core.cards import Card

Send: TypeAlias = Callable[[Card], Awaitable[object]]

_REMEMBERED = 1_000


@dataclass
class _Message:
    order: int
    card: Card  # the newest
    sending: int = 0
    stale: bool = False  # an older card may have been applied last


def _weight(message: _Message) -> int:
    return 10 if message.card.picture else 1  # a picture keeps its whole map in memory


class Edits:
    """A server's clicks all reach one process, so this needs no database."""

    def __init__(self) -> None:
        self._messages = FIFOCache[int, _Message](_REMEMBERED, _weight)

    def offer(self, id: int, order: int, card: Card) -> _Message:
        """Say what a message should show. Do it before any wait, as soon as that is known."""
        message = self._messages.pop(id, None) or _Message(order, card)
        if order > message.order:
            message.order, message.card = order, card
        if not card.files:
            self._messages[id] = message
        return message

    async def show(self, id: int, order: int, card: Card, send: Send, *, owed: bool) -> None:
        """Send the newest card. If an edit is under way, leave that to its sender, unless `owed`.

        A click is `owed` a response of its own. Other edits never queue up, which matters where
        Discord slows them, as it does on messages over an hour old.
        """
        message = self.offer(id, order, card)
        wanted = owed or not message.sending
        while wanted:
            sent = message.card
            message.stale &= message.sending > 0
            message.sending += 1
            try:
                await send(sent)
            finally:
                message.sending -= 1
                message.stale |= sent is not message.card
            wanted = message.stale and not message.sending
