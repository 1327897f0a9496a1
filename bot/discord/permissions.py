"""What the bot can do by itself in the channel of an interaction, and the remedy if it cannot."""

from typing import NamedTuple

import discord

from rules.language import Marked, later, tr


class Obstacle(NamedTuple):
    sentence: str = ""  # why the bot cannot post, and what to do
    blind: bool = False  # it cannot edit its cards either


_ON_ACCOUNT = later(
    "I cannot post here, as I am only installed on your account; "
    "ask a server manager to add me to the server."
)
_IN_A_CHAT = later(
    "I cannot post in other people's direct messages; play in a server that has added me."
)
_NO_BOT = later(
    "I cannot post here, as this server added my commands without my bot; "
    "ask a server manager to add me again with the invite link that my host has."
)
_NOT_IN_THREAD = later(
    "I cannot post here, as I am not in this private thread; @mention me here to add me."
)
_LOCKED = later("I cannot post here, as this thread is locked; ask a moderator to unlock it.")


def obstacle(interaction: discord.Interaction) -> Obstacle:
    if not interaction.guild_id:
        return _shut_out(_IN_A_CHAT) if interaction.context.private_channel else Obstacle()
    if not (server := interaction.client.get_guild(interaction.guild_id)):
        return _shut_out(_NO_BOT) if interaction.is_guild_integration() else _shut_out(_ON_ACCOUNT)
    may, channel = interaction.app_permissions, interaction.channel
    if may.administrator:
        return Obstacle()
    if not may.view_channel:
        return _lacking(tr("View Channel"), blind=True)
    if not isinstance(channel, discord.Thread):
        return Obstacle() if may.send_messages else _lacking(tr("Send Messages"))
    if not may.manage_threads:
        # The gateway tells us only of the private threads that we are in.
        if channel.is_private() and not server.get_thread(channel.id):
            return _shut_out(_NOT_IN_THREAD)
        if channel.locked:
            return _shut_out(_LOCKED)
    return Obstacle() if may.send_messages_in_threads else _lacking(tr("Send Messages in Threads"))


def hushed(interaction: discord.Interaction) -> bool:
    """Whether Discord makes every reply private, as a server may ask for apps it has not added."""
    if not interaction.guild_id or interaction.is_guild_integration():
        return False
    may = interaction.permissions
    in_thread = isinstance(interaction.channel, discord.Thread)
    speaks = may.send_messages_in_threads if in_thread else may.send_messages
    allowed = may.administrator or (may.use_external_apps and speaks)
    return not (allowed or interaction.client.get_guild(interaction.guild_id))


def _shut_out(sentence: Marked) -> Obstacle:
    return Obstacle(tr(sentence), blind=True)


def _lacking(permission: str, *, blind: bool = False) -> Obstacle:
    return Obstacle(
        tr(
            "I cannot post here, as I lack the {permission} permission; "
            "ask a server manager to give it to me.",
            permission=permission,
        ),
        blind,
    )
