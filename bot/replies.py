"""The one way that an outcome reaches Discord."""

import asyncio
import logging
from collections.abc import Awaitable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
import discord

from bot import render
from bot.edits import Edits
from cogs.core.cards import Card, Form
from cogs.core.live import Edit
from cogs.core.path import Dispatcher, Outcome, Post
from cogs.core.table import Caller

log = logging.getLogger(__name__)

PATIENCE = 1.5  # seconds of Discord's 3 that pass before we defer

_FAILURES = (discord.HTTPException, aiohttp.ClientError, OSError)
_ALREADY_ACKNOWLEDGED = 40060
_UNHEARD = "Discord would not let me post that, so nobody has seen it; tell them yourself."
_DONE = Card("", ["Done."], private=True)


class Answer:
    """The answer to one interaction. No failure to send one part stops the rest."""

    def __init__(
        self, path: Dispatcher, edits: Edits, interaction: discord.Interaction, caller: Caller
    ) -> None:
        self.path = path
        self.edits = edits
        self.interaction = interaction
        self.caller = caller
        self.spinner = False

    async def give(self, work: Coroutine[Any, Any, Outcome]) -> None:
        task = asyncio.create_task(work)
        await asyncio.wait([task], timeout=PATIENCE)
        if not task.done():
            await self._defer()
        await self.deliver(await task)

    async def deliver(self, outcome: Outcome) -> None:
        for edit in outcome.edits:
            self.edits.offer(edit.posted.message, outcome.order, edit.card)
        reply = outcome.reply
        if isinstance(reply, Form):
            with _logged():
                await self._open(reply)
        elif outcome.in_place:
            with _logged():
                await self.edits.show(
                    self.caller.message, outcome.order, reply.card, self._update, owed=True
                )
        else:
            await self._post(reply)
        for post in outcome.posts:
            await self._post(post)
        for card in outcome.announcements:
            try:
                await self._announce(card)
            except _FAILURES as error:
                _log(error)
                await self.deliver(Outcome.refused(_UNHEARD))
        await self._edit_live(outcome.edits, outcome.order)

    async def _defer(self) -> None:
        # A deferral fixes who sees it, and the answer may yet be a refusal: so, privately.
        self.spinner = self.interaction.message is None
        with _logged():
            await self.interaction.response.defer(ephemeral=True, thinking=self.spinner)

    async def _open(self, form: Form) -> None:
        if self.interaction.response.is_done():
            # A form must be the first response, so a late one waits behind a button.
            button = self.path.forms.button(self.caller, form, "Open the form")
            await self._send(Card(form.title, [], [[button]], private=True))
        else:
            await self.interaction.response.send_modal(render.modal(form))

    async def _update(self, card: Card) -> None:
        arguments = render.message(card, editing=True)
        if self.interaction.response.is_done():
            await self.interaction.edit_original_response(**arguments)
        else:
            await self.interaction.response.edit_message(**arguments)

    async def _post(self, post: Post) -> None:
        message = None
        try:
            message = await self._send(post.card)
        except _FAILURES as error:
            _log(error)
            answered = getattr(error, "code", 0) == _ALREADY_ACKNOWLEDGED
            # The change is committed, so say so by the other road, if there is one.
            if not (answered or post.card.private or self.caller.lacks):
                with _logged():
                    message = await self._announce(post.card)
        if post.follow and message:
            await self._edit_live(*await self.path.landed(self.caller, post, message))

    async def _send(self, card: Card) -> int | None:
        """Send a new message, and return its id."""
        interaction = self.interaction
        if not interaction.response.is_done():
            arguments = render.message(card)
            return (
                await interaction.response.send_message(ephemeral=card.private, **arguments)
            ).message_id
        spinner, self.spinner = self.spinner, False
        if spinner:
            shown = render.message(card if card.private else _DONE, editing=True)
            original = await interaction.edit_original_response(**shown)
            if card.private:
                return original.id
        sent: discord.WebhookMessage = await interaction.followup.send(
            ephemeral=card.private, wait=True, **render.message(card)
        )
        if spinner:
            with _logged():
                await interaction.delete_original_response()
        return sent.id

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
        except _FAILURES as error:
            _log(error)
            # Discord bans hosts that keep being refused, so a lost card is not tried again.
            lost = isinstance(error, discord.NotFound | discord.Forbidden)
            await self.path.missed(self.caller, edit, lost=lost)


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except _FAILURES as error:
        _log(error)


def _log(error: Exception) -> None:
    # Only the codes, as a network error's text holds the address, and that holds a token.
    codes = (getattr(error, name, "none") for name in ("status", "code"))
    log.warning("A reply was not delivered: %s, status %s, code %s", type(error).__name__, *codes)
