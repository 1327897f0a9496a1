"""One process at a time writes to a SQLite file, or checkpoints its log.

SQLite's own lock lets one connection commit while another checkpoints. Before 3.51.3, that can
corrupt the file (sqlite.org/wal.html#walresetbug). A checkpoint runs inside the call that commits,
so a lock that is held for as long as the writer's connection is in use covers both.
"""

import asyncio
import sqlite3
import time
from pathlib import Path
from typing import Any

from sqlalchemy import event
from sqlalchemy.ext.asyncio import AsyncEngine

from data.store import presence

_RETRY = 0.002  # seconds


def install(writer: AsyncEngine, file: Path, patience: float) -> None:
    """From now on, each use of this engine's connection first waits for the lock."""

    @event.listens_for(writer.sync_engine, "checkout")
    def acquire(connection: Any, record: Any, _: object) -> None:
        if "lock" not in record.info:
            record.info["lock"] = presence.open_lock_file(file)
            record.info["lock"].execute("PRAGMA journal_mode=MEMORY")  # works on a full disk too
        deadline = time.monotonic() + patience
        while True:
            try:
                # This excludes other writers, and not the shared locks of `presence`.
                record.info["lock"].execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            connection.run_async(lambda _: asyncio.sleep(_RETRY))

    @event.listens_for(writer.sync_engine, "checkin")
    def release(_: object, record: Any) -> None:
        if lock := record.info.get("lock"):
            lock.rollback()

    @event.listens_for(writer.sync_engine, "close")
    def close(_: object, record: Any) -> None:
        if lock := record.info.pop("lock", None):
            lock.close()
