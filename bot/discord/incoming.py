"""Discord's interactions, turned into the plain values that the dispatcher takes."""

from collections.abc import Iterator
from typing import Any

import discord

from bot.discord import permissions, render
from bot.discord.failures import FAILURES
from cogs.core.context import Caller, Person, Upload
from cogs.core.dispatcher import Click
from data.store.ledger import Place, personal
from rules.language import tr
from rules.refusal import Refusal
from rules.text import clean

# With Nitro a caller may be sent larger files, but nobody else could then import them.
_ANYONES_UPLOAD = 10 * 2**20


def caller_of(interaction: discord.Interaction) -> Caller:
    user, channel, server = interaction.user, interaction.channel, _server(interaction)
    thread = channel if isinstance(channel, discord.Thread) else None
    parent = (thread and thread.parent_id) or interaction.channel_id
    lacks, blind = permissions.obstacle(interaction)
    return Caller(
        Place(server or personal(user.id), parent or 0, user.id),
        _name(user),
        interaction.id,
        interaction.channel_id or 0,
        manager=not server or _manages(interaction.permissions),
        lacks=lacks,
        blind=blind,
        hushed=permissions.hushed(interaction),
        message=interaction.message.id if interaction.message else 0,
        file_limit=min(interaction.filesize_limit, _ANYONES_UPLOAD),
        # A thread has no parent if Discord left it out, or did not say what the channel is.
        private_thread=thread is not None and (thread.is_private() or not thread.parent_id),
    )


def stranger_to(interaction: discord.Interaction) -> str | None:
    """If a card from someone's personal campaign is clicked by another, whose it is."""
    origin = interaction.message and interaction.message.interaction_metadata
    if origin and origin.user.id != interaction.user.id and not _server(interaction):
        return _name(origin.user)
    return None


def click_of(interaction: discord.Interaction) -> Click:
    data: Any = interaction.data
    message = interaction.message
    typed = {
        field["custom_id"]: field.get("value") or next(iter(field.get("values", ())), "")
        for field in _fields(data.get("components", ()))
    }
    on_private = _meant_private(message) if message else None
    return Click(data["custom_id"], data.get("values", ()), typed, on_private)


def option_value(value: object) -> object:
    if isinstance(value, discord.User | discord.Member):
        return Person(value.id, _name(value))
    if not isinstance(value, discord.Attachment):
        return value

    async def fetch() -> bytes:
        try:
            return await value.read()
        except FAILURES:
            raise Refusal(tr("Discord would not give me that file; attach it again.")) from None

    return Upload(clean(value.filename), value.size, fetch)


def _server(interaction: discord.Interaction) -> int | None:
    """The server, if it has added the app. One on a user's account also runs in other servers."""
    id = interaction.guild_id
    joined = id and (interaction.is_guild_integration() or interaction.client.get_guild(id))
    return id if joined else None


def _name(user: discord.User | discord.Member) -> str:
    return clean(user.display_name) or tr("A player")


def _manages(granted: discord.Permissions) -> bool:
    return granted.manage_guild or granted.administrator


def _meant_private(message: discord.Message) -> bool:
    """Discord may have made a shared card private, and a click must still redraw it in place."""
    ids = (getattr(part, "id", None) for part in message.components)
    return message.flags.ephemeral and render.SHARED not in ids


def _fields(components: Any) -> Iterator[Any]:
    for component in components:
        if "component" in component:
            yield component["component"]
        elif "components" in component:
            yield from component["components"]
