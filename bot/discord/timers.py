"""Firing the timers of this process's shards, at a pace that leaves room for players."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

import discord
from discord.ext import commands, tasks

from bot.discord import render
from bot.discord.edits import Edits
from bot.discord.failures import FAILURES, is_shut_out, log_failure, occasion, or_in_words
from cogs.campaigns.timers import Fired, fire
from cogs.core.cards import Card
from cogs.core.dispatcher import Dispatcher
from cogs.core.live import Edit
from data.store import timers
from rules.language import speak
from rules.refusal import Refusal

T = TypeVar("T")
log = logging.getLogger(__name__)

REQUESTS_A_SECOND = 20  # of the 50 that Discord allows a bot, shared among its processes


class Timers(commands.Cog):
    def __init__(self, client: commands.AutoShardedBot, path: Dispatcher, edits: Edits) -> None:
        self.client = client
        self.path = path
        self.edits = edits
        self._firing = asyncio.Lock()
        self._pace = asyncio.Lock()
        self._telling: set[asyncio.Task[None]] = set()
        self._stopping = False

    async def cog_load(self) -> None:
        self._rounds.start()

    async def cog_unload(self) -> None:
        self._rounds.cancel()

    async def finish(self) -> None:
        """Fire no more, and let what has been committed be told."""
        self._stopping = True
        await self.catch_up()
        self._rounds.cancel()

    async def catch_up(self) -> None:
        """Fire all that is due, and wait until every notice and edit has been sent."""
        await self._fire_due()
        while self._telling:
            await asyncio.wait(self._telling)

    @tasks.loop(seconds=5)
    async def _rounds(self) -> None:
        await self.client.wait_until_ready()
        try:
            await self._fire_due()
        except Refusal:  # the store has logged why
            log.warning("Deadlines could not be looked up or kept; I will try again.")
        except Exception as error:  # uncaught, it would stop all later rounds
            log.error("Firing deadlines failed with %s.", type(error).__name__)

    async def _fire_due(self) -> None:
        """The timers of a shard that is not connected wait until it is."""
        async with self._firing:
            while not self._stopping:
                ours = [id for id, shard in self.client.shards.items() if not shard.is_closed()]
                homes = timers.on_shards(ours, self.client.shard_count or 1)
                if not (page := await timers.due(self.path.store, homes)):
                    return
                for due in page:
                    if self._stopping:
                        return
                    removed = due.home > 0 and not self.client.get_guild(due.home)
                    if fired := await fire(self.path, due, shut_out=removed):
                        await self._begin_telling(fired, removed)

    async def _begin_telling(self, fired: Fired, removed: bool) -> None:
        """Each is told in a task of its own, so that a slow request holds up no other deadline."""
        task = asyncio.create_task(self._tell(fired, removed))
        self._telling.add(task)
        task.add_done_callback(self._telling.discard)
        # Wait behind its first request, so that few deadlines are committed and not yet told.
        await asyncio.sleep(0)
        async with self._pace:
            pass

    async def _tell(self, fired: Fired, removed: bool) -> None:
        """A notice that fails is not sent again: the game has moved on, and /catchup has it."""
        occasion.set(f"a deadline in channel {fired.caller.channel}")
        speak(fired.language)
        outcome = fired.outcome
        edits = [] if removed else outcome.edits
        for edit in edits:
            self.edits.offer(edit.posted.message, outcome.order, edit.card)
        for post in fired.posts:
            try:
                sent = await self._post(fired, post.card)
            except FAILURES as error:
                log_failure(error)
                break
            if post.follow:
                later, order = await self.path.card_sent(fired.caller, post, sent.id)
                for edit in later:
                    await self._edit(fired, edit, order)
        for edit in edits:
            await self._edit(fired, edit, outcome.order)

    async def _post(self, fired: Fired, card: Card) -> discord.Message:
        channel = self.client.get_partial_messageable(fired.caller.channel)
        if not card.wakes:
            return await self._send(fired, card, lambda each: channel.send(**render.quietly(each)))
        sent = await self._send(fired, card, lambda each: channel.send(**render.ping(each)))
        return await self._send(
            fired, card, lambda each: sent.edit(content=None, **render.message(each, editing=True))
        )

    async def _edit(self, fired: Fired, edit: Edit, order: int) -> None:
        channel = self.client.get_partial_messageable(edit.posted.channel)
        message = channel.get_partial_message(edit.posted.message)

        async def send(card: Card) -> None:
            await self._send(
                fired, card, lambda each: message.edit(**render.message(each, editing=True))
            )

        try:
            await self.edits.show(message.id, order, edit.card, send, owed=False)
        except FAILURES as error:
            log_failure(error)
            lost = isinstance(error, discord.NotFound)
            await self.path.edit_failed(fired.caller, edit, lost=lost, asleep=is_shut_out(error))

    async def _send(self, fired: Fired, card: Card, send: Callable[[Card], Awaitable[T]]) -> T:
        share = len(self.client.shards) / (self.client.shard_count or 1)
        async with self._pace:
            await asyncio.sleep(1 / (REQUESTS_A_SECOND * share))
        return await or_in_words(send, await self.path.painted(fired.caller, card))
