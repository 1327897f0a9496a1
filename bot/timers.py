"""Firing the timers of this process's shards, at a pace that leaves room for players."""

import asyncio
import logging

import discord
from discord.ext import commands, tasks

from bot import render
from bot.edits import Edits
from bot.line import FAILURES, is_shut_out, log_failure
from cogs.campaigns.timers import Fired, fire
from cogs.core.live import Edit
from cogs.core.path import Dispatcher
from data.store import timers
from data.store.timers import Due
from rules.refusal import Refusal

log = logging.getLogger(__name__)

REQUESTS_A_SECOND = 20  # of the 50 that Discord allows a bot, shared among its processes
_AT_ONCE = 4


class Timers(commands.Cog):
    def __init__(self, client: commands.AutoShardedBot, path: Dispatcher, edits: Edits) -> None:
        self.client = client
        self.path = path
        self.edits = edits
        self._firing = asyncio.Lock()
        self._pace = asyncio.Lock()
        self._stopping = False

    async def cog_load(self) -> None:
        self._rounds.start()

    async def cog_unload(self) -> None:
        self._rounds.cancel()

    async def finish(self) -> None:
        """Fire no more, and let what has been committed be told."""
        self._stopping = True
        async with self._firing:
            self._rounds.cancel()

    @tasks.loop(seconds=5)
    async def _rounds(self) -> None:
        await self.client.wait_until_ready()
        try:
            await self.catch_up()
        except Refusal:  # the store has logged why
            log.warning("Deadlines could not be looked up or kept; I will try again.")
        except Exception as error:  # which would end the loop, and every later deadline with it
            log.error("Firing deadlines failed with %s.", type(error).__name__)

    async def catch_up(self) -> None:
        """Fire all that is due. A shard that Discord cannot reach keeps its timers until it can."""
        async with self._firing:
            while not self._stopping:
                ours = [id for id, shard in self.client.shards.items() if not shard.is_closed()]
                homes = timers.on_shards(ours, self.client.shard_count or 1)
                if not (page := await timers.due(self.path.store, homes)):
                    return
                page.reverse()
                workers = (self._work_through(page) for _ in range(_AT_ONCE))
                for error in await asyncio.gather(*workers, return_exceptions=True):
                    if error:
                        raise error

    async def _work_through(self, page: list[Due]) -> None:
        while page and not self._stopping:
            due = page.pop()
            removed = due.home > 0 and not self.client.get_guild(due.home)
            if fired := await fire(self.path, due, shut_out=removed):
                await self._tell(fired, removed)

    async def _tell(self, fired: Fired, removed: bool) -> None:
        """Nothing is sent twice: the game has moved on, and /catchup tells of it."""
        outcome = fired.outcome
        edits = [] if removed else outcome.edits
        for edit in edits:
            self.edits.offer(edit.posted.message, outcome.order, edit.card)
        channel = self.client.get_partial_messageable(fired.caller.channel)
        for post in fired.posts:
            await self._turn()
            try:
                sent = await channel.send(**render.quietly(post.card))
            except FAILURES as error:
                log_failure(error)
                break
            if post.follow:
                later, order = await self.path.card_sent(fired.caller, post, sent.id)
                for edit in later:
                    await self._edit(fired, edit, order)
        for edit in edits:
            await self._edit(fired, edit, outcome.order)

    async def _edit(self, fired: Fired, edit: Edit, order: int) -> None:
        channel = self.client.get_partial_messageable(edit.posted.channel)
        message = channel.get_partial_message(edit.posted.message)
        await self._turn()
        try:
            await self.edits.show(
                message.id,
                order,
                edit.card,
                lambda card: message.edit(**render.message(card, editing=True)),
                owed=False,
            )
        except FAILURES as error:
            log_failure(error)
            lost = isinstance(error, discord.NotFound)
            await self.path.edit_failed(fired.caller, edit, lost=lost, asleep=is_shut_out(error))

    async def _turn(self) -> None:
        share = len(self.client.shards) / (self.client.shard_count or 1)
        async with self._pace:
            await asyncio.sleep(1 / (REQUESTS_A_SECOND * share))
