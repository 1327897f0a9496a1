"""BACKUPS_KEPT: one backup a day, so many kept, and play goes on."""

import asyncio
import os
import shutil
import threading
from datetime import UTC, date, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.hosting import daily_backups
from data.store import daily, sqlite_files
from data.store.backups import restore
from rules.refusal import Refusal
from tests.stored import entries


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def days(file):
    return [int(each.name[-2:]) for each in sqlite_files.dailies(file)]


@pytest.fixture
def file(game):
    return Path(game.database)


async def test_by_default_a_backup_is_made_that_restores(discord, process, tmp_path):
    ann = discord.server().member("Ann")
    async with process(BACKUPS_KEPT=0) as bot:
        await ann.run("/save luck:3")
    assert not (tmp_path / "backups").exists()
    async with process() as bot:
        await until(lambda: sqlite_files.dailies(bot.database))
        await ann.run("/save luck:3")
    (backup,) = (tmp_path / "backups").iterdir()
    assert backup.stat().st_mode & 0o077 == 0 or os.name != "posix"
    await restore(str(bot.database), backup)
    assert await entries(bot.database) == 1
    doctor = process()
    assert await (await doctor.spawn("doctor")).wait() == 0
    assert "Daily backups: 1 of 7" in doctor.output
    os.utime(backup, (0, 0))
    assert await (await doctor.spawn("doctor")).wait() == 1
    assert "over two days older" in doctor.output
    os.utime(bot.database, (0, 0))  # nobody has played since
    assert await (await doctor.spawn("doctor")).wait() == 0


async def test_postgresql_is_refused_rather_than_left_without(process, postgres_url):
    bot = await process(DATABASE_URL=postgres_url, BACKUPS_KEPT=7).spawn()
    assert await bot.wait() == 1
    assert bot.output.startswith("BACKUPS_KEPT works only with SQLite")


async def test_the_newest_are_kept_and_the_hosts_own_are_left(file):
    assert daily.back_up(file, date(2026, 1, 1), 3)
    assert not daily.back_up(file, date(2026, 1, 1), 3)
    others = "2020-01-01.db", "rushlight.db.daily-2020-01-01.mine", "other.db.daily-2020-01-01"
    for name in others:
        (sqlite_files.daily_folder(file) / name).touch()
    for day in 2, 3, 20, 21:
        daily.back_up(file, date(2026, 1, day), 3)
    assert days(file) == [3, 20, 21]
    daily.back_up(file, date(2026, 1, 4), 1)  # the clock was put right
    assert days(file) == [4]
    assert all((sqlite_files.daily_folder(file) / name).exists() for name in others)


def copies(file, day):
    """An upgrade's copy and a restore's, made on a day of January, and two of the host's own."""
    before = Path(f"{file}.before-0004")
    replaced = Path(f"{file}.replaced-202601{day:02}-235959+")
    ours = [before, replaced, Path(f"{replaced}-wal")]
    hosts = [Path(f"{before}.mine"), file.with_name("old.db")]
    for each in *ours, *hosts:
        each.touch()
        os.utime(each, (0, 0))
    os.utime(before, (0, datetime(2026, 1, day, tzinfo=UTC).timestamp()))
    return ours, hosts


@pytest.mark.parametrize(("kept", "last_day"), [(0, 8), (1, 8), (7, 8), (10, 11)])
async def test_the_copies_of_upgrades_and_restores_expire(file, kept, last_day):
    ours, hosts = copies(file, 2)
    for day, stay in (last_day, True), (last_day + 1, False):
        if kept:
            daily.back_up(file, date(2026, 1, day), kept)
        daily.expire(file, date(2026, 1, day), kept)
        assert [each.exists() for each in ours] == [stay] * 3
    assert all(each.exists() for each in hosts)


async def test_backups_expire_by_age_but_the_last_stays_while_none_can_be_made(file):
    for day in 1, 2, 3:
        daily.back_up(file, date(2026, 1, day), 7)
    daily.expire(file, date(2026, 1, 20), 7)
    assert days(file) == [3]
    daily.back_up(file, date(2026, 1, 20), 7)
    daily.expire(file, date(2026, 1, 20), 7)
    assert days(file) == [20]
    daily.expire(file, date(2026, 1, 27), 0)
    assert days(file) == []


def test_a_damaged_databases_last_copy_never_expires(tmp_path):
    (file := tmp_path / "wreck.db").write_bytes(b"wreck" * 1000)
    (before := tmp_path / "wreck.db.before-0004").touch()
    os.utime(before, (0, 0))
    daily.expire(file, date(2026, 1, 1), 0)
    assert before.exists()


async def test_the_bot_removes_an_old_upgrades_copy(file):
    ours, _ = copies(file, 1)
    async with daily_backups.backing_up(file, 7):
        await until(lambda: not any(each.exists() for each in ours))
    assert len(days(file)) == 1


async def test_erased_text_leaves_with_the_last_backup_from_before(file, ann):
    def holding():
        return [b"Hushed" in each.read_bytes() for each in sqlite_files.dailies(file)]

    await ann.run("/character new name:Hushed random:true")
    daily.back_up(file, date(2026, 1, 1), 2)
    await ann.press(await ann.run("/privacy erase"), "Erase my data")
    daily.back_up(file, date(2026, 1, 2), 2)
    assert holding() == [True, False]
    daily.back_up(file, date(2026, 1, 3), 2)
    assert holding() == [False, False]


@pytest.mark.parametrize("fault", ["fill the disk", "damaged"])
async def test_a_failure_removes_no_older_backup(file, tmp_path, monkeypatch, fault):
    sqlite_files.copy(file, file := tmp_path / "[copy].db")
    daily.back_up(file, date(2026, 1, 1), 1)
    if fault == "damaged":
        file.write_bytes(b"wreck" * 1000)
    else:
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1000))
    with pytest.raises(Refusal, match=fault):
        daily.back_up(file, date(2026, 1, 2), 1)
    assert days(file) == [1]


async def test_a_failure_is_logged_and_tried_again(file, monkeypatch, caplog):
    monkeypatch.setattr(daily_backups, "_ROUND", 0.01)
    sqlite_files.daily_folder(file).touch()
    async with daily_backups.backing_up(file, 1):
        await until(lambda: "The daily backup failed" in caplog.text)
        sqlite_files.daily_folder(file).unlink()
        await until(lambda: sqlite_files.dailies(file))
    caplog.clear()


async def test_play_goes_on_in_the_middle_of_a_backup(file, ann, monkeypatch):
    reading, midway, go_on = sqlite_files.reading, threading.Event(), threading.Event()

    def pause():
        if any(
            draft.stat().st_size for draft in sqlite_files.daily_folder(file).glob("*/draft.db*")
        ):
            midway.set()
            go_on.wait(60)

    def slowly(path):
        connection = reading(path)
        connection.thing.set_progress_handler(pause, 1)
        return connection

    await ann.run("/save luck:3")
    monkeypatch.setattr(sqlite_files, "reading", slowly)
    async with daily_backups.backing_up(file, 1):
        await until(midway.is_set)
        assert not (await ann.run("/save luck:3")).private
        assert not sqlite_files.dailies(file)
        go_on.set()
        await until(lambda: sqlite_files.dailies(file))
    assert (await entries(sqlite_files.dailies(file)[0]), await entries(file)) == (1, 2)
