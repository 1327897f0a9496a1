"""A host moves a campaign from the shell."""

import asyncio
import errno
import sys
import tempfile
from contextlib import aclosing
from pathlib import Path

import pytest

from bot.cli import campaign_files
from bot.cli import main as shell
from data.store.store import Store
from tests.direct import ANN, REF, Direct, text


@pytest.fixture
def rushlight(database, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("DATABASE_URL", database)
    monkeypatch.setattr(campaign_files, "_FILE", 500)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rushlight", "campaign", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            monkeypatch.setattr("os.umask", lambda _: 0)  # or it would hold for later tests
            shell.main()
        return ended.value.code or capsys.readouterr().out

    return run


@pytest.fixture
def play(database):
    async def run(home, user, line):
        async with aclosing(await Store.open(database)) as store:
            return text(await Direct(store, home).run(user, line))

    return lambda *move: asyncio.run(run(*move))


def test_a_campaign_goes_to_another_server_and_writes_over_nothing(rushlight, play, tmp_path):
    for n in range(12):
        play(5, ANN, f"/note Line {n} of the tale")
    play(5, ANN, "/roll dice:d6 my own affair private:true")
    assert rushlight("list", 5) == "Main\n"
    assert "main-campaign-1-of-" in rushlight("export", 5, "--out", "out")
    assert "give --out an empty folder" in rushlight("export", 5, "--out", "out")
    files = sorted((tmp_path / "out").iterdir())
    assert "File 2 of that export is missing" in rushlight("import", 6, files[0], *files[2:])
    assert "Nothing is stored for server 6" in rushlight("list", 6)
    assert rushlight("import", 6, *files) == "Imported Main.\n"
    assert play(6, ANN, "/journal show") == play(5, ANN, "/journal show")
    assert "affair" not in play(6, REF, "/journal show")
    assert "Imported Main 2. A referee" in rushlight("import", 6, *files)
    assert "Main or Main 2" in rushlight("export", 6)
    assert "main-2-campaign" in rushlight("export", 6, "main 2")


def test_a_full_disk_is_named_and_no_part_is_left(rushlight, play, tmp_path, monkeypatch, caplog):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def room_for_one(path, *mode, opening=Path.open, **options):
        return full() if "-2-of-" in path.name else opening(path, *mode, **options)

    for n in range(25):
        play(5, ANN, f"/note Line {n} of the tale")
    monkeypatch.setattr(Path, "open", room_for_one)
    assert "(No space left on device); make room" in rushlight("export", 5, "--out", "out")
    assert not [*(tmp_path / "out").iterdir()]
    monkeypatch.setattr(tempfile.SpooledTemporaryFile, "write", full)
    assert "disk is too full" in rushlight("export", 5)
    for line in "/campaign export", "/privacy export", "/journal export":
        assert "disk is too full" in play(5, REF, line)
    assert "The temporary folder is full" in caplog.text


def test_a_wrong_file_is_named(rushlight, tmp_path):
    (tmp_path / "sheet.json").write_text('{"kind": "hero"}')
    assert "not a campaign" in rushlight("import", 5, "sheet.json")
    assert "nowhere.json cannot be read" in rushlight("import", 5, "nowhere.json")
