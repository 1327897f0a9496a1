"""Backups and restores, on each database and from one to the other."""

import asyncio
import sqlite3
from contextlib import aclosing, closing
from datetime import date
from pathlib import Path

import pytest

from data.store import daily, long_changes, presence, retention
from data.store.backups import Summary, back_up, examine, restore
from data.store.ledger import Place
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
    kept, _ = await restore(any_database, backup)
    assert (await contents(any_database), await contents(kept)) == (early, late)
    assert backup.read_bytes() == as_written


async def test_moving_to_postgresql_and_back(database, postgres_url, tmp_path):
    played = await fill(database, 2_100)
    await back_up(database, tmp_path / "there.db")
    assert await restore(postgres_url, tmp_path / "there.db") == (None, 0)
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
    kept, _ = await restore(database, backup)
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


ANN = Place(10, 11, 700_000_000_000_000_002)


async def play(database, place, note):
    async with aclosing(await Store.open(str(database))) as store:
        return await store.write(place, earn(note=note))


async def erase(database, user=ANN.user):
    async with aclosing(await Store.open(str(database))) as store:
        await long_changes.erase(store, user)


async def notes(database):
    return [text for (text,) in await sql(database, "SELECT text FROM journal ORDER BY id")]


async def test_a_restore_repeats_later_erasures_and_no_earlier_one(any_database, backup, tmp_path):
    await play(any_database, HERE, "Kept")
    await play(any_database, ANN, "Hushed")
    await back_up(any_database, backup)
    await erase(any_database)
    await play(any_database, ANN, "Back again")
    await back_up(any_database, later := tmp_path / "later.db")
    for _ in range(2):
        assert (await restore(any_database, backup)).erasures == 1
        assert await notes(any_database) == ["Kept"]
        assert str(ANN.user) not in str(await contents(any_database))
    assert (await restore(any_database, later)).erasures == 0
    assert await notes(any_database) == ["Kept", "Back again"]


@pytest.mark.parametrize("fate", ["damaged", "gone"])
async def test_a_lost_databases_erasures_are_known_from_its_backups(database, backup, fate):
    await play(database, HERE, "Kept")
    await play(database, ANN, "Hushed")
    await back_up(database, backup)
    await erase(database)
    daily.back_up(file := Path(database), date(2026, 1, 1), 7)
    file.write_bytes(b"wreck" * 1000) if fate == "damaged" else file.unlink()
    assert (await restore(database, backup)).erasures == 1
    assert await notes(database) == ["Kept"]
    assert b"Hushed" not in file.read_bytes()


async def test_an_erasure_after_an_upgrade_is_repeated_on_the_upgrades_copy(database):
    with closing(sqlite3.connect(database)) as old:
        old.executescript(
            Path(__file__).with_name("formats").joinpath("0004.sql").read_text("utf-8")
        )
    await erase(database, 2)
    erased = await contents(database)
    (before,) = Path(database).parent.glob("*.before-????")
    assert "Maud" in str(await contents(before))
    await restore(database, before)
    assert await contents(database) == erased


async def test_play_after_an_erasure_survives_in_another_databases_backup(database, backup):
    await erase(database)
    await play(backup, ANN, "Elsewhere")
    await restore(database, backup)
    assert await notes(database) == ["Elsewhere"]
