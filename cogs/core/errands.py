"""Jobs of many commits or messages, such as an import. A handler passes its command to one."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import NoReturn, TypeAlias, TypeVarTuple

from cogs.core.cards import Card
from cogs.core.table import Caller, Table
from data.store.store import Store

Ts = TypeVarTuple("Ts")
Handler: TypeAlias = Callable[[Table], Card]


class Errand:
    """What such a job is given. It runs in its server's turn, and outside any transaction."""

    def __init__(
        self, store: Store, caller: Caller, finish: Callable[[Handler], Awaitable[None]]
    ) -> None:
        self.store = store
        self.caller = caller
        self.finish = finish
        """Runs a last handler, whose card is the command's reply. Every errand must."""
        self._loop = asyncio.get_running_loop()

    def tell(self, sentence: str) -> None:
        """Say how far it has got, from any thread."""
        self._loop.call_soon_threadsafe(self.caller.progress, sentence)


class HandOver(Exception):
    def __init__(self, job: Callable[[Errand], Awaitable[None]]) -> None:
        self.job = job


def hand_over(job: Callable[[Errand, *Ts], Awaitable[None]], *arguments: *Ts) -> NoReturn:
    """End the handler, dropping whatever it changed, and run the job once."""
    raise HandOver(lambda errand: job(errand, *arguments))
