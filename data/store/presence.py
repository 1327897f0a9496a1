"""Keeping a restore or an upgrade away from a database that Rushlight has open.

Every process holds a shared lock, and those two need it alone. The locks are the
databases' own, so they work on every system and end with their process, however it ends.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, event
from sqlalchemy.ext.asyncio import AsyncEngine

from rules.refusal import Refusal

_KEY = "1919251304, 1"  # a two-number key, so that it cannot clash with a home's lock
_RUNNING = "Rushlight is running on this database; stop it, then restore."
_OLDER = "The database needs upgrading, but another Rushlight has it open; stop that one first."
_SHARE = "BEGIN; SELECT count(*) FROM sqlite_master"


def share_file(file: Path) -> closing[sqlite3.Connection]:
    return _lock_file(
        file, _SHARE, "The database is being restored; try again when that has finished."
    )


def require_alone_in_file(shared: sqlite3.Connection) -> None:
    """Before an upgrade, given what `share_file` holds."""
    shared.rollback()
    _lock(shared, f"BEGIN EXCLUSIVE; ROLLBACK; {_SHARE}", _OLDER)


def claim_file(file: Path) -> closing[sqlite3.Connection]:
    return _lock_file(file, "BEGIN EXCLUSIVE", _RUNNING)


def share_server(engine: AsyncEngine) -> None:
    @event.listens_for(engine.sync_engine, "connect")
    def hold(connection: Any, _: object) -> None:
        connection.run_async(lambda raw: raw.execute(f"SELECT pg_advisory_lock_shared({_KEY})"))


def claim_server(connection: Connection, if_taken: str = _RUNNING) -> None:
    """Hold the lock until this transaction ends."""
    if not connection.exec_driver_sql(f"SELECT pg_try_advisory_xact_lock({_KEY})").scalar():
        raise Refusal(if_taken)


def require_alone_on_server(connection: Connection) -> None:
    """Before an upgrade."""
    claim_server(connection, _OLDER)


def open_lock_file(file: Path) -> sqlite3.Connection:
    """An empty database that is only ever locked, as the real one may be missing or damaged."""
    return sqlite3.connect(f"{file.resolve()}-lock", timeout=0, isolation_level=None)


def _lock_file(file: Path, statements: str, if_taken: str) -> closing[sqlite3.Connection]:
    connection = open_lock_file(file)
    _lock(connection, statements, if_taken)
    return closing(connection)


def _lock(connection: sqlite3.Connection, statements: str, if_taken: str) -> None:
    try:
        connection.executescript(statements)
    except sqlite3.Error as error:
        connection.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise Refusal(if_taken) from None
        raise
