"""Backups. Each is one SQLite file, whichever database it came from or goes into."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL, Connection, MetaData, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from data.store import drafts, erased_users, long_changes, presence, sqlite_files
from data.store.engines import (
    begin,
    begin_reading,
    database_url,
    make_engine,
    require_driver,
    sqlite_file,
)
from data.store.errors import refusing
from data.store.schema import journal, metadata, records
from data.store.store import Store
from data.store.upgrade import NEWEST, migrate, upgrade, version
from rules.refusal import Refusal

_ROWS = 1_000  # copied at a time


class Summary(NamedTuple):
    current: bool  # false if the next start will upgrade it; then nothing is counted
    servers: int = 0
    records: int = 0
    entries: int = 0


class Restored(NamedTuple):
    replaced: Path | None  # where the database that it replaced is kept, if there was one
    erasures: int  # how many users' data it erased again


async def examine(setting: str) -> Summary | None:
    """Check a database without changing it. None if nothing is stored there yet."""
    url = database_url(setting)
    require_driver(url)
    with refusing("The database cannot be opened", "check DATABASE_URL"):
        if file := sqlite_file(url):
            if not file.exists():
                return None
            sqlite_files.require_sound(file, thorough=True)
        async with _connected(url) as connection:
            return await connection.run_sync(_summarise)


async def back_up(setting: str, to: Path) -> None:
    url = database_url(setting)
    with refusing("The backup failed", "check DATABASE_URL, and that folder's space and rights"):
        if to.exists():
            raise Refusal(f"{to} exists already; give the backup a new name.")
        file = sqlite_file(url)
        if file and not file.exists():
            raise Refusal(f"There is no database at {file}; check DATABASE_URL.")
        to.parent.mkdir(0o700, parents=True, exist_ok=True)
        if file:
            await asyncio.to_thread(sqlite_files.back_up, file, to)
            return
        with sqlite_files.draft_of(to) as draft:
            async with _connected(url) as source:
                await source.run_sync(begin_reading)
                await _export(source, draft)


async def restore(setting: str, backup: Path) -> Restored:
    """Replace the database with a backup, less the data of those who have erased theirs since."""
    url = database_url(setting)
    with refusing("Nothing was restored", "check DATABASE_URL, free space and permissions"):
        if not backup.is_file():
            raise Refusal(f"There is no file {backup}; check its name.")
        if sqlite_files.is_damaged(backup, thorough=True):
            raise Refusal(f"{backup} is damaged or is not a backup; try another.")
        if file := sqlite_file(url):
            return await _restore_file(backup, file)
        with drafts.new(Path(tempfile.gettempdir(), "rushlight")) as draft:
            await _prepare(backup, draft)
            return await _restore_server(draft, url, sqlite_files.dated(backup, "replaced"))


async def _prepare(backup: Path, draft: Path) -> None:
    """Bring a copy up to date, so that the backup itself is never written to."""
    await asyncio.to_thread(sqlite_files.copy, backup, draft)
    async with _connected(database_url(str(draft))) as connection:
        if not await connection.run_sync(version):
            raise Refusal(f"{backup} is empty; try another.")
        await connection.run_sync(upgrade, keep_copy=False)


async def _repeat_erasures(draft: Path, known: erased_users.Known) -> int:
    async with _connected(database_url(str(draft))) as connection:
        users = await connection.run_sync(erased_users.to_repeat, known)
        known = erased_users.merged(known, await connection.run_sync(erased_users.read))
    if users:
        async with aclosing(await Store.open(str(draft))) as store:
            for user in users:
                await long_changes.erase(store, user)
    # With their first times, or a later restore would take the repeats for new erasures.
    async with _connected(database_url(str(draft))) as connection:
        await connection.run_sync(begin)
        await connection.run_sync(erased_users.write, known)
        await connection.commit()
    return len(users)


async def _restore_file(backup: Path, named: Path) -> Restored:
    file = named.resolve()
    file.parent.mkdir(0o700, parents=True, exist_ok=True)
    kept = sqlite_files.dated(file, "replaced")
    with presence.claim_file(file), sqlite_files.draft_of(file) as draft:
        await _prepare(backup, draft)
        # The database may be damaged or gone, and then its newest copy knows the most.
        known = erased_users.read_files([file, *sqlite_files.own_copies(named)])
        erasures = await _repeat_erasures(draft, known)
        sqlite_files.flush(draft)  # first, so that the time with no database in place is brief
        # The log holds the newest commits, and left behind it would corrupt the new file.
        for part, name in zip(*map(sqlite_files.with_logs, (file, kept)), strict=True):
            if part.exists():
                part.rename(name)
    return Restored(kept if kept.exists() else None, erasures)


async def _restore_server(draft: Path, url: URL, kept: Path) -> Restored:
    """One transaction, so that a failure leaves the server as it was."""
    async with _connected(url) as server:
        await server.run_sync(presence.claim_server)
        found = await server.run_sync(version)
        if found:
            with sqlite_files.draft_of(kept) as old:
                await _export(server, old)
        await server.run_sync(migrate, NEWEST)
        erasures = await _repeat_erasures(draft, await server.run_sync(erased_users.read))
        for table in reversed(metadata.sorted_tables):
            await server.execute(table.delete())
        async with _connected(database_url(str(draft))) as source:
            await _copy_rows(metadata, source, server)
        await server.commit()
    return Restored(kept if found else None, erasures)


async def _export(source: AsyncConnection, draft: Path) -> None:
    """Copy a server's rows in the format that they have, which may be an older one."""
    found = await source.run_sync(version)
    if not found:
        raise Refusal("The database is empty, so there is nothing to back up; check DATABASE_URL.")
    async with _connected(database_url(str(draft))) as target:
        await target.run_sync(begin)
        await target.run_sync(migrate, found)
        tables = MetaData()
        await target.run_sync(tables.reflect, only=lambda name, _: name != "alembic_version")
        await _copy_rows(tables, source, target)
        await target.commit()


async def _copy_rows(tables: MetaData, source: AsyncConnection, target: AsyncConnection) -> None:
    for table in tables.sorted_tables:
        async with source.stream(select(table)) as result:
            async for rows in result.mappings().partitions(_ROWS):
                await target.execute(table.insert(), [dict(row) for row in rows])


def _summarise(connection: Connection) -> Summary | None:
    begin_reading(connection)
    if not (found := version(connection)):
        return None
    if found != NEWEST:
        return Summary(current=False)
    counts = (
        select(func.count(records.c.home.distinct())).where(records.c.home > 0),
        select(func.count()).select_from(records),
        select(func.count()).select_from(journal),
    )
    return Summary(True, *(connection.execute(count).scalar_one() for count in counts))


@asynccontextmanager
async def _connected(url: URL) -> AsyncIterator[AsyncConnection]:
    engine = make_engine(url)
    try:
        async with engine.connect() as connection:
            yield connection
    finally:
        await engine.dispose()
