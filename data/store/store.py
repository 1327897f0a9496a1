"""The one writer. Commands that wait together share their reads and one commit."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError, IntegrityError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncEngine

from data.records.base import EVERYONE
from data.store.batch import Batch
from data.store.engines import begin, begin_reading, database_url, make_engine, sqlite_file
from data.store.ledger import Ledger, Place
from data.store.scrub import scrub
from data.store.upgrade import upgrade
from rules.refusal import Refusal

T = TypeVar("T")
log = logging.getLogger(__name__)

_BATCH = 64  # commands in one commit


class AlreadyDone(Exception):
    """The journal has this interaction already: Discord delivered it twice."""


@dataclass
class _Job:
    place: Place
    work: Callable[[Ledger], Any]
    done: asyncio.Future[Any]


class Store:
    def __init__(self, url: URL, engine: AsyncEngine) -> None:
        self.url = url
        self.engine = engine
        self._waiting: deque[_Job] = deque()
        self._writer: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, setting: str) -> Self:
        """Open the database that DATABASE_URL names, creating or migrating it."""
        url = database_url(setting)
        engine = make_engine(url)
        try:
            if file := sqlite_file(url):
                file.parent.mkdir(parents=True, exist_ok=True)
            async with engine.connect() as connection:
                await connection.run_sync(upgrade)
        except BaseException as error:
            await engine.dispose()
            if isinstance(error, OSError | SQLAlchemyError):
                raise Refusal(
                    f"The database cannot be opened ({_cause(error)}); check DATABASE_URL."
                ) from None
            raise
        return cls(url, engine)

    async def aclose(self) -> None:
        if self._writer:
            await self._writer
        await self.engine.dispose()

    async def write(self, place: Place, work: Callable[[Ledger], T]) -> T:
        """Run `work` all or nothing, and return once what it did is committed.

        `work` may run more than once, so it must change nothing but its ledger. It runs in the
        writer's own task, which cancelling the caller does not interrupt.
        """
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(place, work, done))
        if not self._writer or self._writer.done():
            self._writer = asyncio.create_task(self._drain())
        return await done

    async def read(self, place: Place, work: Callable[[Ledger], T]) -> T:
        """Run `work` beside the writer, waiting for no lock. Its changes are dropped."""

        def look(connection: Connection) -> T:
            begin_reading(connection)
            return work(Ledger(_read_for(connection, [place]), place))

        async with self.engine.connect() as connection:
            return await connection.run_sync(look)

    async def _drain(self) -> None:
        while self._waiting:
            size = min(len(self._waiting), _BATCH)
            await self._commit([self._waiting.popleft() for _ in range(size)])

    async def _commit(self, jobs: list[_Job]) -> None:
        began = False

        def transact(connection: Connection) -> list[Any]:
            nonlocal began
            begin(connection, *(job.place.home for job in jobs))
            began = True
            batch = _read_for(connection, [job.place for job in jobs])
            results = [_attempt(batch, job) for job in jobs]
            batch.flush()
            connection.commit()
            if batch.erased:
                scrub(connection)
            return results

        try:
            async with self.engine.connect() as connection:
                results = await connection.run_sync(transact)
        except Exception as error:
            if began and len(jobs) > 1:
                # Nothing was kept. Alone, each command fails only for its own reasons.
                for job in jobs:
                    await self._commit([job])
                return
            results = [_explain(error) for _ in jobs]
        for job, result in zip(jobs, results, strict=True):
            if job.done.cancelled():
                continue
            if isinstance(result, Exception):
                job.done.set_exception(result)
            else:
                job.done.set_result(result)


def _read_for(connection: Connection, places: list[Place]) -> Batch:
    batch = Batch(connection)
    batch.read_owners((place.home, owner) for place in places for owner in (EVERYONE, place.user))
    return batch


def _attempt(batch: Batch, job: _Job) -> Any:
    """The job's result, or the error that is its own. A database error spoils the batch."""
    if job.done.cancelled():
        return None
    try:
        ledger = Ledger(batch, job.place)
        result = job.work(ledger)
    except SQLAlchemyError:
        raise
    except Exception as error:
        return error
    ledger.keep()
    return result


def _explain(error: Exception) -> Exception:
    if isinstance(error, IntegrityError):
        return AlreadyDone()
    if isinstance(error, SQLAlchemyError | OSError):
        log.error("A change could not be stored: %s", _cause(error))
        return Refusal(
            "I could not write to my database, so nothing changed; try again, and tell whoever "
            "hosts the bot if it keeps happening."
        )
    return error


def _cause(error: BaseException) -> str:
    # Later lines of a driver's message may quote the values in a row.
    return str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
