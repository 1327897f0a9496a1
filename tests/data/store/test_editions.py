"""A server's book is stored in leaves, and a page reads only those that it needs."""

import asyncio
import sys
from contextlib import aclosing

import msgspec
import pytest

from data.records import binding
from data.records.gamebook import Edition, Leaf, Shelved
from data.repositories import books, editions, shelf
from data.store.ledger import Ledger
from data.store.store import Store
from rules.book import engine
from rules.gamebook.hero import Hero
from tests.books import put_book, source
from tests.stored import HERE, contents, sql

STEPS = 300
PROSE = "Water runs down the wall. " * 40


def step(n):
    return f"{('Step', 'ÉTAGE', 'straße')[n % 3]} {n}"


@pytest.fixture(scope="module")
def stair():
    steps = "".join(
        f":: {step(n)}\n{PROSE}\n[[Up->{step(n + 1)}]] [[Fall {n}]]\n:: Fall {n} [death]\nDown.\n"
        for n in range(STEPS)
    )
    ends = f":: Start [checkpoint]\n[[{step(0)}]]\n:: {step(STEPS)} [victory]\nDaylight.\n"
    return books.load(source(steps + ends).encode())


@pytest.fixture
def leaves_read(monkeypatch):
    read, get = [], Ledger.get

    def counted(ledger, kind, id):
        read.extend([id] if kind is Leaf else [])
        return get(ledger, kind, id)

    monkeypatch.setattr(Ledger, "get", counted)
    return read


def whole(ledger):
    book = shelf.book(ledger, "A Test")
    cover = book.title, book.start, book.classes, book.about
    return cover, dict(book.passages), len(book.passages), book.endings, book.first_checkpoint


def same_as(book):
    cover = book.title, book.start, book.classes, book.about
    return cover, book.passages, len(book.passages), book.endings, book.first_checkpoint


async def store_whole(store, book, home=HERE.home):
    """As format 0001 kept a book."""

    def add(ledger):
        ledger.add(Shelved(id=7, title=book.title))
        ledger.add(Edition(id=7, book=book))

    await store.write(HERE._replace(home=home), add)


async def test_a_stored_book_is_the_book_that_was_added(store, stair):
    def found(ledger):
        book = shelf.book(ledger, "A Test")
        assert all(book.find(name.swapcase()) == page for name, page in stair.passages.items())
        return [book.find("A"), book.find("Step 1"), book.find("語"), book.passages.get("start")]

    await store.write(HERE, lambda ledger: put_book(ledger, stair))
    assert await store.read(HERE, whole) == same_as(stair)
    assert await store.read(HERE, found) == [None] * 4


async def test_a_page_reads_only_its_own_leaves(sqlite, stair, leaves_read):
    def restart_and_fall(ledger):
        book = shelf.book(ledger, "A Test")
        reading = engine.restart(book, engine.Photocopy(Hero("Ash"), "A dropped checkpoint"))
        reading = engine.take(book, reading, engine.open_choices(book, reading)[1].key, None)
        return engine.ending_found(book, reading).name, len(book.ending_kinds)

    await sqlite.write(HERE, lambda ledger: put_book(ledger, stair))
    assert await sqlite.read(HERE, lambda ledger: ledger.count(Leaf)) > 20
    assert await sqlite.read(HERE, restart_and_fall) == ("Fall 0", STEPS + 1)
    assert 0 < len(leaves_read) <= 4
    leaves_read.clear()
    await sqlite.read(HERE, restart_and_fall)
    assert leaves_read == []


async def test_many_servers_books_take_no_more_memory_than_a_few(sqlite, stair):
    for home in range(100, 108):
        place = HERE._replace(home=home)
        await sqlite.write(place, lambda ledger: put_book(ledger, stair))
        assert await sqlite.read(place, whole) == same_as(stair)
    assert editions._read.cache.currsize < 6 * len(msgspec.json.encode(stair))


async def test_a_replaced_or_removed_book_leaves_nothing(store, any_database, stair):
    async def rows():
        return len(await sql(any_database, "SELECT id FROM records"))

    await store.write(HERE._replace(home=99), lambda ledger: put_book(ledger, stair))
    one = await rows()
    for replaced in False, True:
        assert await store.write(HERE, lambda ledger: put_book(ledger, stair)) == replaced
        assert await rows() == 2 * one
    await store.write(HERE, lambda ledger: shelf.remove(ledger, shelf.shelved(ledger, "A Test")))
    assert await rows() == one
    assert await store.read(HERE._replace(home=99), whole) == same_as(stair)


async def test_a_book_that_an_older_shard_stored_whole_still_opens(sqlite, stair):
    await store_whole(sqlite, stair, home=55)
    assert await sqlite.read(HERE._replace(home=55), whole) == same_as(stair)


KILLED_AT_THE_SECOND_BOOK = """
import asyncio, os, signal, sys
from data.records import binding
from data.store.store import Store
turns = iter([binding.bind, lambda book: os.kill(os.getpid(), signal.SIGKILL)])
binding.bind = lambda book: next(turns)(book)
asyncio.run(Store.open(sys.argv[1]))
"""


async def test_the_upgrade_binds_every_book_or_none(any_database, stair, leaves_read, request):
    async with aclosing(await Store.open(any_database)) as store:
        for home in 56, 57:
            await store_whole(store, stair, home)
    await sql(
        any_database,
        "ALTER TABLE journal DROP COLUMN lapses",
        "DROP INDEX journal_places",
        "ALTER TABLE journal DROP COLUMN place",
        "DROP TABLE chores",
        "DROP TABLE erasures",
        "DROP INDEX records_timers",
        "UPDATE alembic_version SET version_num = '0001'",
    )
    before = await contents(any_database)
    upgrading = await asyncio.create_subprocess_exec(
        sys.executable, "-c", KILLED_AT_THE_SECOND_BOOK, any_database, cwd=request.config.rootpath
    )
    assert await upgrading.wait() == -9
    assert await contents(any_database) == before
    editions._read.cache_clear()
    async with aclosing(await Store.open(any_database)) as store:
        for home in 56, 57:
            assert await store.read(HERE._replace(home=home), whole) == same_as(stair)
    assert len(set(leaves_read)) > 40


async def test_names_that_differ_only_in_case_are_found_at_the_edge_of_a_leaf(sqlite, monkeypatch):
    monkeypatch.setattr(binding, "_LEAF", 1)
    names = ["Go on", "GO ON", "go on"]
    story = ":: Start\n" + "".join(f"[[{name}]]" for name in names)
    book = books.load(source(story + "".join(f"\n:: {n}\nAt {n}." for n in names)).encode())
    await sqlite.write(HERE, lambda ledger: put_book(ledger, book))

    def texts(ledger):
        return [shelf.book(ledger, "A Test").find(name).text for name in names]

    assert await sqlite.read(HERE, texts) == [f"At {name}." for name in names]
