"""A database that takes no writes is reported, for `rushlight health`."""

import asyncio
from contextlib import aclosing

from bot import database_watch
from data.store import engines
from data.store.engines import database_url, make_engine
from data.store.store import Store


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_a_lock_is_reported_for_as_long_as_it_is_held(any_database, monkeypatch):
    monkeypatch.setattr(database_watch, "_PAUSE", 0.01)
    monkeypatch.setattr(database_watch, "_PATIENCE", 0.1)
    monkeypatch.setattr(engines, "LOCK_WAIT", 1)
    other = make_engine(database_url(any_database))
    lock = "BEGIN IMMEDIATE" if "sqlite" in any_database else "LOCK TABLE journal"
    async with (
        aclosing(await Store.open(any_database)) as store,
        database_watch.watching(store) as trouble,
    ):
        assert trouble() == ""
        async with other.connect() as connection:
            await connection.exec_driver_sql(lock)
            await until(lambda: "locked or silent" in trouble())
            await until(lambda: "cannot write" in trouble())
        await until(lambda: not trouble())
    await other.dispose()
