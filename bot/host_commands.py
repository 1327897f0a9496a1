"""`rushlight doctor`, `backup` and `restore`. Their work is imported only when one runs."""

import argparse
import asyncio
import os
import shutil
from importlib.metadata import version
from pathlib import Path
from platform import python_version

from bot.settings import Settings
from rules.refusal import Refusal


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    for name, run, about, file in (
        ("doctor", _doctor, "check the settings and the database, changing nothing", None),
        ("backup", _backup, "copy the database, even while the bot runs", "a new file to write"),
        ("restore", _restore, "replace the database, keeping the old one", "a backup"),
    ):
        parser = subparsers.add_parser(name, help=about, description=about)
        parser.set_defaults(run=run)
        if file:
            parser.add_argument("file", type=Path, metavar="FILE", help=file)


def _backup(arguments: argparse.Namespace) -> int:
    from data.store.backups import back_up

    asyncio.run(back_up(Settings.load().database, arguments.file))
    print(f"Backed up to {arguments.file} ({_size(arguments.file.stat().st_size)}).")
    return 0


def _restore(arguments: argparse.Namespace) -> int:
    from data.store.backups import restore

    kept = asyncio.run(restore(Settings.load().database, arguments.file))
    print(f"Restored from {arguments.file}.")
    if kept:
        print(f"What it replaced is kept as {kept}")
    return 0


def _doctor(_: argparse.Namespace) -> int:
    print(f"Rushlight {version('rushlight')} on Python {python_version()}")
    settings, sound = Settings.load(), True
    for check in _token, _shards, _database, _folder:
        try:
            if finding := check(settings):
                print(f"ok       {finding}")
        except Refusal as problem:
            print(f"PROBLEM  {problem}")
            sound = False
    return 0 if sound else 1


def _token(settings: Settings) -> str:
    if not settings.token:
        raise Refusal("DISCORD_TOKEN is not set; put it in .env (“rushlight play” needs none).")
    if settings.token.count(".") != 2:
        raise Refusal(
            "DISCORD_TOKEN is not three parts joined by dots; copy the token from the Bot page "
            "of your application, not its id, public key or client secret."
        )
    return "DISCORD_TOKEN looks like a token; “rushlight run” shows whether Discord takes it."


def _shards(settings: Settings) -> str:
    if not settings.shard_ids:
        return "This process serves every server."
    ids = ", ".join(map(str, settings.shard_ids))
    return f"This process serves shards {ids} of {settings.shard_count}."


def _database(settings: Settings) -> str:
    from data.store.backups import examine
    from data.store.engines import database_url, describe

    name = describe(database_url(settings.database))
    found = asyncio.run(examine(settings.database))
    if not found:
        return f"{name} holds nothing yet; the first start sets it up."
    if not found.current:
        return f"{name} is in an older format; the next start upgrades it."
    return (
        f"{name} is sound. Servers: {found.servers:,}; records: {found.records:,}; "
        f"journal entries: {found.entries:,}."
    )


def _folder(settings: Settings) -> str:
    from data.store.engines import database_url, sqlite_file

    if not (file := sqlite_file(database_url(settings.database))):
        return ""
    folder = next(each for each in file.resolve().parents if os.access(each, os.F_OK))
    present = [file] if os.access(file, os.F_OK) else []
    for path in folder, *present:
        if not os.access(path, os.W_OK):
            raise Refusal(f"This user may not write to {path}; change its owner or DATABASE_URL.")
    # Upgrades and erasures each make a copy of the file, and an erasure passes it through the log.
    free, needed = shutil.disk_usage(folder).free, 2 * sum(p.stat().st_size for p in present)
    if free < needed:
        raise Refusal(f"Only {_size(free)} is free in {folder}; make room for {_size(needed)}.")
    return f"{folder} can be written to, and has {_size(free)} free."


def _size(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB"
