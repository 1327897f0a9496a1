"""Heavy threads run one at a time, in short turns.

The event loop gives up Python's lock dozens of times for each command, and must then queue
behind every thread that wants it. Behind three, it falls ever further behind.
"""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

_TURN = 0.004  # seconds
_REST = 0.001
_HANDOVER = 0.0001  # long enough for a waiting thread to wake
_PATIENCE = 0.1  # after which a thread runs without it, so that none can hold up the rest
_baton = threading.Lock()


class Runner:
    """One thread's share."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._holding = False
        self._until = 0.0

    def run(self, work: Callable[[], T]) -> T:
        self._take()
        try:
            return work()
        finally:
            self._drop()
            self._until = math.inf  # its ledger may be used later, on the event loop

    def wait(self, for_result: Callable[[], T]) -> T:
        """Others run meanwhile."""
        self._drop()
        try:
            return for_result()
        finally:
            self._take()

    def breathe(self) -> None:
        """Call this often."""
        if time.monotonic() > self._until:
            # With the baton held, so that the loop runs alone, and for longer the busier it is.
            with suppress(TimeoutError):
                asyncio.run_coroutine_threadsafe(asyncio.sleep(_REST), self._loop).result(_PATIENCE)
            self.wait(lambda: time.sleep(_HANDOVER))

    def _take(self) -> None:
        self._holding = _baton.acquire(timeout=_PATIENCE)
        self._until = time.monotonic() + _TURN

    def _drop(self) -> None:
        if self._holding:
            self._holding = False
            _baton.release()
