"""Any campaign goes out to files and comes back, and none is deleted before it has."""

import asyncio
import gzip
import json
import random
import re

import pytest
from msgspec.structs import replace

from cogs.campaigns.archive import take_in
from data.formats import parts
from data.records.base import new_id
from data.records.characters import Character
from data.records.entry import Entry
from data.records.referee import Npc
from data.store import imports, journal, long_changes
from data.store.batch import Shelf, Stored
from rules import limits
from rules.ozr.adventurer import Adventurer, Item
from rules.ozr.monsters import Monster
from tests.direct import ANN, BOB, REF, refused, text, upload
from tests.stored import contents, encoded, sql

FILE = 60_000  # bytes: Discord's limit, scaled down so that a test can pass it many times over


def noise(source, length):
    """Text that hardly packs, in the widest letters."""
    return "".join(chr(source.randrange(0x4E00, 0x9FA5)) for _ in range(length))


async def fill(direct, source, sheets=0, notes=0, npcs=0):
    """Sheets and notes at their limits, and short ones, put straight into the store."""

    def sheet():
        names = [noise(source, limits.NAME) for _ in range(source.choice([1, limits.ITEMS // 2]))]
        return Adventurer(name=noise(source, 9), items=tuple(map(Item, names)))

    records = [
        *(Character(id=new_id(), owner=n + 1, chosen=1, sheet=sheet()) for n in range(sheets)),
        *(Npc(id=new_id(), entry=Monster(f"Rat {n}")) for n in range(npcs)),
    ]
    texts = [noise(source, source.choice([5, limits.TEXT])) for _ in range(notes)]

    def statements(batch):
        for each in records:
            batch.write(
                Shelf(direct.home, 1, each.kind), each.id, Stored(each.owner, encoded(each))
            )
        for each in texts:
            batch.add_entry(Entry(new_id(), ANN, text=each).row(direct.home, 1, None))

    await direct.store.execute(direct.home, statements)
    await direct.run(ANN, "/note Last")
    return texts


async def everything(direct):
    told = await direct.look(lambda ledger: [e for e in journal.everything(ledger) if e.text])
    return await direct.records(), [replace(each, undoable=False) for each in told]


def unpacked(content):
    return gzip.decompress(content) if content[:1] == b"\x1f" else content


@pytest.fixture
def small(direct, monkeypatch, no_workers):
    monkeypatch.setattr(parts, "_UNPACKED", 4 * FILE)
    direct.file_limit = FILE
    return direct


@pytest.mark.parametrize("seed", range(6))
async def test_what_deletion_delivers_comes_back_whole_in_any_order(small, database, seed):
    source = random.Random(seed)
    await fill(small, source, source.randrange(12), source.choice([0, 30, 200]), seed * 200)
    before = await everything(small)
    card = await small.press(REF, await small.run(REF, "/campaign delete"), "Delete")
    files = [file.content for each in (*small.sent, card) for file in each.files]
    assert "is deleted" in card.title
    assert max(map(len, files)) <= FILE
    assert await everything(small) == ([], [])
    source.shuffle(files)
    for file in [*files[:-1], *files[:-1][:1]]:  # one of them twice
        assert "Nothing changes until all are in" in text(await small.take_in(file))
        assert await everything(small) == ([], [])
    assert "now plays Main" in (await small.take_in(files[-1])).title
    assert await everything(small) == before
    assert await sql(database, "SELECT * FROM chores") == []


async def test_a_real_worker_checks_a_packed_file(direct):
    await fill(direct, random.Random(0), sheets=2, notes=700)
    direct.file_limit = 900_000
    (file,) = await direct.export()
    other = direct.elsewhere(901)
    assert (file[:1], refused(await other.take_in(file))) == (b"\x1f", False)
    assert await everything(other) == await everything(direct)
    assert any(re.match(r"Imported \d\d% of", each) for each in other.progress)


async def test_a_file_holds_no_more_of_a_kind_than_import_takes(small, monkeypatch):
    await fill(small, random.Random(0), npcs=90)
    monkeypatch.setattr(limits, "RECORDS", 40)
    files, other = await small.export(), small.elsewhere(901)
    assert len(files) == 3
    await other.take_in(*files)
    assert await everything(other) == await everything(small)


async def test_the_parts_together_keep_a_campaigns_limits(small, monkeypatch):
    await fill(small, random.Random(0), npcs=90)
    monkeypatch.setattr(limits, "RECORDS", 40)
    monkeypatch.setattr(Npc, "most", 89)
    other = small.elsewhere(901)
    assert "The limit is 89" in text(await other.take_in(*await small.export()))
    assert await other.records() == []


@pytest.mark.parametrize("cause", ["undelivered", "not importable", "played on"])
async def test_with_no_good_copy_only_a_knowing_press_deletes(small, monkeypatch, cause):
    await fill(small, random.Random(0), notes=100, npcs=3)
    question = await small.run(REF, "/campaign delete")
    small.delivers = cause != "undelivered"
    if cause == "not importable":
        monkeypatch.setattr(Npc, "most", 2)
    if cause == "played on":
        monkeypatch.setattr("cogs.core.downloads.send", lambda *_: small.run(BOB, "/note Wait"))
    card = await small.press(REF, question, "Delete")
    assert re.search("could not send file 1|would refuse the copy|played just now", text(card))
    assert len(await small.records()) == 3
    assert refused(await small.press(BOB, card, "Delete with no copy"))
    assert "No copy was made" in text(await small.press(REF, card, "Delete with no copy"))
    assert await small.records() == []


async def test_an_export_that_has_come_to_fit_one_file_is_still_sent_first(small):
    await fill(small, random.Random(0), notes=100)
    question = await small.run(REF, "/campaign delete")
    small.file_limit, small.delivers = 100 * FILE, False
    assert "could not send file 1 of 1" in text(await small.press(REF, question, "Delete"))


@pytest.mark.parametrize("line", ["/journal export", "/privacy export"])
async def test_any_amount_of_text_arrives_in_files_that_fit(small, line):
    texts = await fill(small, random.Random(0), notes=200)
    card = await small.run(ANN, line)
    files = [file for each in (*small.sent, card) for file in each.files]
    assert len(files) > 2
    assert f"file {len(files)} of {len(files)}" in card.title
    assert max(len(file.content) for file in files) <= FILE
    pages = [unpacked(file.content).decode() for file in files]
    assert re.findall("[\u4e00-\u9fff]+", "".join(pages)) == texts
    assert line == "/journal export" or all(json.loads(page)["user"] == ANN for page in pages)


async def test_a_file_with_too_many_entries_is_refused(small, monkeypatch):
    monkeypatch.setattr(limits, "JOURNAL", 10)
    monkeypatch.setattr(limits, "BLOCKS", 100)
    for number, cause in (11, "10 “journal” entries"), (101, "100 entries, items"):
        file = {"kind": "campaign", "name": "A", "journal": [{"id": 1}] * number}
        assert cause in text(await small.take_in(json.dumps(file).encode()))


async def test_unfinished_imports_are_few_and_do_not_stay(small, database, monkeypatch):
    await fill(small, random.Random(0), notes=100)
    other, before = small.elsewhere(901), await contents(database)
    for _ in range(limits.IMPORTS + 2):
        await other.take_in((await small.export())[0])
    count = "SELECT count(DISTINCT campaign) FROM journal WHERE home = 901"
    await long_changes.catch_up(small.store)
    assert await sql(database, count) == [(limits.IMPORTS,)]
    monkeypatch.setattr(long_changes, "IMPORT_HOURS", 0)
    await long_changes.catch_up(small.store)
    assert await contents(database) == before


async def test_an_import_that_is_cut_short_shows_nothing(direct, database, monkeypatch):
    await fill(direct, random.Random(0), npcs=400)
    (file,), before = await direct.export(), await contents(database)
    steps = iter([imports._add, None])
    monkeypatch.setattr(imports, "_add", lambda *arguments: next(steps)(*arguments))
    other = direct.elsewhere(901)
    await other.act(REF, lambda ctx: take_in(ctx, upload(file)), may_fail=True)
    assert await sql(database, "SELECT count(*) FROM records WHERE home = 901") == [(300,)]
    assert await other.records() == []
    monkeypatch.setattr(long_changes, "IMPORT_HOURS", 0)
    await long_changes.catch_up(direct.store)
    assert await contents(database) == before


async def test_a_deletion_that_is_cut_short_is_finished_later(direct, database, monkeypatch):
    await fill(direct, random.Random(0), npcs=5)
    with monkeypatch.context() as patched:
        patched.setattr(long_changes, "wipe", lambda *_: asyncio.sleep(0))
        await direct.press(REF, await direct.run(REF, "/campaign delete"), "Delete")
    assert await direct.records() == []
    assert "Rat 4" in str(await contents(database))
    await long_changes.catch_up(direct.store)
    assert "Rat 4" not in str(await contents(database))
