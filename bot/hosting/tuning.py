"""Python's and the allocator's settings, for a process in which heavy work runs beside players."""

import asyncio
import ctypes
import gc
import platform
import sys

# glibc's M_TRIM_THRESHOLD, M_MMAP_THRESHOLD and M_ARENA_MAX.
_ALLOCATOR = {-1: 4 * 2**20, -3: 2**20, -8: 1}
_TRIM_EVERY = 5  # seconds


def apply() -> None:
    # Everyone waits while the collector runs: spare it the loaded code, call it less often,
    # and let little pile up for its second generation.
    gc.freeze()
    gc.set_threshold(10_000, 1, 10)
    # A command takes Python's lock back from a heavy thread dozens of times.
    sys.setswitchinterval(0.0002)
    if platform.libc_ver()[0] == "glibc":
        # Left alone, it keeps for each thread the most that the thread has ever needed.
        for setting, value in _ALLOCATOR.items():
            ctypes.CDLL(None).mallopt(setting, value)
        _keep_trimming(ctypes.CDLL(None))


def _keep_trimming(glibc: ctypes.CDLL) -> None:
    """By itself, glibc gives back only what is freed at the top of its heap."""
    glibc.malloc_trim(0)
    asyncio.get_running_loop().call_later(_TRIM_EVERY, _keep_trimming, glibc)


def new_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop  # which Windows lacks

    return uvloop.new_event_loop()
