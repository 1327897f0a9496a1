"""`/privacy erase`, and the rewrite of SQLite's file that follows it."""

import asyncio
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from bench import contents
from bench.hasty import QUIET
from bench.stage import Stage, require, until
from bench.tables import ms
from tests.standin import Member

_DONE = "The database file is rewritten"


async def _named_player(stage: Stage, entries: int) -> tuple[Member, str]:
    referee = stage.referee()
    (player,) = stage.players(referee, 1)
    (character,) = contents.characters([player], 1)
    mentions = contents.mentions(referee, player, character.name, entries)
    await stage.database.fill(referee, contents.names([player]), [character], mentions)
    return player, character.name


async def erase(stage: Stage) -> str:
    """`/privacy erase` by someone named in 20,000 entries"""
    while stage.wants_more:
        player, name = await _named_player(stage, 20_000)
        async with stage.watched():
            await stage.erase(player)
        for condition, rows in (f"text LIKE '%{name}%'", 0), ("text LIKE '%Wick%'", 20_000):
            require(await stage.database.count("journal", player, condition), rows, condition)
    return ""


async def rewrite(stage: Stage) -> str:
    """Commands that arrive during SQLite's rewrite of a million entries"""
    referee = stage.referee()
    await stage.database.fill(referee, contents.rolls([referee], 1_000))
    with closing(sqlite3.connect(stage.bot.database)) as database, database:
        database.execute(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 999) "
            "INSERT INTO journal SELECT home + i, campaign, id, NULL, author, kind, text, secret, "
            "highlight, private, undoable, undone, about, changes, lapses, place FROM n, journal "
            f"WHERE home = {referee.channel.server.id}"
        )

    async def erased() -> str:
        player, name = await _named_player(stage, 100)
        require("Traces stay" in (await stage.erase(player)).card.text, True, "for the notice")
        return name

    name, began = await erased(), time.monotonic()
    await until(lambda: _DONE in stage.bot.output)
    length = time.monotonic() - began - QUIET
    require(name.encode() in stage.bot.database.read_bytes(), False, "for the name in the file")
    # It builds a copy, and then writes that over the file by way of the log.
    log = Path(f"{stage.bot.database}-wal")
    for moment in 2 * [
        lambda: asyncio.sleep(QUIET + length / 10),
        lambda: asyncio.sleep(QUIET + length / 4),
        lambda: until(lambda: log.stat().st_size > 20 * 2**20),
        lambda: until(lambda: log.stat().st_size > 150 * 2**20),
    ]:
        await erased()
        await moment()
        async with stage.watched():
            await asyncio.sleep(1.1)
    return f"Left alone, it takes {ms(length)} for {await stage.database.mib():.0f} MiB."
