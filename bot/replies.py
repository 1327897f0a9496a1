"""The one way that an outcome reaches Discord."""

import asyncio
import time
from collections.abc import Awaitable, Coroutine
from dataclasses import replace
from typing import Any

import discord

from bot import render
from bot.edits import Edits
from bot.line import FAILURES, Line, code_of, log_failure, logged
from cogs.core.cards import Card, Form
from cogs.core.live import Edit
from cogs.core.markup import small
from cogs.core.path import Dispatcher, Outcome, Post
from cogs.core.table import Caller

PATIENCE = 1.5  # seconds of Discord's 3 that pass before we defer

_BETWEEN_REPORTS = 2.0
_LAST_REPORT = 14 * 60  # an interaction can be answered for 15 minutes
_ALREADY_ACKNOWLEDGED = 40060
_LINE_CLOSED = 50027, 40094  # the 15 minutes are over; the follow-ups are used up
_UNHEARD = "Discord would not let me post that, so nobody has seen it; tell them yourself."
_STILL_WORKING = (
    "I am still working, but Discord will not let me update this message much longer. "
    "The result will come in this channel or by direct message."
)
_NOT_DELIVERED = (
    "Discord would not take my reply, so see /journal show for what happened, "
    "and ask again for any file."
)
_BY_DIRECT_MESSAGE = small("Discord would not let me send this where you asked for it.")


class Answer:
    """The answer to one interaction. No failure to send one part stops the rest."""

    def __init__(
        self, path: Dispatcher, edits: Edits, interaction: discord.Interaction, caller: Caller
    ) -> None:
        self.path = path
        self.edits = edits
        self.interaction = interaction
        self.caller = caller
        self._line = Line(interaction)
        self._progress = ""

    def within_reach(self) -> Caller:
        """The caller, with the means for a long job to reach them."""
        return replace(self.caller, progress=self._note_progress, send=self._send_part)

    async def give(self, work: Coroutine[Any, Any, Outcome]) -> None:
        task = asyncio.create_task(work)
        await asyncio.wait([task], timeout=PATIENCE)
        if not task.done():
            with logged():
                await self._line.defer()
                await self._report(task)
        await self.deliver(await task)

    async def deliver(self, outcome: Outcome) -> None:
        for edit in outcome.edits:
            self.edits.offer(edit.posted.message, outcome.order, edit.card)
        reply = outcome.reply
        if isinstance(reply, Form):
            with logged():
                await self._open(reply)
        elif outcome.in_place:
            await self._update(reply, outcome.order)
        else:
            await self._post(reply)
        with logged():
            await self._line.clear_status()
        for post in outcome.posts:
            await self._post(post)
        for card in outcome.announcements:
            try:
                await self._announce(card)
            except FAILURES as error:
                log_failure(error)
                await self.deliver(Outcome.refused(_UNHEARD))
        await self._edit_live(outcome.edits, outcome.order)

    def _note_progress(self, sentence: str) -> None:
        self._progress = sentence

    async def _report(self, task: asyncio.Task[Outcome]) -> None:
        last = time.monotonic() + _LAST_REPORT
        while not task.done():
            if time.monotonic() >= last:
                await self._line.show_status(_STILL_WORKING)
                return
            if self._progress:
                await self._line.show_status(self._progress)
            await asyncio.wait([task], timeout=_BETWEEN_REPORTS)

    async def _send_part(self, card: Card) -> bool:
        card = replace(card, private=True)
        if self._line.has_room:
            try:
                await self._line.send_early(card)
            except FAILURES as error:
                log_failure(error)
                if code_of(error) not in _LINE_CLOSED:
                    return False
            else:
                return True
        return await self._send_direct(card)

    async def _send_direct(self, card: Card) -> bool:
        # Buttons there would act on the user's personal campaign, so they stay behind.
        card = replace(card, lines=[*card.lines, _BY_DIRECT_MESSAGE], rows=())
        with logged():
            await self.interaction.user.send(**render.message(card))
            return True
        return False

    async def _open(self, form: Form) -> None:
        if self._line.answered:
            # A form must be the first response, so a late one waits behind a button.
            button = self.path.forms.button(self.caller, form, "Open the form")
            await self._line.send(Card(form.title, [], [[button]], private=True))
        else:
            await self.interaction.response.send_modal(render.modal(form))

    async def _update(self, post: Post, order: int) -> None:
        try:
            await self.edits.show(
                self.caller.message, order, post.card, self._line.update, owed=True
            )
        except FAILURES as error:
            log_failure(error)
            if code_of(error) in _LINE_CLOSED:
                await self._send_otherwise(post.card, error)

    async def _post(self, post: Post) -> None:
        try:
            message = await self._line.send(post.card)
        except FAILURES as error:
            log_failure(error)
            message = await self._send_otherwise(post.card, error)
        if post.follow and message:
            await self._edit_live(*await self.path.landed(self.caller, post, message))

    async def _send_otherwise(self, card: Card, error: Exception) -> int | None:
        """The change is committed, so say so by another road. Returns a channel message's id."""
        if code_of(error) == _ALREADY_ACKNOWLEDGED:
            return None
        if not (card.private or self.caller.lacks):
            with logged():
                return await self._announce(card)
        if code_of(error) in _LINE_CLOSED:
            await self._send_direct(card)
        elif self._line.answered:
            with logged():
                await self._line.send(Card("", [_NOT_DELIVERED], tone="wary", private=True))
        return None

    async def _announce(self, card: Card) -> int:
        channel = self.interaction.client.get_partial_messageable(self.caller.channel)
        sent: discord.Message = await channel.send(**render.message(card))
        return sent.id

    async def _edit_live(self, edits: list[Edit], order: int) -> None:
        if edits:
            await asyncio.gather(*(self._edit(edit, order) for edit in edits))

    async def _edit(self, edit: Edit, order: int) -> None:
        channel = self.interaction.client.get_partial_messageable(edit.posted.channel)
        message = channel.get_partial_message(edit.posted.message)

        def send(card: Card) -> Awaitable[object]:
            return message.edit(**render.message(card, editing=True))

        try:
            await self.edits.show(message.id, order, edit.card, send, owed=False)
        except FAILURES as error:
            log_failure(error)
            # Discord bans hosts that keep being refused, so a lost card is not tried again.
            lost = isinstance(error, discord.NotFound | discord.Forbidden)
            await self.path.missed(self.caller, edit, lost=lost)
