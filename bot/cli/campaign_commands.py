"""`rushlight campaign`: a host lists, exports and imports campaigns, even while the bot runs."""

import argparse
import asyncio
from pathlib import Path

from bot.hosting.settings import Settings

_SERVER = "a server's id; 0 is the terminal game, and a person's own game is their id, negated"


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    about = "list, export or import a server's campaigns"
    parser = subparsers.add_parser("campaign", help=about, description=about)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, about in (
        ("list", "name a server's campaigns"),
        ("export", "write a campaign's files, private rolls included"),
        ("import", "add a campaign from its files; it writes over nothing"),
    ):
        command = commands.add_parser(name, help=about, description=about)
        command.add_argument("server", type=int, metavar="SERVER", help=_SERVER)
        command.set_defaults(run=_run, job=name)
    export, take_in = commands.choices["export"], commands.choices["import"]
    export.add_argument("name", nargs="?", metavar="NAME", help="needed if there are several")
    export.add_argument("--out", type=Path, default=Path(), metavar="FOLDER", help="where to")
    take_in.add_argument("files", nargs="+", type=Path, metavar="FILE", help="all its files")


def _run(arguments: argparse.Namespace) -> int:
    from bot.cli import campaign_files

    for line in asyncio.run(campaign_files.run(Settings.load().database, arguments)):
        print(line)
    return 0
