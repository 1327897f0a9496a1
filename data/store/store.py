"""The database as the rest of the program has it: open it, write, read, close it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import Self, TypeVar

from cachetools import TTLCache
from sqlalchemy import URL, Connection

from data.store import presence, sqlite_files, threads
from data.store.allowance import WRITER_SHARE
from data.store.batch import Batch, TooHeavy
from data.store.engines import begin_reading, database_url, make_engine, sqlite_file, use_log
from data.store.errors import TROUBLE, for_players, refusing
from data.store.fair_queue import FairQueue
from data.store.ledger import Ledger, Place
from data.store.slices import Commit
from data.store.time_sharing import OrdinaryCommand
from data.store.upgrade import upgrade
from data.store.writer import AlreadyDone, Writer, read_for
from rules import limits

__all__ = ["AlreadyDone", "Store"]

T = TypeVar("T")

_AT_ONCE = 2  # heavy commands, and as many heavy reads and long changes
_READERS = threads.THREADS + 2  # connections, so that a light read never waits for a long one
_HEAVY_FOR = 60  # seconds after a heavy command that its home's commands go straight to a thread
_SHORT_READ = 0.2  # seconds of processor time


class Store:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.engine = make_engine(url, _READERS)
        # With a connection of its own, the writer never queues behind long reads.
        self.writer = Writer(make_engine(url, writer=True))
        self._held = AsyncExitStack()
        self._heavy: TTLCache[int, bool] = TTLCache(10_000, _HEAVY_FOR)
        self._heavy_writes, self._heavy_reads = FairQueue(_AT_ONCE), FairQueue(_AT_ONCE)
        self._long_changes = asyncio.Semaphore(_AT_ONCE)
        self._writing: set[asyncio.Future[None]] = set()

    @classmethod
    async def open(cls, setting: str) -> Self:
        """Open the database that DATABASE_URL names, creating or migrating it."""
        store = cls(database_url(setting))
        try:
            with refusing(
                "The database cannot be opened",
                "check DATABASE_URL, and that this user may write there",
            ):
                await store._prepare()
        except BaseException:
            await store.aclose()
            raise
        return store

    async def aclose(self) -> None:
        """Finish the writes that are waiting, and let go of the database."""
        async with self._held:
            while self._writing:
                await asyncio.wait(self._writing)
            await self.writer.close()
            await self.engine.dispose()

    async def write(self, place: Place, work: Callable[[Ledger], T]) -> T:
        """Run `work` all or nothing, and return once what it did is committed.

        `work` may run more than once, and in a thread, so it must change nothing but its ledger.
        Cancelling the caller does not interrupt it.
        """
        self._writing.add(done := asyncio.get_running_loop().create_future())
        try:
            if not self._is_heavy(place.home):
                with OrdinaryCommand(), suppress(TooHeavy):
                    return await self.writer.submit(place, work)
            async with self._heavy_turn(self._heavy_writes, place, work) as metered:
                return await threads.write(self.engine, self.writer, place, metered)
        finally:
            self._writing.remove(done)
            done.set_result(None)

    async def execute(self, home: int, statements: Callable[[Batch], T]) -> T:
        """One step of a long change: a few statements on one home, between others' commands."""

        def run(batch: Batch) -> T:
            result = statements(batch)
            batch.forget(home)
            return result

        return await self.writer.execute(home, run)

    async def read(self, place: Place, work: Callable[[Ledger], T]) -> T:
        """Run `work` beside the writer, waiting for no lock. Its changes are dropped."""

        def look(connection: Connection) -> T:
            begin_reading(connection)
            ledger = Ledger(read_for(Batch(connection, on_loop=True), [place]), place)
            return ledger.allowance.enforce(work, ledger)

        if not self._is_heavy(place.home):
            with OrdinaryCommand(), _reading(), suppress(TooHeavy):
                async with self.engine.connect() as connection:
                    return await connection.run_sync(look)
        async with self._heavy_turn(self._heavy_reads, place, work) as metered:
            return await threads.read(self.engine, place, metered)

    async def short_read(self, place: Place, work: Callable[[Ledger], T]) -> T:
        """Like `long_read`, but ends in `TooHeavy` unless it is over in a moment."""
        async with self._heavy_reads.turn(place.home):
            with _reading():
                return await threads.read(self.engine, place, work, _SHORT_READ)

    async def long_read(self, place: Place, work: Callable[[Ledger], T]) -> T:
        """Read any amount, in a thread. The caller sees to it that few run at once."""
        with _reading():
            return await threads.read(self.engine, place, work)

    async def in_slices(self, work: Callable[[Batch, Commit], T]) -> T:
        """A long change, in a thread. `work` reads from a batch, and commits small steps."""
        async with self._long_changes:
            with _reading():
                return await threads.in_slices(self.engine, self.execute, work)

    def _is_heavy(self, home: int) -> bool:
        return home in self._heavy or home in self._heavy_writes.waiting

    @asynccontextmanager
    async def _heavy_turn(
        self, queue: FairQueue, place: Place, work: Callable[[Ledger], T]
    ) -> AsyncIterator[Callable[[Ledger], T]]:
        """Wait for the home's turn at a thread. Yields `work`, held to a command's allowance."""
        efforts = []

        def metered(ledger: Ledger) -> T:
            try:
                return ledger.allowance.enforce(work, ledger)
            finally:
                efforts.append(max(ledger.allowance.effort, ledger.batch.fetched.total()))

        limits.up_to(
            queue.waiting[place.home] + 1,
            limits.WAITING,
            "The limit is {limit} commands waiting in one server; try again in a moment.",
        )
        try:
            async with queue.turn(place.home):
                with _reading():
                    yield metered
        finally:
            if max(efforts, default=0) > WRITER_SHARE:
                self._heavy[place.home] = True

    async def _prepare(self) -> None:
        if file := sqlite_file(self.url):
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            shared = self._held.enter_context(presence.share_file(file))
            sqlite_files.require_sound(file)
            async with self.writer.engine.connect() as connection:
                await connection.run_sync(
                    upgrade, require_alone=lambda _: presence.require_alone_in_file(shared)
                )
                await use_log(connection)
        else:
            # With no share of the lock yet, processes that start together do not bar each other.
            async with self.engine.connect() as connection:
                await connection.run_sync(upgrade, require_alone=presence.require_alone_on_server)
            presence.share_server(self.writer.engine)
            async with self.writer.engine.connect():
                pass
        await self.writer.scrubber.settle(idle=True)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except TROUBLE as error:
        raise for_players(error, "reading") from None
