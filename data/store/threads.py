"""Database work that is too heavy for the event loop: in a thread, while others play on."""

import asyncio
import math
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar, cast

from sqlalchemy import Connection, Executable
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from data.store import journal
from data.store.batch import Batch, TooHeavy
from data.store.engines import begin_reading
from data.store.ledger import Ledger, Place
from data.store.slices import Commit
from data.store.time_sharing import TimeShare
from data.store.writer import Writer, read_for
from rules.language import tr
from rules.refusal import Refusal

T = TypeVar("T")

THREADS = 8  # two each for commands, short reads and long changes; a long read; housekeeping
_TRIES = 10
_threads = ThreadPoolExecutor(THREADS, "store")


class _Overtaken(Exception):
    """The campaign has changed since the snapshot."""


class _ThreadConnection:
    """Lets a thread use an async connection: the event loop runs its statements."""

    def __init__(self, connection: AsyncConnection, share: TimeShare, seconds: float) -> None:
        self._connection, self._share, self._seconds = connection, share, seconds
        self._loop = asyncio.get_running_loop()
        self._began = 0.0  # by the thread's own clock

    def execute(self, statement: Executable, parameters: Any = None) -> Any:
        self._began = self._began or time.thread_time()
        if time.thread_time() - self._began > self._seconds:
            raise TooHeavy
        running = self._connection.execute(statement, parameters)
        return self._share.wait(asyncio.run_coroutine_threadsafe(running, self._loop).result)


async def read(
    engine: AsyncEngine, place: Place, work: Callable[[Ledger], T], seconds: float = math.inf
) -> T:
    """On a snapshot. Once it has had so much processor time, it ends in `TooHeavy`."""
    async with engine.connect() as connection:
        await connection.run_sync(begin_reading)
        batch = _batch(connection, share := TimeShare(asyncio.get_running_loop()), seconds)
        return await _in_thread(share, lambda: work(Ledger(read_for(batch, [place]), place)))


async def in_slices(
    engine: AsyncEngine,
    execute: Callable[[int, Callable[[Batch], Any]], Coroutine[Any, Any, Any]],
    work: Callable[[Batch, Commit], T],
) -> T:
    """With no snapshot: each read sees the commits so far."""
    loop, wanted = asyncio.get_running_loop(), True
    share = TimeShare(loop)

    def commit(home: int, statements: Callable[[Batch], Any]) -> Any:
        if not wanted:
            raise asyncio.CancelledError
        return share.wait(asyncio.run_coroutine_threadsafe(execute(home, statements), loop).result)

    async with engine.connect() as connection:
        batch = _batch(connection, share, math.inf)
        try:
            return await _in_thread(share, lambda: work(batch, commit))
        finally:
            wanted = False


def _batch(connection: AsyncConnection, share: TimeShare, seconds: float) -> Batch:
    batch = Batch(cast(Connection, _ThreadConnection(connection, share, seconds)))
    batch.pause = share.pause
    return batch


async def _in_thread(share: TimeShare, work: Callable[[], T]) -> T:
    def run() -> T:
        try:
            return share.run(work)
        except StopIteration as error:  # no future can hold it
            raise RuntimeError("StopIteration").with_traceback(error.__traceback__) from None

    return await asyncio.get_running_loop().run_in_executor(_threads, copy_context().run, run)


async def write(
    engine: AsyncEngine, writer: Writer, place: Place, work: Callable[[Ledger], T]
) -> T:
    """Run a command on a snapshot, and hand the writer only what it changed.

    If another change to the campaign has overtaken it meanwhile, it runs again.
    """

    def prepare(ledger: Ledger) -> tuple[T, Callable[[Batch], None] | None]:
        campaign = ledger.campaign.id
        newest = journal.newest_in(ledger.batch, place.home, campaign)
        result = work(ledger)
        ledger.check()

        def commit(batch: Batch) -> None:
            moved_on = journal.newest_in(batch, place.home, campaign) != newest
            if moved_on or not ledger.stands_in(batch):
                raise _Overtaken
            ledger.keep(batch)
            batch.forget(place.home)

        return result, commit if ledger.changed or ledger.entered else None

    for _ in range(_TRIES):
        result, commit = await read(engine, place, prepare)
        try:
            if commit:
                await writer.execute(place.home, commit, declines=_Overtaken)
        except _Overtaken:
            continue
        return result
    raise Refusal(
        tr("This campaign kept changing under me, so I did nothing; try again in a moment.")
    )
