"""A campaign that holds a record past today's bounds is played, exported, erased and deleted."""

import json

import pytest

from data.records.base import EVERYONE, new_id
from data.store.batch import Shelf, Stored
from tests.direct import ANN, BOB, REF, refused, text
from tests.stored import contents


@pytest.fixture
async def edited(direct):
    """With records past today's bounds, as c0cf5ad took them from a file edited by hand."""
    await direct.give(ANN, "Maud")
    story = {"title": "T", "step": 1, "channel": 1, "votes": [[BOB, 1, False]], "endings": [""]}
    rows = [
        ("clock", 1, EVERYONE, {"travelled": 2**60}),
        ("clock", 2, EVERYONE, {}),
        ("session", 2, -1, {}),
        ("encounter", new_id(), EVERYONE, {"channel": 1, "foes": [], "moves": 2**60}),
        ("printed-book", ANN, ANN, {"roll": {"faces": [7, 8]}}),
        ("shared-story", new_id(), ANN, story),
    ]

    def statements(batch):
        for kind, id, owner, fields in rows:
            body = json.dumps({"id": id, "owner": owner} | fields, separators=(",", ":"))
            batch.write(Shelf(direct.home, 1, kind), id, Stored(owner, body))

    await direct.store.execute(direct.home, statements)
    return direct


async def test_play_goes_on_around_an_unreadable_record(edited):
    for line in "/explore", "/undo", "/explore", "/session start", "/waiting", "/party show":
        assert not refused(await edited.run(REF, line)), line
    for line in "/sheet", "/save", "/hero new", "/book play":
        assert not refused(await edited.run(ANN, line)), line


async def test_an_unreadable_record_is_exported_where_import_ignores_it(edited):
    (file,) = await edited.export()
    assert len(json.loads(file)["unreadable"]) == 6
    assert "1 character" in text(await edited.elsewhere(901).take_in(file))
    assert (await edited.delete()).title == "Main is deleted"


@pytest.mark.parametrize("user", [ANN, BOB], ids=["owner", "voter"])
async def test_an_unreadable_record_forgets_whoever_asks(edited, database, user):
    await edited.run(REF, "/explore")
    await edited.erase(user)
    assert str(user) not in str(await contents(database))
