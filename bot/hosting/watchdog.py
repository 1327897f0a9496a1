"""Noticing a bot that runs but cannot answer: a lost connection, or a stuck event loop."""

import asyncio
import faulthandler
import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from discord.ext import commands

from bot.hosting import health
from rules import limits
from rules.refusal import Refusal

log = logging.getLogger(__name__)

_TICK = 1.0  # seconds between looks
_BETWEEN_SHARDS = 5  # seconds that discord.py leaves between their logins
_SLOW = 10  # seconds without a turn of the loop before the report says so
_STARTING = health.Report(False, "Rushlight is connecting to Discord.")
_WELL = health.Report(True, "Rushlight is connected to Discord and answering.")


class Watchdog:
    """A task watches the gateway. A thread watches that task, and writes the health report."""

    def __init__(self, offline_seconds: int, file: Path, trouble: Callable[[], str]) -> None:
        self.has_connected = False  # whether the present client has ever had all its shards
        self._client: commands.AutoShardedBot | None = None
        self._lost = asyncio.Event()
        self._waited = 0.0  # seconds for which the present client has lacked a shard
        self._offline_seconds = offline_seconds
        self._file = file
        self._trouble = trouble  # says what is wrong with the database, if anything
        self._report = _STARTING
        self._written: tuple[health.Report | None, float] = None, 0
        self._warned = False
        self._turned = time.monotonic()
        self._ended = threading.Event()
        # An open socket is not enough: Discord must have begun or resumed a session on it.
        self._in_session: set[int] = set()

    def follow(self, client: commands.AutoShardedBot) -> asyncio.Event:
        """Watch a new client. The event is set when it has been cut off too long to wait for."""
        self._client, self._lost, self._waited = client, asyncio.Event(), 0
        self.has_connected = False
        self._in_session.clear()
        client.add_listener(self._on_session, "on_shard_connect")
        client.add_listener(self._on_session, "on_shard_resumed")
        client.add_listener(self._on_loss, "on_shard_disconnect")
        return self._lost

    @contextmanager
    def watching(self) -> Iterator[asyncio.Task[None]]:
        """The task ends, with a refusal, only when OFFLINE_SECONDS is set and has run out."""
        gateway = asyncio.create_task(self._watch_gateway())
        thread = threading.Thread(target=self._watch_loop, args=[gateway], daemon=True)
        thread.start()
        try:
            yield gateway
        finally:
            gateway.cancel()
            self._ended.set()
            thread.join()

    async def _on_session(self, shard: int) -> None:
        self._in_session.add(shard)

    async def _on_loss(self, shard: int) -> None:
        self._in_session.discard(shard)

    def _missing(self) -> list[int]:
        if not (client := self._client):
            return [0]
        connected = {id for id, shard in client.shards.items() if not shard.is_closed()}
        wanted = client.shard_ids or range(client.shard_count or 1)
        return sorted(set(wanted) - (connected & self._in_session))

    async def _watch_gateway(self) -> None:
        # Counted in ticks, so that a laptop that wakes has its full time to reconnect.
        gone: dict[int, float] = {}
        while True:
            self._turned = time.monotonic()
            gone = {shard: gone.get(shard, -_TICK) + _TICK for shard in self._missing()}
            self._waited = self._waited + _TICK if gone else 0
            launched = len(self._client.shards) if self._client else 0
            if self._waited >= limits.OFFLINE + _BETWEEN_SHARDS * launched:
                self._lost.set()
            if gone:
                shard, seconds = max(gone.items(), key=lambda each: each[1])
                why = f"Shard {shard} has had no connection to Discord for {seconds:.0f} seconds."
                self._report = health.Report(False, why)
                if 0 < self._offline_seconds <= seconds:
                    raise Refusal(
                        f"{why} Rushlight has stopped so that it can be started again; if this "
                        "keeps happening, check the network and discordstatus.com."
                    )
            else:
                self.has_connected = True
                self._report = health.Report(False, why) if (why := self._trouble()) else _WELL
            await asyncio.sleep(_TICK)

    def _watch_loop(self, gateway: asyncio.Task[None]) -> None:
        turned, stuck = self._turned, 0.0
        try:
            while True:
                # Code that holds the GIL stops this thread too, but not faulthandler's timer.
                faulthandler.dump_traceback_later(limits.STUCK * 1.5, exit=True, file=2)
                why = f"Rushlight's event loop has been stuck for {stuck:.0f} seconds."
                if gateway.done():  # the bot is stopping, and that must not hang either
                    why = self._report.sentence
                self._publish(health.Report(False, why) if stuck >= _SLOW else self._report)
                if stuck >= limits.STUCK:
                    _abandon(why)
                if self._ended.wait(_TICK):
                    return
                stuck = stuck + _TICK if turned == self._turned else 0
                turned = self._turned
        finally:
            faulthandler.cancel_dump_traceback_later()
            with suppress(OSError):
                self._file.unlink()

    def _publish(self, report: health.Report) -> None:
        last, when = self._written
        try:
            if report != last or not self._file.exists():
                health.write(self._file, report)
            elif time.monotonic() - when >= health.RENEWED:
                os.utime(self._file)  # which works on a full disk too
            else:
                return
            self._written = report, time.monotonic()
        except OSError as error:
            if not self._warned:
                log.warning(
                    "I cannot write in the folder where I started (%s), so “rushlight health” "
                    "will not find me.",
                    error.strerror,
                )
            self._warned = True


def _abandon(why: str) -> None:
    """A stuck loop cannot stop cleanly, and need not: whatever was announced is committed."""
    try:
        print(
            f"{why} It is stopping so that it can be started again; please report this, with the "
            "lines below.",
            file=sys.stderr,
            flush=True,
        )
        faulthandler.dump_traceback(2)
    finally:
        os._exit(1)
