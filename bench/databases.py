"""The database under a run: a SQLite file or a real PostgreSQL, filled and read from outside."""

import itertools
import tempfile
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

import msgspec
from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncConnection

from bench.contents import Contents
from data.records.entry import Entry
from data.store.batch import Batch, Shelf, Stored
from data.store.engines import begin, database_url, make_engine
from data.store.store import Store
from tests import postgres
from tests.standin import Member


class Database:
    def __init__(self, url: str) -> None:
        self.url = url

    async def create(self) -> None:
        await (await Store.open(self.url)).aclose()

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[AsyncConnection]:
        # Not a Store, which on opening would take over a rewrite that the bot has put off.
        engine = make_engine(database_url(self.url))
        async with engine.connect() as connection:
            yield connection
        await engine.dispose()

    async def fill(self, member: Member, *contents: Contents) -> None:
        """Add to the first campaign of a member's server."""
        await self.fill_many({member: itertools.chain(*contents)})

    async def fill_many(self, contents: Mapping[Member, Contents]) -> None:
        """The same for several servers, in one commit."""
        homes = {member.channel.server.id: some for member, some in contents.items()}

        def write(connection: Connection) -> None:
            begin(connection, *homes)
            batch = Batch(connection)
            for home, each in ((home, each) for home, some in homes.items() for each in some):
                if isinstance(each, Entry):
                    batch.add_entry(each.row(home, 1, None))
                else:
                    row = Stored(each.owner, msgspec.json.encode(each).decode())
                    batch.write(Shelf(home, 0 if each.server_wide else 1, each.kind), each.id, row)
            batch.flush()
            connection.commit()

        async with self._connection() as connection:
            await connection.run_sync(write)
            if self.url.startswith("sqlite"):  # or the bot's next commit would free this log
                await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    async def ask(self, query: str) -> Any:
        """One value."""
        async with self._connection() as connection:
            return (await connection.exec_driver_sql(query)).scalar()

    async def count(self, table: str, member: Member, condition: str = "true") -> int:
        """Of the rows in a member's server."""
        home = member.channel.server.id
        return await self.ask(f"SELECT count(*) FROM {table} WHERE home = {home} AND {condition}")

    async def mib(self) -> float:
        query = "SELECT pg_database_size(current_database())"
        if self.url.startswith("sqlite"):
            query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return await self.ask(query) / 2**20


class Site:
    """Where a part keeps its bots' folders and databases."""

    def __init__(self, folder: Path, server: postgres.Postgres | None = None) -> None:
        self.folder, self.server = folder, server

    def title(self, words: str) -> str:
        return f"{words}, on PostgreSQL" if self.server else words

    def database(self, name: str) -> Database:
        file = self.folder / name / "rushlight.db"
        return Database(self.server.new_database() if self.server else f"sqlite:///{file}")


@contextmanager
def on_postgresql(folder: Path) -> Iterator[Site]:
    if not (binaries := postgres.binaries()):
        raise SystemExit("PostgreSQL's server programs (initdb, pg_ctl) are not installed.")
    # A short path for its socket, and unlike /tmp always a disk.
    with tempfile.TemporaryDirectory(prefix="pg", dir="/var/tmp") as home:
        server = postgres.Postgres(binaries, Path(home))
        server.start(tuning="")
        try:
            yield Site(folder, server)
        finally:
            server.stop()
