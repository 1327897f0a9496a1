"""A database that takes no writes is reported, for `rushlight health`."""

import asyncio
import sqlite3
from contextlib import aclosing, closing

from bot.hosting import database_watch, health
from bot.hosting.settings import Settings
from data.store import engines
from data.store.engines import database_url, make_engine
from data.store.store import Store
from tests.standin.process import LAUNCH

_IMPATIENT = f"""
import runpy
from bot.hosting import database_watch
database_watch._PAUSE, database_watch._PATIENCE = 0.05, 0.5
runpy.run_path({str(LAUNCH)!r}, run_name="__main__")
"""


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


async def test_rushlight_health_fails_while_the_database_is_locked(process, tmp_path):
    (launcher := tmp_path / "impatient.py").write_text(_IMPATIENT)
    bot = await process(launcher=launcher).start()
    report = tmp_path / health.file_for(Settings(bot.environment["DATABASE_URL"]))
    await until(lambda: health.read(report).healthy)
    with closing(sqlite3.connect(bot.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        await until(lambda: "locked" in health.read(report).sentence)
        asked = await process().spawn("health")
        assert (await asked.wait(), "locked" in asked.output) == (1, True)
    await until(lambda: health.read(report).healthy)


async def test_a_connection_that_the_server_has_closed_is_no_trouble(postgres, postgres_url):
    async with aclosing(await Store.open(postgres_url)) as store:
        await engines.try_writing(store.writer.engine)
        postgres.stop()
        postgres.start()
        await engines.try_writing(store.writer.engine)
