import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from data.store.engines import database_url, make_engine, use_log
from data.store.errors import TROUBLE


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
