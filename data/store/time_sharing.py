"""Threads share Python's lock with the event loop, and this keeps them from starving it.

The loop gives up that lock dozens of times for each command, and must then queue behind every
thread that wants it. So the store's threads run one at a time, in short turns, and wait while
an ordinary command is under way.
"""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")

# In seconds
_TURN = 0.004
_REST = 0.001  # between turns, when the event loop runs alone
_HANDOVER = 0.0001  # long enough for a waiting thread to wake
_GIVE_WAY = 0.03  # the longest wait for commands, so that a stream of them starves no thread
_LOCK_WAIT = 0.5  # after which a thread runs out of turn, so that none can hold up the rest

_turn = threading.Lock()
_commands: set[object] = set()  # the ordinary ones that are under way
_no_commands = threading.Event()
_no_commands.set()
_give_way_after = 0.0


class OrdinaryCommand:
    """Threads wait while the event loop is inside one."""

    def __enter__(self) -> None:
        if not _commands:
            _no_commands.clear()
        _commands.add(self)

    def __exit__(self, *_: object) -> None:
        _commands.remove(self)
        if not _commands:
            _no_commands.set()


def give_way() -> None:
    """Call this often in brief work, which takes no turns but should wait for commands too."""
    global _give_way_after
    if _commands and time.monotonic() > _give_way_after and not _no_commands.wait(_GIVE_WAY):
        _give_way_after = time.monotonic() + _TURN


class TimeShare:
    """One thread's turns."""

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
            # Its ledger may be used later on the event loop, where `pause` must do nothing.
            self._until, self._gives_way = math.inf, False

    def wait(self, for_result: Callable[[], T]) -> T:
        """Block, and let other threads run meanwhile."""
        self._drop()
        try:
            return for_result()
        finally:
            self._take()

    def pause(self) -> None:
        """Call this often. It ends the turn if its time is up or a command has come."""
        if time.monotonic() > self._until or (self._gives_way and _commands):
            # Still holding the turn, so that the loop runs alone, and for longer the busier it is.
            rest = asyncio.run_coroutine_threadsafe(asyncio.sleep(_REST), self._loop)
            with suppress(TimeoutError):
                rest.result(_LOCK_WAIT)
            self.wait(lambda: time.sleep(_HANDOVER))

    def _take(self) -> None:
        self._holding = _turn.acquire(timeout=_LOCK_WAIT)
        self._gives_way = _no_commands.wait(_GIVE_WAY)
        self._until = time.monotonic() + _TURN

    def _drop(self) -> None:
        if self._holding:
            self._holding = False
            _turn.release()
