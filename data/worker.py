"""Heavy work in a process of its own, as in a thread it would hold Python's lock for too long."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TypeVar, TypeVarTuple

from rules import limits
from rules.refusal import Refusal

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


def call(work: Callable[[*Ts], T], *arguments: *Ts) -> T:
    """This blocks until the process is done. `work` must be a module's own function."""
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin) as worker:
            return worker.submit(work, *arguments).result()
    except (MemoryError, BrokenExecutor):
        raise Refusal(
            f"The limit is {limits.JOB_MEMORY} MiB of memory to check a file, and that one needs "
            "more; check that it is the right file."
        ) from None


def _begin() -> None:
    for number in signal.SIGINT, signal.SIGTERM:  # systemd signals every process of a service
        signal.signal(number, signal.SIG_IGN)  # the bot says when to stop
    threading.Thread(target=_end_with_the_bot, daemon=True).start()
    if sys.platform == "linux":
        import resource  # which Windows lacks

        os.nice(10)
        most, hard = limits.JOB_MEMORY * 2**20, resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (most if hard < 0 else min(most, hard), hard))


def _end_with_the_bot() -> None:
    bot = multiprocessing.parent_process()
    assert bot
    bot.join()
    os._exit(1)
