"""BACKUPS_KEPT: one backup a day, so many kept, and play goes on."""

import asyncio
import os
import shutil
import threading
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot import daily_backups
from data.store import daily, sqlite_files
from data.store.backups import restore
from rules.refusal import Refusal
from tests.stored import entries


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def days(file):
    return [int(each.name[-2:]) for each in daily.made(file)]


@pytest.fixture
def file(game):
    return Path(game.database)


async def test_one_setting_makes_a_backup_that_restores(discord, process, tmp_path):
    ann = discord.server().member("Ann")
    async with process() as bot:
        await ann.run("/save luck:3")
    assert not (tmp_path / "backups").exists()
    async with process(BACKUPS_KEPT=2) as bot:
        await until(lambda: "Backed up to" in bot.output)
        await ann.run("/save luck:3")
    (backup,) = (tmp_path / "backups").iterdir()
    assert backup.stat().st_mode & 0o077 == 0 or os.name != "posix"
    await restore(str(bot.database), backup)
    assert await entries(bot.database) == 1
    doctor = process(BACKUPS_KEPT=2)
    assert await (await doctor.spawn("doctor")).wait() == 0
    assert "Daily backups: 1 of 2" in doctor.output
    os.utime(backup, (0, 0))
    assert await (await doctor.spawn("doctor")).wait() == 1
    assert "over two days old" in doctor.output


async def test_postgresql_is_refused_rather_than_left_without(process, postgres_url):
    bot = await process(DATABASE_URL=postgres_url, BACKUPS_KEPT=7).spawn()
    assert await bot.wait() == 1
    assert bot.output.startswith("BACKUPS_KEPT works only with SQLite")


async def test_the_newest_are_kept_and_the_hosts_own_are_left(file):
    assert daily.back_up(file, date(2026, 1, 1), 3)
    assert not daily.back_up(file, date(2026, 1, 1), 3)
    others = "2020-01-01.db", "rushlight.db.daily-2020-01-01.mine", "other.db.daily-2020-01-01"
    for name in others:
        (daily.folder_of(file) / name).touch()
    for day in 2, 3, 20, 21:
        daily.back_up(file, date(2026, 1, day), 3)
    assert days(file) == [3, 20, 21]
    daily.back_up(file, date(2026, 1, 4), 1)  # the clock was put right
    assert days(file) == [4]
    assert all((daily.folder_of(file) / name).exists() for name in others)


async def test_erased_text_leaves_with_the_last_backup_from_before(file, ann):
    def holding():
        return [b"Hushed" in each.read_bytes() for each in daily.made(file)]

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
    daily.folder_of(file).touch()
    async with daily_backups.backing_up(file, 1):
        await until(lambda: "The daily backup failed" in caplog.text)
        daily.folder_of(file).unlink()
        await until(lambda: daily.made(file))
    caplog.clear()


async def test_play_goes_on_in_the_middle_of_a_backup(file, ann, monkeypatch):
    reading, midway, go_on = sqlite_files._reading, threading.Event(), threading.Event()

    def pause():
        if any(draft.stat().st_size for draft in daily.folder_of(file).glob("*/draft.db*")):
            midway.set()
            go_on.wait(60)

    def slowly(path):
        connection = reading(path)
        connection.thing.set_progress_handler(pause, 1)
        return connection

    await ann.run("/save luck:3")
    monkeypatch.setattr(sqlite_files, "_reading", slowly)
    async with daily_backups.backing_up(file, 1):
        await until(midway.is_set)
        assert not (await ann.run("/save luck:3")).private
        assert not daily.made(file)
        go_on.set()
        await until(lambda: daily.made(file))
    assert (await entries(daily.made(file)[0]), await entries(file)) == (1, 2)
