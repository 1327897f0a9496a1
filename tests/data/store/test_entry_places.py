"""Reading the journal by place, and what migration 0005 makes of older campaigns."""

import sqlite3
from contextlib import aclosing, closing
from pathlib import Path

import pytest
from sqlalchemy import MetaData, event

from data.records.entry import Entry
from data.store import journal
from data.store.engines import begin, database_url, make_engine
from data.store.store import Store
from data.store.upgrade import migrate
from tests.direct import ANN, Direct, text
from tests.stored import HERE, sql


async def test_each_place_is_one_walk_of_its_index(store, any_database):
    def fill(batch):
        for id in range(1, 2_000):  # a place that was once busy, and has long been quiet
            entry = Entry(id, 1, text="Said", place=5 if id < 1_000 else 6)
            batch.add_entry(entry.row(HERE.home, 1, None))

    def read(ledger):
        seen = []
        event.listen(ledger.batch.connection, "before_cursor_execute", lambda *a: seen.append(a))
        found = journal.visible_in(ledger, [0, 5], before=900, most=3)
        ((_, _, statement, parameters, *_),) = seen
        explain = "EXPLAIN QUERY PLAN" if any_database.startswith("sqlite") else "EXPLAIN"
        plan = ledger.batch.connection.exec_driver_sql(f"{explain} {statement}", parameters)
        steps = [row[-1] for row in plan if "journal" in row[-1]]
        return [each.id for each in found], [each for each in steps if "Key" not in each]

    await store.execute(HERE.home, fill)
    await sql(any_database, "ANALYZE")
    found, steps = await store.read(HERE, read)
    assert found == [899, 898, 897]
    assert len(steps) == 2, steps
    assert all("journal_places" in step and "Bitmap" not in step for step in steps), steps


async def test_a_save_in_a_new_place_costs_no_more_statements(sqlite):
    seen = []

    def trace(batch):
        driver = batch.connection.connection.dbapi_connection
        driver.run_async(lambda connection: connection.set_trace_callback(seen.append))

    async def cost(channel):
        seen.clear()
        await Direct(sqlite, channel=channel).run(ANN, "/save luck:3")
        return len(seen)

    await sqlite.execute(HERE.home, trace)
    await cost(1)
    assert await cost(1) == await cost(2) > 0


async def as_format_0004(file, database):
    """Unlike a restore, this leaves the upgrade to the database itself."""

    def copy(connection):
        begin(connection)
        migrate(connection, "0004")
        tables = MetaData()
        tables.reflect(connection, only=["records", "journal"])
        with closing(sqlite3.connect(file)) as old:
            old.row_factory = sqlite3.Row
            for name, table in tables.tables.items():
                rows = old.execute(f"SELECT * FROM {name}")
                connection.execute(table.insert(), [dict(row) for row in rows])
        connection.commit()

    engine = make_engine(database_url(database))
    async with engine.connect() as connection:
        await connection.run_sync(copy)
    await engine.dispose()


UNNAMED = """UPDATE records SET body = replace(body, '"referees":[1]', '"referees":[]');"""
UNSTORED = "DELETE FROM records WHERE kind = 'campaign';"
NO_RECORDS = "DELETE FROM records WHERE kind IN ('npc', 'location');"
ONLY_BLIND = "UPDATE journal SET text = 'Ann rolls blind' WHERE secret <> '';"


@pytest.mark.parametrize(
    ("change", "waits"),
    [
        (UNNAMED + ONLY_BLIND, True),
        (UNSTORED + NO_RECORDS, True),
        (UNSTORED + NO_RECORDS + ONLY_BLIND, False),
    ],
    ids=["secret records", "secret entries", "no secrets"],
)
async def test_older_secrets_wait_for_a_referee(any_database, tmp_path, change, waits):
    dump = (Path(__file__).with_name("formats") / "0004.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(dump + change)
    await as_format_0004(tmp_path / "old.db", any_database)
    async with aclosing(await Store.open(any_database)) as store:
        server = Direct(store, 1000)
        server.managers = {ANN}
        assert ("Only a referee" in text(await server.run(ANN, "/npc list"))) == waits
        assert "Zoë owes us a boat" in text(await server.run(ANN, "/journal show"))
        assert "Only a referee" in text(await server.run(1, "/npc list"))
        server.managers.add(1)  # who prepared the secrets
        assert ("Redcap" in text(await server.run(1, "/npc list"))) == (
            change != UNNAMED + ONLY_BLIND
        )
        await server.erase(1)
        assert ("Only a referee" in text(await server.run(1, "/npc list"))) == waits
        await server.run(ANN, "/campaign referee")
        assert "Redcap" in text(await server.run(ANN, "/npc list"))
