"""Keeping servers' channels, roles and emoji out of memory.

We need the guilds intent only to know which servers and private threads we are in: an interaction
brings its own channel and permissions. discord.py has no setting for this, so we wrap its parsers.
That saves 80 MiB for 2,500 servers, each with 40 channels, 20 roles and 30 emoji (3 MiB, not 83).
"""

from typing import Any

import discord

_KEPT = "id", "name", "unavailable"
_PRIVATE = discord.ChannelType.private_thread.value


def keep_servers_bare(client: discord.Client) -> None:
    parsers = client._connection.parsers
    parse_server, parse_members = parsers["GUILD_CREATE"], parsers["THREAD_MEMBERS_UPDATE"]

    def parse_bare(server: dict[str, Any]) -> None:
        joined = [t for t in server.get("threads", ()) if t["type"] == _PRIVATE and "member" in t]
        parse_server({key: server[key] for key in _KEPT if key in server} | {"threads": joined})

    def parse_leaving(change: dict[str, Any]) -> None:
        """discord.py would keep a thread that we were removed from."""
        parse_members(change)
        server = client.get_guild(int(change["guild_id"]))
        if server and client.user and str(client.user.id) in change.get("removed_member_ids", ()):
            server._remove_thread(discord.Object(change["id"]))

    parsers["GUILD_CREATE"], parsers["THREAD_MEMBERS_UPDATE"] = parse_bare, parse_leaving
