"""A server with many records is served apart, with the same results, while others play on."""

import asyncio
import threading
from contextlib import aclosing

import pytest
from msgspec.structs import replace

from cogs.core.actions import ACTIONS
from cogs.core.cards import Card
from data.records.base import new_id
from data.records.characters import Character
from data.store.batch import Shelf, Stored
from data.store.store import Store
from rules import limits
from rules.ozr.adventurer import Adventurer
from tests.direct import ANN, BOB, COMMANDS, REF, Direct, text
from tests.stored import encoded


@pytest.fixture
def database(any_database):
    return any_database


@pytest.fixture
async def heavy(direct):
    """Ann's Maud, among 400 who have retired."""

    def statements(batch):
        for n in range(400):
            sheet = Adventurer(name=f"Old {n}")
            old = Character(id=new_id(), owner=n + 1, chosen=1, sheet=sheet, retired=True)
            batch.write(Shelf(direct.home, 1, old.kind), old.id, Stored(old.owner, encoded(old)))

    await direct.run(ANN, "/character new name:Maud")
    await direct.store.execute(direct.home, statements)
    return direct


async def coins(server):
    return (await server.look(lambda ledger: ledger.owned(Character, ANN)))[0].sheet.coins


class Pause:
    """A handler that reads every character, stops the first time, and then pays Maud a coin."""

    def __init__(self):
        self.reached, self.over = threading.Event(), threading.Event()

    def __call__(self, ctx):
        (maud,) = [each for each in ctx.all(Character) if each.owner == ANN]
        assert threading.current_thread() is not threading.main_thread()
        self.reached.set()
        assert self.over.wait(30)
        ctx.put(maud.with_sheet(replace(maud.sheet, coins=maud.sheet.coins + 1)))


async def test_others_play_while_it_works_and_it_can_still_be_asked_for_names(heavy):
    pause, before = Pause(), await coins(heavy)
    working = asyncio.create_task(heavy.act(REF, pause))
    await asyncio.to_thread(pause.reached.wait, 30)
    assert "Pim" in text(await heavy.elsewhere(901).run(BOB, "/character new name:Pim"))
    typed = {"character": "old 399"}
    names = await heavy.path.suggest(heavy.caller(BOB), COMMANDS["sheet"], "character", typed)
    assert (names, working.done()) == (["Old 399"], False)
    pause.over.set()
    await working
    assert await coins(heavy) == before + 1


@pytest.mark.parametrize("journalled", [True, False])
async def test_a_change_by_another_process_meanwhile_is_not_lost(heavy, database, journalled):
    def earn(ledger):
        (maud,) = ledger.owned(Character, ANN)
        ledger.put(maud.with_sheet(replace(maud.sheet, coins=maud.sheet.coins + 10)))

    pause, before = Pause(), await coins(heavy)
    working = asyncio.create_task(heavy.act(REF, pause))
    await asyncio.to_thread(pause.reached.wait, 30)
    async with aclosing(await Store.open(database)) as other:
        if journalled:
            await Direct(other).run(ANN, "/coins add 10")
        else:
            await other.write(heavy.caller(ANN).place, earn)
    pause.over.set()
    await working
    assert await coins(heavy) == before + 11


async def test_a_change_that_overtakes_it_makes_it_run_again(heavy, database):
    """The change is to a record that it only read, so only the journal shows it."""
    pause, counts = Pause(), []

    def handler(ctx):
        counts.append(len(ctx.all(Character)))
        pause(ctx)
        return Card(str(counts[-1]))

    working = asyncio.create_task(heavy.act(REF, handler))
    await asyncio.to_thread(pause.reached.wait, 30)
    async with aclosing(await Store.open(database)) as other:
        await Direct(other).run(BOB, "/character new name:Pim")
    pause.over.set()
    assert ((await working).title, counts) == ("402", [401, 402])


async def test_its_simultaneous_changes_are_all_kept_and_undone(heavy):
    await heavy.run(REF, "/party pin")
    before = await coins(heavy)
    await asyncio.gather(*(heavy.run(ANN, "/coins add 1") for _ in range(10)))
    assert await coins(heavy) == before + 10
    await heavy.run(ANN, "/undo")
    assert f"coins {before + 9}" in text(heavy.edits[0].card)


async def test_only_so_many_of_its_commands_wait(heavy, monkeypatch):
    monkeypatch.setattr(limits, "WAITING", 2)
    await heavy.run(REF, "/party show")
    cards = await asyncio.gather(*(heavy.run(REF, "/party show") for _ in range(3)))
    assert ["The limit is 2 commands" in text(card) for card in cards] == [False, False, True]


async def test_a_flood_from_one_server_does_not_stand_before_another(direct):
    order = []

    def send(server):
        return server.store.write(server.caller(ANN).place, lambda _: order.append(server.home))

    await asyncio.gather(*(send(direct) for _ in range(200)), send(direct.elsewhere(901)))
    assert (order.index(901), len(order)) == (1, 201)


async def test_a_card_in_many_channels_is_drawn_once(direct, monkeypatch):
    await direct.run(ANN, "/character new name:Maud")
    for channel in range(1, 6):
        await direct.elsewhere(direct.home, channel=channel).run(REF, "/party pin")
    board, drawn = ACTIONS["party"].handler, []
    monkeypatch.setattr(ACTIONS["party"], "handler", lambda *a: drawn.append(a) or board(*a))
    await direct.run(ANN, "/coins add 1")
    assert (len(drawn), len(direct.edits)) == (1, 5)
