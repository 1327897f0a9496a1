"""Every format that has been released must open, on either database, and play on.

Each file in `formats/` is the dump of an evening in server 1000, refereed by user 1 and played by
user 2. Never edit one. For a new migration, add another. For a new kind of record, add one's JSON
as `formats/kinds/KIND.json`.
"""

import asyncio
import sqlite3
import sys
from contextlib import aclosing, closing
from pathlib import Path

import msgspec
import pytest

from cogs.core.context import Person
from data.records.base import KINDS
from data.records.entry import EVERYWHERE
from data.store import undo_limit, upgrade
from data.store.backups import restore
from data.store.store import Store
from rules import limits
from tests.direct import Direct
from tests.standin import Member, Server
from tests.stored import contents, sql

FORMATS = sorted(Path(__file__).with_name("formats").glob("*.sql"))
SAMPLES = sorted(Path(__file__).with_name("formats").glob("kinds/*.json"))


@pytest.fixture(params=FORMATS, ids=lambda file: file.stem)
async def database(request, any_database, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(request.param.read_text(encoding="utf-8"))
    await restore(any_database, tmp_path / "old.db")
    return any_database


def test_the_newest_format_and_every_kind_of_record_are_kept():
    assert FORMATS[-1].stem.startswith(upgrade.NEWEST)
    dumps = "".join(file.read_text(encoding="utf-8") for file in FORMATS)
    apart = {file.stem for file in SAMPLES}
    assert [kind for kind in KINDS if f",'{kind}'," not in dumps and kind not in apart] == []
    for file in SAMPLES:
        msgspec.json.decode(file.read_bytes(), type=KINDS[file.stem])


async def test_an_old_evening_goes_on(game):
    for kind, body in await sql(game.database, "SELECT kind, body FROM records"):
        msgspec.json.decode(body, type=KINDS[kind])
    server = Server(game.discord, 1000, "Old", has_bot=True)
    ann = Member(server.general, 2, "Ann")
    assert "Coins 5 → 8" in (await ann.run("/journal show")).text
    assert "Zoë owes us a boat" in (await ann.run("/journal show")).text
    assert "Climb on" in (await ann.run("/book play title:The Stair")).buttons
    assert (await game.sheet(ann, "Maud"))["coins"] == 8
    assert "Old Wren" in (await Member(server.general, 1, "Ref").run("/npc list")).text


KILLED_AT_THE_LAST_STEP = """
import asyncio, os, signal, sys
from alembic import op
from data.store.store import Store
op.create_table = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
asyncio.run(Store.open(sys.argv[1]))
"""


async def test_a_killed_upgrade_changes_nothing_and_old_changes_stay_undoable(
    tmp_path, request, monkeypatch
):
    file = str(tmp_path / "first.db")
    with closing(sqlite3.connect(file)) as old:
        old.executescript(FORMATS[0].read_text(encoding="utf-8"))
    before = await contents(file)
    upgrading = await asyncio.create_subprocess_exec(
        sys.executable, "-c", KILLED_AT_THE_LAST_STEP, file, cwd=request.config.rootpath
    )
    assert await upgrading.wait() == -9
    assert await contents(file) == before
    monkeypatch.setattr(limits, "UNDO", 1)
    monkeypatch.setattr(undo_limit, "_ONE_IN", 1)
    undoable = "SELECT id, changes FROM journal WHERE undoable"
    could = await sql(file, undoable)
    async with aclosing(await Store.open(file)) as store:
        server = Direct(store, 1000)
        server.managers = {1}
        for _ in range(3):
            await server.run(1, "/note One more")
        assert set(could) < set(await sql(file, undoable))
        await server.run(1, "/undo")
        cards = [await server.run(1, "/undo", player=Person(2, "Ann")) for _ in range(2)]
        assert [card.title[:10] for card in cards] == ["Taken back"] * 2


KILLED_AFTER_THE_INDEX = """
import asyncio, os, signal, sys
from alembic import op
from data.store.store import Store
create = op.create_index
op.create_index = lambda *a, **k: (create(*a, **k), os.kill(os.getpid(), signal.SIGKILL))
asyncio.run(Store.open(sys.argv[1]))
"""


async def test_a_killed_upgrade_leaves_no_index_of_timers_and_the_next_makes_one(tmp_path, request):
    file = str(tmp_path / "third.db")
    with closing(sqlite3.connect(file)) as old:
        old.executescript(FORMATS[0].with_stem("0003").read_text(encoding="utf-8"))
    before, index = await contents(file), "SELECT 1 FROM sqlite_master WHERE name LIKE '%timers'"
    upgrading = await asyncio.create_subprocess_exec(
        sys.executable, "-c", KILLED_AFTER_THE_INDEX, file, cwd=request.config.rootpath
    )
    assert (await upgrading.wait(), await sql(file, index)) == (-9, [])
    await (await Store.open(file)).aclose()
    before[1] = [(*entry, EVERYWHERE) for entry in before[1]]
    assert (await contents(file), await sql(file, index)) == (before, [(1,)])
