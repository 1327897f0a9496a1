"""Filling in an interaction's channel, of which Discord promises only the id and the type.

discord.py expects more fields, and ends the connection if one is missing. It has no public hook
that runs before it reads an event, so this wraps its parser.
"""

from typing import Any

import discord
from discord import ChannelType

_NEVER = "2015-01-01T00:00:00+00:00"
_EXPECTED: dict[str, Any] = {
    "name": "",
    "position": 0,
    "bitrate": 0,
    "user_limit": 0,
    "parent_id": 0,
    "owner_id": 0,
    "message_count": 0,
    "member_count": 0,
}
_THREAD_STATE = {"archived": False, "auto_archive_duration": 0, "archive_timestamp": _NEVER}
_KNOWN = {kind.value for kind in ChannelType}


def accept_partial_channels(client: discord.Client) -> None:
    parsers = client._connection.parsers
    parse = parsers["INTERACTION_CREATE"]
    parsers["INTERACTION_CREATE"] = lambda event: parse(event | {"channel": _whole_channel(event)})


def _whole_channel(event: dict[str, Any]) -> dict[str, Any]:
    stated: dict[str, Any] = event.get("channel", {})
    channel = _EXPECTED | {"id": event.get("channel_id", 0)} | stated
    channel["thread_metadata"] = _THREAD_STATE | channel.get("thread_metadata", {})
    if channel.get("type") not in _KNOWN:
        # In a server it passes for a thread with no parent, which is treated as private.
        kind = ChannelType.public_thread if "guild_id" in event else ChannelType.group
        channel |= {"type": kind.value, "parent_id": 0}
    return channel
