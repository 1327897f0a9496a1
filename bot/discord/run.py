"""`rushlight run`: from the token to a clean stop."""

import asyncio
import logging
import signal
from contextlib import aclosing, suppress

from bot.discord import app_setup
from bot.discord.client import Rushlight
from bot.hosting import database_watch, health, tuning
from bot.hosting.daily_backups import backing_up, file_to_back_up
from bot.hosting.settings import Settings
from bot.hosting.watchdog import Watchdog
from cogs.core.dispatcher import Dispatcher
from data.store.store import Store
from rules.refusal import Refusal

log = logging.getLogger(__name__)

_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 60.0  # seconds between tries to reach Discord


async def run(settings: Settings) -> None:
    if not settings.token:
        raise Refusal(
            f"DISCORD_TOKEN is not set; get a bot token at {app_setup.ADDRESS} and put it in a "
            "file called .env, or try “rushlight play”, which needs none."
        )
    file = file_to_back_up(settings)
    tuning.apply()
    async with (
        aclosing(await Store.open(settings.database)) as store,
        backing_up(file, settings.backups_kept),
        database_watch.watching(store) as trouble,
    ):
        watchdog = Watchdog(settings.offline_seconds, health.file_for(settings), trouble)
        with watchdog.watching() as offline:
            stop = _on_signal()
            offline.add_done_callback(lambda _: stop.set())
            await _keep_serving(Dispatcher(store), settings, watchdog, stop)
            if offline.done():
                offline.result()
    print("Rushlight has stopped.")


def _on_signal() -> asyncio.Event:
    loop = asyncio.get_running_loop()
    stop = asyncio.Event()
    # Unlike the loop's own signal handlers, these work on Windows too.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


async def _keep_serving(
    path: Dispatcher, settings: Settings, watchdog: Watchdog, stop: asyncio.Event
) -> None:
    """Outlast any outage, with a new client for each try.

    discord.py reconnects by itself, but not if its first login fails, and it comes to wait up to
    17 minutes between tries.
    """
    pause, last_reason = _FIRST_PAUSE, ""
    while not stop.is_set():
        client = Rushlight(path, settings)
        try:
            with app_setup.explaining():
                await _serve(client, settings.token, stop, watchdog.follow(client))
        except app_setup.Unreachable as reason:
            if watchdog.has_connected:
                pause, last_reason = _FIRST_PAUSE, ""
            if str(reason) != last_reason:
                log.warning("%s I will keep trying.", reason)
            last_reason = str(reason)
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), pause)
        pause = min(pause * 2, _LONGEST_PAUSE)


async def _serve(client: Rushlight, token: str, stop: asyncio.Event, lost: asyncio.Event) -> None:
    async with client:
        serving = asyncio.create_task(client.start(token))
        endings = [asyncio.create_task(event.wait()) for event in (stop, lost)]
        await asyncio.wait([serving, *endings], return_when=asyncio.FIRST_COMPLETED)
        for ending in endings:
            ending.cancel()
        if serving.done():
            serving.result()
        else:
            await client.finish()
            serving.cancel()
            await client.close()  # a shard that is reconnecting swallows the cancellation
            await asyncio.wait([serving])
    if not stop.is_set():
        raise app_setup.Unreachable("The connection to Discord is lost; check the network.")
