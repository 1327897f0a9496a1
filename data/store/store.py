"""The database as the rest of the program has it: open it, write, read, close it."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from typing import Self, TypeVar

from sqlalchemy import URL, Connection

from data.store import presence, sqlite_files
from data.store.batch import Batch
from data.store.engines import begin_reading, database_url, make_engine, sqlite_file, use_log
from data.store.errors import TROUBLE, for_players, refusing
from data.store.ledger import Ledger, Place
from data.store.upgrade import upgrade
from data.store.writer import AlreadyDone, Writer, read_for

__all__ = ["AlreadyDone", "Store"]

T = TypeVar("T")

_READERS = 4


class Store:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.engine = make_engine(url, _READERS)
        # With a connection of its own, the writer never queues behind long reads.
        self.writer = Writer(make_engine(url))
        self._held = AsyncExitStack()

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
            await self.writer.close()
            await self.engine.dispose()

    async def write(self, place: Place, work: Callable[[Ledger], T]) -> T:
        """Run `work` all or nothing, and return once what it did is committed.

        `work` may run more than once, so it must change nothing but its ledger. It runs in the
        writer's own task, which cancelling the caller does not interrupt.
        """
        return await self.writer.submit(place, work)

    async def read(self, place: Place, work: Callable[[Ledger], T]) -> T:
        """Run `work` beside the writer, waiting for no lock. Its changes are dropped."""

        def look(connection: Connection) -> T:
            begin_reading(connection)
            return work(Ledger(read_for(Batch(connection), [place]), place))

        try:
            async with self.engine.connect() as connection:
                return await connection.run_sync(look)
        except TROUBLE as error:
            raise for_players(error, "I could not read my database") from None

    async def _prepare(self) -> None:
        if file := sqlite_file(self.url):
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._held.enter_context(presence.share_file(file))
            sqlite_files.require_sound(file)
        else:
            presence.share_server(self.writer.engine)
        async with self.writer.engine.connect() as connection:
            await connection.run_sync(upgrade)
            if file:
                await use_log(connection)
        await self.writer.scrubber.settle()
