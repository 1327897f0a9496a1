"""The Discord client: it hands every interaction to the dispatcher."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine
from typing import Any

import discord
from cachetools import FIFOCache
from discord import app_commands
from discord.ext import commands

from bot.discord import app_setup, rich_text
from bot.discord.edits import Edits
from bot.discord.failures import occasion
from bot.discord.incoming import caller_of, click_of, option_value, stranger_to
from bot.discord.lean_cache import keep_servers_bare
from bot.discord.partial_channels import accept_partial_channels
from bot.discord.rate_limit import RateLimit
from bot.discord.replies import Answer
from bot.discord.retention import Retention
from bot.discord.timers import Timers
from bot.discord.translator import Translator
from bot.hosting.settings import Settings
from cogs.catalogue import all_cogs
from cogs.characters.show import MEMBER_MENU, member_sheet
from cogs.core.actions import ACTIONS, split_page
from cogs.core.context import Caller
from cogs.core.dispatcher import Click, Dispatcher
from cogs.core.outcome import Outcome
from data import languages
from rules.language import speak, tr

log = logging.getLogger(__name__)

_CLICKS = discord.InteractionType.component, discord.InteractionType.modal_submit
_UNHEARD = "socket_event_type", "app_command_completion"  # events that come with every command
_RECENT = 2_000  # ids kept to ignore a second delivery; the journal catches older ones
_GRACE = 20  # seconds for answers under way, when stopping


class Rushlight(commands.AutoShardedBot):
    def __init__(self, path: Dispatcher, settings: Settings) -> None:
        shards: dict[str, Any] = {
            "shard_count": settings.shard_count,
            "shard_ids": settings.shard_ids,
        }
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            intents=discord.Intents(guilds=True),
            max_messages=None,
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
            **shards,
        )
        keep_servers_bare(self)
        accept_partial_channels(self)
        self.path = path
        self.edits = Edits()
        self.timers = Timers(self, path, self.edits)
        self.rate = RateLimit(settings.rate_limit)
        self._recent = FIFOCache[int, None](_RECENT)
        self._answering: set[asyncio.Task[Any]] = set()
        self._stopping = False
        self.tree.error(self._on_tree_error)

    async def setup_hook(self) -> None:
        application = self.application
        assert application
        app_setup.require_guild_install(application)
        app_setup.require_logins(await self.fetch_session_start_limits())
        if application.guild_integration_config and not application.user_integration_config:
            self.tree.allowed_installs.user = False  # it is switched off in the portal
        for cog in all_cogs():
            await self.add_cog(cog)
        await self.add_cog(Retention(self, self.path.store))
        await self.add_cog(self.timers)
        self.tree.add_command(app_commands.ContextMenu(name=MEMBER_MENU, callback=self._sheet_of))
        await self.tree.set_translator(Translator())
        rich_text.learn_commands(await self.tree.sync())
        await rich_text.learn_faces(self)
        invite = app_setup.invite(application)
        print(f"Rushlight is running. Invite it to a server with this link:\n{invite}", flush=True)

    async def idle(self) -> None:
        """Wait until every interaction so far has its whole answer."""
        while self._answering:
            await asyncio.wait(self._answering)

    async def finish(self) -> None:
        """Take no more work, and let the answers under way go out."""
        self._stopping = True
        telling = asyncio.create_task(self.timers.finish())
        await asyncio.wait([telling, *self._answering], timeout=_GRACE)

    async def serve(self, interaction: discord.Interaction, given: dict[str, Any]) -> None:
        command = interaction.command
        assert isinstance(command, app_commands.Command)
        values = {name: option_value(value) for name, value in given.items()}
        await self._answer(interaction, lambda caller: self.path.command(caller, command, values))

    async def suggest(self, interaction: discord.Interaction, option: str) -> list[str]:
        command = interaction.command
        assert isinstance(command, app_commands.Command)
        given = {name: value for name, value in interaction.namespace if isinstance(value, str)}
        await _speak_as(interaction)
        return await self.path.suggest(caller_of(interaction), command, option, given)

    async def _sheet_of(self, interaction: discord.Interaction, user: discord.User) -> None:
        click = Click(member_sheet.to(user.id))
        await self._answer(interaction, lambda caller: self.path.click(caller, click))

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        # Commands come through the tree. This spares each a task that would do nothing.
        is_command = event == "interaction" and args[0].type not in _CLICKS
        if not is_command and event not in _UNHEARD:
            super().dispatch(event, *args, **kwargs)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        click = click_of(interaction)

        async def work(caller: Caller) -> Outcome:
            if owner := stranger_to(interaction):
                return Outcome.refused(
                    tr(
                        "That card is from {owner}'s own game; start yours with \v/help.",
                        owner=owner,
                    )
                )
            return await self.path.click(caller, click)

        await self._answer(interaction, work)

    async def _answer(
        self,
        interaction: discord.Interaction,
        work: Callable[[Caller], Coroutine[Any, Any, Outcome]],
    ) -> None:
        if interaction.id in self._recent:
            return
        self._recent[interaction.id] = None
        task = asyncio.current_task()
        assert task
        self._answering.add(task)
        occasion.set(_occasion_of(interaction))
        came = time.monotonic()
        try:
            await _speak_as(interaction)
            caller = caller_of(interaction)
            answer = Answer(self.path, self.edits, interaction, caller)
            if objection := self._objection(caller):
                await answer.deliver(Outcome.refused(objection))
            else:
                await answer.give(work(answer.caller_with_progress()), came)
        finally:
            self._answering.discard(task)

    def _objection(self, caller: Caller) -> str | None:
        if self._stopping:
            return tr("I am shutting down and nothing changed; try again in a moment.")
        if not self.rate.allows(caller.place.user):
            return tr(
                "The limit is {per_minute} commands and clicks a minute; try again soon.",
                per_minute=self.rate.per_minute,
            )
        return None

    async def _on_tree_error(
        self, interaction: discord.Interaction, error: app_commands.AppCommandError
    ) -> None:
        """For what never reached the dispatcher, such as a command from an older version."""
        occasion.set(_occasion_of(interaction))
        log.warning(
            "I could not run %s: %s", occasion.get(), type(error.__cause__ or error).__name__
        )
        if interaction.type is discord.InteractionType.application_command and not (
            interaction.response.is_done()
        ):
            await _speak_as(interaction)
            answer = Answer(self.path, self.edits, interaction, caller_of(interaction))
            sentence = tr("I could not read that command; reload Discord and try again.")
            await answer.deliver(Outcome.refused(sentence))


async def _speak_as(interaction: discord.Interaction) -> None:
    """Each interaction has a task of its own, so this holds for that one alone."""
    speak(await languages.read(languages.language_for(interaction.locale.value)))


def _occasion_of(interaction: discord.Interaction) -> str:
    """For the log. It uses only names of ours, as a click's id can be forged to hold any text."""
    if command := interaction.command:
        what = f"/{command.qualified_name}"
    else:
        data: Any = interaction.data
        action = split_page(data.get("custom_id", ""))[0].partition(":")[0]
        what = f"the action {action}" if action in ACTIONS else "an unknown command or action"
    return f"{what} in server {interaction.guild_id}" if interaction.guild_id else what
