"""Backups and restores, on each database and from one to the other."""

import asyncio
from contextlib import aclosing
from pathlib import Path

import pytest

from data.store import presence, retention
from data.store.backups import Summary, back_up, examine, restore
from data.store.store import Store
from rules.refusal import Refusal
from tests.stored import HERE, contents, earn, entries, purse, sql


async def fill(database, coins):
    async with aclosing(await Store.open(str(database))) as store:
        jobs = (store.write(HERE, earn(note="Zoë 🕯")) for _ in range(coins))
        await asyncio.gather(*jobs, retention.note(store, 5, 1_000))
    return await contents(database)


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.db"


async def test_a_backup_is_one_moment_of_a_busy_database(store, any_database, tmp_path):
    async def keep_writing():
        while busy:
            confirmed.append(await store.write(HERE, earn()))

    busy, confirmed, floors = True, [await store.write(HERE, earn())], {}
    writing = asyncio.create_task(keep_writing())
    for number in range(5):
        floors[file := tmp_path / f"{number}.db"] = confirmed[-1]
        await back_up(any_database, file)
    busy = False
    await writing
    assert confirmed[-1] > 1
    for file, floor in floors.items():
        async with aclosing(await Store.open(str(file))) as copy:
            assert await purse(copy) == await entries(file) >= floor


async def test_a_restore_keeps_what_it_replaces(any_database, backup):
    early = await fill(any_database, 2)
    await back_up(any_database, backup)
    as_written = backup.read_bytes()
    late = await fill(any_database, 3)
    kept = await restore(any_database, backup)
    assert (await contents(any_database), await contents(kept)) == (early, late)
    assert backup.read_bytes() == as_written


async def test_moving_to_postgresql_and_back(database, postgres_url, tmp_path):
    played = await fill(database, 2_100)
    await back_up(database, tmp_path / "there.db")
    assert await restore(postgres_url, tmp_path / "there.db") is None
    assert await contents(postgres_url) == played
    await back_up(postgres_url, tmp_path / "back.db")
    await restore(str(tmp_path / "new/home.db"), tmp_path / "back.db")
    assert await contents(tmp_path / "new/home.db") == played
    async with aclosing(await Store.open(postgres_url)) as store:
        assert await store.write(HERE, earn()) == 2_101


async def test_a_restore_is_refused_while_the_database_is_open(store, any_database, backup):
    await back_up(any_database, backup)
    await store.write(HERE, earn())
    with pytest.raises(Refusal, match="running"):
        await restore(any_database, backup)
    assert await store.write(HERE, earn()) == 2


async def test_the_bot_does_not_start_during_a_restore(database):
    with presence.claim_file(Path(database)), pytest.raises(Refusal, match="being restored"):
        await Store.open(database)


async def test_a_restore_replaces_a_damaged_file_and_its_log(database, backup):
    played = await fill(backup, 2)
    Path(database).write_bytes(b"wreck")
    Path(f"{database}-wal").write_bytes(b"log")
    kept = await restore(database, backup)
    assert (kept.read_bytes(), Path(f"{kept}-wal").read_bytes()) == (b"wreck", b"log")
    assert await contents(database) == played


@pytest.mark.parametrize("fault", ["no file", "empty", "damaged", "newer", "another program"])
async def test_a_bad_backup_replaces_nothing(any_database, backup, tmp_path, fault):
    played = await fill(any_database, 1)
    if fault in ("damaged", "newer"):
        await back_up(any_database, backup)
    if fault == "empty":
        backup.touch()
    elif fault == "damaged":
        backup.write_bytes(backup.read_bytes()[:-4096])
    elif fault == "newer":
        await sql(backup, "UPDATE alembic_version SET version_num = '9999'")
    elif fault == "another program":
        await sql(backup, "CREATE TABLE recipes (name)")
    with pytest.raises(Refusal, match=fault):
        await restore(any_database, backup)
    assert await contents(any_database) == played
    assert not [*tmp_path.glob("*.draft-*"), *tmp_path.glob("*.replaced-*")]


async def test_a_restore_that_fails_halfway_leaves_the_server_as_it_was(postgres_url, backup):
    played = await fill(postgres_url, 1)
    await fill(backup, 2)
    await sql(postgres_url, "ALTER TABLE removals ADD CHECK (home <> 5) NOT VALID")
    with pytest.raises(Refusal, match="Nothing was restored"):
        await restore(postgres_url, backup)
    assert await contents(postgres_url) == played


async def test_a_backup_overwrites_nothing_and_invents_nothing(any_database, backup, tmp_path):
    with pytest.raises(Refusal, match="check DATABASE_URL"):
        await back_up(any_database, backup)
    assert not backup.exists()
    await fill(any_database, 1)
    backup.write_text("mine")
    with pytest.raises(Refusal, match="exists already"):
        await back_up(any_database, backup)
    assert backup.read_text() == "mine"
    with pytest.raises(Refusal, match="backup failed"):
        await back_up(any_database, backup / "inside-a-file.db")
    await back_up(any_database, tmp_path / "new folder/backup.db")
    assert await contents(tmp_path / "new folder/backup.db") == await contents(any_database)


async def test_examining_counts_and_creates_nothing(any_database):
    assert [await examine(any_database), await examine(any_database)] == [None, None]
    await fill(any_database, 3)
    assert await examine(any_database) == Summary(True, servers=1, records=1, entries=3)
