"""A campaign's work in a thread, on a snapshot, so that no other server waits for it."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, cast

from sqlalchemy import Connection, Executable
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from data.store import journal
from data.store.batch import Batch
from data.store.baton import Runner
from data.store.engines import begin_reading
from data.store.ledger import Ledger, Place
from data.store.slices import Commit
from data.store.writer import Writer, read_for
from rules.refusal import Refusal

T = TypeVar("T")

THREADS = 7
_TRIES = 10
_threads = ThreadPoolExecutor(THREADS, "aside")


class _Overtaken(Exception):
    """The campaign has changed since the snapshot."""


class _Relay:
    """A connection for a thread: the event loop runs its statements."""

    def __init__(self, connection: AsyncConnection, runner: Runner) -> None:
        self._runner = runner
        self._connection = connection
        self._loop = asyncio.get_running_loop()

    def execute(self, statement: Executable, parameters: Any = None) -> Any:
        running = self._connection.execute(statement, parameters)
        return self._runner.wait(asyncio.run_coroutine_threadsafe(running, self._loop).result)


async def read(engine: AsyncEngine, place: Place, work: Callable[[Ledger], T]) -> T:
    async with engine.connect() as connection:
        await connection.run_sync(begin_reading)
        batch = _relayed(connection, runner := Runner(asyncio.get_running_loop()))
        return await _in_thread(runner, lambda: work(Ledger(read_for(batch, [place]), place)))


async def in_slices(
    engine: AsyncEngine,
    execute: Callable[[int, Callable[[Batch], Any]], Coroutine[Any, Any, Any]],
    work: Callable[[Batch, Commit], T],
) -> T:
    """With no snapshot: each read sees the commits so far."""
    loop, wanted = asyncio.get_running_loop(), True
    runner = Runner(loop)

    def commit(home: int, statements: Callable[[Batch], Any]) -> Any:
        if not wanted:
            raise asyncio.CancelledError
        return runner.wait(asyncio.run_coroutine_threadsafe(execute(home, statements), loop).result)

    async with engine.connect() as connection:
        batch = _relayed(connection, runner)
        try:
            return await _in_thread(runner, lambda: work(batch, commit))
        finally:
            wanted = False


def _relayed(connection: AsyncConnection, runner: Runner) -> Batch:
    batch = Batch(cast(Connection, _Relay(connection, runner)))
    batch.breathe = runner.breathe
    return batch


async def _in_thread(runner: Runner, work: Callable[[], T]) -> T:
    def run() -> T:
        try:
            return runner.run(work)
        except StopIteration as error:  # no future can hold it
            raise RuntimeError("StopIteration").with_traceback(error.__traceback__) from None

    return await asyncio.get_running_loop().run_in_executor(_threads, run)


async def write(
    engine: AsyncEngine, writer: Writer, place: Place, work: Callable[[Ledger], T]
) -> T:
    """The writer is handed only what changed. If that is out of date, the work runs again."""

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
    raise Refusal("This campaign kept changing under me, so I did nothing; try again in a moment.")
