"""A fair queue: each party has one place in it, however many jobs it has waiting."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Hashable
from contextlib import AsyncExitStack, asynccontextmanager


class FairQueue:
    def __init__(self, at_once: int) -> None:
        self._free = asyncio.Semaphore(at_once)
        self._lines: dict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.waiting: Counter[Hashable] = Counter()
        """How many jobs each party has in the queue, with any that is running."""

    @asynccontextmanager
    async def turn(self, *parties: Hashable) -> AsyncIterator[None]:
        """Wait behind these parties' own jobs, and then behind one job of each other party."""
        self.waiting.update(parties)
        try:
            async with AsyncExitStack() as held:
                for party in parties:
                    await held.enter_async_context(self._lines[party])
                await held.enter_async_context(self._free)
                yield
        finally:
            for party in parties:
                self.waiting[party] -= 1
                if not self.waiting[party]:
                    del self.waiting[party]
                    self._lines.pop(party, None)
