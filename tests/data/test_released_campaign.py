"""A campaign that release c8d35cf played opens whole, and the buttons that it posted still act.

`formats/millrace/` holds what that release left in server 1000, refereed by user 1: its database,
its export in one file and in two, one dungeon's key, and its buttons, each with who pressed it and
the kinds of record that the press changed in that release. Never edit these.
"""

import asyncio
import json
import shutil
import sqlite3
from contextlib import aclosing, closing
from pathlib import Path

import msgspec
import pytest

from cogs.core.context import Person
from data.records.base import KINDS
from data.records.things import Follower
from data.store.store import Store
from tests.data.test_released_formats import as_json, holds
from tests.direct import Direct, refused, text, upload

SAMPLES = Path(__file__).with_name("formats") / "millrace"
EXPORT = json.loads((SAMPLES / "campaign.json").read_bytes())
BUTTONS = [json.loads(line) for line in (SAMPLES / "buttons.jsonl").read_bytes().splitlines()]
REF, ANN = 1, 2

SHOWN = [
    (ANN, "/sheet Maud", "Potion"),
    (ANN, "/party show", "Bram"),
    (ANN, "/party stash", "Ring (20c)"),
    (ANN, "/roll Axe", "2d6"),
    (ANN, "/table show Omens", "A red moon"),
    (REF, "/item show name:Potion character:Maud", "heals"),
    (REF, "/table show Omens", "an illusion"),
    (REF, "/table show Plots", "Boot prints"),
    (REF, "/npc show Old Wren", "Still wounded"),
    (REF, "/location show The moor", "Droppings"),
    (REF, "/dungeon room room:1", "It is cursed"),
    (REF, "/dungeon room room:2", "a fake"),
    (REF, "/dungeon room room:1 dungeon:The Tide House", "slippers"),
    (REF, "/waiting", "The rope frays"),
]


class Millrace(Direct):
    def caller(self, user):
        return super().caller(user)._replace(name=["Ref", "Ann", "Bob", "Cy"][user - 1])


def server(store, channel=BUTTONS[0]["channel"]):
    direct = Millrace(store, 1000, channel=channel)
    direct.managers = {REF}
    return direct


def records(file):
    with closing(sqlite3.connect(file)) as connection:
        return set(connection.execute("SELECT kind, id, body FROM records"))


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    file = tmp_path_factory.mktemp("millrace") / "released.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((SAMPLES / "database.sql").read_text(encoding="utf-8"))
    return file


@pytest.fixture(scope="module")
def taken_over(released):
    """Upgraded once for all the tests. It had no named referee, so its manager must take over."""

    async def take_over(file):
        async with aclosing(await Store.open(str(file))) as store:
            card = await server(store).run(REF, "/campaign referee", member=Person(REF, "Ref"))
            assert not refused(card), text(card)

    file = shutil.copy(released, released.with_stem("upgraded"))
    asyncio.run(take_over(file))
    return file


@pytest.fixture
async def upgraded(taken_over, database):
    shutil.copy(taken_over, database)
    async with aclosing(await Store.open(database)) as store:
        yield store


@pytest.fixture
async def empty(database):
    async with aclosing(await Store.open(database)) as store:
        yield server(store)


async def assert_whole(direct):
    (file,) = (await direct.run(REF, "/campaign export")).files
    new = json.loads(file.content)
    assert holds(new, {key: EXPORT[key] for key in ("name", "rules")})
    for kind, rows in EXPORT["records"].items():
        by_id = {row["id"]: row for row in new["records"][kind]}
        assert [row for row in rows if not holds(by_id[row["id"]], row)] == []
    said = {(each["id"], each.get("text"), each.get("secret")) for each in new["journal"]}
    assert said >= {
        (each["id"], each.get("text"), each.get("secret")) for each in EXPORT["journal"]
    }
    assert new["referees"] == [REF]
    for user, line, words in SHOWN:
        assert words in text(await direct.run(user, line)), line


def test_every_record_is_read_with_all_its_fields(released):
    def in_use(fields):
        """Solo play's foes no longer have fixed answers, and a search is never in vain."""
        retired = "looks", "hates", "tell", "searched"
        return {key: value for key, value in fields.items() if key not in retired}

    for kind, _, body in records(released):
        old = json.loads(body, object_hook=in_use if kind == "solo" else None)
        assert holds(as_json(msgspec.json.decode(body, type=KINDS[kind])), old), kind


async def test_the_database_opens_whole(upgraded):
    await assert_whole(server(upgraded))
    assert "He rows in silence" in text(await server(upgraded).run(ANN, "/book play The Ferry"))


@pytest.mark.parametrize(
    "names", [["campaign.json"], ["campaign-2-of-2.json", "campaign-1-of-2.json"]]
)
async def test_the_export_opens_whole(empty, names):
    for name in names:
        await empty.run(REF, "/campaign import", file=upload((SAMPLES / name).read_bytes()))
    await assert_whole(empty)
    assert await empty.look(lambda ledger: ledger.campaign.referees) == (REF,)


async def test_the_key_opens_whole(empty):
    key = (SAMPLES / "key.md").read_bytes()
    await empty.run(REF, "/dungeon import", file=upload(key, "key.md"))
    (again,) = (await empty.run(REF, "/dungeon export The Drowned Mill")).files
    assert set(key.decode().splitlines()) - set(again.content.decode().splitlines()) == set()


@pytest.mark.parametrize("button", BUTTONS, ids=lambda each: each["id"].partition(":")[0])
async def test_a_posted_button_still_acts(upgraded, database, button):
    before = records(database)
    direct = server(upgraded, button["channel"])
    card = await direct.click(button["user"], button["id"], *button["picked"])
    assert not refused(card), text(card)
    assert {kind for kind, _, _ in records(database) ^ before} >= set(button["changes"])


async def test_a_followers_posted_menu_still_harms_them(empty):
    await empty.run(REF, "/party hire name:Mule traits:Big")
    (mule,) = await empty.look(lambda ledger: ledger.all(Follower))
    card = await empty.click(REF, f"follower-harm:{mule.id}:cca96060", "t736973de")
    assert "Big is crossed out" in text(card)
