"""Connections, set up so that neither database loses a change quietly."""

import asyncio
import sqlite3
import time
from collections.abc import Awaitable, Callable
from functools import lru_cache
from importlib.util import find_spec
from operator import itemgetter
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Dialect, TextClause, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from data.store import write_lock
from data.store.errors import is_disconnect
from rules.refusal import Refusal

LOCK_WAIT = 30  # seconds to wait for another process's lock
_CONNECT_WAIT = 10
_OLDEST_SQLITE = 3, 27  # the first with VACUUM INTO, which makes backups
_LOG_KEPT = 16 * 2**20  # bytes; without a limit, a log never shrinks after one large change
_OPTIONS = {"ssl", "host", "port", "user", "password", "passfile"}
_DRIVERS = {
    "sqlite": "sqlite+aiosqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
}


def database_url(setting: str) -> URL:
    """The URL that DATABASE_URL means, with or without a driver in it, or as a plain path."""
    if "://" not in setting:
        return URL.create(_DRIVERS["sqlite"], database=str(Path(setting).expanduser()))
    try:
        url = make_url(setting)
        url = url.set(drivername=_DRIVERS[url.drivername.partition("+")[0].lower()])
    except (ArgumentError, KeyError, ValueError):
        raise Refusal(
            "DATABASE_URL cannot be read; write it as sqlite:///path/to/rushlight.db or "
            "postgresql://user:password@host/name."
        ) from None
    if url.get_backend_name() != "sqlite":
        # Hosts hand out URLs with libpq's name for this, which asyncpg does not take.
        query = {"ssl" if name == "sslmode" else name: value for name, value in url.query.items()}
        if query.keys() - _OPTIONS:
            raise Refusal("DATABASE_URL has an option I do not know; keep only sslmode and host.")
        return url.set(query=query)
    if not url.database or url.database == ":memory:":
        raise Refusal("DATABASE_URL names no file; write it as sqlite:///path/to/rushlight.db.")
    return url.set(database=str(Path(url.database).expanduser()))


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def describe(url: URL) -> str:
    """Its name for a host to read. Even the URL's query may hold a password."""
    if file := sqlite_file(url):
        return f"The SQLite file {file.resolve()}"
    return f"The PostgreSQL database {url.database or url.username}"


def require_driver(url: URL) -> None:
    if not sqlite_file(url) and not find_spec("asyncpg"):
        raise Refusal("PostgreSQL needs its driver; install Rushlight's “postgres” extra.")
    if sqlite_file(url) and sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise Refusal(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Rushlight needs "
            f"{'.'.join(map(str, _OLDEST_SQLITE))} or later; install a newer Python."
        )


def make_engine(url: URL, connections: int = 1, *, writer: bool = False) -> AsyncEngine:
    """An engine that starts no SQLite transaction by itself: see `begin`.

    Every command waits for the `writer`'s round trips, so its connection is neither tested before
    use (the writer reconnects instead) nor rolled back after a commit.
    """
    require_driver(url)
    common: dict[str, Any] = {
        "hide_parameters": True,
        "pool_size": connections,
        "max_overflow": 0,
        "pool_use_lifo": True,  # each connection keeps a cache, so reuse as few as possible
        "pool_timeout": None,
        "pool_reset_on_return": None if writer else "rollback",
    }
    if not sqlite_file(url):
        engine = create_async_engine(
            url, pool_pre_ping=not writer, connect_args={"timeout": _CONNECT_WAIT}, **common
        )
        event.listen(engine.sync_engine, "connect", _limit_lock_waits)
        return engine
    engine = create_async_engine(
        url, connect_args={"timeout": LOCK_WAIT, "isolation_level": None}, **common
    )

    @event.listens_for(engine.sync_engine, "do_connect")
    def try_first(*_: object) -> None:
        # After failing to open a file, aiosqlite's thread may outlive the loop, with a traceback.
        sqlite3.connect(url.database or "").close()

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        cursor = connection.cursor()
        cursor.execute("PRAGMA synchronous=FULL")
        cursor.execute("PRAGMA fullfsync=ON")  # or macOS leaves a commit in the drive's own cache
        cursor.execute(f"PRAGMA journal_size_limit={_LOG_KEPT}")
        cursor.close()

    return engine


def _limit_lock_waits(connection: Any, _: object) -> None:
    # As a statement, because PgBouncer refuses a client that asks for this at startup.
    connection.run_async(lambda raw: raw.execute(f"SET lock_timeout = '{LOCK_WAIT}s'"))


async def use_log(connection: AsyncConnection) -> None:
    """Turn on SQLite's write-ahead log, given the writer's connection."""
    write_lock.install(connection.engine, Path(connection.engine.url.database or ""), LOCK_WAIT)
    # Unlike other statements, this one fails at once if the database is locked.
    deadline = time.monotonic() + LOCK_WAIT
    while True:
        try:
            await connection.exec_driver_sql("PRAGMA journal_mode=WAL")
        except OperationalError as error:
            if "locked" not in str(error.orig) or time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.05)
        else:
            return


async def try_writing(writer: AsyncEngine, *, reconnect: bool = True) -> None:
    """Wait for the locks that a command needs, and change nothing."""
    try:
        async with writer.connect() as connection:
            for table in "records", "journal":
                await connection.exec_driver_sql(f"DELETE FROM {table} WHERE 1 = 0")
    except DBAPIError as error:
        if not (reconnect and is_disconnect(error)):
            raise
        await try_writing(writer, reconnect=False)  # as a command would


def is_sqlite(connection: Connection) -> bool:
    return connection.dialect.name == "sqlite"


def begin(connection: Connection, *homes: int) -> None:
    """Start writing, with the homes locked before anything is read from them."""
    if is_sqlite(connection):
        if not connection.in_transaction():
            connection.begin()  # or SQLAlchemy, having seen no statement, would commit nothing
        _directly(connection, lambda driver: driver.execute_fetchall("BEGIN IMMEDIATE"))
    else:
        lock(connection, *homes)


def lock(connection: Connection, *homes: int) -> None:
    """Keep other processes out of these homes until the commit. SQLite locks the whole file."""
    if not is_sqlite(connection):
        connection.exec_driver_sql(
            "SELECT pg_advisory_xact_lock(home) FROM unnest($1::bigint[]) AS home",
            (sorted(set(homes)),),
        )


def begin_reading(connection: Connection) -> None:
    """Start a consistent read that waits for no writer."""
    if is_sqlite(connection):
        connection.exec_driver_sql("BEGIN")
    else:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")


def data_version(connection: Connection) -> object:
    """A value that stays equal for as long as only this connection writes to the database."""
    if not is_sqlite(connection):
        return _server_version(connection)
    counter = _directly(connection, lambda driver: driver.execute_fetchall("PRAGMA data_version"))
    return connection.connection.driver_connection, counter


def _server_version(connection: Connection) -> object:
    """PostgreSQL numbers writing transactions, so a gap between ours means that another wrote.

    Ask after `begin`, in a statement of its own: a snapshot dates from its statement's start.
    """
    asked = "SELECT txid_current(), txid_current_snapshot()::text"
    own, snapshot = connection.exec_driver_sql(asked).one()
    last, version = connection.info.get("data_version", (None, None))
    if last != own - 1:
        version = object()
    # An earlier transaction that is still open will leave no gap when it commits.
    settled = snapshot == f"{own}:{own}:"
    connection.info["data_version"] = own if settled else None, version
    return version


def write_rows(connection: Connection, statement: TextClause, rows: list[dict[str, Any]]) -> None:
    if is_sqlite(connection):
        _directly(connection, lambda driver: driver.executemany(statement.text, rows))
    else:
        sql, in_order = _positional(statement, connection.dialect)
        connection.exec_driver_sql(sql, list(map(in_order, rows)))


@lru_cache
def _positional(statement: TextClause, dialect: Dialect) -> tuple[str, Callable[[Any], Any]]:
    """The SQL, and a getter of a row's values in order: quicker than SQLAlchemy's own loop."""
    compiled = statement.compile(dialect=dialect)
    return compiled.string, itemgetter(*compiled.positiontup or ())


def _directly(connection: Connection, call: Callable[[Any], Awaitable[Any]]) -> Any:
    """Call aiosqlite itself. That takes one trip to its thread, where a cursor takes three."""
    adapter: Any = connection.connection.dbapi_connection
    return adapter.run_async(call)
