"""Removing a server's data some days after the bot is removed from it."""

import logging
import time
from contextlib import suppress

import discord
from discord.ext import commands, tasks

from bot.discord.failures import FAILURES, code_of
from data.store import long_changes, retention
from data.store.store import Store
from rules import limits
from rules.refusal import Refusal

log = logging.getLogger(__name__)

_KEPT = limits.DAYS_KEPT * 24 * 60 * 60
_NOT_INSTALLED = {10004, 50001}  # Unknown Guild, Missing Access
_ASKED_IN_A_ROUND = 1_000  # Discord bans a host that is refused 10,000 times in ten minutes


class Retention(commands.Cog):
    def __init__(self, client: commands.AutoShardedBot, store: Store) -> None:
        self.client = client
        self.store = store

    async def cog_load(self) -> None:
        self._rounds.start()

    async def cog_unload(self) -> None:
        self._rounds.cancel()

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._note(guild.id, int(time.time()))

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self._note(guild.id, retention.NOT_YET)

    @tasks.loop(hours=6)
    async def _rounds(self) -> None:
        await self.client.wait_until_ready()
        try:
            await long_changes.catch_up(self.store)
            await self.sweep(int(time.time()))
        except Refusal:  # the store has logged why
            log.warning("Old data could not be removed; I will try again later.")

    async def sweep(self, now: int) -> None:
        """Catch up with what happened while the bot was off, and remove what is due.

        Only a server that had the bot can have removed it. One that added only the commands is
        missing from the gateway's list too, and is left alone.
        """
        due = []
        for server, removed_at in (await retention.stored_servers(self.store)).items():
            if not self._is_ours(server):
                continue
            if self.client.get_guild(server):  # which includes a server in an outage
                if removed_at != retention.NOT_YET:
                    await self._note(server, retention.NOT_YET)
            elif removed_at == retention.NOT_YET:
                await self._note(server, now)
            elif removed_at is not None and removed_at <= now - _KEPT:
                due.append(server)
        gone = [server for server in due[:_ASKED_IN_A_ROUND] if await self._has_left(server)]
        if removed := sum([await retention.remove(self.store, each, now - _KEPT) for each in gone]):
            log.info("Removed the data of %d servers that I left long ago.", removed)

    def _is_ours(self, server: int) -> bool:
        shard = (server >> 22) % (self.client.shard_count or 1)
        return self.client.shard_ids is None or shard in self.client.shard_ids

    async def _has_left(self, server: int) -> bool:
        """Ask Discord whether the commands are gone too. In doubt, keep the data.

        A server may have added them again without the bot, and older releases noted a removal for
        every server that had only the commands.
        """
        try:
            await self.client.tree.fetch_commands(guild=discord.Object(server))
        except FAILURES as error:
            return code_of(error) in _NOT_INSTALLED
        await self._note(server, None)
        return False

    async def _note(self, server: int, removed_at: int | None) -> None:
        with suppress(Refusal):  # the store has logged why, and the next round catches up
            await retention.note(self.store, server, removed_at)
