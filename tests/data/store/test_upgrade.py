"""Opening a database: creating it, migrating it, and refusing one that cannot be trusted."""

import asyncio
import shutil
import sqlite3
import sys
from contextlib import aclosing, closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from data.store import backups, upgrade
from data.store.engines import begin, database_url, make_engine
from data.store.schema import metadata
from data.store.store import Store
from rules.refusal import Refusal
from tests.stored import HERE, contents, earn, purse, sql


async def play(database):
    """Open, earn a coin and close. Returns the purse."""
    async with aclosing(await Store.open(str(database))) as store:
        await store.write(HERE, earn())
        return await purse(store)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Become a later Rushlight, whose one new migration has these lines."""
    folder, newest = tmp_path / "migrations", upgrade.NEWEST
    shutil.copytree(upgrade.MIGRATIONS, folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def release(*lines):
        head = "import sqlalchemy as sa\nfrom alembic import op\n"
        head += f"revision, down_revision = '9000', '{newest}'\ndef upgrade():"
        (folder / "versions/v9000.py").write_text("\n    ".join([head, *lines]))
        monkeypatch.setattr(upgrade, "MIGRATIONS", str(folder))
        monkeypatch.setattr(upgrade, "NEWEST", "9000")

    return release


async def test_the_migrations_build_the_schema(any_database):
    def differences(connection):
        begin(connection)
        upgrade.migrate(connection, "head")
        return compare_metadata(MigrationContext.configure(connection), metadata)

    engine = make_engine(database_url(any_database))
    async with engine.connect() as connection:
        assert await connection.run_sync(differences) == []
    await engine.dispose()
    assert ScriptDirectory(upgrade.MIGRATIONS).get_current_head() == upgrade.NEWEST


async def test_several_may_create_it_at_once(any_database):
    await asyncio.gather(*(play(any_database) for _ in range(4)))
    assert await play(any_database) == 5


async def test_a_migration_that_fails_halfway_leaves_nothing(any_database, release):
    await play(any_database)
    before = await contents(any_database)
    start = "op.create_table('added', sa.Column('id', sa.Integer))"
    release(start, "op.execute('DELETE FROM records')", "op.execute('SELECT nothing FROM nowhere')")
    with pytest.raises(Refusal, match="could not be upgraded and is unchanged"):
        await play(any_database)
    assert await contents(any_database) == before
    release(start)
    assert await play(any_database) == 2


async def test_it_is_not_upgraded_under_an_older_rushlight(any_database, release, tmp_path):
    async with aclosing(await Store.open(any_database)) as older:
        await backups.back_up(any_database, copy := tmp_path / "copy.db")
        release("op.create_table('added', sa.Column('id', sa.Integer))")
        with pytest.raises(Refusal, match="another Rushlight has it open"):
            await play(any_database)
        await older.write(HERE, earn())
    assert await sql(any_database, "SELECT * FROM alembic_version") != [("9000",)]
    async with aclosing(await Store.open(any_database)):
        with pytest.raises(Refusal, match="stop it, then restore"):
            await backups.restore(any_database, copy)


async def test_several_may_upgrade_a_server_at_once(postgres_url, release):
    await play(postgres_url)
    release("op.create_table('added', sa.Column('id', sa.Integer))")
    await asyncio.gather(*(play(postgres_url) for _ in range(3)))
    assert await play(postgres_url) == 5


async def test_a_file_is_copied_before_it_is_migrated(database, release):
    await play(database)
    before = await contents(database)
    release("op.execute('DELETE FROM records')")
    assert await play(database) == 1
    assert await contents(f"{database}.before-9000") == before


FAMILY = (
    "CREATE TABLE parents (id INTEGER PRIMARY KEY, spare TEXT)",
    "CREATE TABLE children (parent INTEGER REFERENCES parents (id) ON DELETE CASCADE)",
    "INSERT INTO parents VALUES (1, '')",
    "INSERT INTO children VALUES (1)",
)


async def test_rebuilding_a_table_does_not_cascade(database, release):
    await play(database)
    await sql(database, *FAMILY)
    release("with op.batch_alter_table('parents', recreate='always') as t: t.drop_column('spare')")
    engine = make_engine(database_url(database))
    async with engine.connect() as connection:
        await connection.exec_driver_sql("PRAGMA foreign_keys=ON")  # as some builds start
        await connection.run_sync(upgrade.upgrade)
    await engine.dispose()
    assert await sql(database, "SELECT * FROM parents, children") == [(1, 1)]


async def test_a_migration_may_not_leave_orphans(database, release):
    await play(database)
    await sql(database, *FAMILY)
    release("op.execute('DELETE FROM parents')")
    with pytest.raises(Refusal, match="without their parents"):
        await play(database)
    assert await sql(database, "SELECT id FROM parents") == [(1,)]


async def test_a_newer_database_is_refused(any_database):
    await play(any_database)
    await sql(any_database, "UPDATE alembic_version SET version_num = '9999'")
    before = await contents(any_database)
    with pytest.raises(Refusal, match="newer Rushlight"):
        await play(any_database)
    assert await contents(any_database) == before


@pytest.mark.parametrize("table", ["recipes (name)", "alembic_version (version_num)"])
async def test_another_programs_file_is_left_untouched(database, table):
    await sql(database, f"CREATE TABLE {table}")
    before = Path(database).read_bytes()
    with pytest.raises(Refusal, match="another program's"):
        await play(database)
    assert Path(database).read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda sound: b"Not a database at all, though long enough to have been one.\n" * 99,
        lambda sound: sound[: len(sound) // 2],
        lambda sound: sound[:-4096] + b"\xff" * 4096,
        lambda sound: bytes(100) + sound[100:],
    ],
    ids=["text", "cut short", "one page", "header"],
)
async def test_a_damaged_file_is_refused_and_left_untouched(database, damage):
    await play(database)
    file = Path(database)
    file.write_bytes(damaged := damage(file.read_bytes()))
    with pytest.raises(Refusal, match=r"damaged.*rushlight restore"):
        await play(database)
    assert file.read_bytes() == damaged


async def test_a_damaged_files_log_is_not_folded_into_it(database, tmp_path):
    await play(database)
    with closing(sqlite3.connect(database, isolation_level=None)) as crashing:
        crashing.execute("DELETE FROM records")
        left = {end: Path(database + end).read_bytes() for end in ("", "-wal")}
    left[""] = left[""][:-4096] + b"\xff" * 4096
    for end, content in left.items():
        (tmp_path / f"crashed.db{end}").write_bytes(content)
    with pytest.raises(Refusal, match="damaged"):
        await play(tmp_path / "crashed.db")
    assert {end: (tmp_path / f"crashed.db{end}").read_bytes() for end in left} == left


async def test_any_folder_name_will_do(tmp_path):
    file = tmp_path / "Zoë's 100% #1 game?" / "deeper" / "a b.db"
    assert [await play(file), await play(file)] == [1, 2]


async def test_a_url_as_hosts_hand_it_out(postgres_url):
    assert await play(postgres_url.replace("postgresql:", "postgres:") + "&sslmode=disable") == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda url: url.replace("/rushlight", "/missing"),
        lambda url: url.replace("host:", "nobody:"),
        lambda url: url + "/missing",
        lambda url: url + "&channel_binding=require",
        lambda url: url + "&sslmode=sometimes",
        lambda url: url.replace("postgresql", "mysql"),
    ],
    ids=["database", "user", "socket", "unknown option", "bad option", "kind"],
)
async def test_a_wrong_url_is_one_sentence_without_the_password(postgres_url, change):
    with pytest.raises(Refusal, match="DATABASE_URL") as refusal:
        await play(change(postgres_url))
    assert "a-secret-password" not in str(refusal.value)
    assert "\n" not in str(refusal.value)
