"""A fair queue: each party has one place in it, however many jobs it has waiting."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Hashable
from contextlib import AsyncExitStack, asynccontextmanager


class Turns:
    def __init__(self, at_once: int) -> None:
        self._free = asyncio.Semaphore(at_once)
        self._lines: dict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.jobs: Counter[Hashable] = Counter()
        """How many each party has running or waiting."""

    def must_wait(self, *parties: Hashable) -> bool:
        return self._free.locked() or any(party in self.jobs for party in parties)

    @asynccontextmanager
    async def turn(self, *parties: Hashable) -> AsyncIterator[None]:
        """Wait behind these parties' own jobs, and then behind one job of each other party."""
        self.jobs.update(parties)
        try:
            async with AsyncExitStack() as held:
                for party in parties:
                    await held.enter_async_context(self._lines[party])
                await held.enter_async_context(self._free)
                yield
        finally:
            for party in parties:
                self.jobs[party] -= 1
                if not self.jobs[party]:
                    del self.jobs[party]
                    self._lines.pop(party, None)
