"""Getting erased text out of a SQLite file's free pages and its log.

Only rewriting the whole file does it, and no command is stored meanwhile. So that repeated
erasures cannot stall everyone, a large file rests between rewrites.
"""

import asyncio
import logging
import time
from contextlib import suppress

from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncEngine

from data.store.engines import is_sqlite
from data.store.errors import TROUBLE, cause

log = logging.getLogger(__name__)

BRIEF = 0.5  # seconds; a rewrite this quick needs no rest
REST = 100  # otherwise, how many times its own length it rests
RETRY = 600  # seconds after one that failed


def owe(connection: Connection) -> None:
    """Note the debt in the erasure's own transaction, so that it outlives a crash."""
    if is_sqlite(connection):
        connection.exec_driver_sql("PRAGMA user_version=1")


class Scrubber:
    def __init__(self, writer: AsyncEngine) -> None:
        self._writer = writer
        self._not_before = 0.0
        self._later: asyncio.Task[None] | None = None
        self._closing = asyncio.Event()

    async def settle(self) -> None:
        """Rewrite the file if that is owed: now, or when its rest is over."""
        if self._later or self._writer.dialect.name != "sqlite":
            return
        if time.monotonic() < self._not_before or not await self._scrub():
            self._later = asyncio.create_task(self._after_rest())

    async def close(self) -> None:
        self._closing.set()
        if self._later:
            await self._later

    async def _after_rest(self) -> None:
        done = False
        while not done:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), self._not_before - time.monotonic())
            done = await self._scrub() or self._closing.is_set()
        self._later = None

    async def _scrub(self) -> bool:
        began = time.monotonic()
        try:
            async with self._writer.connect() as connection:
                if not (await connection.exec_driver_sql("PRAGMA user_version")).scalar():
                    return True
                await connection.run_sync(_rewrite)
        except TROUBLE as error:
            log.error("Erased text is still in the database file (%s); I will retry.", cause(error))
            self._not_before = time.monotonic() + RETRY
            return False
        took = time.monotonic() - began
        self._not_before = time.monotonic() + took * REST if took > BRIEF else 0
        return True


def _rewrite(connection: Connection) -> None:
    connection.exec_driver_sql("VACUUM")
    # A checkpoint that a reader held up says so in its result and raises nothing.
    if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
        raise TimeoutError("another program is reading it")
    connection.exec_driver_sql("PRAGMA user_version=0")
