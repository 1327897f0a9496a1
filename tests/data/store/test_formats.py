"""Every format that has been released must open, on either database, and play on.

Each file in `formats/` is the dump of an evening in server 1000, refereed by user 1 and played by
user 2. Never edit one. For a new migration or kind of record, add another.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from data.records.base import KINDS
from data.store import upgrade
from data.store.backups import restore
from tests.standin import Member, Server
from tests.stored import sql

FORMATS = sorted(Path(__file__).with_name("formats").glob("*.sql"))


@pytest.fixture(params=FORMATS, ids=lambda file: file.stem)
async def database(request, any_database, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as old:
        old.executescript(request.param.read_text(encoding="utf-8"))
    await restore(any_database, tmp_path / "old.db")
    return any_database


def test_the_newest_format_and_every_kind_of_record_are_kept():
    assert FORMATS[-1].stem.startswith(upgrade.NEWEST)
    dumps = "".join(file.read_text(encoding="utf-8") for file in FORMATS)
    assert [kind for kind in KINDS if f",'{kind}'," not in dumps] == []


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
