"""Keeping servers' channels, roles and emoji out of memory.

We need the guilds intent only to know which servers we are in: an interaction brings its own
channel and permissions. discord.py has no setting for this, so this is our one use of its insides.
"""

from typing import Any

import discord

_KEPT = "id", "name", "unavailable"


def keep_servers_bare(client: discord.Client) -> None:
    parsers = client._connection.parsers
    parse = parsers["GUILD_CREATE"]

    def parse_bare(server: dict[str, Any]) -> None:
        parse({key: server[key] for key in _KEPT if key in server})

    parsers["GUILD_CREATE"] = parse_bare
