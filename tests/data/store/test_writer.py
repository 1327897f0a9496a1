"""Nothing that the store confirms is lost, and nothing that it refuses is kept."""

import asyncio
import sqlite3
from contextlib import aclosing, closing

import msgspec
import pytest
from msgspec.structs import replace
from sqlalchemy import Connection, text
from sqlalchemy.exc import OperationalError

from data.records.base import EVERYONE
from data.records.campaign import Player
from data.records.characters import Character
from data.store import engines, writer
from data.store.ledger import Place
from data.store.store import AlreadyDone, Store
from rules.refusal import Refusal
from tests.stored import HERE, earn, entries, purse, sql

SET_PURSE = text("""UPDATE records SET body = replace(body, '"coins"\\:1,', '"coins"\\:50,')""")


def together(store, *jobs):
    """Jobs that are queued before the writer wakes, and so share a commit."""
    return asyncio.gather(*(store.write(HERE, job) for job in jobs), return_exceptions=True)


def earn_then(then):
    def work(ledger):
        earn(100)(ledger)
        then(ledger)

    return work


def raising(error):
    def work(_):
        raise error

    return work


async def test_simultaneous_changes_are_all_kept(store, any_database):
    assert await together(store, *[earn()] * 200) == list(range(1, 201))
    assert (await purse(store), await entries(any_database)) == (200, 200)


async def test_two_stores_on_one_database_lose_nothing(store, any_database):
    async def one_by_one(each):
        for _ in range(40):
            await each.write(HERE, earn())

    async with aclosing(await Store.open(any_database)) as other:
        await asyncio.gather(one_by_one(store), one_by_one(other))
        for each in store, other, store:
            await each.write(HERE, earn())
    assert await purse(store) == 83


def fetched(ledger):
    return ledger.batch.fetched.total()


async def test_a_lone_writer_does_not_read_its_records_again(store, any_database):
    await store.write(HERE, earn())
    assert [await store.write(HERE, fetched) for _ in range(3)] == [0, 0, 0]
    await sql(any_database, SET_PURSE.text)
    assert await store.write(HERE, fetched) > 0
    assert await store.write(HERE, earn()) == 51
    assert await store.write(HERE, fetched) == 0


@pytest.mark.parametrize("meanwhile", [0, 1, 2, 3])
async def test_an_edit_by_hand_is_seen_however_long_it_was_open(postgres_url, meanwhile):
    engine = engines.make_engine(engines.database_url(postgres_url))
    async with aclosing(await Store.open(postgres_url)) as store:
        await store.write(HERE, earn())
        async with engine.begin() as by_hand:
            await by_hand.execute(SET_PURSE)
            for _ in range(meanwhile):
                await store.write(HERE, fetched)
        await engine.dispose()
        assert await store.write(HERE, earn()) == 51


async def test_a_change_made_while_waiting_for_the_lock_is_seen(postgres_url):
    engine = engines.make_engine(engines.database_url(postgres_url))
    async with aclosing(await Store.open(postgres_url)) as store:
        await store.write(HERE, earn())
        async with engine.begin() as other:
            await other.run_sync(engines.begin, HERE.home)
            earning = asyncio.create_task(store.write(HERE, earn()))
            while not await other.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted")):
                assert not earning.done()
            await other.execute(SET_PURSE)
        await engine.dispose()
        assert await earning == 51


async def test_homes_are_apart(store):
    homes = [HERE._replace(home=home) for home in (2**63 - 1, -(2**63) + 2, 0)]
    await asyncio.gather(*(store.write(home, earn(n)) for n, home in enumerate(homes, 1)))
    assert [await purse(store, place) for place in (*homes, HERE)] == [1, 2, 3, 0]


@pytest.mark.parametrize(
    ("spoil", "error"),
    [
        (raising(Refusal("No.")), Refusal),
        (raising(ZeroDivisionError()), ZeroDivisionError),
        (raising(asyncio.CancelledError()), RuntimeError),
        (raising(StopIteration()), RuntimeError),
        (lambda ledger: ledger.batch.execute(text("SELECT nothing FROM nowhere")), Refusal),
        (lambda ledger: ledger.sweep(raising(KeyError())), KeyError),
        (lambda ledger: ledger.put(Player(id=1, owner=1, name="")), msgspec.ValidationError),
    ],
)
async def test_one_failure_never_undoes_another_command(store, any_database, spoil, error):
    first, failed, last = await together(store, earn(), earn_then(spoil), earn())
    assert (first, type(failed), last) == (1, error, 2)
    assert await store.write(HERE, earn()) == 3
    assert (await purse(store), await entries(any_database)) == (3, 3)


async def test_a_cancelled_caller_is_wholly_in_or_wholly_out(store, any_database):
    def cancelled_inside(ledger):
        inside.cancel()
        return earn(10)(ledger)

    inside = asyncio.create_task(store.write(HERE, cancelled_inside))
    before = asyncio.create_task(store.write(HERE, earn(100)))
    await asyncio.sleep(0)
    before.cancel()
    assert await store.write(HERE, earn()) == 11
    assert (await purse(store), await entries(any_database)) == (11, 2)


async def test_closing_finishes_what_is_waiting(any_database):
    store = await Store.open(any_database)
    waiting = together(store, *[earn()] * 100)
    await asyncio.sleep(0)
    await store.aclose()
    assert (await waiting)[-1] == await entries(any_database) == 100


async def test_an_interaction_acts_once(store):
    once = earn(10, interaction=7)
    _, again, other = await together(store, once, once, earn())
    assert (type(again), other) == (AlreadyDone, 11)
    with pytest.raises(AlreadyDone):
        await store.write(HERE, once)
    assert await store.write(HERE, earn()) == 12


async def test_a_read_changes_nothing(store):
    assert await store.read(HERE, earn()) == 1
    assert await purse(store) == 0


async def test_asking_after_a_record_does_not_hide_it(store):
    await store.write(HERE, earn(5))
    await store.write(HERE, lambda ledger: ledger.sweep(lambda batch: None))  # nothing at hand
    stranger = Place(HERE.home, HERE.channel, 99)
    assert await store.write(stranger, lambda ledger: ledger.known(Character, HERE.user)) is None
    assert await store.write(HERE, earn()) == 6


async def test_a_record_follows_its_owner_and_its_deletion(store):
    def counts(ledger):
        return [len(ledger.owned(Character, owner)) for owner in (HERE.user, EVERYONE)]

    def maud(ledger):
        return ledger.get(Character, HERE.user)

    await store.write(HERE, earn())
    await store.write(HERE, lambda ledger: ledger.put(replace(maud(ledger), owner=EVERYONE)))
    assert await store.write(HERE, counts) == await store.read(HERE, counts) == [0, 1]
    await store.write(HERE, lambda ledger: ledger.delete(maud(ledger)))
    assert await store.write(HERE, counts) == await store.read(HERE, counts) == [0, 0]
    assert await store.write(HERE, maud) is None


async def test_what_stays_at_hand_is_bounded(sqlite, monkeypatch):
    monkeypatch.setattr(writer, "_HELD", 10_000)
    sizes = []
    for user in range(1, 101):
        await sqlite.write(HERE._replace(user=user), earn())
        sizes.append(await sqlite.write(HERE, lambda ledger: ledger.batch.size))
    assert 5_000 < max(sizes) < 12_000


async def test_a_record_that_keeps_changing_is_held_once(sqlite):
    sizes = []
    for _ in range(50):
        await sqlite.write(HERE, earn())
        sizes.append(await sqlite.write(HERE, lambda ledger: ledger.batch.size))
    assert max(sizes) < sizes[0] + 10


async def test_a_database_that_fills_in_a_shared_commit(sqlite, database, caplog):
    async def limit(pages):
        async with sqlite.writer.engine.connect() as connection:
            await connection.exec_driver_sql(f"PRAGMA max_page_count={pages}")

    await limit(30)
    results = await together(sqlite, *[earn(note="secret " * 300)] * 200)
    kept = [each for each in results if isinstance(each, int)]
    assert 0 < len(kept) < 200
    assert all("nothing changed" in str(each) for each in results if each not in kept)
    assert await purse(sqlite) == await entries(database) == len(kept)
    assert "disk is full" in caplog.text
    assert "secret" not in caplog.text
    await limit(10_000)
    assert await sqlite.write(HERE, earn()) == len(kept) + 1


async def test_a_lock_that_is_never_released_refuses_writes_but_not_reads(database, monkeypatch):
    monkeypatch.setattr(engines, "LOCK_WAIT", 0.05)
    async with aclosing(await Store.open(database)) as store:
        with closing(sqlite3.connect(database, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
            assert [type(each) for each in await together(store, earn(), earn())] == [Refusal] * 2
            assert await purse(store) == 0
        assert await store.write(HERE, earn()) == 1


async def test_sqlite_waits_for_the_disk(sqlite):
    async with sqlite.writer.engine.connect() as connection:
        settings = [
            (await connection.exec_driver_sql(f"PRAGMA {name}")).scalar()
            for name in ("journal_mode", "synchronous")
        ]
    assert settings == ["wal", 2]


async def test_a_server_that_goes_away_and_comes_back(postgres, postgres_url):
    async with aclosing(await Store.open(postgres_url)) as store:
        await store.write(HERE, earn())
        postgres.stop()
        try:
            with pytest.raises(Refusal, match="nothing changed"):
                await store.write(HERE, earn())
            with pytest.raises(Refusal, match="could not read"):
                await purse(store)
        finally:
            postgres.start()
        assert await store.write(HERE, earn()) == 2


async def test_a_server_that_restarted_between_commands_costs_none(postgres, postgres_url):
    async with aclosing(await Store.open(postgres_url)) as store:
        await store.write(HERE, earn())
        postgres.stop()
        postgres.start()
        assert await store.write(HERE, earn()) == 2


async def test_a_commit_whose_answer_is_lost_is_not_run_again(postgres_url, monkeypatch):
    commit = Connection.commit

    def commit_unheard(connection):
        commit(connection)
        raise OperationalError("COMMIT", None, OSError("connection lost"))

    async with aclosing(await Store.open(postgres_url)) as store:
        monkeypatch.setattr(Connection, "commit", commit_unheard)
        results = await together(store, earn(), earn())
        assert all("look at /journal show" in str(each) for each in results)
        assert await purse(store) == 2


async def test_a_failed_statement_logs_no_values(store, any_database, caplog):
    await sql(any_database, "CREATE UNIQUE INDEX spoiler ON journal (text)")
    await together(store, earn(note="my secret"), earn(note="my secret"))
    assert "could not write" in caplog.text
    assert "my secret" not in caplog.text
