"""Checking that the database still takes writes, for `rushlight health`."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from data.store.engines import try_writing
from data.store.errors import TROUBLE, cause
from data.store.store import Store

_PAUSE = 5.0  # seconds between checks
_PATIENCE = 10.0  # seconds that a check may wait for a lock before that counts as trouble


@asynccontextmanager
async def watching(store: Store) -> AsyncIterator[Callable[[], str]]:
    """Gives a function that says what is wrong with the database, or nothing."""
    failure, next_check = "", time.monotonic()

    async def check() -> None:
        nonlocal failure, next_check
        while True:
            await asyncio.sleep(_PAUSE)
            try:
                await try_writing(store.writer.engine)
                failure = ""
            except TROUBLE as error:
                failure = f"Rushlight cannot write to its database ({cause(error)})."
            next_check = time.monotonic() + _PAUSE

    def trouble() -> str:
        waited = time.monotonic() - next_check
        if failure or waited < _PATIENCE:
            return failure
        return f"Rushlight's database has been locked or silent for {waited:.0f} seconds."

    checking = asyncio.create_task(check())
    try:
        yield trouble
    finally:
        checking.cancel()
        await asyncio.wait([checking])
