"""Clearing up after long jobs takes all that it should, and nothing else."""

from pathlib import Path

from data.formats import parts
from data.store import long_changes
from tests.direct import ANN, REF, text


async def test_what_a_deleted_campaign_held_leaves_the_file_with_an_erasure(direct, database):
    await direct.run(ANN, "/note vowtothemoon")
    await direct.delete()
    await direct.erase(ANN)
    files = Path(database).parent.glob("rushlight.db*")
    assert [file.name for file in files if b"vowtothemoon" in file.read_bytes()] == []


async def test_tidying_up_spares_an_import_that_has_just_been_finished(direct, monkeypatch):
    monkeypatch.setattr(parts, "_UNPACKED", 100)
    await direct.give(ANN, "Maud")
    await direct.run(REF, "/campaign new name:Second")
    await direct.give(ANN, "Osk")
    *early, last = await direct.export()
    await direct.take_in(*early)
    wipe = long_changes.wipe

    async def late(*arguments):
        assert "now plays" in text(await direct.take_in(last))
        await wipe(*arguments)

    monkeypatch.setattr(long_changes, "IMPORT_HOURS", 0)
    monkeypatch.setattr(long_changes, "wipe", late)
    await long_changes.catch_up(direct.store)
    assert "Osk" in str(await direct.records())


async def test_tidying_up_does_not_repeat_an_erasure_that_has_just_ended(direct, monkeypatch):
    await direct.store.execute(-ANN, lambda batch: long_changes.note(batch, -ANN, 0, "erase"))
    resume = long_changes.erase

    async def late(*arguments, **options):
        await resume(direct.store, ANN)
        await direct.give(ANN, "Maud")
        await resume(*arguments, **options)

    await direct.give(ANN, "Osk")
    monkeypatch.setattr(long_changes, "erase", late)
    await long_changes.catch_up(direct.store)
    assert "Maud" in str(await direct.records())
