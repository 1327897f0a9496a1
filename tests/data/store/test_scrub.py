"""Erased text leaves the bytes of a well-used SQLite file and its log."""

import asyncio
import logging
import sqlite3
import subprocess
import sys
from contextlib import aclosing, closing

import pytest
from sqlalchemy import delete

from data.store import engines, scrub
from data.store.schema import journal
from data.store.store import Store
from tests.stored import HERE, earn, entries


async def use_well(store):
    notes = [f"{word} " * (n % 90 + 1) for n in range(200) for word in ("ALPHA", "BRAVO", "KEPT")]
    await asyncio.gather(*(store.write(HERE, earn(note=note)) for note in notes))


def erase(store, word):
    def statements(batch):
        batch.execute(delete(journal).where(journal.c.text.startswith(word)))
        batch.erased = True

    return store.write(HERE, lambda ledger: ledger.sweep(statements))


@pytest.fixture
def on_disk(tmp_path):
    """The words in the folder's bytes. Reading them in this process would drop SQLite's locks."""
    script = (
        "import pathlib; found = b''.join(f.read_bytes() for f in pathlib.Path().glob('*.db*'));"
        "print(*(w for w in ('ALPHA', 'BRAVO', 'KEPT') if w.encode() in found))"
    )
    command = [sys.executable, "-c", script]
    return lambda: subprocess.check_output(command, cwd=tmp_path, text=True).split()


async def test_it_is_gone_when_the_erasure_returns(sqlite, database, on_disk):
    await use_well(sqlite)
    await erase(sqlite, "ALPHA")
    assert on_disk() == ["BRAVO", "KEPT"]
    assert await entries(database) == 400


async def test_a_slow_rewrite_rests_and_is_made_up_at_the_stop(database, on_disk, monkeypatch):
    monkeypatch.setattr(scrub, "BRIEF", 0)
    monkeypatch.setattr(scrub, "REST", 10**6)
    async with aclosing(await Store.open(database)) as store:
        await use_well(store)
        await erase(store, "ALPHA")
        await erase(store, "BRAVO")
        assert on_disk() == ["BRAVO", "KEPT"]
    assert on_disk() == ["KEPT"]


async def test_a_rewrite_that_a_reader_held_up_is_made_up_at_the_next_start(
    database, on_disk, monkeypatch, caplog
):
    monkeypatch.setattr(engines, "LOCK_WAIT", 0.05)
    with closing(sqlite3.connect(database, isolation_level=None)) as reader:
        async with aclosing(await Store.open(database)) as store:
            await use_well(store)
            reader.executescript("BEGIN; SELECT count(*) FROM journal")
            await erase(store, "ALPHA")
        assert "still in the database file" in caplog.text
        reader.execute("COMMIT")
        assert "ALPHA" in on_disk()
        async with aclosing(await Store.open(database)):
            assert on_disk() == ["BRAVO", "KEPT"]


async def test_a_large_file_waits_for_quiet_and_gives_way_to_a_command(
    database, on_disk, monkeypatch, caplog
):
    caplog.set_level(logging.INFO)
    monkeypatch.setattr(scrub, "SMALL", 0)
    monkeypatch.setattr(scrub, "QUIET", 0.05)
    rewrite, results = scrub._rewrite, []
    async with aclosing(await Store.open(database)) as store:

        def interrupted_once(connection):
            if not results:
                results.append(store.writer.submit(HERE, earn()))
            rewrite(connection)
            results.append("rewritten")

        monkeypatch.setattr(scrub, "_rewrite", interrupted_once)
        await use_well(store)
        await erase(store, "ALPHA")
        assert (store.writer.scrubber.due, "without a command" in caplog.text) == (True, True)
        await store.writer.scrubber._later
        assert (await results[0], results[1:]) == (601, ["rewritten"])
        assert (store.writer.scrubber.due, on_disk()) == (False, ["BRAVO", "KEPT"])
    assert "still in the database file" not in caplog.text


async def test_a_bot_that_is_never_quiet_rewrites_in_the_end(sqlite, on_disk, monkeypatch):
    monkeypatch.setattr(scrub, "SMALL", 0)
    monkeypatch.setattr(scrub, "LATEST", 0.05)
    await use_well(sqlite)
    await erase(sqlite, "ALPHA")
    assert sqlite.writer.scrubber.due
    async with asyncio.timeout(30):
        while sqlite.writer.scrubber.due:
            await sqlite.write(HERE, earn())
    assert on_disk() == ["BRAVO", "KEPT"]
