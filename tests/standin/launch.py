"""Run Rushlight against a stand-in: `python launch.py http://127.0.0.1:PORT run`.

This file stands alone, so that any Python with Rushlight installed can run it.
"""

import sys


def point_at(address):
    # Imported here, because the bot's worker processes import this file again.
    import discord.gateway
    import discord.http
    import yarl

    url = yarl.URL(address)
    if (url.scheme, url.host) != ("http", "127.0.0.1"):
        raise ValueError(f"A stand-in lives at http://127.0.0.1, not at {address}.")
    discord.http.Route.BASE = str(url / "api/v10")
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = url.with_scheme("ws") / "gateway"


if __name__ == "__main__":
    point_at(sys.argv.pop(1))
    from bot.cli.main import main

    sys.exit(main())
