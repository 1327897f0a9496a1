"""Work that is too slow for the writer: where it runs, and in whose turn.

Brief work runs in a thread of its own. Anything else is first tried under small limits, and only
if it passes them does it become a long job. Long jobs run one at a time, which bounds memory.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from contextvars import copy_context
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from cogs.core import workers
from data.store.batch import TooHeavy
from data.store.fair_queue import FairQueue
from data.store.ledger import Ledger, Place
from data.store.store import Store
from rules import limits
from rules.language import tr

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_SMALL_UPLOAD = limits.SHEET_FILE  # bytes; a server fetches larger files one at a time
_LARGE_UPLOAD = 4 * 2**20  # bytes; a larger file is a long job from the start
_brief_thread = ThreadPoolExecutor(1, "brief")


class Upload(NamedTuple):
    """An attached file. Nothing is fetched until `read_file`."""

    name: str
    size: int
    fetch: Callable[[], Awaitable[bytes]]


class Suspended(Exception):
    """Stops a handler and drops its changes, so that `step` can be awaited off the writer."""

    def __init__(self, step: Callable[[Any], Awaitable[None]]) -> None:
        self.step = step  # it is given the command's `Job`


class Queues:
    """What all servers share. Each queue takes them in turn."""

    def __init__(self) -> None:
        self.brief = FairQueue(1)  # for the brief thread
        self.short = FairQueue(1)  # for the short worker
        self.jobs = FairQueue(limits.JOBS)  # one job at a time for each server and each person
        self.long = asyncio.Lock()  # for one of those jobs at a time


class SlowWork(AsyncExitStack):
    """One command's slow work. It keeps its place among the jobs until it is closed."""

    def __init__(
        self, store: Store, queues: Queues, place: Place, progress: Callable[[str], None]
    ) -> None:
        super().__init__()
        self.store = store
        self.results: dict[Request, Any] = {}  # for the handler's next run
        self._queues, self._place, self._progress = queues, place, progress
        self._loop = asyncio.get_running_loop()
        self._queued = self._long = False

    def tell(self, sentence: str) -> None:
        """Say how far it has got, from any thread."""
        self._loop.call_soon_threadsafe(self._progress, sentence)

    async def brief(self, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
        async with self._queues.brief.turn(self._place.home):
            call = partial(function, *arguments)
            return await self._loop.run_in_executor(_brief_thread, copy_context().run, call)

    async def in_worker(self, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
        if not self._long:
            with suppress(workers.OverLimit):
                async with self._queues.short.turn(self._place.home):
                    return await workers.SHORT.run(function, *arguments)
            workers.SHORT.stop()  # to free what it took
            await self._become_long()
        with suppress(workers.OverMemory):
            return await workers.LONG.run(function, *arguments)
        async with self._queues.short.turn(self._place.home):
            workers.SHORT.stop()
            return await workers.LARGE.run(function, *arguments)

    async def read_file(
        self, reader: Callable[[bytes, *Ts], T], upload: Upload, *arguments: *Ts
    ) -> T:
        if upload.size > _LARGE_UPLOAD:
            await self._become_long()
        elif upload.size > _SMALL_UPLOAD:
            await self.queue_up()
        return await self.in_worker(reader, await upload.fetch(), *arguments)

    async def small_read(self, function: Callable[[Ledger, *Ts], T], *arguments: *Ts) -> T:
        return await self.store.read(self._place, lambda ledger: function(ledger, *arguments))

    async def long_read(self, function: Callable[[Ledger, *Ts], T], *arguments: *Ts) -> T:
        def read(ledger: Ledger) -> T:
            return function(ledger, *arguments)

        if not self._long:
            with suppress(TooHeavy):
                return await self.store.short_read(self._place, read)
            await self._become_long()
        return await self.store.long_read(self._place, read)

    async def queue_up(self) -> None:
        """Wait for the earlier jobs of this server and this person."""
        if self._queued:
            return
        queue = self._queues.jobs
        parties = ("home", self._place.home), ("user", self._place.user)
        ours = max(queue.waiting[party] for party in parties)
        limits.up_to(
            ours + 1,
            limits.JOBS_EACH,
            "The limit is {limit} long jobs for one server or person; "
            "try again when one has finished.",
        )
        everyones = queue.waiting.total() // len(parties)
        limits.up_to(
            everyones + 1,
            limits.JOBS,
            "The limit is {limit} long jobs for all servers together; "
            "try again when one has finished.",
        )
        await self._enter(queue.turn(*parties), busy=bool(ours))
        self._queued = True

    async def _become_long(self) -> None:
        if not self._long:
            await self.queue_up()
            await self._enter(self._queues.long, busy=self._queues.long.locked())
            self._long = True

    async def _enter(self, turn: Any, busy: bool) -> None:
        if busy:
            self._progress(tr("Waiting for other long jobs to finish."))
        await self.enter_async_context(turn)
        self._progress(tr("Working on it."))


class Request:
    """A call that a handler asked for. Its result serves only an equal request."""

    def __init__(self, parts: Iterable[object]) -> None:
        self._parts = [_contents(each) for each in parts]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Request) and self._parts == other._parts

    def __hash__(self) -> int:
        return len(self._parts)  # arguments need not be hashable, and a handler makes few requests


def _contents(value: object) -> object:
    """A lambda is a new object each time that its handler runs, but its code and values are not."""
    if isinstance(value, partial):
        return *map(_contents, (value.func, *value.args)), value.keywords
    if isinstance(value, FunctionType):
        held = (cell.cell_contents for cell in value.__closure__ or ())
        others = [_contents(each) for each in held if each is not value]
        return value.__code__, others, value.__defaults__, value.__kwdefaults__
    return type(value), value
