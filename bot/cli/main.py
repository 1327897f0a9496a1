"""The `rushlight` command. Each subcommand imports what it needs, so that the bot stays small."""

import argparse
import asyncio
import io
import logging
import os
import sys
from importlib.metadata import version

from bot.cli import book_commands, campaign_commands, host_commands
from bot.hosting.settings import Settings
from rules.refusal import Refusal

_NO_TOKEN = (
    "No DISCORD_TOKEN is set, so this is the terminal game. To play on Discord, get a bot token "
    "at https://discord.com/developers/applications and put it in a file called .env."
)


def main() -> None:
    os.umask(0o077)  # what Rushlight writes holds players' data, and is for this user alone
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    arguments = _parser().parse_args()
    try:
        sys.exit(arguments.run(arguments))
    except Refusal as reason:
        sys.exit(str(reason))
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rushlight",
        description="A referee assistant for Discord and the terminal. With no command, it runs "
        "the bot if DISCORD_TOKEN is set, and otherwise plays in the terminal.",
    )
    parser.add_argument("--version", action="version", version=version("rushlight"))
    parser.set_defaults(run=_whichever)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    commands.add_parser("run", help="connect to Discord and serve").set_defaults(run=_run)
    commands.add_parser("play", help="play in the terminal, with no token").set_defaults(run=_play)
    book_commands.add_commands(commands)
    campaign_commands.add_commands(commands)
    host_commands.add_commands(commands)
    return parser


def _whichever(arguments: argparse.Namespace) -> int:
    if Settings.load().token:
        return _run(arguments)
    print(_NO_TOKEN, file=sys.stderr)
    return _play(arguments)


def _run(_: argparse.Namespace) -> int:
    from bot.discord.run import run
    from bot.hosting import tuning

    settings = Settings.load()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    # Libraries stay at warnings: below that they log what players type, and tokens.
    for ours in "bot", "cogs", "data":
        logging.getLogger(ours).setLevel(settings.log_level)
    with asyncio.Runner(loop_factory=tuning.new_loop) as runner:
        runner.run(run(settings))
    return 0


def _play(_: argparse.Namespace) -> int:
    from bot.hosting import daily_backups
    from bot.terminal.play import play
    from data.store.engines import database_url, sqlite_file

    settings = Settings.load()
    if (file := sqlite_file(database_url(settings.database))) and file.is_file():
        daily_backups.catch_up(file, settings.backups_kept)
    asyncio.run(play(settings))
    return 0
