"""`rushlight doctor`, `health`, `backup` and `restore`. Their work is imported when one runs."""

import argparse
import asyncio
import os
import shutil
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from platform import python_version

from bot.hosting import health
from bot.hosting.findings import Finding, note, ok, problem
from bot.hosting.settings import Settings
from rules.refusal import Refusal

_DAY = 24 * 60 * 60


def add_commands(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    for name, run, about, file in (
        ("doctor", _doctor, "check the settings and the database, changing nothing", None),
        ("health", _health, "say whether the bot that runs here is connected and answering", None),
        ("backup", _backup, "copy the database, even while the bot runs", "a new file to write"),
        ("restore", _restore, "replace the database, keeping the old one", "a backup"),
    ):
        parser = subparsers.add_parser(name, help=about, description=about)
        parser.set_defaults(run=run)
        if file:
            parser.add_argument("file", type=Path, metavar="FILE", help=file)
    subparsers.choices["doctor"].add_argument(
        "--discord",
        action="store_true",
        help="also log in, to check the token and install settings",
    )


def _health(_: argparse.Namespace) -> int:
    report = health.read(health.file_for(Settings.load()))
    print(report.sentence)
    return 0 if report.healthy else 1


def _backup(arguments: argparse.Namespace) -> int:
    from data.store.backups import back_up

    asyncio.run(back_up(Settings.load().database, arguments.file))
    print(f"Backed up to {arguments.file} ({_size(arguments.file.stat().st_size)}).")
    return 0


def _restore(arguments: argparse.Namespace) -> int:
    from data.store.backups import restore
    from data.store.daily import days_kept
    from data.store.engines import database_url, sqlite_file

    settings = Settings.load()
    kept, erasures = asyncio.run(restore(settings.database, arguments.file))
    print(f"Restored from {arguments.file}.")
    if erasures:
        print(f"Erasures made since that backup, and now repeated: {erasures:,}.")
    if kept and sqlite_file(database_url(settings.database)):
        print(f"For {days_kept(settings.backups_kept)} days, what it replaced is kept as {kept}")
    elif kept:
        print(f"Until you delete it, what it replaced is kept as {kept}")
    return 0


def _doctor(arguments: argparse.Namespace) -> int:
    print(f"Rushlight {version('rushlight')} on Python {python_version()}")
    settings, sound = Settings.load(), True
    for check in _discord if arguments.discord else _token, _shards, _database, _folder, _backups:
        try:
            findings = list(check(settings))
        except Refusal as reason:
            findings = [problem(str(reason))]
        for finding in findings:
            print(finding)
            sound = sound and not finding.fails
    return 0 if sound else 1


def _require_token(settings: Settings) -> None:
    if not settings.token:
        raise Refusal("DISCORD_TOKEN is not set; put it in .env (“rushlight play” needs none).")
    if settings.token.count(".") != 2:
        raise Refusal(
            "DISCORD_TOKEN is not three parts joined by dots; copy the token from the Bot page "
            "of your application, not its id, public key or client secret."
        )


def _token(settings: Settings) -> Iterator[Finding]:
    _require_token(settings)
    yield ok("DISCORD_TOKEN looks like a token; “rushlight doctor --discord” asks Discord.")


def _discord(settings: Settings) -> Iterator[Finding]:
    from bot.discord import app_setup

    _require_token(settings)
    yield from asyncio.run(app_setup.examine(settings))


def _shards(settings: Settings) -> Iterator[Finding]:
    if settings.shard_ids:
        ids = ", ".join(map(str, settings.shard_ids))
        yield ok(f"This process serves shards {ids} of {settings.shard_count}.")
    else:
        yield ok("This process serves every server.")


def _database(settings: Settings) -> Iterator[Finding]:
    from data.store.backups import examine
    from data.store.engines import database_url, describe

    name = describe(database_url(settings.database))
    found = asyncio.run(examine(settings.database))
    if not found:
        yield ok(f"{name} holds nothing yet; the first start sets it up.")
    elif not found.current:
        yield ok(f"{name} is in an older format; the next start upgrades it.")
    else:
        yield ok(
            f"{name} is sound. Servers: {found.servers:,}; records: {found.records:,}; "
            f"journal entries: {found.entries:,}."
        )


def _folder(settings: Settings) -> Iterator[Finding]:
    from data.store.engines import database_url, sqlite_file

    if not (file := sqlite_file(database_url(settings.database))):
        return
    folder = next(each for each in file.resolve().parents if os.access(each, os.F_OK))
    present = [file] if os.access(file, os.F_OK) else []
    for path in folder, *present:
        if not os.access(path, os.W_OK):
            raise Refusal(f"This user may not write to {path}; change its owner or DATABASE_URL.")
    # An erasure rewrites the file, which takes one copy of it and as much again in its log.
    free, needed = shutil.disk_usage(folder).free, 2 * sum(p.stat().st_size for p in present)
    if free < needed:
        raise Refusal(f"Only {_size(free)} is free in {folder}; make room for {_size(needed)}.")
    yield ok(f"{folder} can be written to, and has {_size(free)} free.")


def _backups(settings: Settings) -> Iterator[Finding]:
    from bot.hosting.daily_backups import file_to_back_up
    from data.store import sqlite_files

    if not (file := file_to_back_up(settings)):
        yield note("Rushlight makes no daily backups of PostgreSQL; schedule your own.")
    elif not settings.backups_kept:
        yield note("No daily backups are made; to keep a week of them, remove BACKUPS_KEPT=0.")
    elif not (made := sqlite_files.dailies(file)):
        yield note("There is no daily backup yet; the bot makes one as it starts.")
    elif _changed_at(sqlite_files.with_logs(file)[:2]) - _changed_at(made) > 2 * _DAY:
        yield problem(
            f"The newest daily backup, {made[-1]}, is over two days older than the last change; "
            "look in the bot's log for why."
        )
    else:
        yield ok(f"Daily backups: {len(made)} of {settings.backups_kept}; the newest is {made[-1]}")


def _changed_at(files: list[Path]) -> float:
    written = (each.stat() for each in files if each.exists())
    return max((each.st_mtime for each in written if each.st_size), default=0)


def _size(size: int) -> str:
    return f"{size / 2**20:,.1f} MiB"
