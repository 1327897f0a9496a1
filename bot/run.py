"""`rushlight run`: from the token to a clean stop."""

import asyncio
import gc
import signal
from contextlib import aclosing

import aiohttp
import discord

from bot.client import Rushlight
from bot.settings import Settings
from cogs.core.path import Dispatcher
from data.store.store import Store
from rules.refusal import Refusal

_PORTAL = "https://discord.com/developers/applications"


async def run(settings: Settings) -> None:
    if not settings.token:
        raise Refusal(
            f"DISCORD_TOKEN is not set; get a bot token at {_PORTAL} and put it in a file called "
            ".env, or try “rushlight play”, which needs none."
        )
    # Everyone waits while the collector runs: spare it the loaded code, and call it less often.
    gc.freeze()
    gc.set_threshold(10_000)
    async with aclosing(await Store.open(settings.database)) as store:
        try:
            await _serve(Rushlight(Dispatcher(store), settings), settings.token)
        except discord.LoginFailure:
            raise Refusal(
                f"Discord rejected DISCORD_TOKEN; reset it on your application's Bot page at "
                f"{_PORTAL} and put the new one in .env."
            ) from None
        except discord.ConnectionClosed as closed:
            raise Refusal(
                f"Discord closed the connection (code {closed.code}); check DISCORD_TOKEN, "
                "SHARD_COUNT and SHARD_IDS."
            ) from None
        except discord.HTTPException as error:
            raise Refusal(
                f"Discord answered with error {error.status} (code {error.code}); try again soon."
            ) from None
        except (aiohttp.ClientError, OSError, discord.GatewayNotFound):
            raise Refusal("Discord cannot be reached; check the network and try again.") from None


async def _serve(client: Rushlight, token: str) -> None:
    loop = asyncio.get_running_loop()
    stop = asyncio.Event()
    # Unlike the loop's own signal handlers, these work on Windows too.
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with client:
        serving = asyncio.create_task(client.start(token))
        stopping = asyncio.create_task(stop.wait())
        await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
        stopping.cancel()
        if serving.done():
            return serving.result()
        await client.finish()
        serving.cancel()
        await asyncio.wait([serving])
    print("Rushlight has stopped.")
    return None
