"""A half-written backup does not outlive the process that was writing it."""

import asyncio
import os
import signal
import sys
from pathlib import Path

import pytest

from bot.hosting.daily_backups import backing_up
from data.store import drafts
from data.store.backups import back_up

_STALLED_BACKUP = """
import asyncio, pathlib, sys
from data.store import backups, sqlite_files

sqlite_files.flush = lambda _: (print("written", flush=True), sys.stdin.read())
asyncio.run(backups.back_up(sys.argv[1], pathlib.Path(sys.argv[2])))
"""


async def emptied(folder, pattern="*"):
    async with asyncio.timeout(60):
        while [*folder.glob(pattern)]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def abandoned(folder):
    (draft := folder / "old.db.draft-abcd1234/draft.db").parent.mkdir(parents=True)
    draft.write_text("players' text")
    return draft.parent


@pytest.mark.skipif(os.name != "posix", reason="it sends a POSIX signal")
async def test_a_killed_backup_leaves_nothing(store, any_database, tmp_path):
    folder = tmp_path / "backups"
    backup = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", _STALLED_BACKUP, any_database, folder / "new.db"),
        cwd=Path(__file__).parents[3],
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        start_new_session=True,
    )
    assert await backup.stdout.readline() == b"written\n"
    drafts.remove_abandoned(folder)  # which spares one that is being written
    (draft,) = folder.glob("*/draft.db")
    assert draft.stat().st_size
    os.killpg(backup.pid, signal.SIGKILL)
    await backup.wait()
    await emptied(folder)


async def test_after_a_power_cut_the_next_backup_clears_up(sqlite, database, tmp_path):
    abandoned(folder := tmp_path / "backups")
    (folder / "novel.draft-chapters").mkdir()
    await back_up(database, folder / "new.db")
    assert {each.name for each in folder.iterdir()} == {"new.db", "novel.draft-chapters"}


async def test_and_so_does_the_next_start(tmp_path):
    left = abandoned(tmp_path), abandoned(tmp_path / "backups")
    async with backing_up(tmp_path / "rushlight.db", 0):
        for each in left:
            await emptied(each.parent, each.name)
    assert [each.name for each in tmp_path.rglob("*")] == ["backups"]


def test_a_draft_in_this_process_is_spared_too(tmp_path):
    with drafts.new(tmp_path / "a.db") as first, drafts.new(tmp_path / "b.db"):
        assert first.exists()
    assert not [*tmp_path.iterdir()]
