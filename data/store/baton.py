"""Heavy threads run one at a time, in short turns.

The event loop gives up Python's lock dozens of times for each command, and must then queue
behind every thread that wants it. Behind three, it falls ever further behind. So
they also stand still, for a while, when an ordinary command is in the store.
"""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

T = TypeVar("T")

_TURN = 0.004  # seconds
_REST = 0.001
_HANDOVER = 0.0001  # long enough for a waiting thread to wake
_GIVE_WAY = 0.03  # at most, before each turn, so that a stream of commands starves no job
_PATIENCE = 0.5  # after which a thread runs without it, so that none can hold up the rest
_baton = threading.Lock()
_ordinary: set[object] = set()
_way_is_clear = threading.Event()
_way_is_clear.set()
_pressing_on = 0.0  # until when `give_way` does not


@contextmanager
def right_of_way() -> Iterator[None]:
    """For the event loop, round an ordinary command."""
    _ordinary.add(this := object())
    _way_is_clear.clear()
    try:
        yield
    finally:
        _ordinary.remove(this)
        if not _ordinary:
            _way_is_clear.set()


def give_way() -> None:
    """Call this often in a short job that takes no baton, so as not to queue behind long ones."""
    global _pressing_on
    if _ordinary and time.monotonic() > _pressing_on and not _way_is_clear.wait(_GIVE_WAY):
        _pressing_on = time.monotonic() + _TURN


class Runner:
    """One thread's share."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._holding = False
        self._until = 0.0
        self._gives_way = False  # within this turn

    def run(self, work: Callable[[], T]) -> T:
        self._take()
        try:
            return work()
        finally:
            self._drop()
            # Its ledger may be used later, on the event loop.
            self._until, self._gives_way = math.inf, False

    def wait(self, for_result: Callable[[], T]) -> T:
        """Others run meanwhile."""
        self._drop()
        try:
            return for_result()
        finally:
            self._take()

    def breathe(self) -> None:
        """Call this often."""
        if time.monotonic() > self._until or (self._gives_way and _ordinary):
            # With the baton held, so that the loop runs alone, and for longer the busier it is.
            with suppress(TimeoutError):
                asyncio.run_coroutine_threadsafe(asyncio.sleep(_REST), self._loop).result(_PATIENCE)
            self.wait(lambda: time.sleep(_HANDOVER))

    def _take(self) -> None:
        self._holding = _baton.acquire(timeout=_PATIENCE)
        self._gives_way = _way_is_clear.wait(_GIVE_WAY)
        self._until = time.monotonic() + _TURN

    def _drop(self) -> None:
        if self._holding:
            self._holding = False
            _baton.release()
