"""The one writer. Commands that wait together share their reads and one commit."""

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncEngine

from data.records.base import EVERYONE
from data.store import scrub
from data.store.batch import Batch
from data.store.engines import begin, edition, is_sqlite
from data.store.errors import TROUBLE, cause, for_players
from data.store.ledger import Ledger, Place

T = TypeVar("T")

_BATCH = 64  # commands in one commit
_HELD = 6_000_000  # roughly, the bytes of records that stay at hand from one commit to the next
_ONCE = "journal.interaction", "journal_once"  # as SQLite and PostgreSQL name that index


class AlreadyDone(Exception):
    """The journal has this interaction already: Discord delivered it twice."""


@dataclass
class _Job:
    place: Place
    work: Callable[[Ledger], Any]
    done: asyncio.Future[Any]


class _Held(NamedTuple):
    """The records that the last commit left, and the edition of the database that they are of."""

    batch: Batch
    edition: object


class Writer:
    def __init__(self, engine: AsyncEngine) -> None:
        self.engine = engine
        self.scrubber = scrub.Scrubber(engine)
        self._waiting: deque[_Job] = deque()
        self._task: asyncio.Task[None] | None = None
        self._held: _Held | None = None

    def submit(self, place: Place, work: Callable[[Ledger], T]) -> asyncio.Future[T]:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(place, work, done))
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._drain())
        return done

    async def close(self) -> None:
        if self._task:
            await self._task
        await self.scrubber.close()
        await self.engine.dispose()

    async def _drain(self) -> None:
        while self._waiting:
            size = min(len(self._waiting), _BATCH)
            await self._commit([self._waiting.popleft() for _ in range(size)])

    async def _commit(self, jobs: list[_Job]) -> None:
        # Only a transaction that commits hands its records on.
        transaction, self._held = _Transaction(jobs, self._held), None
        try:
            async with self.engine.connect() as connection:
                results = await connection.run_sync(transaction.run)
        except Exception as error:
            if transaction.stage == "working" and len(jobs) > 1:
                # Nothing was kept. Alone, each command fails only for its own reasons.
                for job in jobs:
                    await self._commit([job])
                return
            results = [transaction.explain(error) for _ in jobs]
        self._held = transaction.leaves
        if transaction.erased:
            await self.scrubber.settle()
        for job, result in zip(jobs, results, strict=True):
            if job.done.cancelled():
                continue
            if isinstance(result, Exception):
                job.done.set_exception(result)
            else:
                job.done.set_result(result)


class _Transaction:
    def __init__(self, jobs: list[_Job], held: _Held | None) -> None:
        self.jobs = jobs
        self.held = held
        self.leaves: _Held | None = None
        self.stage: Literal["locking", "working", "in doubt"] = "locking"
        self.erased = False

    def run(self, connection: Connection) -> list[Any]:
        begin(connection, *(job.place.home for job in self.jobs))
        self.stage = "working"
        now = edition(connection)
        batch = self.held.batch if self.held and self.held.edition == now else Batch(connection)
        batch.connection = connection
        read_for(batch, [job.place for job in self.jobs])
        results = [_attempt(batch, job) for job in self.jobs]
        batch.flush()
        if batch.erased:
            scrub.owe(connection)
        if not is_sqlite(connection):
            # A server may commit and its answer be lost, and then nothing must run again.
            self.stage = "in doubt"
        connection.commit()
        self.erased = batch.erased
        if batch.size <= _HELD and not batch.erased:
            self.leaves = _Held(batch, now)
        return results

    def explain(self, error: Exception) -> Exception:
        if not isinstance(error, TROUBLE):
            return error
        if any(name in cause(error) for name in _ONCE):
            return AlreadyDone()
        if self.stage == "in doubt":
            what = "I lost touch with my database while storing that"
            return for_players(error, what, "look at /journal show before you try again")
        return for_players(error, "I could not write to my database, so nothing changed")


def read_for(batch: Batch, places: list[Place]) -> Batch:
    batch.read_owners((place.home, owner) for place in places for owner in (EVERYONE, place.user))
    return batch


def _attempt(batch: Batch, job: _Job) -> Any:
    """The job's result, or the error that is its own. A database error spoils the batch."""
    if job.done.cancelled():
        return None
    try:
        ledger = Ledger(batch, job.place)
        result = job.work(ledger)
    except TROUBLE:
        raise
    except (asyncio.CancelledError, StopIteration) as error:
        if (task := asyncio.current_task()) and task.cancelling():
            raise
        # The first would end the writer, and no future can hold the second.
        return RuntimeError(type(error).__name__).with_traceback(error.__traceback__)
    except Exception as error:
        return error
    ledger.keep()
    return result
