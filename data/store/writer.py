"""The one writer. Commands that wait together share their reads and one commit."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar, TypeVarTuple

from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncEngine

from data.records.base import EVERYONE
from data.store import scrub
from data.store.allowance import WRITER_SHARE
from data.store.batch import Batch
from data.store.engines import begin, data_version, is_sqlite
from data.store.errors import TROUBLE, cause, for_players, is_disconnect
from data.store.ledger import Ledger, Place
from rules.language import Language, speaking, spoken
from rules.refusal import Refusal

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

_BATCH = 64  # commands in one commit
_HELD = 6_000_000  # roughly, the bytes of records that stay at hand from one commit to the next
_A_COMMAND = WRITER_SHARE // 16  # the effort of one that handles no records
_ONCE = "journal.interaction", "journal_once"  # as SQLite and PostgreSQL name that index


class AlreadyDone(Exception):
    """The journal has this interaction already: Discord delivered it twice."""


@dataclass
class _Job:
    home: int
    done: asyncio.Future[Any]
    command: tuple[Place, Callable[[Ledger], Any]] | None = None
    statements: Callable[[Batch], Any] | None = None
    declines: tuple[type[Exception], ...] = ()
    language: Language = field(default_factory=spoken)

    def says(self, function: Callable[[*Ts], T], *arguments: *Ts) -> T:
        """Call it in the language of whoever queued this, for the sake of any refusal."""
        with speaking(self.language):
            return function(*arguments)


class _Held(NamedTuple):
    """The records that the last commit left, which hold good while `data_version` is the same."""

    batch: Batch
    data_version: object


_LATER = object()  # in place of a result: its server has had its share of this commit


class Writer:
    def __init__(self, engine: AsyncEngine) -> None:
        self.engine = engine
        self.scrubber = scrub.Scrubber(engine)
        self._waiting: dict[int, deque[_Job]] = {}  # by home, in the order of their turns
        self._task: asyncio.Task[None] | None = None
        self._held: _Held | None = None

    def submit(self, place: Place, work: Callable[[Ledger], T]) -> asyncio.Future[T]:
        """Queue a command, which may end in `TooHeavy`."""
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue(_Job(place.home, done, command=(place, work)))
        return done

    def execute(
        self, home: int, statements: Callable[[Batch], T], declines: type[Exception] = Refusal
    ) -> asyncio.Future[T]:
        """Queue a few statements on one home. They raise `declines` only before they write."""
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue(_Job(home, done, statements=statements, declines=(declines,)))
        return done

    async def close(self) -> None:
        if self._task:
            await self._task
        await self.scrubber.close()
        await self.engine.dispose()

    def _queue(self, job: _Job) -> None:
        self._waiting.setdefault(job.home, deque()).append(job)
        self.scrubber.give_way()
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        while self._waiting:
            jobs: list[_Job] = []
            while self._waiting and len(jobs) < _BATCH:
                line = self._waiting.pop(home := next(iter(self._waiting)))
                jobs.append(line.popleft())
                if line:
                    self._waiting[home] = line
            await self._commit(jobs)

    async def _commit(self, jobs: list[_Job], *, reconnect: bool = True) -> None:
        # If the transaction fails, the held records may show changes that were never stored.
        transaction, self._held = _Transaction(jobs, self._held), None
        try:
            async with self.engine.connect() as connection:
                results = await connection.run_sync(transaction.run)
        except Exception as error:
            if reconnect and transaction.stage == "locking" and is_disconnect(error):
                await self._commit(jobs, reconnect=False)  # the server had closed it meanwhile
                return
            if transaction.stage == "working" and len(jobs) > 1:
                # Nothing was kept. Alone, each command fails only for its own reasons.
                for job in jobs:
                    await self._commit([job])
                return
            results = [job.says(transaction.explain, error) for job in jobs]
        self._held = transaction.to_hold
        if transaction.erased:
            await self.scrubber.settle()
        for job, result in zip(jobs, results, strict=True):
            if job.done.cancelled() or result is _LATER:
                continue
            if isinstance(result, Exception):
                job.done.set_exception(result)
            else:
                job.done.set_result(result)
        for job, result in zip(jobs[::-1], results[::-1], strict=True):
            if result is _LATER:
                self._waiting.setdefault(job.home, deque()).appendleft(job)


class _Transaction:
    def __init__(self, jobs: list[_Job], held: _Held | None) -> None:
        self.jobs = jobs
        self.held = held
        self.to_hold: _Held | None = None
        self.stage: Literal["locking", "working", "in doubt"] = "locking"
        self.erased = False
        self._effort: Counter[int] = Counter()  # by home

    def run(self, connection: Connection) -> list[Any]:
        begin(connection, *(job.home for job in self.jobs))
        self.stage = "working"
        version = data_version(connection)
        batch = self.held.batch if self.held else Batch(connection, on_loop=True)
        if self.held and self.held.data_version != version:
            batch.forget_rows()
        batch.connection = connection
        batch.fetched.clear()
        read_for(batch, [job.command[0] for job in self.jobs if job.command])
        results = [job.says(self._attempt, batch, job) for job in self.jobs]
        batch.flush()
        if batch.erased:
            scrub.note_due(connection)
        if not is_sqlite(connection):
            # A server may commit and its answer be lost, and then nothing must run again.
            self.stage = "in doubt"
        connection.commit()
        self.erased = batch.erased
        if batch.size <= _HELD and not batch.erased:
            self.to_hold = _Held(batch, version)
        return results

    def _attempt(self, batch: Batch, job: _Job) -> Any:
        """The job's result, or the error that is its own. A database error spoils the batch."""
        if job.done.cancelled():
            return None
        if self._effort[job.home] >= WRITER_SHARE:
            return _LATER
        if job.statements:
            self._effort[job.home] += WRITER_SHARE
            try:
                return job.statements(batch)
            except job.declines as reason:
                return reason
        assert job.command
        place, work = job.command
        ledger = None
        try:
            ledger = Ledger(batch, place)
            result = ledger.allowance.enforce(work, ledger)
            ledger.check()
        except TROUBLE:
            raise
        except (asyncio.CancelledError, StopIteration) as error:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
            # The first would end the writer, and no future can hold the second.
            return RuntimeError(type(error).__name__).with_traceback(error.__traceback__)
        except Exception as error:
            return error
        finally:
            effort = ledger.allowance.effort if ledger else WRITER_SHARE
            self._effort[job.home] += _A_COMMAND + effort
        ledger.keep()
        return result

    def explain(self, error: Exception) -> Exception:
        if not isinstance(error, TROUBLE):
            return error
        if any(name in cause(error) for name in _ONCE):
            return AlreadyDone()
        return for_players(error, "in doubt" if self.stage == "in doubt" else "writing")


def read_for(batch: Batch, places: list[Place]) -> Batch:
    batch.read_owners((place.home, owner) for place in places for owner in (EVERYONE, place.user))
    return batch
