"""Small jobs for the store, and a look at a database from outside it."""

import msgspec
from msgspec.structs import replace
from sqlalchemy import text

from data.records.base import new_id
from data.records.characters import Character
from data.records.entry import Entry
from data.store.engines import database_url, make_engine, sqlite_file
from data.store.ledger import Place
from data.store.retention import NOT_YET
from data.store.store import Store
from rules.ozr.adventurer import Adventurer

HERE = Place(home=10, channel=11, user=12)

_empty = []


async def open_quickly(database):
    """For play. A new SQLite file is a copy of the first, and no commit waits for the disk."""
    if not (file := sqlite_file(database_url(database))):
        return await Store.open(database)
    if not file.exists():
        if not _empty:
            await (await Store.open(database)).aclose()
            _empty.append(file.read_bytes())
        file.write_bytes(_empty[0])
    store = await Store.open(database)
    async with store.writer.engine.connect() as connection:
        await connection.exec_driver_sql("PRAGMA synchronous=OFF")
    return store


def earn(coins=1, *, interaction=None, note="earned"):
    """A job that changes the caller's sheet, journals it and returns the new purse."""

    def work(ledger):
        user = ledger.place.user
        new = Character(id=user, owner=user, chosen=1, sheet=Adventurer(name="Maud"))
        (old,) = ledger.owned(Character, user) or [new]
        sheet = replace(old.sheet, coins=old.sheet.coins + coins)
        ledger.put(old.with_sheet(sheet))
        ledger.enter(Entry(new_id(), user, text=note), interaction)
        return sheet.coins

    return work


async def purse(store, place=HERE):
    found = await store.read(place, lambda ledger: ledger.owned(Character, place.user))
    return sum(each.sheet.coins for each in found)


async def sql(database, *statements):
    """Run statements on a connection of their own, and return the rows of the last."""
    engine = make_engine(database_url(str(database)))
    try:
        async with engine.begin() as connection:
            for statement in statements:
                result = await connection.execute(text(statement))
            return [tuple(row) for row in result] if result.returns_rows else None
    finally:
        await engine.dispose()


async def contents(database):
    """Less the note that the bot is in a server, which it makes some seconds after it starts."""
    tables = "records", "journal", f"removals WHERE at < {NOT_YET}"
    return [sorted(await sql(database, f"SELECT * FROM {table}")) for table in tables]


async def entries(database):
    return (await sql(database, "SELECT count(*) FROM journal"))[0][0]


def encoded(record):
    return msgspec.json.encode(record).decode()
