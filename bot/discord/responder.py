"""The messages that one interaction allows: one response, then edits and follow-ups."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import discord

from bot.discord import render
from bot.discord.failures import logged
from cogs.core.cards import Card
from rules.language import later, tr

_FOLLOW_UPS = 5  # where the bot is installed only on the caller's account
_WORKING = later("Working on it…")


class Responder:
    def __init__(self, interaction: discord.Interaction) -> None:
        self.interaction = interaction
        # `interaction.response` makes a cycle, which keeps it all for the garbage collector.
        self.response = discord.InteractionResponse(interaction)
        self._turn = asyncio.Lock()  # a job may send a part while its progress is being shown
        self._spinner = False  # the original response is a placeholder, not yet the reply
        self._spinner_is_private = True
        self._aside = 0  # after a click, the id of the follow-up that shows progress
        self._status = ""
        self._follow_ups = 0

    @property
    def answered(self) -> bool:
        return self.response.is_done()

    @property
    def has_room(self) -> bool:
        """Whether one more follow-up would still leave one for the reply."""
        return self.interaction.is_guild_integration() or self._follow_ups < _FOLLOW_UPS - 1

    async def defer(self) -> None:
        # Privately: a deferral fixes who sees the response, which may turn out to be a refusal.
        async with self._turn:
            if not self.answered:
                self._spinner = self.interaction.message is None
                await self.response.defer(ephemeral=True, thinking=self._spinner)

    async def show_status(self, sentence: str) -> None:
        async with self._turn:
            if sentence == self._status:
                return
            card = Card("", [sentence], tone="wary", private=True)
            shown = render.message(card, editing=True)
            if self._spinner:
                await self.interaction.edit_original_response(**shown)
            elif self._aside:
                await self.interaction.followup.edit_message(self._aside, **shown)
            elif self.has_room:
                self._aside = await self._follow_up(card)
            self._status = sentence

    async def clear_status(self) -> None:
        if self._spinner:
            self._spinner = False
            with logged():
                await self.interaction.delete_original_response()
        elif self._aside:
            aside, self._aside = self._aside, 0
            with logged():
                await self.interaction.followup.delete_message(aside)

    async def send_early(self, card: Card) -> int:
        """Send a message ahead of the reply."""
        await self._make_way()
        return await self._follow_up(card)

    async def send(self, card: Card) -> int | None:
        """Send a new message, and return its id."""
        response = self.response
        if card.pings and not card.private:
            return await self._send_with_pings(card)
        if not (self.answered or card.files or card.picture):
            sent = await response.send_message(ephemeral=card.private, **render.message(card))
            return sent.message_id
        if not self.answered:  # on a slow line, an upload would miss the three seconds
            await response.defer(ephemeral=card.private, thinking=True)
            self._spinner, self._spinner_is_private = True, card.private
        elif not self._spinner or self._follow_ups or card.private != self._spinner_is_private:
            return await self.send_early(card)
        original = await self.interaction.edit_original_response(
            **render.message(card, editing=True)
        )
        self._spinner = False
        return original.id

    async def update(self, arguments: dict[str, Any]) -> None:
        """Edit the card that was clicked."""
        if any(isinstance(each, discord.File) for each in arguments.get("attachments", ())):
            await self.defer()
        if self.answered:
            await self.interaction.edit_original_response(**arguments)
        else:
            await self.response.edit_message(**arguments)

    async def _send_with_pings(self, card: Card) -> int:
        interaction = self.interaction
        edit: Callable[..., Awaitable[discord.Message]] = interaction.edit_original_response
        if self.answered:
            await self._make_way()
            self._follow_ups += 1
            edit = (await interaction.followup.send(wait=True, **render.ping(card))).edit
        else:
            await self.response.send_message(**render.ping(card))
        with logged():
            return (await edit(content=None, **render.message(card, editing=True))).id
        return await self._follow_up(card)

    async def _make_way(self) -> None:
        await self.defer()
        if self._spinner and not self._status:
            await self.show_status(tr(_WORKING))  # or a follow-up would take the spinner's place

    async def _follow_up(self, card: Card) -> int:
        sent: discord.WebhookMessage = await self.interaction.followup.send(
            ephemeral=card.private, wait=True, **render.message(card)
        )
        self._follow_ups += 1
        return sent.id
