"""The one way that an outcome reaches Discord."""

import asyncio
import logging
import time
import traceback
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from functools import partial
from itertools import starmap
from typing import Any, TypeVar

import discord

from bot.discord import render, uploads
from bot.discord.edits import Edits, Send
from bot.discord.failures import (
    ALREADY_ACKNOWLEDGED,
    FAILURES,
    INVALID_BODY,
    UPLOADS_LIMITED,
    code_of,
    is_over,
    is_shut_out,
    log_failure,
    logged,
    occasion,
    or_in_words,
)
from bot.discord.responder import Responder
from cogs.core.cards import Card, Form
from cogs.core.caveats import gone_still
from cogs.core.context import Caller
from cogs.core.dispatcher import Dispatcher
from cogs.core.live import Edit
from cogs.core.markup import small
from cogs.core.outcome import Outcome, Post
from cogs.core.pictures import in_words
from rules.language import later, tr

T = TypeVar("T")
log = logging.getLogger(__name__)

PATIENCE = 1.5  # seconds of Discord's 3 that pass before we defer

_BETWEEN_REPORTS = 2.0
_BETWEEN_EDITS = 0.005  # seconds; editing sixty live cards at once would hold up other servers
_LAST_REPORT = 14 * 60  # an interaction can be answered for 15 minutes
_AS_IT_STANDS = Card("")  # means: leave the clicked card's contents as they are
_NO_EDITING = later(
    "Discord would not let me edit it; "
    "ask a server manager to check my permissions here, then post it again."
)
_STILL_WORKING = later(
    "I am still working, but Discord will not let me update this message much longer. "
    "The result will come in this channel or by direct message."
)
_NOT_DELIVERED = later(
    "Discord would not take my reply, so see \v/journal show for what happened, "
    "and ask again for any file."
)
_NOT_UPDATED = later(
    "Discord would not let me update that card, so it may be out of date; "
    "see \v/catchup for how things stand."
)
_NO_FORM = later("Discord would not open the form, and nothing changed; try again.")
_BROKEN = later("Something went wrong as I sent my reply; see \v/journal show for what happened.")
_FILE_BY_DIRECT_MESSAGE = later(
    "Discord has limited uploads in this server, so I sent you the file by direct message."
)
_FILE_WITHHELD = later(
    "Discord has limited uploads in this server, and I could not send you the file directly; "
    "allow direct messages from this server, then ask again."
)
_BY_DIRECT_MESSAGE = later("Discord would not let me send this where you asked for it.")


class Answer:
    """The answer to one interaction. No failure to send one part stops the rest."""

    def __init__(
        self, path: Dispatcher, edits: Edits, interaction: discord.Interaction, caller: Caller
    ) -> None:
        self.path = path
        self.edits = edits
        self.interaction = interaction
        self.caller = caller
        self._responder = Responder(interaction)
        self._progress = ""
        self._began = time.monotonic()

    def caller_with_progress(self) -> Caller:
        """The caller, with the means for a long job to reach them."""
        return self.caller._replace(progress=self._note_progress, send=self._send_part)

    async def give(self, work: Coroutine[Any, Any, Outcome], since: float) -> None:
        """`since` is when the interaction came, as reading its language may have taken a while."""
        self._began = since
        await self.deliver(await self._patiently(work))

    async def deliver(self, outcome: Outcome) -> None:
        try:
            await self._deliver(outcome)
        except Exception as error:  # whose own text may quote a player, so it is not logged
            where = "".join(traceback.format_tb(error.__traceback__))
            log.error(
                "Answering %s failed with %s:\n%s", occasion.get(), type(error).__name__, where
            )
            await self._tell(tr(_BROKEN), error)
            await self._responder.clear_status()

    async def _deliver(self, outcome: Outcome) -> None:
        for edit in outcome.edits:
            self.edits.offer(edit.posted.message, outcome.order, edit.card)
        reply = outcome.reply
        # These go first, so that the reply never claims what did not happen.
        if outcome.announcements and not await self._patiently(self._announce_all(outcome)):
            reply = Post(outcome.unheard)
        if isinstance(reply, Form):
            try:
                await self._open(reply)
            except FAILURES as error:
                log_failure(error)
                await self._tell(tr(_NO_FORM), error)
        elif outcome.in_place and reply is outcome.reply:
            await self._update(reply, outcome.order)
        else:
            await self._post_reply(reply, outcome.edits)
        await self._responder.clear_status()
        for post in outcome.posts:
            await self._post(post)
        await self._edit_live(outcome.edits, outcome.order)

    async def _post_reply(self, reply: Post, edits: list[Edit]) -> None:
        """A new message takes the first response, unless only that can reset the picked menu."""
        clicked, card = self.interaction.message, reply.card
        if not (clicked and self._can_edit_clicked) or card.picture or card.files or card.pings:
            await self._reset_menu(self._redraw)
            await self._post(reply)
            return
        await self._post(reply)
        if all(edit.posted.message != clicked.id for edit in edits):
            await self._reset_menu(partial(self._edit_in_channel, clicked))

    async def _patiently(self, work: Coroutine[Any, Any, T]) -> T:
        """Wait for work, and keep Discord and the caller informed if it is slow."""
        loop = asyncio.get_running_loop()
        done: asyncio.Future[None] = loop.create_future()
        reports: list[asyncio.Task[None]] = []
        alarm = loop.call_later(
            self._began + PATIENCE - time.monotonic(),
            lambda: reports.append(loop.create_task(self._report(done))),
        )
        try:
            return await work
        finally:
            alarm.cancel()
            done.set_result(None)
            for report in reports:
                await report

    def _note_progress(self, sentence: str) -> None:
        self._progress = sentence

    async def _report(self, work: asyncio.Future[None]) -> None:
        with logged():
            await self._responder.defer()
            while not work.done():
                if time.monotonic() >= self._began + _LAST_REPORT:
                    await self._responder.show_status(tr(_STILL_WORKING))
                    return
                if self._progress:
                    await self._responder.show_status(self._progress)
                await asyncio.wait([work], timeout=_BETWEEN_REPORTS)

    async def _send_part(self, card: Card) -> bool:
        card = replace(await self.path.painted(self.caller, card), private=True)
        if self._responder.has_room:
            try:
                await or_in_words(self._responder.send_early, card)
            except FAILURES as error:
                log_failure(error)
                if not (is_over(error) or code_of(error) == UPLOADS_LIMITED):
                    return False
            else:
                return True
        return await self._send_direct(card)

    async def _send_direct(self, card: Card) -> bool:
        # No buttons: in a direct message they would act on the user's personal campaign.
        card = replace(card, lines=[*card.lines, small(tr(_BY_DIRECT_MESSAGE))], rows=())
        with logged():
            await self.interaction.user.send(**render.message(card))
            return True
        return False

    async def _tell(self, sentence: str, error: Exception) -> None:
        """Tell the caller of a failure: in a private reply, or else by direct message."""
        card = Card("", [sentence], tone="wary", private=True)
        if not (is_over(error) or code_of(error) == ALREADY_ACKNOWLEDGED):
            try:
                await self._responder.send(card)
            except FAILURES as second:
                log_failure(second)
                error = second
            else:
                return
        if code_of(error) != ALREADY_ACKNOWLEDGED:  # which means that they have an answer
            await self._send_direct(card)

    async def _open(self, form: Form) -> None:
        """A form must be the first response, and not to a form. Otherwise it waits on a button."""
        clicked = self.interaction.message
        from_form = self.interaction.type is discord.InteractionType.modal_submit
        # A form uses up the response, so its menu must be reset by an edit in the channel.
        stuck = self._picked and clicked and not self._can_edit_clicked
        if self._responder.answered or from_form or stuck:
            await self._reset_menu(self._redraw)
            button = self.path.forms.button(self.caller, form, tr("Open the form"))
            await self._responder.send(Card(form.title, [], [[button]], private=True))
        else:
            await self._responder.response.send_modal(render.modal(form))
            if clicked:
                await self._reset_menu(partial(self._edit_in_channel, clicked))

    @property
    def _can_edit_clicked(self) -> bool:
        """Whether the bot can edit the clicked card without the interaction."""
        clicked = self.interaction.message
        return bool(clicked and not clicked.flags.ephemeral and not self.caller.blind)

    @property
    def _picked(self) -> bool:
        return "values" in (self.interaction.data or ())

    async def _reset_menu(self, send: Send) -> None:
        """A menu keeps its pick until its message is edited, and ignores the same pick again."""
        if self._picked:
            with logged():
                await self.edits.show(self.caller.message, 0, _AS_IT_STANDS, send, owed=True)

    def _drawing(self, card: Card) -> dict[str, Any]:
        if card is _AS_IT_STANDS and self.interaction.message:
            return render.unchanged(self.interaction.message)
        return render.message(card, editing=True)

    async def _painted(self, card: Card) -> Card:
        if not card.picture:
            return card
        return uploads.named(await self._patiently(self.path.painted(self.caller, card)))

    async def _for_channel(self, card: Card, channel: int) -> Card:
        """A reply may always hold a picture, but the bot's own posts and edits need permission."""
        may = self.interaction.app_permissions
        if channel == self.caller.channel and not (may.attach_files or may.administrator):
            return in_words(card)
        return uploads.named(await self.path.painted(self.caller, card))

    async def _edit_in_channel(self, message: discord.PartialMessage, card: Card) -> None:
        card = await self._for_channel(card, message.channel.id)
        await or_in_words(lambda each: message.edit(**self._drawing(each)), card)

    async def _redraw(self, card: Card) -> None:
        card = await self._painted(card)
        if kept := uploads.kept(self.interaction.message, card):
            try:
                return await self._responder.update(self._drawing(card) | {"attachments": [kept]})
            except discord.HTTPException as error:
                if error.code != INVALID_BODY:  # as when another edit has replaced the upload
                    raise
        return await self._send(lambda each: self._responder.update(self._drawing(each)), card)

    async def _send(self, send: Callable[[Card], Awaitable[T]], card: Card) -> T:
        """Where uploads are limited, a card goes without them, and its files by direct message."""
        try:
            return await or_in_words(send, card)
        except discord.HTTPException as error:
            if error.code != UPLOADS_LIMITED or not card.files:
                raise
            log_failure(error)
        card = replace(in_words(card), pings=())
        note = (
            small(tr(_FILE_BY_DIRECT_MESSAGE))
            if await self._send_direct(card)
            else small(tr(_FILE_WITHHELD))
        )
        return await send(replace(card, lines=[*card.lines, note], files=()))

    async def _update(self, post: Post, order: int) -> None:
        show = partial(self.edits.show, self.caller.message, order, post.card, owed=True)
        try:
            await show(self._redraw)
        except FAILURES as error:
            log_failure(error)
            if not is_over(error):
                await self._tell(tr(_NOT_UPDATED), error)
                return
            if self.interaction.message and self._can_edit_clicked:
                with logged():
                    await show(partial(self._edit_in_channel, self.interaction.message))
                    return
            await self._send_otherwise(await self._painted(post.card), error)

    async def _post(self, post: Post) -> None:
        card = await self._painted(post.card)
        try:
            message = await self._send(self._responder.send, card)
        except FAILURES as error:
            log_failure(error)
            message = await self._send_otherwise(card, error)
        if post.follow and message:
            await self._edit_live(*await self.path.card_sent(self.caller, post, message))

    async def _send_otherwise(self, card: Card, error: Exception) -> int | None:
        """The reply failed after its change was committed, so try the channel, then the caller.

        Returns the message's id if it went to the channel.
        """
        if code_of(error) == ALREADY_ACKNOWLEDGED:
            return None
        if not (card.private or self.caller.lacks):
            with logged():
                return await self._announce(card)
        if not (is_over(error) and await self._send_direct(card)):
            await self._tell(tr(_NOT_DELIVERED), error)
        return None

    async def _announce_all(self, outcome: Outcome) -> bool:
        with logged():
            for card in outcome.announcements:
                await self._announce(card)
            return True
        return False

    async def _announce(self, card: Card) -> int:
        channel = self.interaction.client.get_partial_messageable(self.caller.channel)
        card = await self._for_channel(card, channel.id)
        if card.pings:
            sent = await channel.send(**render.ping(card))
            await self._send(
                lambda each: sent.edit(content=None, **render.message(each, editing=True)), card
            )
        else:
            sent = await self._send(lambda each: channel.send(**render.message(each)), card)
        return sent.id

    async def _edit_live(self, edits: list[Edit], order: int) -> None:
        async def in_its_turn(turn: int, edit: Edit) -> bool:
            await asyncio.sleep(turn * _BETWEEN_EDITS)
            return await self._edit(edit, order)

        if edits and any(await asyncio.gather(*starmap(in_its_turn, enumerate(edits)))):
            with logged():
                await self._responder.send(gone_still(tr(_NO_EDITING)))

    async def _edit(self, edit: Edit, order: int) -> bool:
        """Returns whether the caller should be told that this live card has stopped updating."""
        channel = self.interaction.client.get_partial_messageable(edit.posted.channel)
        message = channel.get_partial_message(edit.posted.message)
        send = partial(self._edit_in_channel, message)
        try:
            await self.edits.show(message.id, order, edit.card, send, owed=False)
        except FAILURES as error:
            log_failure(error)
            barred = isinstance(error, discord.Forbidden)
            here = edit.posted.channel == self.caller.channel
            lost = isinstance(error, discord.NotFound) or (barred and here)
            await self.path.edit_failed(self.caller, edit, lost=lost, asleep=is_shut_out(error))
            return barred and here
        return False
