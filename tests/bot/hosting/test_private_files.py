"""No other user of the machine can read what Rushlight writes."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from data.store import sqlite_files
from data.store.store import Store

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these are POSIX permissions")


def readable(folder):
    return [each.name for each in folder.rglob("*") if each.stat().st_mode & 0o077]


def test_all_that_the_shell_commands_write(tmp_path, request):
    def rushlight(*arguments, lines=b""):
        settings = {"DATABASE_URL": "a/b/rushlight.db", "PYTHONPATH": str(request.config.rootpath)}
        command = sys.executable, "-m", "bot", *arguments
        options = {"cwd": tmp_path, "env": os.environ | settings, "umask": 0o022}
        subprocess.run(command, input=lines, check=True, capture_output=True, **options)

    rushlight("play", lines=b"/note A vow\n/campaign export\n")
    rushlight("play")
    rushlight("campaign", "export", "0", "--out", "c/d")
    assert len([*tmp_path.rglob("*campaign.json")]) == 2
    assert sqlite_files.dailies(tmp_path / "a/b/rushlight.db")
    assert readable(tmp_path) == []


async def test_a_database_and_copies_that_an_older_release_left_readable(database, tmp_path):
    older = await Store.open(database)
    Path(f"{database}.before-0004").touch()
    Path(f"{database}.replaced-20260101-000000").touch()
    (tmp_path / "the host's own.db").touch()
    for file in tmp_path.iterdir():
        file.chmod(0o644)
    assert "rushlight.db-wal" in readable(tmp_path)
    await (await Store.open(database)).aclose()
    assert readable(tmp_path) == ["the host's own.db"]
    await older.aclose()
