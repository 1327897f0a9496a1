import asyncio
import sqlite3
import threading
from contextlib import aclosing, closing

import pytest
from sqlalchemy import event

from data.store import engines
from data.store.backups import examine
from data.store.engines import database_url, make_engine, use_log
from data.store.errors import TROUBLE
from data.store.store import Store
from rules.refusal import Refusal
from tests.direct import ANN, Direct
from tests.stored import HERE, contents, earn


async def test_turning_on_the_log_waits_for_another_starter(tmp_path):
    file = tmp_path / "new.db"
    engine = make_engine(database_url(str(file)))
    with closing(sqlite3.connect(file, isolation_level=None)) as other:
        other.execute("CREATE TABLE sample (x)")
        other.execute("BEGIN IMMEDIATE")
        asyncio.get_running_loop().call_later(0.3, other.execute, "COMMIT")
        async with engine.connect() as connection:
            await use_log(connection)
            mode = (await connection.exec_driver_sql("PRAGMA journal_mode")).scalar()
    await engine.dispose()
    assert mode == "wal"


async def test_a_file_that_cannot_be_opened_starts_no_thread(tmp_path, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    with pytest.raises(TROUBLE, match="unable to open"):
        await make_engine(database_url(str(tmp_path))).connect()


async def test_a_commit_is_flushed_through_a_macs_drive_cache(sqlite):
    async with sqlite.writer.engine.connect() as connection:
        assert (await connection.exec_driver_sql("PRAGMA fullfsync")).scalar() == 1


@pytest.mark.parametrize("check", [Store.open, examine])
async def test_too_old_a_sqlite_is_named(database, monkeypatch, check):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    with pytest.raises(Refusal, match=r"needs 3\.27 or later"):
        await check(database)


async def test_deleting_a_campaign_needs_no_sqlite_past_3_34(sqlite, database):
    direct, statements = Direct(sqlite), []
    engine = sqlite.writer.engine.sync_engine
    event.listen(engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    await direct.give(ANN, "Maud")
    await direct.delete()
    assert "Maud" not in str(await contents(database))
    assert any(each.startswith("UPDATE chores") for each in statements)
    assert not any("RETURNING" in each for each in statements)


async def test_nobody_commits_while_another_writer_checkpoints(sqlite, database, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT", 0.05)
    async with aclosing(await Store.open(database)) as second:
        # SQLite alone would allow it, as a checkpoint holds no write lock.
        async with sqlite.writer.engine.connect() as connection:
            await connection.exec_driver_sql("PRAGMA wal_checkpoint")
            with pytest.raises(Refusal, match="nothing changed"):
                await second.write(HERE, earn())
        assert await second.write(HERE, earn()) == 1
        assert await sqlite.write(HERE, earn()) == 2


async def test_two_writers_take_turns(sqlite, database):
    async def earning(store):
        return [await store.write(HERE, earn()) for _ in range(20)]

    async with aclosing(await Store.open(database)) as second:
        one, other = await asyncio.gather(earning(sqlite), earning(second))
    assert sorted(one + other) == list(range(1, 41))
