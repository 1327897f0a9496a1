"""Getting erased text out of a SQLite file's free pages and its log.

Only rewriting the whole file does it, and no command is stored meanwhile. A small file is
rewritten at once. A large one waits for a quiet moment or a stop, and for a day at most.
"""

import asyncio
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncEngine

from data.store.engines import is_sqlite
from data.store.errors import TROUBLE, cause

log = logging.getLogger(__name__)

SMALL = 4 * 2**20  # bytes; a file of this size is rewritten before anyone notices
QUIET = 60  # seconds without a command
LATEST = 24 * 60 * 60  # seconds after which it stops waiting for quiet
BRIEF = 0.5  # seconds; after a rewrite this quick, the next may follow at once
REST = 100  # after a slower one, the next waits this many times as long as it took
RETRY = 600  # seconds after one that failed
_FOR_READERS = 200  # milliseconds that emptying the log waits for them


def note_due(connection: Connection) -> None:
    """Mark the file in the erasure's own transaction, so that the mark outlives a crash."""
    if is_sqlite(connection):
        connection.exec_driver_sql("PRAGMA user_version=1")


class Scrubber:
    def __init__(self, writer: AsyncEngine) -> None:
        self._writer = writer
        self._not_before = 0.0
        self._last_command = time.monotonic()
        self._later: asyncio.Task[None] | None = None
        self._closing = asyncio.Event()
        self._wanted = False  # a command has come since the rewrite began

    @property
    def due(self) -> bool:
        """Whether erased text is still in the file."""
        return self._later is not None

    async def settle(self, idle: bool = False) -> None:
        """Rewrite the file if that is due: now, if it is small or nobody is served, or later."""
        if self._later or self._writer.dialect.name != "sqlite":
            return
        size = Path(self._writer.url.database or "").stat().st_size
        at_once = (idle or size <= SMALL) and time.monotonic() >= self._not_before
        if not (at_once and await self._scrub(yielding=False)):
            log.info(
                "Erased text stays in the database file's free space until %d s pass without a "
                "command, or I stop, and for a day at most.",
                QUIET,
            )
            self._later = asyncio.create_task(self._when_quiet())

    def give_way(self) -> None:
        """A command has come. A rewrite that was waiting for quiet stops, and starts over later."""
        self._last_command = time.monotonic()
        self._wanted = True

    async def close(self) -> None:
        self._closing.set()
        if self._later:
            await self._later

    async def _when_quiet(self) -> None:
        deadline = time.monotonic() + LATEST
        while not self._closing.is_set():
            quiet = min(self._last_command + QUIET, deadline)
            wait = max(self._not_before, quiet) - time.monotonic()
            if wait > 0:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._closing.wait(), wait)
            elif await self._scrub(yielding=time.monotonic() < deadline):
                break
        else:
            await self._scrub(yielding=False)
        self._later = None

    async def _scrub(self, yielding: bool) -> bool:
        began, self._wanted = time.monotonic(), False
        try:
            async with self._writer.connect() as connection:
                if not (await connection.exec_driver_sql("PRAGMA user_version")).scalar():
                    return True
                driver: Any = (await connection.get_raw_connection()).driver_connection
                await driver.set_progress_handler(lambda: yielding and self._wanted, 1_000)
                try:
                    await connection.run_sync(_rewrite)
                finally:
                    await driver.set_progress_handler(None, 0)
        except TROUBLE as error:
            if not (yielding and self._wanted):
                why = cause(error)
                log.error("Erased text is still in the database file (%s); I will retry.", why)
                self._not_before = time.monotonic() + RETRY
            return False
        took = time.monotonic() - began
        self._not_before = time.monotonic() + took * REST if took > BRIEF else 0
        log.info("The database file is rewritten, and holds no erased text.")
        return True


def _rewrite(connection: Connection) -> None:
    connection.exec_driver_sql("VACUUM")
    patience = connection.exec_driver_sql("PRAGMA busy_timeout").scalar()
    connection.exec_driver_sql(f"PRAGMA busy_timeout={_FOR_READERS}")
    try:
        # A checkpoint that a reader held up says so in its result and raises nothing.
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            raise TimeoutError("something is reading it")
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={patience}")
    connection.exec_driver_sql("PRAGMA user_version=0")
