"""`rushlight run`: from the token to a clean stop."""

import asyncio
import signal
from contextlib import aclosing

from bot import health, portal, tuning
from bot.client import Rushlight
from bot.daily_backups import backing_up, file_to_back_up
from bot.settings import Settings
from bot.watchdog import Watchdog
from cogs.core.path import Dispatcher
from data.store.store import Store
from rules.refusal import Refusal


async def run(settings: Settings) -> None:
    if not settings.token:
        raise Refusal(
            f"DISCORD_TOKEN is not set; get a bot token at {portal.ADDRESS} and put it in a file "
            "called .env, or try “rushlight play”, which needs none."
        )
    file = file_to_back_up(settings)
    tuning.apply()
    async with (
        aclosing(await Store.open(settings.database)) as store,
        backing_up(file, settings.backups_kept),
    ):
        client = Rushlight(Dispatcher(store), settings)
        watchdog = Watchdog(client, settings.offline_seconds, health.file_for(settings))
        with portal.explaining(), watchdog.watching() as offline:
            await _serve(client, settings.token, offline)


async def _serve(client: Rushlight, token: str, offline: asyncio.Task[None]) -> None:
    loop = asyncio.get_running_loop()
    stop = asyncio.Event()
    # Unlike the loop's own signal handlers, these work on Windows too.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with client:
        serving = asyncio.create_task(client.start(token))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait([serving, stopping, offline], return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        if serving.done():
            return serving.result()
        await client.finish()
        serving.cancel()
        await client.close()  # a shard that is reconnecting swallows the cancellation
        await asyncio.wait([serving])
    if offline.done():
        return offline.result()
    print("Rushlight has stopped.")
    return None
