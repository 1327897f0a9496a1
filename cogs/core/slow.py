"""Slow work: how a handler asks for it, and the queue in which servers take turns at it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from functools import partial
from types import FunctionType
from typing import Any, TypeVar, TypeVarTuple

from data import worker
from data.store.ledger import Place
from data.turns import Turns
from rules import limits

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

AT_ONCE = 2
_threads = ThreadPoolExecutor(AT_ONCE, "slow")


class NotYet(Exception):
    """Stops a handler, which runs again from its start once the work is done."""

    def __init__(
        self, key: object, work: Callable[[], Awaitable[Any]], queued: bool = True
    ) -> None:
        self.key = key
        self.work = work
        self.queued = queued  # it needs a turn


class Request:
    """A function with all that it is given. A result serves only an equal request."""

    def __init__(self, work: object, arguments: Iterable[object]) -> None:
        self._parts = _contents(work), *map(_contents, arguments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Request) and self._parts == other._parts

    def __hash__(self) -> int:
        return len(self._parts)  # arguments need not be hashable, and a handler makes few requests


def _contents(value: object) -> object:
    """A lambda is a new object each time that its handler runs, but its code and values are not."""
    if isinstance(value, partial):
        return *map(_contents, (value.func, *value.args)), value.keywords
    if isinstance(value, FunctionType):
        held = (cell.cell_contents for cell in value.__closure__ or ())
        others = [_contents(each) for each in held if each is not value]
        return value.__code__, others, value.__defaults__, value.__kwdefaults__
    return type(value), value


async def in_thread(work: Callable[[*Ts], T], *arguments: *Ts) -> T:
    return await asyncio.get_running_loop().run_in_executor(_threads, work, *arguments)


async def in_process(work: Callable[[*Ts], T], *arguments: *Ts) -> T:
    return await in_thread(lambda: worker.call(work, *arguments))


class Ticket(AsyncExitStack):
    """One command's place in the queue. It keeps its turn to the end, with what it has fetched."""

    def __init__(self, queue: Turns, place: Place, tell: Callable[[str], None]) -> None:
        super().__init__()
        self._queue, self._tell = queue, tell
        self._parties = ("home", place.home), ("user", place.user)
        self._served = False

    async def wait(self) -> None:
        if self._served:
            return
        jobs, later = self._queue.jobs, "try again when one has finished"
        ours = max(jobs[party] for party in self._parties)
        limits.at_most(ours + 1, limits.JOBS_EACH, "long jobs for one server or person", later)
        everyones = jobs.total() // len(self._parties)
        limits.at_most(everyones + 1, limits.JOBS, "long jobs for all servers together", later)
        if self._queue.must_wait(*self._parties):
            self._tell("Waiting for other long jobs to finish.")
        await self.enter_async_context(self._queue.turn(*self._parties))
        self._served = True
        self._tell("Working on it.")
